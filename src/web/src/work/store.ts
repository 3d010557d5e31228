/** A student's work, saved at each change. Nothing is overwritten without a copy being kept. */

import type { Exercise } from "../types";
import { codeOf } from "./answers";
import { changeBetween, merged } from "./changes";
import { askToPersist } from "./persistence";

// Several sites may share one host, and so one storage.
const PREFIX = `ai-rl:${location.pathname.replace(/index\.html$/, "")}:`;
const NB_VERSIONS = 12; // for each reason, so that many checks cannot push out a deletion
const LARGE_DELETION = 40; // characters

type Reason = "checked" | "before a deletion" | "before it was replaced";

export interface Version {
  time: number;
  source: string;
  reason?: Reason;
}

const unsaved = new Map<string, string>();
let tell: (isUnsaved: boolean) => void = () => undefined;

export function onTrouble(listener: typeof tell): void {
  tell = listener;
}

function stored(): Record<string, string | undefined> {
  try {
    return localStorage;
  } catch {
    return {};
  }
}

export function read(key: string): string | undefined {
  return unsaved.get(key) ?? stored()[PREFIX + key];
}

export function write(key: string, value: string): void {
  unsaved.set(key, value);
  for (const [each, text] of unsaved) {
    try {
      localStorage.setItem(PREFIX + each, text);
      unsaved.delete(each);
    } catch {
      // It stays in memory, and the page says so.
    }
  }
  tell(unsaved.size > 0);
}

export const sourceOf = ({ name, stub }: Exercise) => read(`work:${name}`) ?? stub;
export const isStarted = (exercise: Exercise) => sourceOf(exercise) !== exercise.stub;
export const hasPassed = (each: Exercise) => read(`passed:${each.name}`) === codeOf(sourceOf(each));

export function versionsOf(name: string): Version[] {
  return JSON.parse(read(`versions:${name}`) ?? "[]") as Version[];
}

const reasonOf = (version: Version): Reason => version.reason ?? "before it was replaced";

export function keepVersion({ name, stub }: Exercise, source: string, reason: Reason): void {
  if (source === stub) return;
  const others = versionsOf(name).filter(
    (each) => each.source !== source || (reason === "checked" && reasonOf(each) !== reason),
  );
  const versions = [{ time: Date.now(), source, reason }, ...others];
  const tooOld = versions.filter((each) => reasonOf(each) === reason).slice(NB_VERSIONS);
  write(`versions:${name}`, JSON.stringify(versions.filter((each) => !tooOld.includes(each))));
}

/** Put another text in the place of the work, as Reset and Import do. */
export function replaceWork(exercise: Exercise, source: string): void {
  const present = sourceOf(exercise);
  if (present !== source) keepVersion(exercise, present, "before it was replaced");
  write(`work:${exercise.name}`, source);
  askToPersist();
}

/** By exercise, the text from before the deletions that are going on, as with a key held down. */
const beforeDeleting = new Map<string, string>();

/** Save an edit of `known`. If another tab has changed the work since, both changes are kept. */
export function saveEdit(exercise: Exercise, known: string, source: string): void {
  const { name } = exercise;
  const present = sourceOf(exercise);
  const text = present === known ? source : merged(known, present, source);
  if (text === undefined) {
    replaceWork(exercise, source);
    return;
  }
  const { from, to, insert } = changeBetween(present, text);
  const whole = beforeDeleting.get(name) ?? present;
  const wasKept = whole.length - present.length >= LARGE_DELETION;
  if (to - from >= LARGE_DELETION) {
    keepVersion(exercise, wasKept ? present : whole, "before a deletion");
  } else if (!wasKept && whole.length - text.length >= LARGE_DELETION) {
    keepVersion(exercise, whole, "before a deletion");
  }
  if (insert) beforeDeleting.delete(name);
  else beforeDeleting.set(name, whole);
  write(`work:${name}`, text);
  askToPersist();
}

/** By exercise, those that the course no longer has included. */
export function allWork(): Record<string, string> {
  const own = Object.keys(stored()).filter((key) => key.startsWith(PREFIX));
  const keys = [...own.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()];
  return Object.fromEntries(
    keys.filter((key) => key.startsWith("work:")).map((key) => [key.slice(5), read(key) ?? ""]),
  );
}

addEventListener("beforeunload", (event) => {
  if ([...unsaved.keys()].some((key) => key.startsWith("work:"))) event.preventDefault();
});
