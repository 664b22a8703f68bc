// How files and options reach the WebAssembly core. The page's worker shares this with `convert`.

import { type Session, writeCArray } from "../wasm/core.js";
import type { RangeReader } from "./readers.js";
import { Sink } from "./sink.js";
import type { Check, Options, Progress, Report } from "./types.js";

export const FILE_OPTIONS: readonly string[] = ["inputs", "weights", "calibration", "recipe"];

/** Options as the core takes them: plain values, and the files apart. */
export async function settings<File>(options: Options<File>, open: (file: File) => Promise<RangeReader>) {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const files = [];
  for (const [key, file] of given.filter(([key]) => FILE_OPTIONS.includes(key)) as [string, File][]) {
    const name = typeof file === "string" ? file : file instanceof globalThis.File ? file.name : key;
    files.push({ key, name, source: await open(file) });
  }
  return { values: Object.fromEntries(given.filter(([key]) => !FILE_OPTIONS.includes(key))), files };
}

export type Settings = Awaited<ReturnType<typeof settings>>;

/** There is a `tflite` exactly if the report has no error. */
export function runConversion(session: Session, chosen: Settings, onProgress: (progress: Progress) => void) {
  const sink = new Sink();
  session.write(chosen, sink, onProgress);
  const report = session.conclude(null, onProgress) as Report;
  return { report, tflite: report.error ? null : sink.toBlob() };
}

export function runRaising(session: Session, chosen: Settings, onProgress: (progress: Progress) => void) {
  const sink = new Sink();
  const check = session.raise(chosen, sink, onProgress) as Check | null;
  return { check, mlir: sink.toBlob() };
}

/** The graph of `step` as text that opens again. */
export function savedText(session: Session, step: number): Blob {
  const sink = new Sink();
  session.save(step, sink);
  return sink.toBlob();
}

export function cArrayOf(name: string, tflite: RangeReader): Blob {
  const sink = new Sink();
  writeCArray(name, tflite, sink);
  return sink.toBlob();
}
