import load from "../dist/portable.js";

await load();

export * from "./api.js";
