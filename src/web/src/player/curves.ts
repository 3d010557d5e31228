/** Each learner's return and error, episode by episode. */

import { chart } from "../drawing/chart";
import type { Recording } from "../types";

const MOST_POINTS = 30;

export function curves(recordings: Recording[]): HTMLElement[] {
  const ups = { return: "return of an episode", error: "error against its exact answer" };
  return (["return", "error"] as const).flatMap((key) => {
    const lines = recordings.map(({ learner, episodes, moments }) => {
      const points: [number, number][] = [];
      let batch: number[] = [];
      for (const { moments: steps, [key]: value } of episodes) {
        if (value !== null) batch.push(value);
        if (
          !batch.length ||
          steps < (points.at(-1)?.[0] ?? -Infinity) + moments.length / MOST_POINTS
        )
          continue;
        points.push([steps, batch.reduce((sum, each) => sum + each) / batch.length]);
        batch = [];
      }
      return { name: learner, points };
    });
    return lines.some(({ points }) => points.length > 1)
      ? [chart({ across: "steps", up: ups[key], lines })]
      : [];
  });
}
