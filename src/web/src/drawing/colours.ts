/** The viridis scale, which colour-blind readers can follow. */

import type { Table } from "../types";

export type Scale = [low: number, high: number];

const STOPS = [
  [68, 1, 84],
  [59, 82, 139],
  [33, 145, 140],
  [94, 201, 98],
  [253, 231, 37],
];

export function highest(row: (number | null)[] | undefined): number | null {
  const known = row?.filter((each) => each !== null) ?? [];
  return known.length ? Math.max(...known) : null;
}

/** It spans the best of each row. A cliff's -100 would leave one colour for all the rest. */
export function scaleOf(table: Table): Scale {
  const values = table.map(highest).filter((each) => each !== null);
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), 0);
  return [low - 0.25 * (high - low || 1), high];
}

export function spanning(scales: Scale[]): Scale {
  return [Math.min(...scales.map(([low]) => low)), Math.max(...scales.map(([, high]) => high))];
}

export function colours(value: number, [low, high]: Scale): { paper: string; ink: string } {
  const share = Math.max(0, Math.min((value - low) / (high - low), 1));
  const stop = Math.min(Math.floor(share * 4), 3);
  const channels = (STOPS[stop] ?? []).map((from, index) =>
    Math.round(from + ((STOPS[stop + 1]?.[index] ?? 0) - from) * (share * 4 - stop)),
  );
  return { paper: `rgb(${channels.join()})`, ink: share > 0.44 ? "#000" : "#fff" };
}
