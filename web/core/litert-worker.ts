// LiteRT.js, off the main thread. Nothing of it is fetched until this worker starts.

import { loadAndCompile, loadLiteRt, supportsFeature, Tensor } from "@litertjs/core";
import plainGlue from "@litertjs/core/wasm/litert_wasm_compat_internal.js?url";
import plainWasm from "@litertjs/core/wasm/litert_wasm_compat_internal.wasm?url";
import fastGlue from "@litertjs/core/wasm/litert_wasm_internal.js?url";
import fastWasm from "@litertjs/core/wasm/litert_wasm_internal.wasm?url";
import { expose } from "comlink";
import type { RawTensor } from "./protocol";

const KINDS = [
  { element: "f32", Kind: Float32Array },
  { element: "i32", Kind: Int32Array },
  { element: "ui8", Kind: Uint8Array },
];
/** Timing stops after this many runs, or once this long has passed. */
const [MAX_RUNS, MAX_MS] = [200, 1500];

async function start(): Promise<void> {
  const [glue, wasm] = (await supportsFeature("relaxedSimd")) ? [fastGlue, fastWasm] : [plainGlue, plainWasm];
  // LiteRT.js loads its glue with importScripts, which a module worker lacks. So that is loaded first, as a module.
  const parts = [await (await fetch(glue)).blob(), "\nexport default ModuleFactory;"];
  const url = URL.createObjectURL(new Blob(parts, { type: "text/javascript" }));
  const { default: ModuleFactory } = (await import(/* @vite-ignore */ url)) as { default: unknown };
  const quiet = () => {};
  Object.assign(self, { ModuleFactory, Module: { locateFile: () => wasm, printErr: quiet }, importScripts: quiet });
  await loadLiteRt(glue);
}

function toTensor({ element, shape, bytes }: RawTensor): Tensor {
  const kind = KINDS.find((each) => each.element === element);
  if (!kind) throw new Error(`LiteRT.js takes no inputs of type ${element}`);
  return new Tensor(new kind.Kind(bytes.slice().buffer), shape);
}

function fromTensor(tensor: Tensor, index: number): RawTensor {
  const data = tensor.toTypedArray();
  return {
    name: `output_${index}`,
    element: KINDS.find(({ Kind }) => data instanceof Kind)?.element ?? "",
    shape: Array.from(tensor.type.layout.dimensions),
    bytes: new Uint8Array(data.slice().buffer),
  };
}

const api = {
  /** The outputs, and the time of the quickest run. */
  async run(tflite: Blob, inputs: RawTensor[], names: Record<"inputs" | "outputs", string[]>) {
    await start();
    const bytes = new Uint8Array(await tflite.arrayBuffer());
    const model = await loadAndCompile(bytes, { accelerator: "wasm", cpuOptions: { numThreads: 1 } });
    const tensors = Object.fromEntries(inputs.map((input, index) => [names.inputs[index] ?? "", toTensor(input)]));
    const first = await model.run(tensors);
    const outputs = names.outputs.flatMap((name) => first[name] ?? []).map(fromTensor);
    const [times, end] = [[] as number[], performance.now() + MAX_MS];
    while (times.length === 0 || (times.length < MAX_RUNS && performance.now() < end)) {
      const started = performance.now();
      const results = await model.run(tensors);
      times.push(performance.now() - started);
      for (const result of Object.values(results)) result.delete();
    }
    return { outputs, milliseconds: Math.min(...times), runs: times.length };
  },
};

export type LiteRtApi = typeof api;

expose(api);
