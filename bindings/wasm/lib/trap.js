/**
 * Whether an error has torn through a module's frames, which leaves the instance unfit for use.
 * Engines report the end of their own stack as a `RangeError`, or in Firefox as an `InternalError`.
 * @param {unknown} error
 * @returns {error is Error}
 */
export function isTrap(error) {
  return error instanceof Error && ["RuntimeError", "RangeError", "InternalError"].includes(error.name);
}
