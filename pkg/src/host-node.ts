// What differs in Node. host-browser.ts is its counterpart.

import fs from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { type MessagePort, parentPort, Worker } from "node:worker_threads";
import type { Endpoint } from "comlink";
import { moduleAddress } from "./engine.js";
import type { RangeReader } from "./readers.js";

export async function compile(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await fs.promises.readFile(moduleAddress()));
}

/** A SavedModel is named by its folder. */
function fileOf(path: string | URL): string {
  const given = path instanceof URL ? fileURLToPath(path) : path;
  return fs.statSync(given).isDirectory() ? resolve(given, "saved_model.pb") : given;
}

/** A model must not make us read, and copy into the output, a file outside its folder. */
function beside(model: string | URL, sibling: string): string {
  const folder = fs.realpathSync(dirname(fileOf(model)));
  const path = fs.realpathSync(resolve(folder, sibling));
  const route = relative(folder, path);
  if (route.split(sep)[0] === ".." || isAbsolute(route)) throw new Error("it leads out of the model's folder");
  return path;
}

/** Opens `path`, or the file `sibling` in its folder. */
export function openPath(path: string | URL, sibling?: string): RangeReader & { close(): void } {
  const file = fs.openSync(sibling === undefined ? fileOf(path) : beside(path, sibling), "r");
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

export function spawn(onError: (error: Error) => void): { endpoint: Endpoint; terminate(): void } {
  // The caller's own flags, such as --input-type, are not for this file.
  const worker = new Worker(new URL("./worker.js", import.meta.url), { execArgv: [] }).on("error", onError);
  const events = new EventTarget();
  worker.on("message", (data: unknown) => events.dispatchEvent(new MessageEvent("message", { data })));
  const postMessage = (data: unknown, moved?: unknown[]) => worker.postMessage(data, moved as MessagePort[]);
  return { endpoint: Object.assign(events, { postMessage }), terminate: () => void worker.terminate() };
}

/** In a worker, the thread that started it. */
export function parent(): Endpoint {
  return parentPort as unknown as Endpoint;
}
