// What a user has: the packed package in an otherwise empty folder, and a browser.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { chromium } from "playwright-core";

export const PACKAGE = resolve(import.meta.dirname, "..");
export const REPOSITORY = resolve(PACKAGE, "../..");

/** The folder in which the package is installed. */
export const home = realpathSync(mkdtempSync(join(tmpdir(), "essl-")));
process.on("exit", () => rmSync(home, { recursive: true }));

/** @param {string[]} words */
const npm = (...words) => execFileSync("npm", ["--silent", ...words], { cwd: home, encoding: "utf8" }).trim();
writeFileSync(join(home, "package.json"), '{ "type": "module" }');
npm("install", "--offline", "--no-audit", `./${npm("pack", PACKAGE)}`);

/** A new folder from which the package can be imported. @param {Record<string, string | Uint8Array>} files */
export function folder(files) {
  const root = mkdtempSync(join(home, "project-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

/** Imports a part of the installed package by its name. @param {string} name */
export async function load(name) {
  const root = folder({ "load.js": `export * as module from "${name}";` });
  return (await import(join(root, "load.js"))).module;
}

/** @param {string} program @param {string[]} words @param {string} cwd @param {string} [input] */
export function run(program, words, cwd, input) {
  const { status, stdout, stderr, error } = spawnSync(program, words, {
    cwd,
    input,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (error) throw error;
  return { status, stdout, stderr };
}

/** The program that `cargo build` makes, to compare with. */
export const NATIVE = resolve(REPOSITORY, process.env.ESSL ?? "target/debug/essl");

/** Chromium, with no network beyond loopback. */
export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return chromium.launch({ executablePath, args });
}

export const GOOD = "precision mediump float;\nvoid main() { gl_FragColor = vec4(1.0); }\n";
export const BAD = "precision mediump float;\nvoid main() { float x = 1; gl_FragColor = vec4(x); }\n";
export const LEAKY = `precision mediump float;
uniform sampler2D photo;
varying vec2 uv;
void main() {
  if (texture2D(photo, uv).r > 0.5) discard;
  gl_FragColor = vec4(1.0);
}
`;
export const VERTEX =
  "attribute vec2 corner;\nvarying vec2 uv;\nvoid main() { uv = corner; gl_Position = vec4(uv, 0, 1); }\n";
