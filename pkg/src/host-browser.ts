// What differs in a browser. host-node.ts is its counterpart.

import type { Endpoint } from "comlink";
import { moduleAddress } from "./engine.js";
import type { RangeReader } from "./readers.js";

export async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(moduleAddress());
  return WebAssembly.compile(await response.arrayBuffer());
}

export function openPath(path: string | URL, sibling?: string): RangeReader & { close(): void } {
  throw new TypeError(`a browser cannot open the path ${sibling ?? String(path)}; pass a Blob or a Uint8Array`);
}

export function spawn(onError: (error: Error) => void): { endpoint: Endpoint; terminate(): void } {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onerror = ({ message }) => onError(new Error(message || "the worker could not start"));
  return { endpoint: worker, terminate: () => worker.terminate() };
}

/** In a worker, the thread that started it. */
export function parent(): Endpoint {
  return self as Endpoint;
}
