/** A small problem as its state diagram. The states stand on a ring, from the left. */

import { short, svg } from "../dom";
import type { Problem } from "../types";
import { colours } from "./colours";
import { type Picture, summaryOf } from "./picture";

type Point = [number, number];
const RADIUS = 27;
const MOST_LABELS = 8;

function towards([x, y]: Point, [tx, ty]: Point, distance: number, aside = 0): Point {
  const length = Math.hypot(tx - x, ty - y) || 1;
  const [dx, dy] = [(tx - x) / length, (ty - y) / length];
  return [x + dx * distance + dy * aside, y + dy * distance - dx * aside];
}

export function diagram({ states, actions, outcomes }: Problem, picture: Picture): SVGElement {
  const ring = Math.max(100, 14 * states.length);
  const place = (state: number): Point => {
    const angle = Math.PI * (1 + (2 * state) / states.length);
    return [ring * Math.cos(angle), ring * Math.sin(angle)];
  };
  const lanes = new Map<string, number>();
  const arrows = (outcomes ?? []).map(([state, action, next, chance, reward]) => {
    const lane = lanes.get(`${state} ${next}`) ?? 0;
    lanes.set(`${state} ${next}`, lane + 1);
    const [from, to] = [place(state), place(next)];
    const half = Math.hypot(to[0] - from[0], to[1] - from[1]) / 2;
    const bends =
      state === next
        ? [42, -42].map((aside) => towards(from, [0, 0], -72 - 22 * lane, aside))
        : Array<Point>(2).fill(
            towards(
              from,
              to,
              half,
              (half / 3) * (lane % 2 ? -1 : 1) * (states.length > 4 ? -0.5 : 1),
            ),
          );
    const [first = from, last = to] = bends;
    const tip = towards(to, last, RADIUS + 2);
    const frame = picture.moment?.frame;
    const isPlayed = frame?.[0] === state && frame[1] === action && frame[3] === next;
    const kind = isPlayed
      ? "played"
      : summaryOf(picture, state).best.includes(action)
        ? "best"
        : "";
    const label = `${actions[state]?.[action] ?? ""}${chance < 1 ? ` (${short(chance, 2)})` : ""}: ${short(reward)}`;
    const [x, y] = state === next ? [from[0] * 1.45, from[1] * 1.45 - 34] : first;
    return svg(
      "g",
      { class: `move ${kind}` },
      svg("title", {}, label),
      svg("path", { d: `M${towards(from, first, RADIUS).join()}C${[first, last, tip].join(" ")}` }),
      svg("polygon", {
        points: [tip, towards(tip, last, 10, 4.5), towards(tip, last, 10, -4.5)].join(" "),
      }),
      (outcomes?.length ?? 0) <= MOST_LABELS && svg("text", { x, y: y + Math.sign(y) * 4 }, label),
    );
  });
  const nodes = states.map((name, state) => {
    const [[x, y], { value }] = [place(state), summaryOf(picture, state)];
    const paint = value === null ? undefined : colours(value, picture.scale);
    const note = actions[state]?.length ? (value === null ? "" : short(value)) : "end";
    const style = paint ? `--paper: ${paint.paper}; --ink: ${paint.ink}` : "";
    return svg(
      "g",
      { class: `node ${state === picture.here ? "here" : ""}`, style },
      svg("circle", { cx: x, cy: y, r: RADIUS }),
      svg(
        "text",
        { x, y: note ? y - 7 : y, class: "name" },
        name.length > 7 ? `${name.slice(0, 6)}…` : name,
      ),
      svg("text", { x, y: y + 9 }, note),
    );
  });
  const [wide, high] = states.length > 2 ? [ring + 70, ring + 70] : [ring + 95, 62];
  const label = `The state diagram. ${picture.here == null ? "" : `The agent is in ${states[picture.here] ?? ""}.`}`;
  return svg(
    "svg",
    {
      viewBox: `${-wide} ${-high} ${2 * wide} ${2 * high}`,
      class: "diagram",
      role: "img",
      "aria-label": label,
    },
    ...arrows,
    ...nodes,
  );
}
