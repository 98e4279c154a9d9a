#!/usr/bin/env node
import { isatty } from "node:tty";
import { guarded, run } from "../lib/large.js";

const hasColor = (/** @type {number} */ descriptor) => !process.env.NO_COLOR && isatty(descriptor);

try {
  process.exitCode = guarded(() => run(["essl", ...process.argv.slice(2)], hasColor(1), hasColor(2)));
} catch (error) {
  console.error(`error: ${/** @type {Error} */ (error).message.replace(/\p{C}/gu, "?")}`);
  process.exitCode = 2;
}
