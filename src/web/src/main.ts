/** The frame of every page, and which page an address stands for. */

import { course } from "./course";
import { button, fill, h, messageOf } from "./dom";
import { onStatus, startPython } from "./python/client";
import { lessonPage } from "./views/lesson";
import { mapPage } from "./views/map";
import { watchPage } from "./views/watch";
import { exportWork } from "./work/archive";
import { onTrouble, read, write } from "./work/store";

const main = h("main", { tabindex: -1 });
const status = h("span", { class: "status", role: "status" });
const trouble = h("div", { role: "alert" });
let leaving = new AbortController();

async function pageAt(address: string, signal: AbortSignal): Promise<HTMLElement> {
  const [path = "", query] = address.split("?");
  const [, kind, name] = decodeURI(path).split("/");
  const lesson = course.lessons.find((each) => each.name === name);
  const exercise = course.exercises.find((each) => each.name === name);
  if (kind === "lesson" && lesson) return lessonPage(lesson, signal);
  if (kind === "watch") return watchPage(new URLSearchParams(query), signal);
  if (kind !== "exercise" || !exercise) return mapPage(signal, name ?? kind);
  return (await import("./views/exercise")).exercisePage(exercise, signal);
}

async function route(): Promise<void> {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const page = await pageAt(location.hash, signal).catch((error: unknown) =>
    h("p", {}, `Reload this page: the site may have a new version. (${messageOf(error)})`),
  );
  if (signal.aborted) return;
  fill(main, page);
  document.title = page.querySelector("h1")?.textContent ?? "Reinforcement learning";
  scrollTo(0, 0);
}

function setTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
  dispatchEvent(new Event("theme"));
}

function switchTheme(): void {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  write("theme", theme);
  setTheme(theme);
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const followSystem = () => setTheme(read("theme") ?? (prefersDark.matches ? "dark" : "light"));
prefersDark.addEventListener("change", followSystem);
followSystem();

const links = h(
  "nav",
  { "aria-label": "Site" },
  h("a", { href: "#/", class: "home" }, "Course"),
  h("a", { href: "#/watch" }, "Watch"),
  course.lessons.some(({ name }) => name === "glossary") &&
    h("a", { href: "#/lesson/glossary" }, "Glossary"),
);
const theme = button("◐", switchTheme, { "aria-label": "Switch between light and dark" });
fill(document.body, h("header", { class: "bar" }, links, status, theme), trouble, main);

onStatus((text) => fill(status, text));
onTrouble((isUnsaved) => {
  const text = "Your work cannot be saved in this browser. Export it before you close this tab. ";
  fill(trouble, isUnsaved && h("p", { class: "trouble" }, text, button("Export", exportWork)));
});
addEventListener("hashchange", () => void route().then(() => main.focus({ preventScroll: true })));
// Not awaited: a page that is loaded later may import from this one.
void route().then(startPython);
