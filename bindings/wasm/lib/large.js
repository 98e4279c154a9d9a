// Loads the module that has the command line and projects.

import { readFileSync } from "node:fs";
import { __wbg_reset_state, initSync } from "../dist/node.js";
import { filesRead } from "./system.js";
import { isTrap } from "./trap.js";

export { Project, run } from "../dist/node.js";

initSync({ module: readFileSync(new URL("../dist/node_bg.wasm", import.meta.url)) });

/**
 * Calls the module. After a failure, objects that it made earlier must not be used.
 *
 * No limit bounds how deeply the parser of JavaScript recurses on a chain such as `!!!…`, and there is no thread here
 * to give it a stack that fits.
 * @template T @param {() => T} call
 */
export function guarded(call) {
  filesRead.length = 0;
  try {
    return call();
  } catch (error) {
    if (!isTrap(error)) throw error;
    __wbg_reset_state();
    const advice = "if it is too large or nested too deeply for WebAssembly, exclude it or use the native program";
    throw new Error(`stopped at ${filesRead.at(-1) ?? "the input"} (${error.message}): ${advice}`, { cause: error });
  }
}
