import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { BAD, GOOD, LEAKY, NATIVE, VERTEX, folder, home, load, run } from "./setup.js";

/** @type {typeof import("../lib/index.js")} */
const { ShaderError, check, graph, link, translate } = await load("essl");

const stage = "fragment";
const LOOP = `precision highp float; uniform bool fog; uniform vec3 tint;
void main() {
  float a = gl_FragCoord.x, b = gl_FragCoord.y, spare = 2.0;
  for (int i = 0; i < 4; i++) { a = sin(a); b = cos(b); }
  gl_FragColor = vec4(tint * a, fog ? 0.0 : b);
}`;
const root = folder({ "loop.frag": LOOP, "bad.frag": BAD, "leaky.frag": LEAKY, "a.vert": VERTEX });
const native = (/** @type {string} */ line) => run(NATIVE, [...line.split(" "), "--strict"], root).stdout;
const json = (/** @type {string} */ line) => JSON.parse(native(`${line} --format json`));
const rules = (/** @type {import("../lib/index.js").Report} */ report) => report.diagnostics.map(({ rule }) => rule);

test("results are those of the command line", () => {
  assert.deepEqual(check(BAD, { stage, path: "bad.frag" }), json("check bad.frag"));
  assert.deepEqual(check(LEAKY, { stage, path: "leaky.frag", timing: true }), json("check --timing leaky.frag"));
  assert.deepEqual(link(VERTEX, LEAKY), json("link a.vert leaky.frag"));
  assert.deepEqual(link(VERTEX, BAD, { fragmentPath: "bad.frag" }), json("link a.vert bad.frag"));
  assert.deepEqual(graph(LEAKY, { stage }), json("graph leaky.frag"));
  assert.deepEqual(translate(LEAKY, { stage, target: "glsl330", workarounds: ["unfold_short_circuit"] }), {
    code: native("translate --target glsl330 --workaround unfold_short_circuit leaky.frag"),
    hardened: true,
    names: { photo: "_uphoto", uv: "_uuv" },
  });
});

