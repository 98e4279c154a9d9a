import type { Plugin } from "vite";

/** All other settings come from `essl.toml`. */
export interface Options {
  /** The settings to use, from Vite's root. By default the `essl.toml` nearest above each file. */
  config?: string;
  /** What the engine adds to a shader, as `--preset`. */
  preset?: string;
}

/** Checks the shaders in each module and page. An error fails the build, or shows the overlay. */
export default function essl(options?: Options): Plugin;
