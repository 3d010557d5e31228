/** Watch one or two learners on any problem. The address holds the choices, to be shared. */

import { course } from "../course";
import { fill, h, select } from "../dom";
import { painter } from "../drawing/painter";
import { PROBLEMS } from "../player/settings";
import { Player } from "../player/player";
import { isStarted } from "../work/store";

const MINE = "mine.";

function learners(): [string, string][] {
  const own = course.learners.filter(({ name }) =>
    course.exercises.some(
      (each) =>
        each.name === name.toLowerCase() &&
        (isStarted(each) || location.hash.includes(MINE + name)),
    ),
  );
  const ours = course.learners.filter(({ name }) => name !== "policy_iteration");
  return [
    ...own.map(({ name }): [string, string] => [MINE + name, `my ${name}`]),
    ...ours.map(({ name }): [string, string] => [name, name]),
  ];
}

export function watchPage(query: URLSearchParams, signal: AbortSignal): HTMLElement {
  const usual = { problem: "cliff", first: "qlearning_with_update", second: "sarsa_with_update" };
  const chosen = { ...usual, ...Object.fromEntries(query) };
  const [stage, easel] = [h("div"), h("div")];
  let showing = new AbortController();
  let drawing = "";

  function show(): void {
    showing.abort();
    showing = new AbortController();
    const cast = [chosen.first, chosen.second].filter(Boolean).map((name) => ({
      learner: name.replace(MINE, ""),
      mine: name.startsWith(MINE),
    }));
    const player = new Player(
      { problem: chosen.problem, drawing, options: [], discount: 1, cast, mode: "drive" },
      showing.signal,
    );
    fill(stage, player.element);
  }

  function choose(key: keyof typeof usual, value: string): void {
    chosen[key] = value;
    history.replaceState(null, "", `#/watch?${new URLSearchParams(chosen).toString()}`);
    if (key !== "problem") show();
    else setProblem();
  }

  function setProblem(): void {
    const isPainted = chosen.problem === "painted";
    const onPaint = (text: string) => {
      drawing = text;
      show();
    };
    fill(easel, isPainted && painter(onPaint, signal));
    if (!isPainted) onPaint("");
  }

  signal.addEventListener("abort", () => showing.abort());
  setProblem();
  const problems = Object.entries(PROBLEMS).map(([name, { title }]): [string, string] => [
    name,
    title,
  ]);
  return h(
    "div",
    { class: "watch" },
    h(
      "div",
      { class: "controls" },
      h("h1", {}, "Watch"),
      select("Problem", problems, chosen.problem, (value) => choose("problem", value)),
      select("Learner", learners(), chosen.first, (value) => choose("first", value)),
      select("Beside it", [["", "nothing"], ...learners()], chosen.second, (value) =>
        choose("second", value),
      ),
    ),
    easel,
    stage,
  );
}
