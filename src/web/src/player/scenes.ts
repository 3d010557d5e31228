/** Commands of the terminal as players. Learners that drive on one problem share theirs. */

import type { Scene } from "../types";
import { type Show, learnerNamed } from "./settings";
import { Player } from "./player";

export function scenePlayer(scenes: Scene[], signal: AbortSignal, steps?: number): HTMLElement[] {
  const shows: Show[] = [];
  for (const { verb, drive, learner, mine, ...rest } of scenes) {
    const mode = verb === "solve" ? verb : drive || learnerNamed(learner)?.plans ? "drive" : "play";
    const last = shows.at(-1);
    if (mode === "drive" && last?.mode === mode && last.problem === rest.problem) {
      last.cast.push({ learner, mine });
    } else {
      shows.push({ ...rest, mode, steps, cast: [{ learner, mine }] });
    }
  }
  return shows.map((show) => new Player(show, signal).element);
}
