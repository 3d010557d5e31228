/** Draw what an experiment printed and plotted. */

import { type Child, h, pre } from "../dom";
import { Board } from "../drawing/board";
import { scaleOf } from "../drawing/colours";
import { chart } from "../drawing/chart";
import type { Run } from "../types";

export function results(run: Run, signal: AbortSignal): Child[] {
  const figures = run.figures.map((figure) => {
    if ("lines" in figure) return chart(figure);
    const boards = figure.tables.map((table, index) => {
      const board = new Board(figure.problem, signal);
      board.show({ table, scale: scaleOf(figure.tables[1]) });
      return h("figure", {}, h("figcaption", {}, index ? "exact" : figure.title), board.element);
    });
    return h("div", { class: "boards" }, ...boards);
  });
  return [
    pre(run.failure, "message"),
    ...run.credits.map((line) => h("p", { class: "note" }, line)),
    ...figures,
    pre(run.output, "output"),
  ];
}
