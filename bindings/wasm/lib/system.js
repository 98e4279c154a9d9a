// Node's files and standard streams, as src/node/system.rs imports them.

import fs from "node:fs";
import { dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";

/** The files that have been read, in order. Whoever wants to know empties it first. @type {string[]} */
export const filesRead = [];

// To Rust, every path of this target is a POSIX path, so `C:\a` goes by the name `/C:/a`.
const isWindows = process.platform === "win32";

/** @param {string} path */
export const toSystem = (path) => (isWindows ? path.replace(/^\/(?=[a-z]:)/i, "") : path);

/** @param {string} path */
export function canonical(path) {
  const real = fs.realpathSync.native(toSystem(path));
  return isWindows ? real.replaceAll("\\", "/").replace(/^(?=[a-z]:)/i, "/") : real;
}

/** Words a failure as the native program does. @param {NodeJS.ErrnoException} error */
export function describe({ errno = 0, message }) {
  const text = getSystemErrorMap().get(errno)?.[1];
  return text ? `${text[0].toUpperCase()}${text.slice(1)} (os error ${-errno})` : message;
}

const scratch = Buffer.allocUnsafe(1 << 16);

/** A device or a pipe has no size to ask for. @param {string} path @param {number} limit */
export function readFile(path, limit) {
  const descriptor = fs.openSync(toSystem(path), "r");
  filesRead.push(toSystem(path));
  try {
    let [bytes, length] = [scratch, 0];
    for (let count = 1; count > 0 && length < limit; length += count) {
      if (length === bytes.length) bytes = Buffer.concat([bytes], 2 * length);
      count = readStream(descriptor, bytes.subarray(length, limit));
    }
    return bytes.subarray(0, length);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** A reader sees all of the old bytes or all of the new. @param {string} path @param {Uint8Array} bytes */
export function writeFile(path, bytes) {
  fs.mkdirSync(dirname(toSystem(path)), { recursive: true });
  // This refuses a file that may not be written, and gives a new one the usual permissions.
  fs.appendFileSync(toSystem(path), "");
  // A link stays a link.
  const real = fs.realpathSync.native(toSystem(path));
  const [old, draft] = [fs.statSync(real), join(dirname(real), `.${crypto.randomUUID()}`)];
  try {
    fs.writeFileSync(draft, bytes, { flag: "wx", mode: 0o600, flush: old.size > 0 });
    fs.chmodSync(draft, old.mode);
    fs.renameSync(draft, real);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** @param {fs.Stats | fs.Dirent} entry */
const kindOf = (entry) => (entry.isFile() ? "file" : entry.isDirectory() ? "folder" : "other");

/** @param {string} path */
export function kind(path) {
  const entry = fs.statSync(toSystem(path), { throwIfNoEntry: false });
  return entry && kindOf(entry);
}

/** @param {string} folder */
export function list(folder) {
  return fs.readdirSync(toSystem(folder), { withFileTypes: true }).flatMap((entry) => [entry.name, kindOf(entry)]);
}

/** @param {number} descriptor @param {Uint8Array} bytes */
export function readStream(descriptor, bytes) {
  return transfer(() => fs.readSync(descriptor, bytes), "EOF", 0);
}

/**
 * Drops what is written once the reader has gone, so that the exit status is still the true one.
 * @param {number} descriptor @param {Uint8Array} bytes
 */
export function writeStream(descriptor, bytes) {
  return transfer(() => fs.writeSync(descriptor, bytes), "EPIPE", bytes.length);
}

/**
 * Waits for a stream that another process has made non-blocking, as npm does.
 * @param {() => number} attempt @param {string} endCode @param {number} countAtEnd
 */
function transfer(attempt, endCode, countAtEnd) {
  for (;;) {
    try {
      return attempt();
    } catch (error) {
      const { code } = /** @type {NodeJS.ErrnoException} */ (error);
      if (code === endCode) return countAtEnd;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}
