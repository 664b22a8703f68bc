// What differs in a browser. host-node.ts is its counterpart.

import type { RangeReader } from "./bridge.js";

export async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("../wasm/core_bg.wasm", import.meta.url));
  return WebAssembly.compile(await response.arrayBuffer());
}

export function openPath(path: string | URL, sibling?: string): RangeReader & { close(): void } {
  throw new TypeError(`a browser cannot open the path ${sibling ?? String(path)}; pass a Blob or a Uint8Array`);
}
