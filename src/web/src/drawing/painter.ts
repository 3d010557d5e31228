/** Paint a grid, or type it. The text is the drawing, which Python reads. */

import { fill, h, select } from "../dom";
import type { Grid } from "../types";
import { read, write } from "../work/store";
import { GridCanvas } from "./grid";

const FIRST = "edges = bump\nS . . ~ . .\n. # . ~ # .\n. # . . # .\n. . C . . G";
const BRUSHES = {
  "#": "wall",
  ".": "floor",
  "~": "swamp",
  C: "cliff",
  G: "goal",
  "+": "exit, +1",
  "-": "exit, -1",
  S: "start",
};
const SIDES = Array.from({ length: 29 }, (_, n): [string, string] => [
  String(n + 2),
  String(n + 2),
]);

function parsed(text: string): { settings: string[]; rows: string[][] } {
  const lines = text.split("\n").map((line) => line.trim());
  const isRow = (line: string) => Boolean(line) && !line.includes("=") && !line.startsWith("//");
  return {
    settings: lines.filter((line) => line && !isRow(line)),
    rows: lines
      .filter(isRow)
      .map((line) => line.replace(/\/\/.*/, "").match(/[+-]?\d+(\.\d+)?|\S/g) ?? []),
  };
}

const gridOf = (symbols: string[][]): Grid => ({ symbols, states: [], compass: {}, wind: [] });

export function painter(onPaint: (drawing: string) => void, signal: AbortSignal): HTMLElement {
  const text = h(
    "textarea",
    { rows: 7, spellcheck: "false", wrap: "off" },
    read("drawing") ?? FIRST,
  );
  const [easel, sizes] = [h("div", { class: "easel" }), h("div", { class: "controls" })];
  let brush = "#";
  let timer: ReturnType<typeof setTimeout>;
  let canvas: GridCanvas;
  let pointer: [x: number, y: number] = [0, 0];
  const cutOff = new Map<string, string>(); // so that growing the grid again undoes shrinking it

  function changed(): void {
    write("drawing", text.value);
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (easel.isConnected) onPaint(text.value);
    }, 400);
  }

  function redraw(rows: string[][]): void {
    text.value = [...parsed(text.value).settings, ...rows.map((row) => row.join(" "))].join("\n");
    canvas.grid = gridOf(rows);
    canvas.show({ table: null, scale: [0, 1] });
    changed();
  }

  function resize(nbRows: number, nbColumns: number): void {
    const { rows } = parsed(text.value);
    rows.forEach((cells, r) => cells.forEach((cell, c) => cutOff.set(`${r} ${c}`, cell)));
    const row = (r: number) =>
      Array.from({ length: nbColumns }, (_, c) => cutOff.get(`${r} ${c}`) ?? ".");
    redraw(Array.from({ length: nbRows }, (_, r) => row(r)));
    setUp();
  }

  /** Every cell since the last event, as a quick drag skips some. */
  function paint({ type, buttons, offsetX, offsetY }: PointerEvent): void {
    const { clientWidth, clientHeight } = canvas.element;
    const [x, y] = [offsetX / clientWidth, offsetY / clientHeight];
    const [fromX, fromY] = type === "pointermove" ? pointer : [x, y];
    pointer = [x, y];
    if (buttons !== 1) return;
    const { rows } = parsed(text.value);
    const before = rows.join();
    for (let share = 0; share <= 1; share += 1 / 64) {
      const row = rows[Math.floor((fromY + share * (y - fromY)) * rows.length)] ?? [];
      const column = Math.floor((fromX + share * (x - fromX)) * row.length);
      if (row[column]) row[column] = brush;
    }
    if (rows.join() !== before) redraw(rows);
  }

  function setUp(): [number, number] {
    const { rows } = parsed(text.value);
    canvas = new GridCanvas(gridOf(rows), [], signal);
    canvas.show(
      { table: null, scale: [0, 1] },
      "Your grid. It can also be typed, in the field beside it.",
    );
    for (const type of ["pointerenter", "pointerdown", "pointermove"] as const)
      canvas.element.addEventListener(type, paint);
    fill(easel, canvas.element);
    return [rows.length, rows[0]?.length ?? 0];
  }

  function offerSizes(shape = setUp()): void {
    const selects = ["Rows", "Columns"].map((name, axis) =>
      select(name, SIDES, String(shape[axis]), (side) => {
        shape[axis] = Number(side);
        resize(Math.max(shape[0], 2), Math.max(shape[1], 2));
      }),
    );
    fill(sizes, ...selects);
  }

  text.addEventListener("input", () => {
    offerSizes();
    changed();
  });
  offerSizes();
  onPaint(text.value);
  const brushes = Object.entries(BRUSHES).map(([symbol, name]): [string, string] => [
    symbol,
    `${symbol}  ${name}`,
  ]);
  return h(
    "section",
    { class: "painter card" },
    easel,
    h(
      "div",
      {},
      h(
        "div",
        { class: "controls" },
        select("Brush", brushes, brush, (symbol) => (brush = symbol)),
        sizes,
      ),
      h(
        "label",
        { class: "field" },
        h("span", {}, "Or type it. A number is an exit that pays that much."),
        text,
      ),
    ),
  );
}
