/** Step, run, pause and scrub. */

import { button, fill, h, select } from "../dom";

const SPEEDS = [1, 4, 20, 100, 500, 3000];

export class Transport {
  readonly element: HTMLElement;
  position = 0;
  private length = 0;
  private isRunning = false;
  private speed = 1;
  private readonly scrubber = h("input", { type: "range", min: 0, value: 0, "aria-label": "Step" });
  private readonly count = h("span", { class: "count" });
  private readonly toggle = button("Run", () => this.run(!this.isRunning), { class: "primary" });
  private readonly speeds;

  constructor(
    private readonly onMove: () => void,
    private readonly onRun: (position?: number) => void,
    signal: AbortSignal,
  ) {
    const choices = SPEEDS.map((speed, index): [string, string] => [
      String(index),
      `${speed} a second`,
    ]);
    this.speeds = select("Speed", choices, "1", (index) => (this.speed = Number(index)));
    this.scrubber.addEventListener("input", () =>
      this.step(this.scrubber.valueAsNumber - this.position),
    );
    this.element = h(
      "div",
      { class: "controls transport" },
      this.toggle,
      button("Back", () => this.step(-1)),
      button("Step", () => this.step(1)),
      this.speeds,
      this.scrubber,
      this.count,
    );
    signal.addEventListener("abort", () => this.run(false));
  }

  /** Whether the key is one of those of the terminal. */
  press(key: string): boolean {
    const act = {
      " ": () => this.step(1),
      b: () => this.step(-1),
      r: () => this.run(!this.isRunning),
      "+": () => this.changeSpeed(1),
      "=": () => this.changeSpeed(1),
      "-": () => this.changeSpeed(-1),
    }[key];
    act?.();
    return Boolean(act);
  }

  goTo(position: number, length = this.length): void {
    this.length = length;
    this.position = Math.max(0, Math.min(position, length));
    this.scrubber.max = String(length);
    this.scrubber.valueAsNumber = this.position;
    fill(this.count, `${this.position.toLocaleString("en")} of ${length.toLocaleString("en")}`);
    this.onMove();
  }

  run(isRunning: boolean): void {
    const begins = isRunning && !this.isRunning;
    this.isRunning = isRunning;
    fill(this.toggle, isRunning ? "Pause" : "Run");
    if (!begins) return;
    this.onRun();
    let [last, owed] = [performance.now(), 1];
    const tick = (now: number) => {
      if (!this.isRunning) return;
      owed += ((SPEEDS[this.speed] ?? 1) * Math.min(Math.max(now - last, 0), 100)) / 1000;
      if (owed >= 1 && this.position < this.length) this.goTo(this.position + Math.floor(owed));
      [last, owed] = [now, owed % 1];
      requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  private step(nbSteps: number): void {
    this.run(false);
    if (this.position + nbSteps > this.length) this.onRun(this.position + nbSteps);
    this.goTo(this.position + nbSteps);
  }

  private changeSpeed(change: number): void {
    this.speed = Math.max(0, Math.min(this.speed + change, SPEEDS.length - 1));
    const input = this.speeds.querySelector("select");
    if (input) input.selectedIndex = this.speed;
  }
}
