/** What a board is asked to show. */

import type { Moment, Table } from "../types";
import { type Scale, highest } from "./colours";

export interface Picture {
  /** Without one, the bare problem is shown. */
  table: Table | null;
  scale: Scale;
  /** The quality of a pair of which nothing is learned yet. */
  untouched?: number;
  here?: number | null;
  moment?: Moment;
  /** The states of the latest steps. */
  trail?: Set<number | undefined>;
}

/** The value to write in a state, and the actions to point out. */
export function summaryOf({ table, untouched, moment }: Picture, state: number) {
  const row = table?.[state] ?? [];
  const top = row.every((each) => each === untouched) ? null : highest(row);
  const tied = row.flatMap((each, action) =>
    top !== null && each !== null && each > top - 1e-9 ? [action] : [],
  );
  const own = moment?.policy?.[state];
  return {
    value: row.length ? (moment?.values?.[state] ?? top) : null,
    best: typeof own === "number" ? [own] : tied,
  };
}