test("the optimiser's options are those of the command line", () => {
  const line = "translate --specialize fog=false --specialize tint=1,0,0.5 --split-loops 0 loop.frag";
  const { code } = translate(LOOP, { stage, specialize: { fog: false, tint: [1, 0, 0.5] }, splitLoops: 0 });
  assert.equal(code, native(line));
  assert.deepEqual([code.includes("uniform"), code.match(/for \(/g)?.length], [false, 2]);
  assert.equal(translate(LOOP, { stage, optimize: true }).code, native("translate --optimize loop.frag"));
  assert.throws(() => translate(LOOP, { stage, specialize: { frog: true } }), /no uniform is called `frog`/);
});

test("options reach the checks", () => {
  const unset = GOOD.replace("{ gl_FragColor = vec4(1.0)", "{ float unset; gl_FragColor = vec4(unset)");
  assert.deepEqual(rules(check(unset, { stage })), ["uninitialized-read"]);
  assert.deepEqual(rules(check(unset, { stage, lint: false })), []);
  assert.equal(check(unset, { stage, rules: { all: "deny" } }).diagnostics[0].severity, "error");
  assert.deepEqual(rules(check(LEAKY, { stage, secrets: ["photo"] })), ["timing-branch"]);
  const derivative = `#extension GL_OES_standard_derivatives : require\n${GOOD}`;
  assert.equal(check(derivative, { stage, extensions: ["OES_standard_derivatives"] }).valid, true);
  assert.equal(check(derivative, { stage, extensions: [] }).valid, false);
  assert.equal(check(derivative, { stage, spec: "webgl2" }).valid, false);
  assert.equal(check(GOOD, { stage, limits: { source_bytes: 10 } }).valid, false);
  assert.equal(check(GOOD.replace("1.0", "GREY"), { stage, defines: { GREY: "0.5" } }).valid, true);
});

test("a callback serves includes", () => {
  /** @type {Record<string, string>} */
  const chunks = { outer: '#include "inner"', inner: "\nconst int half_of = 0.5;", cycle: "#include <cycle>" };
  /** @type {string[][]} */
  const calls = [];
  /** @type {import("../lib/index.js").Include} */
  const include = (path, from) => (
    calls.push([path, from]),
    chunks[path] && { path: `lib/${path}`, source: chunks[path] }
  );
  const first = (/** @type {string} */ name, serve = include) =>
    check(`#include <${name}>\n${GOOD}`, { stage, include: serve }).diagnostics[0];
  const { path, line, rule } = first("outer");
  assert.deepEqual({ path, line, rule }, { path: "lib/inner", line: 2, rule: "type-mismatch" });
  assert.deepEqual(calls, [
    ["outer", "shader"],
    ["inner", "lib/outer"],
  ]);
  assert.match(first("missing").message, /cannot find `missing`/);
  assert.equal(first("cycle").severity, "error");
  assert.match(first("any", () => assert.fail("no disk")).message, /cannot include `any`: no disk/);
  // @ts-expect-error The types forbid it too.
  assert.match(first("any", async () => "").message, /not a promise/);
  assert.equal(
    first("any", () => (check(BAD, { stage }), "")),
    undefined,
  );
});

test("an invalid shader has no translation and no graph", () => {
  for (const action of [translate, graph]) {
    const isRight = (/** @type {unknown} */ error) =>
      error instanceof ShaderError && error.diagnostics[0].column === 25;
    assert.throws(() => action(BAD, { stage }), isRight);
    assert.throws(() => action(BAD, { stage }), /shader:2:25: error\[type-mismatch\]/);
  }
});

test("a wrong call names its mistake", () => {
  // @ts-expect-error The stage is required.
  assert.throws(() => check(GOOD), /`stage` must be/);
  // @ts-expect-error Bytes are not text.
  assert.throws(() => check(Buffer.from(GOOD), { stage }), /expected a string/);
  // @ts-expect-error A misspelt option would skip a check.
  assert.throws(() => check(GOOD, { stage, timeing: true }), /unknown field `timeing`/);
  // @ts-expect-error There is no such target.
  assert.throws(() => translate(GOOD, { stage, target: "hlsl" }), /no target `hlsl`/);
  assert.throws(() => check(GOOD, { stage, rules: { "unused-varaible": "deny" } }), /`unused-variable`/);
  assert.throws(() => check(LEAKY, { stage, secrets: ["foto"] }), /`foto`/);
  assert.throws(() => graph(LEAKY, { stage, secrets: ["foto"] }), /`foto`/);
});

test("the deepest shaders that the limits allow fit the stack", () => {
  const shapes = [
    (/** @type {number} */ depth) => `x = ${"abs(".repeat(depth)}x${")".repeat(depth)};`,
    (/** @type {number} */ depth) => `x = ${"x > 0.5 ? x : ".repeat(depth)}x;`,
    (/** @type {number} */ depth) => `${"if (x > 0.5) x = 0.0; else ".repeat(depth)}x = 1.0;`,
    (/** @type {number} */ depth) => `${"for (int i = 0; i < 2; i++) ".repeat(depth)}x += 1.0;`,
    (/** @type {number} */ depth) => `x = ${"I(".repeat(4 * depth)}x${")".repeat(4 * depth)};`,
  ];
  for (const shape of shapes) {
    const head = "#define I(a) a\nprecision highp float; uniform sampler2D t;";
    const source = (/** @type {number} */ depth) =>
      `${head} void main() { float x = texture2D(t, vec2(0)).r; ${shape(depth)} gl_FragColor = vec4(x); }`;
    const isValid = (/** @type {number} */ depth) =>
      check(source(depth), { stage, timing: true, rules: { all: "warn" } }).valid;
    assert.equal(isValid(20_000), false);
    let depth = 260;
    while (depth > 100 && !isValid(depth)) depth--;
    assert.ok(translate(source(depth), { stage }).code && graph(source(depth), { stage }).nodes.length);
  }
});

test("it still works after raised limits have let a shader exhaust the stack", () => {
  const limits = { expression_depth: 1e9, statement_depth: 1e9, bracket_depth: 1e9 };
  const source = GOOD.replace("{", `{ ${"if (gl_FrontFacing) ".repeat(50_000)}`);
  assert.throws(() => translate(source, { stage, limits }), /stack|out of bounds/);
  assert.deepEqual(rules(check(BAD, { stage })), ["type-mismatch"]);
});

test("what a page downloads does not grow past 520 KB", (context) => {
  const files = ["dist/portable_bg.wasm", "dist/portable.js", "lib/browser.js", "lib/api.js", "lib/trap.js"];
  const size = files.reduce(
    (sum, file) => sum + gzipSync(readFileSync(join(home, "node_modules/essl", file))).length,
    0,
  );
  context.diagnostic(`${size} bytes after gzip`);
  assert.ok(size <= 520_000);
});
