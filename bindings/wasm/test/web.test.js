// The package in Chromium and the plugin in Vite, on servers that listen on loopback.

import assert from "node:assert/strict";
import { readFile, symlink, writeFile } from "node:fs/promises";
import { createServer as createHttpServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { build, createLogger, createServer, preview } from "vite";
import { BAD, GOOD, PACKAGE, folder, home, launch, load } from "./setup.js";

await symlink(join(PACKAGE, "node_modules/vite"), join(home, "node_modules/vite"));
/** @type {typeof import("../lib/vite.js")} */
const { default: essl } = await load("essl/vite");
const browser = await launch();
after(() => browser.close());

const LOOPBACK = { host: "127.0.0.1", port: 0 };
const PAGE = '<!doctype html><body><script type="module" src="/main.js"></script>';
const CHECKING = `import { check } from "essl";
const [{ line, rule }] = check(${JSON.stringify(BAD)}, { stage: "fragment" }).diagnostics;
document.body.append(\`line \${line}: \${rule}\`);`;

/** @param {import("node:test").TestContext} context @param {{ address(): unknown } | null} server */
async function open(context, server) {
  const page = await browser.newPage();
  context.after(() => page.close());
  await page.goto(`http://127.0.0.1:${/** @type {{ port: number }} */ (server && server.address()).port}/`);
  return page;
}

/** @param {import("node:test").TestContext} context @param {string} root */
async function develop(context, root) {
  const server = await createServer({
    root,
    logLevel: "silent",
    plugins: [essl()],
    server: { ...LOOPBACK, fs: { allow: [home] } },
  });
  context.after(() => server.close());
  return open(context, (await server.listen()).httpServer);
}

/** Gives the warnings. @param {string} root @param {import("../lib/vite.js").Options} [options] */
async function bundle(root, options) {
  /** @type {string[]} */
  const warnings = [];
  const customLogger = { ...createLogger("silent"), warn: (/** @type {string} */ text) => void warnings.push(text) };
  await build({ root, logLevel: "warn", customLogger, plugins: [essl(options)] });
  return warnings;
}

test("a page with no bundler checks a shader", async (context) => {
  const map = '<script type="importmap">{ "imports": { "essl": "/lib/browser.js" } }</script>';
  /** @type {Record<string, string>} */
  const types = { "": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
  const server = createHttpServer(async ({ url = "" }, response) => {
    const page = `<!doctype html>${map}<body><script type="module">${CHECKING}</script>`;
    const body = url === "/" ? page : await readFile(join(home, "node_modules/essl", url)).catch(() => "");
    response.writeHead(body ? 200 : 404, { "content-type": types[extname(url)] ?? "" }).end(body);
  });
  await new Promise((listening) => server.listen(LOOPBACK, () => listening(null)));
  context.after(() => server.close());
  await (await open(context, server)).getByText("line 2: type-mismatch").waitFor();
});

test("a page that Vite serves or bundles checks a shader", async (context) => {
  const root = folder({ "index.html": PAGE, "main.js": CHECKING });
  await (await develop(context, root)).getByText("line 2: type-mismatch").waitFor();
  await bundle(root);
  const server = await preview({ root, logLevel: "silent", preview: LOOPBACK });
  context.after(() => server.close());
  await (await open(context, server.httpServer)).getByText("line 2: type-mismatch").waitFor();
});

const IMPORTING = {
  "index.html": PAGE,
  "main.js": 'import text from "./a.frag?raw"; document.body.append("loaded", text);',
};

test("an error fails the build, with its message and position", async () => {
  const cases = {
    "a.frag:2:25": { ...IMPORTING, "a.frag": BAD },
    "lib.glsl:2:25": { ...IMPORTING, "a.frag": '#include "lib.glsl"', "lib.glsl": BAD },
    "main.js:2:25": { "index.html": PAGE, "main.js": `console.log(/* glsl */ \`${BAD}\`);` },
    "index.html:2:25": { "index.html": `<script type="x-shader/x-fragment">${BAD}</script>` },
  };
  for (const [place, files] of Object.entries(cases)) {
    await assert.rejects(bundle(folder(files)), new RegExp(`expected \`float\`, found \`int\`[^]*${place}`));
  }
});

test("the build follows essl.toml and the options", async () => {
  const toy = "void mainImage(out vec4 color, vec2 at) { float unset; color = vec4(iTime + unset); }";
  const files = { ...IMPORTING, "a.frag": toy };
  await assert.rejects(bundle(folder(files)), /iTime/);
  assert.match((await bundle(folder(files), { preset: "shadertoy" })).join(), /uninitialized-read/);
  const strict = 'preset = "shadertoy"\nrules.all = "deny"';
  await assert.rejects(
    bundle(folder({ ...files, "strict.toml": strict }), { config: "strict.toml" }),
    /uninitialized-read/,
  );
  assert.deepEqual(await bundle(folder({ ...files, "essl.toml": 'exclude = ["a.frag"]' })), []);
  await assert.rejects(bundle(folder({ ...files, "essl.toml": "persets = 1" })), /essl\.toml:1:1: unknown key/);
});

test("the overlay follows the edits to an included file", async (context) => {
  const [good, bad] = ["\nconst int grey = 1;", "\nconst int grey = 0.5;"];
  const root = folder({
    ...IMPORTING,
    "essl.toml": 'include-paths = ["lib"]',
    "a.frag": `#include <grey>\n${GOOD}`,
    "lib/grey.glsl": bad,
  });
  const page = await develop(context, root);
  const overlay = page.locator("vite-error-overlay");
  assert.match(await overlay.locator(".message-body").innerText(), /expected `int`, found `float`/);
  assert.match(await overlay.locator(".file").innerText(), /lib\/grey\.glsl:2:18/);
  await writeFile(join(root, "lib/grey.glsl"), good);
  await page.getByText("loaded").waitFor();
  assert.equal(await overlay.count(), 0);
  await writeFile(join(root, "lib/grey.glsl"), bad);
  await overlay.locator(".message-body").waitFor();
});

test("the overlay shows an error in the page itself", async (context) => {
  const page = await develop(context, folder({ "index.html": `<script type="x-shader/x-fragment">${BAD}</script>` }));
  assert.match(await page.locator("vite-error-overlay .file").innerText(), /index\.html:2:25/);
});
