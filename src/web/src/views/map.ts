/** The map of the course: progress, the next step, and taking one's work elsewhere. */

import { course } from "../course";
import { type Child, button, fill, h, messageOf } from "../dom";
import type { Exercise } from "../types";
import { exportWork, importWork } from "../work/archive";
import { checkSaved } from "../work/checking";
import { exportReminder } from "../work/persistence";
import { hasPassed, isStarted, read, write } from "../work/store";

export function mapPage(signal: AbortSignal, missing?: string): HTMLElement {
  const progress = h("div");
  const draw = () =>
    fill(progress, summary(), h("ol", { class: "parts" }, ...course.parts.map(part)));
  addEventListener("storage", draw, { signal });
  return h(
    "div",
    { class: "map" },
    missing && h("p", { class: "mistake" }, `This course has no page “${missing}”, or not yet.`),
    h("h1", {}, "Reinforcement learning, by writing it"),
    h(
      "p",
      { class: "lead" },
      "Play a problem, read how an agent learns it, write that learner, and watch it learn. ",
      "You need to know Python, and there is nothing to install.",
    ),
    draw(),
    otherPages(),
    yourWork(draw, signal),
  );
}

function otherPages(): Child {
  const links = course.lessons
    .filter(
      ({ name }) => name !== "glossary" && !course.parts.some(({ lesson }) => lesson === name),
    )
    .map(({ name, title }) => h("li", {}, h("a", { href: `#/lesson/${name}` }, title)));
  return links.length > 0 && h("section", {}, h("h2", {}, "More to read"), h("ul", {}, ...links));
}

function nextStep(): HTMLElement {
  const furthest = course.exercises.findLastIndex(isStarted);
  const open = course.exercises.filter((each) => !hasPassed(each));
  const next =
    open.find((each) => !each.optional || course.exercises.indexOf(each) >= furthest) ?? open[0];
  const name = course.parts.find((each) => each.name === next?.part)?.lesson;
  const lesson = course.lessons.find((each) => each.name === name);
  const link = (href: string, text: string) => h("a", { class: "primary", href }, text);
  if (!next) return link("#/watch", "All done. Watch your learners");
  if (lesson && !read(`read:${lesson.name}`) && !isStarted(next)) {
    return link(`#/lesson/${lesson.name}`, `Next: the lesson on ${next.part}`);
  }
  return link(`#/exercise/${next.name}`, `Next: ${next.name}`);
}

function summary(): HTMLElement {
  const required = course.exercises.filter((each) => !each.optional);
  const extra = course.exercises.filter((each) => each.optional);
  const count = (some: Exercise[]) => `${some.filter(hasPassed).length} of ${some.length}`;
  const value = required.filter(hasPassed).length;
  return h(
    "section",
    { class: "summary" },
    nextStep(),
    h(
      "label",
      {},
      `${count(required)} required exercises passed`,
      extra.length > 0 && `, and ${count(extra)} optional ones`,
      h("progress", { value, max: required.length || 1 }),
    ),
  );
}

function part({ name, lesson }: { name: string; lesson: string }): HTMLElement {
  const title = course.lessons.find((each) => each.name === lesson)?.title;
  return h(
    "li",
    { class: "card" },
    h("h2", {}, name),
    title &&
      h(
        "a",
        { href: `#/lesson/${lesson}`, class: "lesson-link" },
        `Lesson: ${title.replace(`${name}: `, "")}`,
      ),
    h("ul", {}, ...course.exercises.filter((each) => each.part === name).map(row)),
  );
}

function row(exercise: Exercise): HTMLElement {
  const state = hasPassed(exercise) ? "passed" : isStarted(exercise) ? "started" : "not started";
  const mark = { passed: "✓", started: "◐", "not started": "○" }[state];
  return h(
    "li",
    {},
    h(
      "a",
      { href: `#/exercise/${exercise.name}`, title: exercise.title, "data-state": state },
      h("span", { role: "img", "aria-label": state, class: "mark" }, mark),
      h("span", {}, exercise.name),
      h("small", {}, exercise.optional ? `optional, ${exercise.level}` : exercise.level),
    ),
  );
}

function yourWork(draw: () => void, signal: AbortSignal): HTMLElement {
  const name = h("input", { value: read("name") ?? "", autocomplete: "name" });
  const files = h("input", { type: "file", accept: ".zip,.py", multiple: true, hidden: true });
  const result = h("p", { role: "status" });
  name.addEventListener("input", () => write("name", name.value));

  async function takeIn(): Promise<void> {
    const chosen = [...(files.files ?? [])];
    files.value = "";
    const names = await importWork(chosen);
    const kept = "Any work that is replaced is under Earlier versions, in its exercise.";
    fill(result, names.length ? `Imported ${names.join(", ")}. ${kept}` : "It holds nothing new.");
    for (const exercise of course.exercises.filter((each) => names.includes(each.name))) {
      draw();
      await checkSaved(exercise).catch(() => undefined);
    }
    draw();
  }

  files.addEventListener("change", () => {
    takeIn().catch((error: unknown) => fill(result, messageOf(error)));
  });
  return h(
    "section",
    { class: "card" },
    h("h2", {}, "Your work"),
    h(
      "p",
      {},
      "It is saved in this browser as you type, and nowhere else. Export it to hand it in, to keep it safe, or to go on elsewhere.",
    ),
    exportReminder(signal),
    h(
      "div",
      { class: "controls" },
      h("label", { class: "field" }, h("span", {}, "Your name, for the zip"), name),
      button("Export", exportWork),
      button("Import", () => files.click()),
      files,
    ),
    result,
  );
}
