/** Python's own thread: load it, and answer one request at a time. */

import { unzipSync } from "fflate";
import type { PyodideInterface, loadPyodide } from "pyodide";
import type { Message, Question } from "./protocol";

const TICK = 50;
const SIGINT = 2;
const WORN = 600 << 20; // memory is never given back, so a worker this large is replaced

const send = (message: Message) => postMessage(message);
const asset = (name: string) => new URL(name, import.meta.url).href;

async function fetched(name: string): Promise<Uint8Array> {
  const response = await fetch(asset(name));
  if (!response.ok) throw new Error(`${name} is missing. The site may have a new version: reload`);
  return new Uint8Array(await response.arrayBuffer());
}

function unpack(python: PyodideInterface, archive: Uint8Array, home: string): void {
  const FS = python.FS as Record<"mkdirTree" | "writeFile", (...given: unknown[]) => void>;
  for (const [name, content] of Object.entries(unzipSync(archive))) {
    FS.mkdirTree(`${home}/${name}`.replace(/[^/]*$/, ""));
    if (!name.endsWith("/")) FS.writeFile(`${home}/${name}`, content);
  }
}

/** Without special headers no memory is shared, so Pyodide's look at this buffer reads the clock. */
function ticker(): Int32Array {
  let last = 0;
  const buffer = {
    get 0() {
      if (performance.now() < last + TICK) return 0;
      last = performance.now();
      send({ kind: "alive" });
      return SIGINT;
    },
    set 0(_) {},
  };
  return buffer as unknown as Int32Array;
}

async function load(wheels: string[]): Promise<(request: string) => Message> {
  const names = [...wheels.map((wheel) => `wheels/${wheel}`), "package.zip", "course.zip"];
  const runtime = import(asset("pyodide/pyodide.mjs")) as Promise<{
    loadPyodide: typeof loadPyodide;
  }>;
  const env = { PYTHONHASHSEED: "0", PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1", NO_COLOR: "1" };
  const [python, ...archives] = await Promise.all([
    runtime.then((module) => module.loadPyodide({ env })),
    ...names.map(fetched),
  ]);
  archives.forEach((archive, index) =>
    unpack(python, archive, names[index] === "course.zip" ? "/course" : "/python"),
  );
  const memory = () =>
    (python as unknown as { _module: { HEAP8: Int8Array } })._module.HEAP8.length;
  python.runPython("import sys; sys.path.append('/python')");
  const bridge = python.pyimport("ai.reinforcement.course.site.bridge") as {
    prepare: (memory: () => number) => void;
    answer: (request: string) => string;
  };
  bridge.prepare(memory);
  python.setInterruptBuffer(ticker());
  return (request) => ({ kind: "answer", text: bridge.answer(request), isWorn: memory() > WORN });
}

let loading: ReturnType<typeof load> | undefined;

addEventListener("message", ({ data }: MessageEvent<Question>) => {
  (loading ??= load(data.wheels))
    .then((answer) => send(data.request ? answer(data.request) : { kind: "ready" }))
    .catch((error: unknown) => send({ kind: "fatal", text: String(error).slice(-600) }));
});
