// Builds the two WebAssembly modules and their glue into dist/.

import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";

const TARGET = "wasm32-unknown-unknown";

process.chdir(import.meta.dirname);

/** @param {string[]} words */
const cargo = (...words) => execFileSync("cargo", words, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

const { target_directory } = JSON.parse(cargo("metadata", "--no-deps", "--format-version", "1"));
const module = join(target_directory, TARGET, "wasm", "essl_wasm.wasm");

rmSync("dist", { recursive: true, force: true });
for (const [name, features] of [
  ["portable", ""],
  ["node", "node"],
]) {
  cargo("build", "--locked", "--profile", "wasm", "--target", TARGET, "--features", features);
  cargo("run", "--locked", "--profile", "bindgen", "--package", "essl-bindgen", "--", module, "dist", name);
}
for (const license of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(join("../..", license), join("dist", license));
