/** An exercise: its statement beside the editor, and the feedback beneath. */

import { course } from "../course";
import { type Child, button, checkbox, fill, h, messageOf, pre } from "../dom";
import { run, stop } from "../python/client";
import { scenePlayer } from "../player/scenes";
import type { Exercise, Report } from "../types";
import { answerIn, codeOf } from "../work/answers";
import { checkSaved } from "../work/checking";
import { exportReminder } from "../work/persistence";
import { replaceWork, saveEdit, sourceOf, versionsOf } from "../work/store";
import { answerFields, withAnswersAfterUndo } from "./answers";
import { Editor } from "./editor";
import { results } from "./experiment";
import { feedback } from "./feedback";
import { prose } from "./prose";

const GLIMPSE = 2_000; // steps: few, since the next check waits for their recording

export function exercisePage(exercise: Exercise, signal: AbortSignal): HTMLElement {
  const { name } = exercise;
  let known = sourceOf(exercise);
  let [usesMine, isBusy] = [false, false];
  let next: (() => void) | undefined;
  let showing = new AbortController();
  const editor = new Editor("Your code", known, (update) => {
    const source = withAnswersAfterUndo(update, Object.keys(exercise.questions));
    if (source !== known) saveEdit(exercise, known, source);
    follow();
  });
  const answers = answerFields(exercise.questions, editor);
  const editors = h("div", { class: "editors" }, editor.view.dom);
  const outcome = h("section", {
    class: "outcome",
    "aria-label": "Feedback",
    "aria-live": "polite",
  });
  const versions = h("select", { "aria-label": "Earlier versions" });

  /** Show what is saved, which another tab may have changed. */
  function follow(isUndoable = false): void {
    editor.replace((known = sourceOf(exercise)), isUndoable);
    answers.refresh();
    const earlier = versionsOf(name).filter(({ source }) => source !== known);
    const options = earlier.map(({ time, source, reason }) => {
      const label = [new Date(time).toLocaleString(), reason].filter(Boolean).join(", ");
      return h("option", { value: source }, label);
    });
    fill(versions, h("option", {}, "Earlier versions"), ...options).hidden = !options.length;
  }

  function replaceWith(source: string): void {
    const before = known;
    clear();
    replaceWork(exercise, source);
    follow(true);
    const undo = button("Undo", () => replaceWith(before));
    fill(
      outcome,
      h("p", { class: "note" }, "Your code is replaced, and a copy of it is kept. ", undo),
    );
  }

  function clear(): void {
    showing.abort();
    showing = new AbortController();
  }

  function showCorrection(source: string): void {
    if (editors.querySelector("figure")) return;
    const { view } = new Editor("The correction", source);
    const figure = h("figure", {}, h("figcaption", {}, "The correction"), view.dom);
    editors.append(figure);
    showing.signal.addEventListener("abort", () => {
      view.destroy();
      figure.remove();
    });
  }

  function passed(report: Report, shown: AbortSignal): Child[] {
    const after = course.exercises[course.exercises.indexOf(exercise) + 1];
    const href = after?.part === exercise.part ? `#/exercise/${after.name}` : "#/";
    const open = Object.keys(exercise.questions).filter((number) => !answerIn(known, number));
    if (open.length) {
      const text = `Still to answer, under the statement: question ${open.join(", ")}. Then check again.`;
      return [h("p", { class: "mistake" }, text)];
    }
    if (report.correction) showCorrection(report.correction);
    return [
      h(
        "a",
        { class: "primary", href },
        href === "#/" ? "On to the next part" : `Next: ${after?.name ?? ""}`,
      ),
      ...(report.scene ? scenePlayer([report.scene], shown, GLIMPSE) : []),
    ];
  }

  function cancel(): void {
    next = undefined;
    stop();
  }

  /** One that is asked for meanwhile comes next, and its outcome is the one shown. */
  function perform(doing: string, job: (shown: AbortSignal) => Promise<Child[]>): void {
    next = isBusy ? () => perform(doing, job) : undefined;
    if (isBusy) return;
    isBusy = true;
    clear();
    const tried = codeOf(known);
    fill(outcome, h("p", { class: "note" }, doing, button("Stop", cancel)));
    void job(showing.signal)
      .catch((error: unknown) => [pre(messageOf(error), "message")])
      .then((children) => {
        isBusy = false;
        const stale = h(
          "p",
          { class: "mistake" },
          "This is about your code before its last change.",
        );
        if (next && !signal.aborted) next();
        else fill(outcome, codeOf(known) !== tried && stale, ...children);
      });
  }

  const check = () =>
    perform("Checking… ", async (shown) => {
      const report = await checkSaved(exercise);
      const lines = report.failures.flatMap((failure) => failure.lines);
      if (signal.aborted) return [];
      editor.mark(
        lines.filter(({ file }) => file.endsWith(`/${name}.py`)).map((line) => line.number),
      );
      return [...feedback(report), ...(report.passed ? passed(report, shown) : [])];
    });
  const experiment = () =>
    perform("Running… ", async (shown) => results(await run(name, usesMine), shown));

  versions.addEventListener("change", () => replaceWith(versions.value));
  // A tab that was frozen, or came back from the history, has missed the storage events.
  for (const event of ["storage", "focus", "pageshow"]) {
    addEventListener(event, () => follow(), { signal });
  }
  addEventListener(
    "keydown",
    (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) check();
    },
    { signal },
  );
  signal.addEventListener("abort", () => {
    showing.abort();
    editor.view.destroy();
  });
  follow();

  const learner = course.learners.find((each) => each.name.toLowerCase() === name);
  const lesson = course.parts.find((part) => part.name === exercise.part)?.lesson;
  const home = course.lessons.some((each) => each.name === lesson)
    ? `#/lesson/${lesson ?? ""}`
    : "#/";
  return h(
    "div",
    { class: "exercise" },
    h(
      "section",
      { class: "task" },
      h(
        "p",
        { class: "crumb" },
        h("a", { href: home }, exercise.part),
        ` · ${exercise.level}`,
        exercise.optional && " · optional",
      ),
      h("h1", {}, exercise.title),
      prose(exercise.statement, signal),
      hints(exercise.hints),
      answers.element,
    ),
    h(
      "section",
      { class: "bench" },
      h(
        "div",
        { class: "controls" },
        button("Check", check, { class: "primary", "aria-keyshortcuts": "Control+Enter" }),
        exercise.experiment && button("Run", experiment),
        exercise.experiment &&
          checkbox("with the learners that I have passed", false, (on) => (usesMine = on)),
        learner &&
          h(
            "a",
            {
              class: "check",
              href: `#/watch?problem=${learner.updates_policy ? "swamp" : "tram"}&first=mine.${learner.name}&second=`,
            },
            "Watch it",
          ),
        exercise.correction && button("Correction", () => showCorrection(exercise.correction)),
        button("Reset", () => replaceWith(exercise.stub)),
        versions,
        h("small", {}, "Ctrl+Enter checks. Esc, then Tab, leaves the editor."),
      ),
      editors,
      outcome,
      exportReminder(signal),
    ),
  );
}

function hints(texts: string[]): Child {
  const list = h("ol", { class: "hints", "aria-live": "polite" });
  const more = button(`Hint 1 of ${texts.length}`, () => {
    const text = texts[list.children.length] ?? "";
    list.append(h("li", {}, text.includes("\n") ? pre(text) : text));
    fill(more, `Hint ${list.children.length + 1} of ${texts.length}`);
    more.hidden = list.children.length === texts.length;
  });
  return texts.length > 0 && h("div", {}, list, more);
}
