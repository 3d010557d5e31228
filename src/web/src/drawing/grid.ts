/** A grid on a canvas, with a triangle for each quality. Only the cells that change are drawn. */

import { h, short } from "../dom";
import type { Grid, Way } from "../types";
import { colours } from "./colours";
import { type Picture, summaryOf } from "./picture";

const TURNS: Record<Way, number> = { E: 0, S: 0.5, W: 1, N: 1.5 };
const LARGEST_CELL = 120;

export class GridCanvas {
  readonly element = h("canvas", { role: "img" });
  private readonly pen = this.element.getContext("2d");
  private picture?: Picture;
  private drawn: string[] = [];
  private size = 0;
  private theme = new Map<string, string>();

  constructor(
    public grid: Grid,
    private readonly actions: string[][],
    signal: AbortSignal,
  ) {
    const [nbRows, nbColumns] = this.shape;
    this.element.style.aspectRatio = `${nbColumns} / ${nbRows}`;
    this.element.style.maxWidth = `min(${nbColumns * LARGEST_CELL}px, ${(68 * nbColumns) / nbRows}vh)`;
    const observer = new ResizeObserver(() => this.resize());
    observer.observe(this.element);
    addEventListener("theme", () => this.resize(), { signal });
    signal.addEventListener("abort", () => observer.disconnect());
  }

  private get shape(): [number, number] {
    return [this.grid.symbols.length, this.grid.symbols[0]?.length ?? 1];
  }

  show(picture: Picture, label?: string): void {
    this.picture = picture;
    if (label) this.element.setAttribute("aria-label", label);
    const { pen, size } = this;
    if (!pen || !size) return;
    this.grid.symbols.forEach((symbols, row) => {
      symbols.forEach((symbol, column) => {
        const state = this.grid.states[row]?.[column] ?? -1;
        const { table, here, moment } = picture;
        const key = [
          symbol,
          picture.scale,
          table?.[state],
          state === here,
          picture.trail?.has(state),
          moment?.values?.[state],
          moment?.policy?.[state],
        ].join();
        if (this.drawn[row * symbols.length + column] === key) return;
        this.drawn[row * symbols.length + column] = key;
        pen.setTransform(size, 0, 0, size, (column + 0.5) * size, (row + 0.5) * size);
        this.cell(pen, picture, symbol, state, row === 0 ? this.grid.wind[column] : 0);
      });
    });
  }

  private resize(): void {
    const [nbRows, nbColumns] = this.shape;
    const style = getComputedStyle(this.element);
    const names = [
      "--floor",
      "--wall",
      "--swamp",
      "--danger",
      "--goal",
      "--ink",
      "--card",
      "--agent",
    ];
    this.theme = new Map(names.map((name) => [name, style.getPropertyValue(name)]));
    this.size = Math.ceil((this.element.clientWidth * devicePixelRatio) / nbColumns);
    [this.element.width, this.element.height] = [this.size * nbColumns, this.size * nbRows];
    this.drawn = [];
    if (this.picture) this.show(this.picture);
  }

