/** Ask the worker, one request at a time. One that no longer answers is replaced. */

import { asset, course } from "../course";
import type { Recording, Report, Run } from "../types";
import { allWork } from "../work/store";
import type { Message, Question } from "./protocol";

const SILENCE = 6_000;
const GRACE = 2_500; // for an answer that nobody awaits: about what a new worker costs
const STOPPED = "Endless loop? Your code ran or waited so long that it was stopped.";

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();
let interrupt: (() => void) | undefined;
let tell: (status: string) => void = () => undefined;

export function onStatus(listener: typeof tell): void {
  tell = listener;
}

function discard(): void {
  worker?.terminate();
  worker = undefined;
  startPython();
}

/** An empty request loads Python, and has no limit. */
function exchange(own: Worker, request: string, seconds: number): Promise<string> {
  const timers: ReturnType<typeof setTimeout>[] = [];
  return new Promise<string>((resolve, reject) => {
    const fail = (text: string) => {
      reject(new Error(text));
      if (request) discard();
    };
    const expectSignOfLife = () => {
      clearTimeout(timers[1]);
      if (request) timers[1] = setTimeout(fail, SILENCE, STOPPED);
    };
    if (request) {
      timers[0] = setTimeout(fail, 1_000 * seconds, STOPPED);
      interrupt = () => fail("Stopped.");
    }
    own.onerror = () => fail("Python could not be loaded. Check your connection, and reload.");
    own.onmessage = ({ data }: MessageEvent<Message>) => {
      if (data.kind === "alive") expectSignOfLife();
      else if (data.kind === "fatal") fail(`Python has stopped: ${data.text}`);
      else resolve(data.kind === "answer" ? data.text : "");
      if (data.kind === "answer" && data.isWorn) discard();
    };
    expectSignOfLife();
    own.postMessage({ wheels: course.wheels, request } satisfies Question);
  }).finally(() => {
    timers.forEach(clearTimeout);
    interrupt = undefined;
  });
}

async function ready(): Promise<Worker> {
  if (worker) return worker;
  tell("Python is loading…");
  const fresh = new Worker(asset("worker.js"), { type: "module" });
  try {
    await exchange(fresh, "", 0);
  } catch (error) {
    fresh.terminate();
    tell("Python did not load");
    throw error;
  }
  tell("Python is ready");
  return (worker = fresh);
}

function inTurn<T>(job: () => Promise<T>): Promise<T> {
  const result = queue.then(job);
  queue = result.catch(() => undefined);
  return result;
}

function ask<T>(request: object, seconds: number, signal?: AbortSignal): Promise<T> {
  return inTurn(async () => {
    const own = await ready();
    signal?.throwIfAborted();
    let isOver = false;
    const giveUp = () => {
      if (!isOver) stop();
    };
    signal?.addEventListener("abort", () => setTimeout(giveUp, GRACE));
    const text = await exchange(
      own,
      JSON.stringify({ work: allWork(), ...request }),
      seconds,
    ).finally(() => (isOver = true));
    const answer = JSON.parse(text) as T & { error?: string };
    if (answer.error) throw new Error(answer.error);
    return answer;
  });
}

export function startPython(): void {
  inTurn(ready).catch(() => undefined);
}

export const stop = () => interrupt?.();
export const run = (name: string, mine: boolean) => ask<Run>({ verb: "run", name, mine }, 120);

export function check(name: string, work: Record<string, string>): Promise<Report> {
  return ask({ verb: "check", name, work }, 30);
}

/** A request whose signal is aborted before its turn is dropped. */
export function record(settings: object, signal: AbortSignal): Promise<Recording> {
  return ask({ verb: "record", ...settings }, 60, signal);
}
