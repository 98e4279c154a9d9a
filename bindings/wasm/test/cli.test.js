import assert from "node:assert/strict";
import { chmodSync, lstatSync, readFileSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BAD, GOOD, LEAKY, NATIVE, REPOSITORY, VERTEX, folder, home, run } from "./setup.js";

const ESSL = join(home, "node_modules/.bin/essl");

test("npx checks a shader", () => {
  const { status, stdout } = run(
    "npx",
    ["--offline", "essl", "check", "--format", "short", "a.frag"],
    folder({ "a.frag": BAD }),
  );
  assert.match(stdout, /^a\.frag:2:25: error\[type-mismatch\]/);
  assert.equal(status, 1);
});

const project = folder({
  "essl.toml":
    'include-paths = ["lib"]\nexclude = ["old"]\n[matrix]\nFOG = [false, true]\n[[override]]\nfiles = ["toy.glsl"]\npreset = "shadertoy"',
  ".gitignore": "ignored.frag",
  "ignored.frag": BAD,
  "old/a.frag": BAD,
  "lib/half.glsl": "float half_of(float x) { return x / 2; }",
  "uses.frag": `precision mediump float;\n#include <half>\n${GOOD}`,
  "toy.glsl": "void mainImage(out vec4 color, vec2 at) { color = vec4(iTime); }",
  "größe 😀.frag": Buffer.concat([Buffer.from("\ufeff// "), Buffer.from([0xe9]), Buffer.from(`\r\n${BAD}`)]),
  "long.frag": `${"// more than one read\n".repeat(10_000)}${BAD}`,
  "pair.vert": VERTEX,
  "pair.frag": LEAKY,
  "script.ts": `const shader: string = /* glsl */ \`${BAD}\`;`,
  "page.html": `<script type="x-shader/x-fragment">${BAD}</script>`,
});
symlinkSync("nowhere", join(project, "broken.frag"));

for (const [line, status] of Object.entries({
  "check .": 2,
  "check --format json --jobs 4 --timing pair.frag uses.frag script.ts": 1,
  "check --format sarif page.html": 1,
  "check --stage fragment -": 1,
  "check --unknown": 2,
  "link --strict pair.vert pair.frag": 0,
  "graph --strict --format dot pair.frag": 0,
  "reflect --strict pair.frag": 0,
  "translate --strict --target glsl330 pair.vert pair.frag": 0,
  "--version": 0,
})) {
  test(`\`essl ${line}\` does what the native program does`, () => {
    const result = run(ESSL, line.split(" "), project, line.endsWith("-") ? BAD : undefined);
    assert.deepEqual(result, run(NATIVE, line.split(" "), project, line.endsWith("-") ? BAD : undefined));
    assert.equal(result.status, status);
  });
}

test("the repository's shaders get the native program's findings", () => {
  const words = ["check", "--timing", "--warn", "all", "--format", "json", "shaders"];
  const result = run(ESSL, words, REPOSITORY);
  assert.deepEqual(result, run(NATIVE, words, REPOSITORY));
  assert.ok(result.stdout.split("\n").length > 50);
});

test("--fix keeps a link and the file's permissions, and leaves no draft", () => {
  const root = folder({ "real.frag": BAD });
  chmodSync(join(root, "real.frag"), 0o640);
  symlinkSync("real.frag", join(root, "link.frag"));
  assert.equal(run(ESSL, ["check", "--fix", "link.frag"], root).status, 0);
  assert.equal(readFileSync(join(root, "real.frag"), "utf8"), BAD.replace("= 1;", "= 1.0;"));
  assert.ok(lstatSync(join(root, "link.frag")).isSymbolicLink());
  assert.equal(statSync(join(root, "real.frag")).mode & 0o777, 0o640);
  assert.deepEqual(readdirSync(root), ["link.frag", "real.frag"]);
});

test("a reader that goes away does not change the status", () => {
  const root = folder(Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`${index}.frag`, BAD])));
  const { status, stderr } = run("bash", ["-o", "pipefail", "-c", '"$0" check . | head -1', ESSL], root);
  assert.deepEqual({ status, stderr }, { status: 1, stderr: "" });
});

test("--watch and lsp say that they need the native program", () => {
  for (const words of [["check", "--watch", "."], ["lsp"]]) {
    const { status, stderr } = run(ESSL, words, project);
    assert.match(stderr, /needs the native program/);
    assert.equal(status, 2);
  }
});

test("a script that exhausts the stack is named, and fails the run", () => {
  const root = folder({ "deep.js": `glsl\`\`; ${"!".repeat(1_000_000)}1` });
  const { status, stderr } = run(ESSL, ["check", "deep.js"], root);
  assert.match(stderr, /^error: stopped at deep\.js .*nested too deeply/);
  assert.equal(status, 2);
});