  /** The cell runs from -0.5 to 0.5. */
  private cell(
    pen: CanvasRenderingContext2D,
    picture: Picture,
    symbol: string,
    state: number,
    wind = 0,
  ) {
    const pixels = this.size / devicePixelRatio;
    const themed = (name: string) => this.theme.get(name) ?? "";
    const shape = (path: string, paper: string, turn = 0) => {
      pen.save();
      pen.rotate(turn * Math.PI);
      pen.fillStyle = paper;
      pen.fill(new Path2D(path));
      pen.restore();
    };
    const write = (
      text: string,
      x: number,
      y: number,
      height: number,
      ink: string,
      weight = 500,
    ) => {
      pen.save();
      pen.scale(0.01, 0.01);
      Object.assign(pen, {
        font: `${weight} ${100 * height}px system-ui, sans-serif`,
        fillStyle: ink,
        textAlign: "center",
        textBaseline: "middle",
      });
      pen.fillText(text, 100 * x, 100 * y, height < 0.13 ? 28 : 90);
      pen.restore();
    };

    const ground = { "#": "--wall", "~": "--swamp", G: "--goal", "+": "--goal" }[symbol];
    const isBad = /^(C|H|-.*)$/.test(symbol);
    shape("M-.5-.5h1v1h-1z", themed("--card"));
    shape(
      "M-.48-.48h.96v.96h-.96z",
      themed(ground ?? (isBad ? "--danger" : /^\d/.test(symbol) ? "--goal" : "--floor")),
    );

    const { value, best } = summaryOf(picture, state);
    const ways = (this.actions[state] ?? []).map((action) => this.grid.compass[action]);
    const hasMoves = value !== null && ways.every(Boolean);
    if (hasMoves) {
      ways.forEach((way = "E", action) => {
        const quality = picture.table?.[state]?.[action] ?? null;
        const isKnown = quality !== null && quality !== picture.untouched;
        const { paper, ink } = isKnown
          ? colours(quality, picture.scale)
          : { paper: themed("--floor"), ink: themed("--ink") };
        shape("M.012 0L.48-.468V.468z", paper, TURNS[way]);
        if (best.includes(action) && best.length < Math.max(ways.length, 2)) {
          shape(
            pixels < 76
              ? pixels < 38
                ? "M.42 0L.16-.18v.36z"
                : "M.45 0L.27-.13v.26z"
              : "M.18 0L.09-.065v.13z",
            ink,
            TURNS[way],
          );
        }
        const [x, y] = [Math.cos(TURNS[way] * Math.PI), Math.sin(TURNS[way] * Math.PI)];
        if (pixels >= 76 && isKnown)
          write(
            short(quality, Math.abs(quality) < 1 ? 2 : 3),
            0.33 * x,
            0.36 * y,
            0.125,
            ink,
            best.includes(action) ? 800 : 400,
          );
      });
    }
    const name = symbol.replace(/^[.#]$/, "");
    if (!hasMoves) write(name, 0, 0.02, 0.4, themed("--ink"), 700);
    else if (name && pixels > 24) {
      shape("M-.48-.48h.26v.26h-.26z", themed(ground ?? "--card"));
      write(name, -0.35, -0.34, 0.22, themed("--ink"), 700);
    }
    const number = hasMoves && pixels >= 38 && (pixels < 76 || picture.moment?.values);
    if (number) {
      shape(pixels < 76 ? "M-.22-.12h.44v.24h-.44z" : "M-.16-.09h.32v.18h-.32z", themed("--card"));
      write(short(value, 2), 0, 0.01, pixels < 76 ? 0.19 : 0.14, themed("--ink"), 700);
    }
    if (wind)
      write(
        "↑".repeat(Math.max(wind, 0)) + "↓".repeat(Math.max(-wind, 0)),
        0.26,
        -0.3,
        0.26,
        themed("--agent"),
        800,
      );
    this.agent(pen, picture, state, pixels, hasMoves);
  }

  /** A frame round a cell would hide the numbers of its triangles, so a large one gets a dot. */
  private agent(
    pen: CanvasRenderingContext2D,
    picture: Picture,
    state: number,
    pixels: number,
    hasMoves: boolean,
  ) {
    const isHere = state === picture.here;
    if (!isHere && !picture.trail?.has(state)) return;
    const hasValue = hasMoves && pixels >= 38 && pixels < 76;
    const radius =
      isHere && !hasMoves && pixels >= 38 ? 0.3 : (pixels < 38 ? 0.2 : 0.05) * (isHere ? 1.3 : 0.4);
    const width = isHere ? 0.1 : 0.05;
    const path = new Path2D();
    if (hasValue && !isHere) path.arc(0.33, 0.33, 0.04, 0, 2 * Math.PI);
    else if (hasValue) path.rect(width / 2 - 0.48, width / 2 - 0.48, 0.96 - width, 0.96 - width);
    else path.arc(0, 0, radius, 0, 2 * Math.PI);
    for (const [more, colour] of [
      [0.04, "--card"],
      [0, "--agent"],
    ] as const) {
      Object.assign(pen, { lineWidth: width + more, strokeStyle: this.theme.get(colour) });
      pen.stroke(path);
    }
  }
}
