// The source's side of the check, in a second worker while the first one writes the file and runs that.

import { proxy, transfer } from "comlink";
import type { Options } from "stepdown";
import { Core } from "./client";
import { buffersOf } from "./protocol";

/** In bytes. A smaller model is checked before a worker has started, and a larger one should not be held twice. */
const [SMALLEST, LARGEST] = [2 << 20, 1 << 30];

/** Null where that would not pay. The second worker ends with its answer, or with `first`. */
export function runSourceBeside(first: Core, files: File[], options: Options, faulty: boolean) {
  const size = files.reduce((sum, file) => sum + file.size, 0);
  const isPlain = options.check !== false && options.quantize === undefined && options.recipe === undefined;
  if (!isPlain || size < SMALLEST || size > LARGEST || navigator.hardwareConcurrency < 2) return null;

  const second = Core.take();
  first.onStop(() => second.stop());
  const outputs = second
    .ask((api) => api.open(files, true).then(() => api.runSource(options, faulty)))
    // The first worker then runs the source itself, and explains what is wrong with it.
    .catch(() => null)
    .finally(() => second.stop());
  return proxy(async () => {
    const tensors = await outputs;
    return tensors && transfer(tensors, buffersOf(tensors));
  });
}
