import { readFileSync } from "node:fs";
import { initSync } from "../dist/portable.js";

initSync({ module: readFileSync(new URL("../dist/portable_bg.wasm", import.meta.url)) });

export * from "./api.js";
