// The Vite plugin. It checks files as they are on disk, and changes none.

import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { normalizePath } from "vite";
import { Project, guarded } from "./large.js";
import { filesRead, toSystem } from "./system.js";

/** @import { Diagnostic } from "./index.js" */
/** @typedef {Diagnostic & { path: string, text: string }} Finding */

/** @type {typeof import("./vite.d.ts").default} */
export default function essl({ config, preset, ...unknown } = {}) {
  for (const key in unknown) throw new TypeError(`essl: there is no option \`${key}\`: settings go in essl.toml`);
  let [root, isBuild] = ["", false];
  /** @type {Project | undefined} */
  let project;
  /** A project reads each of these once, for whichever file needs it first. @type {Set<string>} */
  const settings = new Set();
  /** What the verdict on each file with shaders rests on. @type {Map<string, Set<string>>} */
  const needs = new Map();
  /** Many modules can come from one file, and many shaders can include one. @type {Set<string>} */
  const warned = new Set();

  function forget() {
    warned.clear();
    project?.free();
    project = undefined;
  }

  /** @param {string} file @returns {Finding[]} */
  function check(file) {
    if (!isAbsolute(file) || file.includes("/node_modules/") || !existsSync(file)) return [];
    /** @type {{ findings: Finding[], sources: string[] } | undefined} */
    let outcome;
    try {
      project ??= new Project(
        config && resolve(root, config),
        preset?.endsWith(".toml") ? resolve(root, preset) : preset,
      );
      outcome = JSON.parse(guarded(() => /** @type {Project} */ (project).check(file)));
      return outcome?.findings ?? [];
    } catch (error) {
      project = undefined;
      throw error;
    } finally {
      filesRead.filter((path) => path.endsWith(".toml")).forEach((path) => settings.add(path));
      const paths = [...(outcome?.sources.map(toSystem) ?? []), ...filesRead, ...settings];
      if (outcome?.sources.length === 0) needs.delete(file);
      else needs.set(file, new Set(paths.map((path) => normalizePath(resolve(path))).filter((path) => path !== file)));
    }
  }

  /** @param {string} file @param {(warning: ReturnType<typeof log>) => void} warn */
  function report(file, warn) {
    const [findings, module] = [check(file), isBuild ? resolve(file) : undefined];
    for (const finding of findings) {
      if (finding.severity === "warning" && !warned.has(finding.text)) warn(log([finding], module));
      warned.add(finding.text);
    }
    const errors = findings.filter(({ severity }) => severity === "error");
    if (errors.length > 0) throw Object.assign(new Error(), log(errors, module), { stack: "" });
  }

  return {
    name: "essl",
    enforce: "pre",
    configResolved(resolved) {
      [root, isBuild] = [resolved.root, resolved.command === "build"];
    },
    buildStart: forget,
    watchChange: forget,
    transform(_, id) {
      const [file] = id.split("?");
      try {
        report(file, (warning) => this.warn(warning));
      } catch (error) {
        // Vite passes on no update from a module that it has never got through, so the overlay would stay.
        const module = this.environment.mode === "dev" && this.environment.moduleGraph.getModuleById(id);
        if (module) module.isSelfAccepting ??= false;
        throw error;
      } finally {
        needs.get(file)?.forEach((path) => this.addWatchFile(path));
      }
    },
    transformIndexHtml: {
      order: "pre",
      handler(_, { filename, server }) {
        // In a build, a page is a module too.
        if (server) report(filename, ({ message, frame }) => server.config.logger.warn(`${message}\n${frame}`));
      },
    },
    // Vite learns what a module depends on only from a transform that succeeds, and never what a page does.
    hotUpdate({ file, modules }) {
      const users = [...needs].filter(([, paths]) => paths.has(file));
      if (users.some(([user]) => user.endsWith(".html"))) this.environment.hot.send({ type: "full-reload" });
      const affected = users.flatMap(([user]) => [...(this.environment.moduleGraph.getModulesByFile(user) ?? [])]);
      return [...new Set([...modules, ...affected])];
    },
  };
}

/**
 * The first finding gives the message and the position, and the frame shows them all.
 * @param {Finding[]} findings
 * @param {string} [module] In a build, which puts any position after the name of this file.
 */
function log(findings, module) {
  const [{ path, line, column, rule, message }] = findings;
  const [file, frame] = [
    resolve(toSystem(path)),
    findings
      .map(({ text }) => text)
      .join("")
      .trimEnd(),
  ];
  const loc = (module ?? file) === file ? { file, line, column } : undefined;
  return { message: `${message} [${rule}]`, id: file, loc, frame };
}
