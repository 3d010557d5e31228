/** Under Node, when the site is built: run `packing.py` in Pyodide. */

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { loadPyodide } from "pyodide";

const [folder = "", script = ""] = process.argv.slice(2);
const runtime = (await import(pathToFileURL("node_modules/pyodide/pyodide.mjs").href)) as {
  loadPyodide: typeof loadPyodide;
};
const python = await runtime.loadPyodide({ env: { PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" } });
python.mountNodeFS("/build", folder);
try {
  python.runPython(readFileSync(script, "utf-8"));
} catch (error) {
  console.error(String(error));
  process.exit(1);
}
