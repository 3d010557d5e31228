/** A field for each question. */

import type { ViewUpdate } from "@codemirror/view";
import { h } from "../dom";
import { answerIn, codeOf, placeOfAnswer, withAnswer } from "../work/answers";
import type { Editor } from "./editor";

export function answerFields(questions: Record<string, string>, editor: Editor) {
  const fields = Object.entries(questions).map(([number, question]) => {
    const area = h("textarea", { rows: 4 });
    area.addEventListener("input", () => {
      editor.replace(withAnswer(editor.source, number, area.value));
    });
    const refresh = () => {
      const answer = answerIn(editor.source, number);
      // The file holds what is being typed, but for its outer spaces and its triple quotes.
      const typed = answerIn(withAnswer("", number, area.value), number);
      if (answer !== typed) area.value = answer;
    };
    refresh();
    return {
      refresh,
      label: h("label", { class: "field" }, h("span", {}, `${number}. ${question}`), area),
    };
  });
  return {
    element:
      fields.length > 0 &&
      h(
        "section",
        { class: "answers" },
        h("h2", {}, "Your answers"),
        ...fields.map(({ label }) => label),
      ),
    refresh: () => fields.forEach(({ refresh }) => refresh()),
  };
}

/**
 * Return the text with its answers back in place, if an undo has taken them out. That happens when
 * it undoes a paste of the whole file: what was typed in the fields since is left outside any quotes.
 */
export function withAnswersAfterUndo(update: ViewUpdate, numbers: string[]): string {
  const before = update.startState.doc.toString();
  let source = update.state.doc.toString();
  const isUndo = update.transactions.some((t) => t.isUserEvent("undo") || t.isUserEvent("redo"));
  if (!isUndo || codeOf(before) === codeOf(source)) return source;
  const strays = numbers
    .filter((number) => answerIn(before, number) !== answerIn(source, number))
    .map((number) => {
      const [from, to] = placeOfAnswer(before, number);
      return { number, from: update.changes.mapPos(from, 1), to: update.changes.mapPos(to, -1) };
    })
    .filter(({ from, to }) => from < to)
    .sort((a, b) => b.from - a.from);
  for (const { from, to } of strays) source = source.slice(0, from) + source.slice(to);
  for (const { number } of strays) source = withAnswer(source, number, answerIn(before, number));
  return source;
}
