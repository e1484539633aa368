import { loadPyodide } from "pyodide";

const lines = [];

/** CPython, built for WebAssembly. It takes seconds to load, so the tests share one. */
export const python = await loadPyodide({ stdout: (line) => lines.push(line) });
const execute = python.runPython("lambda code: exec(code, {})");

export function linesPrintedBy(code) {
  execute(code);
  return lines.splice(0);
}
