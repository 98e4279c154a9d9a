#!/usr/bin/env node
import { isatty } from "node:tty";
import { guarded, run } from "../lib/large.js";

const hasColor = (/** @type {number} */ descriptor) => !process.env.NO_COLOR && isatty(descriptor);

try {
  if (process.argv[2] === "lsp") throw new Error("`essl lsp` needs the native program");
  process.exitCode = guarded(() => run(["essl", ...process.argv.slice(2)], hasColor(1), hasColor(2)));
} catch (error) {
  console.error(`error: ${/** @type {Error} */ (error).message.replace(/\p{C}/gu, "?")}`);
  process.exitCode = 2;
}
