/** A lesson, with a place for each prediction. */

import { course } from "../course";
import { h } from "../dom";
import type { Course } from "../types";
import { read, write } from "../work/store";
import { prose } from "./prose";

export function lessonPage(lesson: Course["lessons"][number], signal: AbortSignal): HTMLElement {
  const text = prose(lesson.html, signal);
  text.querySelectorAll(".predict details").forEach((answer, index) => {
    const key = `guess:${lesson.name}:${index}`;
    const guess = h("input", { value: read(key) ?? "" });
    guess.addEventListener("input", () => write(key, guess.value));
    guess.addEventListener("keydown", (event) => {
      if (event.key === "Enter") answer.setAttribute("open", "");
    });
    answer.before(h("label", { class: "field" }, h("span", {}, "Your prediction"), guess));
  });
  write(`read:${lesson.name}`, "yes");
  const part = course.parts.find((each) => each.lesson === lesson.name);
  const first = course.exercises.find((each) => each.part === part?.name);
  return h(
    "article",
    { class: "lesson" },
    text,
    first && h("a", { class: "primary", href: `#/exercise/${first.name}` }, `Begin: ${first.name}`),
  );
}
