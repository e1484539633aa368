// `node --import edge-gym/wasm` makes Node import .wasm files as wrangler does.
import { register } from "node:module";

register("./wasm-hooks.js", import.meta.url);
