/** What a player shows, and the sliders that change it. */

import { course } from "../course";
import { fill, h } from "../dom";

export interface Show {
  /** The player moves, the learners do, or only the exact answer is shown. */
  mode: "play" | "drive" | "solve";
  problem: string;
  drawing?: string;
  options: string[];
  discount: number;
  /** How far the learners drive at first. */
  steps?: number;
  cast: { learner: string; mine: boolean }[];
}

export type Numbers = Partial<Record<"discount" | "slip" | "epsilon" | "learning_rate", number>>;

export const PROBLEMS: Record<string, { title: string; slip?: number }> = {
  cliff: { title: "The cliff", slip: 0 },
  swamp: { title: "The swamp isle", slip: 0 },
  windy: { title: "The windy grid", slip: 0 },
  "4x3": { title: "The 4x3 world", slip: 0.2 },
  lake: { title: "The frozen lake" },
  game: { title: "The dice game" },
  tram: { title: "The magic tram", slip: 0.2 },
  painted: { title: "Paint your own grid", slip: 0 },
};

export function learnerNamed(text: string) {
  return course.learners.find(({ name }) => name === text.split(":")[0]);
}

/** It fills `numbers` in, and keeps it up to date. */
export function sliders(show: Show, numbers: Numbers, onChange: () => void): HTMLElement {
  function slider(key: keyof Numbers, text: string, first: number, min: number, max: number) {
    const input = h("input", {
      type: "range",
      min,
      max,
      step: 0.01,
      value: (numbers[key] = first),
    });
    const shown = h("b", {}, String(first));
    input.addEventListener("input", () => {
      numbers[key] = input.valueAsNumber;
      fill(shown, input.value);
      onChange();
    });
    return h("label", { class: "field" }, h("span", {}, `${text} `, shown), input);
  }

  /** A number that the command gives to the problem, such as `--cost 1`. */
  function option(word: string, index: number) {
    const name = /^--([\w-]+)$/.exec(show.options[index - 1] ?? "")?.[1];
    if (!name || Number.isNaN(Number(word))) return null;
    const input = h("input", { type: "number", step: "any", value: word });
    input.addEventListener("input", () => {
      if (!input.value) return;
      show.options[index] = input.value;
      onChange();
    });
    return h("label", { class: "field" }, h("span", {}, name), input);
  }

  const given = (key: string, usual: number) =>
    Number(new RegExp(`${key}=([\\d.]+)`).exec(show.cast[0]?.learner ?? "")?.[1] ?? usual);
  const slip = show.options.length ? undefined : PROBLEMS[show.problem]?.slip;
  const updates_policy = show.cast.some(({ learner }) => learnerNamed(learner)?.updates_policy);
  const slipping = ["swamp", "tram"].includes(show.problem) ? "slip (stay put)" : "slip";
  return h(
    "div",
    { class: "sliders" },
    slider("discount", "discount γ", show.discount, 0, 1),
    ...show.options.map(option),
    slip !== undefined && slider("slip", slipping, slip, 0, 0.9),
    updates_policy && slider("epsilon", "exploring ε", given("epsilon", 0.1), 0, 1),
    updates_policy && slider("learning_rate", "step size α", given("learning_rate", 0.2), 0.01, 1),
  );
}
