/** Lines on two axes. They differ by their dashes too. A parent's `--now` places a cursor. */

import { h, short, svg } from "../dom";
import type { Chart } from "../types";

const [LEFT, RIGHT, TOP, BOTTOM] = [48, 426, 10, 160];

function ticks(low: number, high: number): number[] {
  const rough = (high - low) / 4;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((each) => each * unit >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

export function chart({ across, up, lines }: Chart): HTMLElement {
  const points = lines.flatMap((line) => line.points);
  const ys = points.flatMap(([, y]) => y ?? []).sort((a, b) => a - b);
  const last = points.reduce((most, [x]) => Math.max(most, x), 1);
  const [top, median] = [ys.at(-1) ?? 1, ys[ys.length >> 1] ?? 0];
  // A few dreadful first episodes would flatten all the others.
  const bottom = Math.max(ys[0] ?? 0, top < 0 && ys.length > 20 ? 5 * median : -Infinity);
  const margin = (top - bottom || 1) / 15;
  const [low, high] = [bottom - margin, top + margin];
  const xOf = (x: number) => LEFT + ((RIGHT - LEFT) * x) / last;
  const yOf = (y: number) => BOTTOM - ((BOTTOM - TOP) * (Math.max(y, low) - low)) / (high - low);
  const cursor = `transform: translateX(calc(${(RIGHT - LEFT) / last}px * min(var(--now, -9e9), ${last})))`;
  const drawing = svg(
    "svg",
    { viewBox: "0 0 450 198", role: "img", "aria-label": `${up}, by ${across}` },
    ...ticks(low, high).flatMap((y) => [
      svg("path", { class: "rule", d: `M${LEFT} ${yOf(y)}H${RIGHT}` }),
      svg("text", { x: LEFT - 6, y: yOf(y) + 4, "text-anchor": "end" }, short(y)),
    ]),
    ...ticks(0, last).map((x) =>
      svg("text", { x: xOf(x), y: BOTTOM + 16, "text-anchor": "middle" }, short(x)),
    ),
    svg("text", { x: (LEFT + RIGHT) / 2, y: 193, "text-anchor": "middle" }, across),
    ...lines.map((line, index) => {
      const path = line.points.flatMap(([x, y]) => (y === null ? [] : `${xOf(x)},${yOf(y)}`));
      return svg("polyline", { class: `line line-${index % 3}`, points: path.join(" ") });
    }),
    svg("path", { class: "cursor", d: `M${LEFT} ${TOP}V${BOTTOM}`, style: cursor }),
  );
  const legend = lines.map(({ name }, index) =>
    h(
      "span",
      {},
      svg(
        "svg",
        { viewBox: "0 0 28 8", "aria-hidden": "true" },
        svg("path", { class: `line line-${index % 3}`, d: "M0 4h28" }),
      ),
      name,
    ),
  );
  return h(
    "figure",
    { class: "chart" },
    h("figcaption", {}, h("b", {}, up)),
    h("p", { class: "legend" }, ...legend),
    drawing,
  );
}
