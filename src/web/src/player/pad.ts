/** The player's buttons, and their keys. */

import { button, fill, h } from "../dom";
import type { Recording, Way } from "../types";

const WAYS: [Way, key: string, arrow: string, name: string][] = [
  ["W", "ArrowLeft", "←", "West"],
  ["N", "ArrowUp", "↑", "North"],
  ["S", "ArrowDown", "↓", "South"],
  ["E", "ArrowRight", "→", "East"],
];

export class Pad {
  readonly element = h("div", { class: "pad", role: "group", "aria-label": "Your move" });
  private keys = new Map<string, () => void>();

  constructor(private readonly play: (action: number) => void) {}

  press(key: string): boolean {
    this.keys.get(key)?.();
    return this.keys.has(key);
  }

  /** Without a state, the one button is `instead`. */
  offer(recording: Recording, state: number | null, instead: [string, () => void]): void {
    const actions = state === null ? [] : (recording.actions[state] ?? []);
    const ways = actions.map((action) => recording.grid?.compass[action]);
    const choices: [key: string, text: string, act?: () => void, label?: string][] = !actions.length
      ? [["Enter", ...instead]]
      : ways.every(Boolean)
        ? WAYS.map(([way, key, arrow, name]) => [
            key,
            arrow,
            ways.includes(way) ? () => this.play(ways.indexOf(way)) : undefined,
            name,
          ])
        : actions.map((action, index) => [String(index + 1), action, () => this.play(index)]);
    this.keys = new Map(choices.map(([key, , act]) => [key, () => act?.()]));
    const focused = [...this.element.children].findIndex((each) => each === document.activeElement);
    const buttons = choices.map(([key, text, act, label = text]) =>
      button(text, () => this.press(key), { "aria-label": label, "aria-disabled": String(!act) }),
    );
    fill(this.element, ...buttons);
    if (focused >= 0) (buttons[focused] ?? buttons[0])?.focus({ preventScroll: true });
  }
}
