/** A text of the course, with its problems live. Its HTML is the build's, and never a student's. */

import { asset } from "../course";
import { h } from "../dom";
import { scenePlayer } from "../player/scenes";
import type { Scene } from "../types";

export function prose(html: string, signal: AbortSignal): HTMLElement {
  const element = h("div", { class: "prose" });
  element.innerHTML = html;
  for (const picture of element.querySelectorAll<HTMLImageElement>("img[data-src]")) {
    picture.src = asset(`lessons/${picture.dataset.src ?? ""}`);
  }
  for (const link of element.querySelectorAll<HTMLAnchorElement>("a[data-href]")) {
    link.href = asset(`lessons/${link.dataset.href ?? ""}`);
  }
  for (const place of element.querySelectorAll<HTMLElement>("[data-scenes]")) {
    const scenes = JSON.parse(place.dataset.scenes ?? "[]") as Scene[];
    place.replaceWith(...scenePlayer(scenes, signal));
  }
  return element;
}
