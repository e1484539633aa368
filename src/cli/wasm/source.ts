import { readFile } from "node:fs/promises";
import { messageOf } from "../terminal.ts";

/** Node has it, but its types come only with the DOM's. */
declare const WebAssembly: { compile(bytes: Uint8Array): Promise<unknown> };

/**
 * JavaScript that stands for a `.wasm` file as wrangler imports it: a compiled module, exported by default.
 * It runs in Node, and in workerd, which allows compiling while a Worker starts.
 */
export async function wasmAsJavaScript(file: string): Promise<string> {
  const bytes = await readFile(file);
  await WebAssembly.compile(bytes).catch((error: unknown) => {
    throw new Error(`${file} is not valid WebAssembly: ${messageOf(error)}`);
  });
  return `const text = atob("${bytes.toString("base64")}");
const bytes = new Uint8Array(text.length);
for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
export default new WebAssembly.Module(bytes);`;
}
