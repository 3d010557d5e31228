/** Draw a report. */

import { type Child, h, pre } from "../dom";
import type { Failure, Report } from "../types";

const SHOWN = 8;
const bare = (text: string) => text.replace(/^'(.+)'$/, "$1");

export function feedback(report: Report): Child[] {
  const functions = Object.entries(report.functions);
  return [
    h(
      "p",
      { class: `verdict ${report.passed ? "passed" : "failed"}` },
      `${report.passed ? "✓" : "✗"} ${report.verdict}`,
    ),
    !report.passed &&
      functions.length > 1 &&
      h(
        "ul",
        { class: "functions" },
        ...functions.map(([name, state]) =>
          h("li", { "data-state": state }, h("code", {}, name), ` ${state}`),
        ),
      ),
    ...report.failures.flatMap(failure),
    ...(report.passed ? report.remarks : []).map((text) =>
      h("p", { class: "note" }, `Remark, at no cost: ${text}`),
    ),
    report.achievement && h("p", { class: "achievement" }, report.achievement),
    report.passed && titled("Your code printed, in one of the tests", pre(report.output)),
  ];
}

function titled(title: string, ...children: Child[]): Child {
  return children.some(Boolean) && h("div", { class: "exhibit" }, h("h3", {}, title), ...children);
}

function failure({ evidence, formula, ...rest }: Failure): Child[] {
  const episodes = evidence?.episodes ?? [];
  return [
    ...rest.mistakes.map(({ name, explanation }) =>
      h("p", { class: "mistake" }, h("strong", {}, `Likely mistake: ${name}. `), explanation),
    ),
    pre(`${rest.headline} ${rest.message}`.trim(), "message"),
    formula &&
      h(
        "div",
        { class: "formulas" },
        pre(formula.setting, "plain"),
        titled("Your code computed", marked(formula.yours, formula.your_marks)),
        titled("It should be", marked(formula.right, formula.right_marks)),
      ),
    ...rest.lines.map(({ file, number, source, note }) =>
      titled(`${file}, line ${number}`, pre(`${source.trim()}\n${note}`.trim())),
    ),
    rest.advice && h("p", { class: "note" }, rest.advice),
    titled(rest.test ? `The case: ${rest.test}` : "The case", pre(evidence?.case ?? "")),
    titled(
      "Episodes played",
      ...episodes.slice(0, SHOWN).map(chain),
      episodes.length > SHOWN && `and ${episodes.length - SHOWN} more episodes`,
    ),
    titled("Right updates", pre(evidence?.updates.slice(0, 2 * SHOWN).join("\n") ?? "")),
    titled("Your loop", pre(evidence?.turns.join("\n") ?? "")),
    titled("Your code printed", pre(rest.output)),
  ];
}

/** `carets` lie under the characters that differ. */
function marked(text: string, carets: string): HTMLElement {
  const runs = [...carets.padEnd(text.length).matchAll(/\^+( \^+)*| +/g)];
  const parts = runs.map(({ index, 0: run }) => {
    const part = text.slice(index, index + run.length);
    return run.startsWith("^") ? h("mark", {}, part) : part;
  });
  return h("p", { class: "formula" }, ...parts);
}

function chain(episode: NonNullable<Failure["evidence"]>["episodes"][number]): HTMLElement {
  const state = (name = "") => h("span", { class: "state" }, bare(name));
  const steps = episode
    .slice(0, 12)
    .flatMap(({ action, reward, next_state }) => [
      h("span", { class: "arrow" }, h("span", {}, bare(action)), h("span", {}, `reward ${reward}`)),
      state(next_state),
    ]);
  return h("p", { class: "chain" }, state(episode[0]?.state), ...steps, episode.length > 12 && "…");
}
