// What differs in Node. host-browser.ts is its counterpart.

import fs from "node:fs";
import type { RangeReader } from "./bridge.js";

export async function compile(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await fs.promises.readFile(new URL("../wasm/core_bg.wasm", import.meta.url)));
}

export function openPath(path: string | URL): RangeReader & { close(): void } {
  const file = fs.openSync(path, "r");
  return {
    size: fs.fstatSync(file).size,
    read(offset, into) {
      for (let done = 0; done < into.length;) {
        const count = fs.readSync(file, into, done, into.length - done, offset + done);
        if (count === 0) throw new Error("it ends early");
        done += count;
      }
    },
    close: () => fs.closeSync(file),
  };
}
