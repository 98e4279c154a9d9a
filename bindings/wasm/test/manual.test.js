// The examples in JavaScript of docs/javascript.md and docs/editors.md.

import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { build } from "vite";
import { BAD, LEAKY, NATIVE, PACKAGE, REPOSITORY, folder, home, run } from "./setup.js";

/** @param {string} page @param {string} language */
function examples(page, language) {
  const parts = readFileSync(join(REPOSITORY, "docs", page), "utf8").split(`\`\`\`${language}\n`);
  return parts.slice(1).map((rest) => rest.slice(0, rest.indexOf("```")));
}

const [vite = "", checking = "", including = "", ...others] = examples("javascript.md", "js");

test("the configuration for Vite fails a build with a wrong shader", async () => {
  symlinkSync(join(PACKAGE, "node_modules/vite"), join(home, "node_modules/vite"));
  const root = folder({
    "vite.config.js": vite,
    "index.html": `<script type="x-shader/x-fragment">${BAD}</script>`,
  });
  await assert.rejects(build({ root, logLevel: "silent" }), /expected `float`, found `int`/);
});

test("the calls of check print a leak and follow an include", () => {
  const root = folder({
    "main.js": `let source = ${JSON.stringify(LEAKY)};\n${checking}
      const chunks = { all: "void main() {}" };
      source = "#include <all>";
      const included = ${including} console.log(included.valid);`,
  });
  assert.equal(run(process.execPath, ["main.js"], root).stdout, "5:7: a texel decides this branch\ntrue\n");
  assert.deepEqual(others, []);
});

test("the extension for VS Code starts the server, given a stand-in for the editor's client", () => {
  const client = `exports.LanguageClient = class {
    constructor(name, server) { this.server = server; }
    start() {
      const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: { capabilities: {} } });
      const input = "Content-Length: " + body.length + "\\r\\n\\r\\n" + body;
      return require("child_process").spawnSync(this.server.command, this.server.args, { input }).stdout;
    }
  };`;
  const root = folder({
    "package.json": examples("editors.md", "json").join(),
    "main.js": examples("editors.md", "js").join(),
    "node_modules/vscode-languageclient/node.js": client,
  });
  const activate = `process.env.PATH = ${JSON.stringify(dirname(NATIVE))}; console.log(String(require("./").activate()))`;
  assert.match(run(process.execPath, ["-e", activate], root).stdout, /"hoverProvider"/);
});
