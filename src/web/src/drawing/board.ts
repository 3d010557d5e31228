/** A table on its problem: as a grid, as a state diagram, or else as rows. */

import { fill, h, short } from "../dom";
import type { Problem } from "../types";
import { diagram } from "./diagram";
import { GridCanvas } from "./grid";
import { type Picture, summaryOf } from "./picture";

const NB_ROWS = 14;

export class Board {
  readonly element = h("div", { class: "board" });
  private readonly canvas?: GridCanvas;

  constructor(
    private readonly problem: Problem,
    signal: AbortSignal,
  ) {
    if (!problem.grid) return;
    this.canvas = new GridCanvas(problem.grid, problem.actions, signal);
    this.element.append(this.canvas.element);
  }

  show(picture: Picture): void {
    const { problem } = this;
    if (this.canvas) {
      const here = problem.states[picture.here ?? -1];
      this.canvas.show(picture, here ? `The grid. The agent is in state ${here}.` : "The grid.");
    } else {
      fill(
        this.element,
        problem.outcomes && diagram(problem, picture),
        (picture.table ?? !problem.outcomes) && this.rows(picture),
      );
    }
  }

  private rows(picture: Picture): HTMLElement {
    const { states, actions } = this.problem;
    const first = Math.max(0, Math.min((picture.here ?? 0) - NB_ROWS / 2, states.length - NB_ROWS));
    const rows = states.slice(first, first + NB_ROWS).map((name, index) => {
      const state = first + index;
      const { best } = summaryOf(picture, state);
      const cells = (actions[state] ?? []).map((action, number) => {
        const quality = picture.table ? ` ${short(picture.table[state]?.[number], 4)}` : "";
        return h("td", {}, h(best.includes(number) ? "b" : "span", {}, action + quality));
      });
      return (
        cells.length > 0 &&
        h(
          "tr",
          { class: state === picture.here ? "here" : "" },
          h("th", { scope: "row" }, name),
          ...cells,
        )
      );
    });
    return h("table", { class: "qualities", "aria-label": "Qualities" }, ...rows);
  }
}
