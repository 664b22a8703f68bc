// Running the converted file in LiteRT.js, on the check's inputs.

import { effect, signal } from "@preact/signals";
import { wrap } from "comlink";
import type { Report } from "stepdown";
import type { LiteRtApi } from "../core/litert-worker";
import type { Agreement } from "../core/protocol";
import { options, status } from "./model";
import { compute } from "./numbers";
import { asFailure } from "./problem";

export type Trial =
  | { phase: "idle" | "running" }
  | { phase: "failed"; reason: string }
  | ({ phase: "done"; milliseconds: number; runs: number } & Agreement);

export const trial = signal<Trial>({ phase: "idle" });

let running: Worker | null = null;

/** Why LiteRT.js cannot run the model, if that is known beforehand. */
export function whyNotRunnable({ signatures: [first] }: Report): string | null {
  const ports = first ? [...first.inputs, ...first.outputs] : [];
  const foreign = ports.find(({ element }) => !["f32", "i32", "ui8"].includes(element));
  if (foreign) return `LiteRT.js has no inputs or outputs of type ${foreign.element}, as “${foreign.name}” is.`;
  const open = ports.find(({ shape }) => shape.some((size) => !/^\d+$/.test(size)));
  return open ? `LiteRT.js needs fixed sizes. Fix those of “${open.name}” with --dim in the options.` : null;
}

export async function runInLiteRt(tflite: Promise<Blob>, { signatures: [first] }: Report): Promise<void> {
  const worker = (running = new Worker(new URL("../core/litert-worker.ts", import.meta.url), { type: "module" }));
  const broken = new Promise<never>((_, reject) => (worker.onerror = () => reject(new Error("it did not load"))));
  const named = (role: "inputs" | "outputs") => first?.[role].map(({ name }) => name) ?? [];
  const names = { inputs: named("inputs"), outputs: named("outputs") };
  async function attempt(): Promise<Trial> {
    const inputs = await compute((api) => api.sample(options.peek()));
    const { outputs, ...timing } = await wrap<LiteRtApi>(worker).run(await tflite, inputs, names);
    return { phase: "done", ...timing, ...(await compute((api) => api.compareSample(outputs))) };
  }
  trial.value = { phase: "running" };
  const outcome = await Promise.race([attempt(), broken]).catch((error: unknown): Trial => ({
    phase: "failed",
    reason: asFailure(error).diagnostics[0]?.message ?? "",
  }));
  worker.terminate();
  if (running === worker) trial.value = outcome;
}

effect(() => {
  void status.value;
  running?.terminate();
  running = null;
  trial.value = { phase: "idle" };
});
