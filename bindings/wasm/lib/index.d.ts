/** Validates and lints a shader. A shader with errors is a result, and only a wrong call throws. */
export function check(source: string, options: CheckOptions): Report;

/** Says whether two shaders make a program, and lists its active variables. */
export function link(vertex: string, fragment: string, options?: LinkOptions): Linking;

/** Hardens a shader and writes it for a driver. Throws a {@link ShaderError} if it is invalid or untranslatable. */
export function translate(source: string, options: TranslateOptions): Translation;

/** A shader's dependency graph, with the paths of secrets marked. Throws a {@link ShaderError} if it is invalid. */
export function graph(source: string, options: GraphOptions): Graph;

export class ShaderError extends Error {
  constructor(diagnostics: Diagnostic[]);
  diagnostics: Diagnostic[];
}

/** What a browser knows before it sees a shader, and what an engine adds. */
export interface Context {
  /** By default `webgl2` for `#version 300 es`, else `webgl1`. */
  spec?: "webgl1" | "webgl2";
  /** The enabled extensions that affect shaders, by their WebGL names. By default all. */
  extensions?: string[];
  /** The device's limits by their `getParameter` names, and essl's own. */
  limits?: Record<string, number>;
  /** Macros. `true` is `1` and `false` leaves one undefined. Write a float as a string: `"1.0"`. */
  defines?: Record<string, string | number | boolean>;
  include?: Include;
}

/**
 * Serves `#include` and glslify's pragmas. `from` is the path of the file that asks. Return a `path` too if one file
 * can be asked for in several ways. Nothing, or an exception, becomes an error at the directive.
 */
export type Include = (path: string, from: string) => string | { path: string; source: string } | null | undefined;

export interface ShaderOptions extends Context {
  stage: "vertex" | "fragment";
  /** What results call the shader. By default `shader`. */
  path?: string;
}

export interface CheckOptions extends ShaderOptions {
  /** `false` runs no lints. */
  lint?: boolean;
  /** What becomes of the warnings of a rule, or of `all`. */
  rules?: Record<string, "allow" | "warn" | "deny">;
  /** Reports control flow and memory accesses that depend on texels. */
  timing?: boolean;
  /** Checks timing with only these samplers as secret. */
  secrets?: string[];
}

export interface LinkOptions extends Context {
  /** By default `vertex`. */
  vertexPath?: string;
  /** By default `fragment`. */
  fragmentPath?: string;
}

export interface TranslateOptions extends ShaderOptions {
  /** By default `essl`. */
  target?: "essl" | "webgl" | `glsl${120 | 130 | 140 | 150 | 330 | 400 | 410 | 420 | 430 | 440 | 450}`;
  /** The names that `essl translate --workaround` takes. */
  workarounds?: string[];
  /** Replaces known values by constants, and removes what cannot run or is never used. */
  optimize?: boolean;
  /** Splits each innermost loop that keeps more scalars than this alive, where its statements are independent. */
  splitLoops?: number;
  /** Uniforms to treat as constants. It turns `optimize` on. */
  specialize?: Record<string, boolean | number | string | ArrayLike<number | boolean>>;
}

export interface GraphOptions extends ShaderOptions {
  /** By default every sampler. */
  secrets?: string[];
}

/** Lines and columns start at 1, and columns count code points. The end is just past the last one. */
export interface Place {
  /** In a {@link Report}, it is there only for a place in an included file. */
  path?: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Diagnostic extends Place {
  rule: string;
  severity: "error" | "warning";
  message: string;
  related: (Place & { message: string })[];
  help: string[];
  fix?: { title: string; edits: (Place & { text: string })[] };
}

export interface Report {
  path: string;
  /** The browser's verdict, whatever lints and the timing check find. */
  valid: boolean;
  diagnostics: Diagnostic[];
}

export interface Linking {
  links: boolean;
  diagnostics: Diagnostic[];
  attributes: Variable[];
  uniforms: Variable[];
  blocks: { name: string; size: number }[];
}

/** `name`, `type` and `size` are what `getActiveAttrib` and `getActiveUniform` give. */
export interface Variable {
  name: string;
  type: number;
  size: number;
  type_name: string;
  /** Its name in a translation for a driver. */
  mapped_name: string;
  precision?: "lowp" | "mediump" | "highp";
  location?: number;
  /** The uniform block that it is in. The fields below are its layout there. */
  block?: string;
  offset?: number;
  array_stride?: number;
  matrix_stride?: number;
  row_major?: boolean;
}

export interface Translation {
  code: string;
  /** Only the target `webgl` can leave hardening to the context that gets the code. */
  hardened: boolean;
  /** What the names of the interface have become. */
  names: Record<string, string>;
}

export interface Graph {
  nodes: GraphNode[];
  edges: [from: number, to: number][];
  /** The edges that a secret flows along. */
  secret_edges: [from: number, to: number][];
}

export interface GraphNode {
  id: number;
  label: string;
  /** The file, if it is an included one. */
  path?: string;
  line: number;
  column: number;
  secret: boolean;
  /** The timing rule that is broken here, if the graph is to be believed. */
  sink?: string;
}
