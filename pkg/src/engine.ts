// Which of the core's two modules this engine takes.

/** A module whose one function is a relaxed multiply-add of a zero vector with itself. */
const PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 15, 1, 13, 1, 1, 123, 32, 0, 32, 0, 32, 0, 253,
  133, 2, 11,
];

export function moduleAddress(): URL {
  // Bundlers find the files only in addresses that are written out.
  return WebAssembly.validate(Uint8Array.from(PROBE))
    ? new URL("../wasm/core_relaxed.wasm", import.meta.url)
    : new URL("../wasm/core_bg.wasm", import.meta.url);
}
