/** A problem, live: Python records it again whenever a move is made or a slider is moved. */

import { button, checkbox, fill, h, messageOf, pre, select } from "../dom";
import { spanning } from "../drawing/colours";
import { record } from "../python/client";
import type { Recording } from "../types";
import { curves } from "./curves";
import { legend } from "./legend";
import { Pad } from "./pad";
import { Panel } from "./panel";
import { type Numbers, PROBLEMS, type Show, learnerNamed, sliders } from "./settings";
import { Transport } from "./transport";

const FIRST_STEPS = 250; // shown at once, while the rest is recorded
const QUIET = 350; // milliseconds without a change, before a long recording begins

export class Player {
  readonly element: HTMLElement;
  private readonly stage = h(
    "div",
    { class: "stage" },
    h("p", { class: "note" }, "Waiting for Python…"),
  );
  private readonly charts = h("div", { class: "charts" });
  private readonly numbers: Numbers = {};
  private readonly pad = new Pad((action) => this.play(action));
  private readonly transport: Transport;
  private panels: Panel[] = [];
  private moves: number[] = [];
  private typedAhead: string[] = [];
  private seed: number;
  private steps: number;
  private showsExact = false;
  private hasRestarted = false;
  private asking = new AbortController();
  private drawing = new AbortController();

  constructor(
    private readonly show: Show,
    private readonly signal: AbortSignal,
  ) {
    const { mode, cast } = show;
    const hasLearner = cast.some(({ learner }) => learner);
    this.seed = mode === "play" ? Math.floor(Math.random() * 1e6) : 0;
    this.steps = mode === "drive" ? (show.steps ?? 8_000) : 0;
    this.transport = new Transport(
      () => this.draw(),
      (position) => this.letItDrive(position),
      signal,
    );
    const exact = checkbox("Exact answer", false, (checked) => {
      this.showsExact = checked;
      this.draw();
    });
    const lengths = [2_000, 8_000, 30_000].map((n): [string, string] => [
      String(n),
      n.toLocaleString("en"),
    ]);
    const length = select("Steps", lengths, String(this.steps), (steps) => {
      this.steps = Number(steps);
      this.ask();
    });
    const options = h(
      "div",
      { class: "controls" },
      exact,
      button("Start again", () => this.begin(this.seed + 1, 0)),
      mode === "drive" && !cast.every(({ learner }) => learnerNamed(learner)?.plans) && length,
    );
    const title = PROBLEMS[show.problem]?.title ?? show.problem;
    this.element = h(
      "div",
      { class: "player card", tabindex: 0, role: "group", "aria-label": title },
      this.stage,
      mode === "play" && this.pad.element,
      h(
        "div",
        { class: "control-panel" },
        hasLearner && this.transport.element,
        sliders(show, this.numbers, () => this.begin(this.seed)),
        mode !== "solve" && options,
      ),
      this.charts,
      mode !== "solve" && legend(mode === "play", hasLearner),
    );
    this.element.addEventListener("keydown", (event) => {
      const isOwn = (event.target as Element).matches(
        event.key.length > 1 ? "input, select" : "select, [type=number]",
      );
      const isPress =
        (event.target as Element).matches("button, summary, [type=checkbox]") &&
        [" ", "Enter"].includes(event.key);
      if (isOwn || isPress || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "e") exact.click();
      else if (this.press(event.key) || (hasLearner && this.transport.press(event.key)))
        event.preventDefault();
    });
    signal.addEventListener("abort", () => {
      this.asking.abort();
      this.drawing.abort();
    });
    this.ask();
  }

  private get isWaitingForAMove(): boolean {
    return this.moves.length > (this.panels[0]?.recording.moments.length ?? Infinity);
  }

  private press(key: string): boolean {
    if (this.show.mode !== "play") return false;
    if (!this.isWaitingForAMove || !/^(Arrow|Enter|\d)/.test(key)) return this.pad.press(key);
    return this.typedAhead.push(key) > 0;
  }

  private play(action: number): void {
    if (this.isWaitingForAMove) return;
    this.transport.run(false);
    [this.moves, this.steps] = [[...this.moves.slice(0, this.transport.position), action], 0];
    this.ask(this.moves.length);
  }

  private letItDrive(position?: number): void {
    if (this.steps) return;
    this.steps = 4_000;
    this.ask(position);
  }

  private begin(seed: number, position?: number): void {
    this.seed = seed;
    if (this.show.mode === "play") {
      this.transport.run(false);
      [this.moves, this.steps, position] = [[], 0, 0];
    }
    this.ask(position);
  }

  private ask(position?: number): void {
    this.asking.abort();
    const { signal } = (this.asking = new AbortController());
    const { problem, drawing, options, cast } = this.show;
    const shared = {
      problem,
      drawing,
      options,
      ...this.numbers,
      moves: this.moves,
      seed: this.seed,
    };
    const recordAll = async (steps: number) => {
      const recordings = await Promise.all(
        cast.map((each) => record({ ...shared, ...each, steps }, signal)),
      );
      signal.throwIfAborted();
      this.present(recordings, position);
      position = undefined;
      return recordings.every(({ failure }) => failure);
    };
    this.element.setAttribute("aria-busy", "true");
    (async () => {
      const isEarly = this.steps && (position ?? this.transport.position) < FIRST_STEPS;
      const hasFailed = isEarly && (await recordAll(FIRST_STEPS));
      if (hasFailed) return;
      if (this.steps) await new Promise((resolve) => setTimeout(resolve, QUIET));
      await recordAll(this.steps);
    })()
      .catch((error: unknown) => {
        if (signal.aborted) return;
        this.panels = [];
        fill(this.stage, pre(messageOf(error), "message"));
      })
      .finally(() => {
        if (!signal.aborted && !this.isWaitingForAMove) this.element.removeAttribute("aria-busy");
      });
  }

  private present(recordings: Recording[], position = this.transport.position): void {
    this.drawing.abort();
    this.drawing = new AbortController();
    this.panels = recordings.map((each) => new Panel(each, this.show.mode, this.drawing.signal));
    const scale = spanning(this.panels.map((panel) => panel.scale));
    for (const panel of this.panels) panel.scale = scale;
    fill(this.stage, ...this.panels.map((panel) => panel.element));
    fill(this.charts, ...(this.steps ? curves(recordings) : []));
    const length = Math.max(...recordings.map(({ moments }) => moments.length));
    [this.moves, this.hasRestarted] = [this.moves.slice(0, length), false];
    this.transport.goTo(position, length);
    for (const key of this.typedAhead.splice(0)) this.press(key);
  }

  private draw(): void {
    const { position } = this.transport;
    const recording = this.panels[0]?.recording;
    if (!recording || this.signal.aborted) return;
    this.hasRestarted &&= position === this.moves.length;
    for (const panel of this.panels) panel.show(position, this.showsExact, this.hasRestarted);
    this.charts.style.setProperty("--now", String(position));
    if (this.show.mode !== "play") return;
    const isOver =
      !this.hasRestarted && recording.episodes.some((each) => each.moments === position);
    const state = recording.moments[position]?.frame?.[0] ?? recording.waiting_in;
    const restart = () => {
      this.hasRestarted = true;
      this.draw();
    };
    const takeOver = () => {
      this.transport.run(false);
      this.transport.goTo(this.moves.length);
    };
    const isAhead = position > this.moves.length;
    this.pad.offer(
      recording,
      isOver || isAhead ? null : state,
      isAhead
        ? [this.moves.length ? "Back to your last move" : "Play it yourself", takeOver]
        : ["Play again", restart],
    );
  }
}
