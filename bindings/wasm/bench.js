// Compares the CPU time of validation in the module for browsers with that of native ANGLE.
//
//     node bench.js ANGLE FOLDER...
//
// `ANGLE check webgl1|webgl2 FILE...` must print `valid FILE` for each shader that it accepts. A folder whose name ends
// in `webgl1` is for that context. Only shaders that both accept count, since an error cuts the work short.
// Both sides read the files. ANGLE's start-up is subtracted, and the module is warm, as it is in a page that is in use.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { check } from "./lib/node.js";

const ROUNDS = 5;
/** Each round takes the files as often as it needs to reach this many bytes. */
const BYTES = 3e6;

const [angle, ...folders] = process.argv.slice(2);
if (folders.length === 0) throw new Error("usage: node bench.js ANGLE FOLDER...");

/** @param {"webgl1" | "webgl2"} spec @param {string[]} files */
function runAngle(spec, files) {
  const script = 'TIMEFORMAT="%3U %3S"; { time "$@"; } 2>&1; true';
  const lines = execFileSync("bash", ["-c", script, "-", angle, "check", spec, ...files], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  })
    .trim()
    .split("\n");
  const [user, system] = String(lines.pop()).split(" ").map(Number);
  return {
    seconds: user + system,
    valid: lines.filter((line) => line.startsWith("valid ")).map((line) => line.slice(6)),
  };
}

/** The time is that of all of Node's threads. @param {"webgl1" | "webgl2"} spec @param {string[]} files */
function runEssl(spec, files) {
  const start = process.cpuUsage();
  const valid = files.filter((file) => {
    return check(readFileSync(file, "utf8"), {
      stage: file.endsWith(".vert") ? "vertex" : "fragment",
      spec,
      lint: false,
    }).valid;
  });
  const { user, system } = process.cpuUsage(start);
  return { seconds: (user + system) / 1e6, valid };
}

const median = (/** @type {number[]} */ values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const ratios = folders.flatMap((folder) => {
  const spec = basename(folder).endsWith("webgl1") ? "webgl1" : "webgl2";
  const all = readdirSync(folder)
    .filter((name) => /\.(vert|frag)$/.test(name))
    .map((name) => join(folder, name));
  const { valid } = runEssl(spec, runAngle(spec, all).valid);
  if (valid.length === 0) return [];
  const bytes = valid.reduce((sum, file) => sum + readFileSync(file).length, 0);
  const copies = Math.ceil(Math.min(BYTES / bytes, 5000 / valid.length));
  const files = Array(copies).fill(valid).flat();
  runEssl(spec, files);
  const rounds = Array.from({ length: ROUNDS }, () => ({
    ours: runEssl(spec, files).seconds,
    theirs: runAngle(spec, files).seconds - runAngle(spec, []).seconds,
  }));
  const ratio = median(rounds.map(({ ours, theirs }) => theirs / ours));
  const rate = (bytes * copies) / 1e6 / median(rounds.map(({ ours }) => ours));
  console.log(
    `${basename(folder)}: ${ratio.toFixed(1)}x ANGLE, ${rate.toFixed(0)} MB/s, ${valid.length} of ${all.length} shaders`,
  );
  return [ratio];
});

const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
console.log(`${mean.toFixed(1)}x ANGLE, geometric mean; worst set ${Math.min(...ratios).toFixed(1)}x`);
