/** The difference between two texts, as one replaced stretch. */

export interface Change {
  from: number;
  to: number;
  insert: string;
}

export function changeBetween(old: string, text: string): Change {
  let [from, tail] = [0, 0];
  while (from < old.length && old[from] === text[from]) from++;
  const most = Math.min(old.length, text.length) - from;
  while (tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

/** Apply what both texts changed in `base`. Return nothing if they changed the same stretch. */
export function merged(base: string, theirs: string, ours: string): string | undefined {
  const [a, b] = [changeBetween(base, theirs), changeBetween(base, ours)];
  const [first, second] = b.from < a.from ? [b, a] : [a, b];
  if (first.to > second.from) return undefined;
  const between = base.slice(first.to, second.from);
  return base.slice(0, first.from) + first.insert + between + second.insert + base.slice(second.to);
}
