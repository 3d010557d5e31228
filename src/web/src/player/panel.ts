/** One recording, shown at any of its moments. */

import { fill, h, pre, short } from "../dom";
import { Board } from "../drawing/board";
import { type Scale, scaleOf } from "../drawing/colours";
import type { Recording, Table } from "../types";

const TRAIL = 18;

export class Panel {
  readonly element: HTMLElement;
  scale: Scale;
  private readonly board: Board;
  private readonly exact: Board;
  private readonly exactFigure: HTMLElement;
  private readonly caption = h("figcaption");
  private readonly story = h("div", { class: "story" });
  private readonly table: Table;
  private readonly exactScale: Scale;
  private position = 0;

  constructor(
    readonly recording: Recording,
    private readonly mode: "play" | "drive" | "solve",
    signal: AbortSignal,
  ) {
    this.table = recording.actions.map((row) => row.map(() => recording.initial_quality));
    this.moveTo(recording.moments.length);
    const own = this.table.map((row) =>
      row.map((q) => (q === recording.initial_quality ? null : q)),
    );
    [this.scale, this.exactScale] = [scaleOf(own), scaleOf(recording.exact ?? own)];
    [this.board, this.exact] = [new Board(recording, signal), new Board(recording, signal)];
    this.exact.show({ table: recording.exact, scale: this.exactScale });
    const title = h(
      "figcaption",
      {},
      h("b", {}, `exact: ${recording.exact_name}`),
      mode === "solve" && "A state's highest quality is its value.",
    );
    this.exactFigure = h("figure", {}, title, this.exact.element);
    const learned = mode !== "solve" && h("figure", {}, this.caption, this.board.element);
    const boards = h("div", { class: "boards" }, learned, this.exactFigure);
    this.element = h(
      "div",
      { class: `panel ${mode}`, "data-learner": recording.learner },
      boards,
      this.story,
    );
  }

  private moveTo(position: number): void {
    while (this.position !== position) {
      const isForward = this.position < position;
      const moment = this.recording.moments[isForward ? this.position++ : --this.position];
      for (const [state, action, before, after] of moment?.changes ?? []) {
        this.table[state]?.splice(action, 1, isForward ? after : before);
      }
    }
  }

  /** `hasRestarted` puts the agent at the start of the next episode. */
  show(wanted: number, showsExact: boolean, hasRestarted = false): void {
    const { recording } = this;
    const { moments } = recording;
    const position = Math.min(wanted, moments.length);
    this.moveTo(position);
    const moment = hasRestarted ? undefined : moments[position - 1];
    const here = moment?.frame?.[3] ?? moments[position]?.frame?.[0] ?? recording.waiting_in;
    this.board.show({
      table: recording.learner ? this.table : null,
      scale: showsExact ? this.exactScale : this.scale,
      untouched: recording.initial_quality,
      here: this.mode === "solve" ? null : here,
      moment,
      trail: new Set(
        this.mode === "drive"
          ? moments.slice(Math.max(position - TRAIL, 0), position).map(({ frame }) => frame?.[0])
          : [],
      ),
    });
    this.exactFigure.hidden = !recording.exact || !(showsExact || this.mode === "solve");
    const place =
      moment?.frame &&
      `episode ${moment.episode}, step ${moment.step}, return ${short(moment.return, 4)}`;
    fill(this.caption, h("b", {}, recording.learner), h("span", { class: "place" }, place));

    const verdict = moment && recording.episodes.find((each) => each.moments === position)?.verdict;
    const [state = 0, action = 0, reward, next = 0] = moment?.frame ?? [];
    const step = `State ${recording.states[state] ?? ""}, action ${recording.actions[state]?.[action] ?? ""}: reward ${short(reward, 4)}, next state ${recording.states[next] ?? ""}.`;
    const lines = [...(moment?.frame ? [step] : []), ...(moment?.lines ?? [])];
    fill(
      this.story,
      pre(position === moments.length ? recording.failure : "", "message"),
      this.mode === "play" && verdict && h("p", { class: "achievement" }, verdict.join(" ")),
      pre(lines.join("\n"), "plain"),
      ...recording.notes.map((note) => h("p", { class: "note" }, note)),
    );
  }
}
