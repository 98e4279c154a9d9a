// The functions that index.d.ts describes. node.js and browser.js load the module first.

import * as wasm from "../dist/portable.js";
import { isTrap } from "./trap.js";

/** @import * as Api from "./index.js" */

export class ShaderError extends Error {
  name = "ShaderError";

  /** @param {Api.Diagnostic[]} diagnostics */
  constructor(diagnostics) {
    const lines = diagnostics.map(
      (it) => `${it.path}:${it.line}:${it.column}: ${it.severity}[${it.rule}]: ${it.message}`,
    );
    super(lines.join("\n"));
    this.diagnostics = diagnostics;
  }
}

/** @type {typeof Api.check} */
export const check = (source, options) => call(options, (...rest) => wasm.check(text(source), ...rest));

/** @type {typeof Api.link} */
export const link = (vertex, fragment, options) =>
  call(options, (...rest) => wasm.link(text(vertex), text(fragment), ...rest));

/** @type {typeof Api.translate} */
export const translate = (source, options) => call(options, (...rest) => wasm.translate(text(source), ...rest));

/** @type {typeof Api.graph} */
export const graph = (source, options) => call(options, (...rest) => wasm.graph(text(source), ...rest));

/**
 * @param {Api.Context & Pick<Api.TranslateOptions, "specialize"> | undefined} context
 * @param {(options: string, includer?: { find(path: string, from: string): string[] }) => string} action
 */
function call({ include, specialize = {}, ...rest } = {}, action) {
  const options = { ...rest, specialize: Object.entries(specialize).map(([name, value]) => `${name}=${value}`) };
  let result;
  try {
    result = JSON.parse(action(JSON.stringify(options), include && includer(include)));
  } catch (error) {
    if (isTrap(error)) wasm.__wbg_reset_state();
    throw error;
  }
  if (Array.isArray(result)) throw new ShaderError(result);
  return result;
}

/** @param {Api.Include} include */
function includer(include) {
  return {
    /** @param {string} path @param {string} from */
    find(path, from) {
      try {
        const found = include(path, from);
        if (found instanceof Promise) throw new TypeError("`include` must return the text, not a promise");
        if (typeof found === "string") return [path, found];
        if (found) return [text(found.path), text(found.source)];
      } catch (error) {
        throw `cannot include \`${path}\`: ${error instanceof Error ? error.message : error}`;
      }
      throw `cannot find \`${path}\``;
    },
  };
}

/** The glue would take anything else for an empty or a garbled text. @param {unknown} value */
function text(value) {
  if (typeof value !== "string") throw new TypeError(`expected a string, found ${typeof value}`);
  return value;
}
