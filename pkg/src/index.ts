import { proxy } from "comlink";
import { FILE_OPTIONS } from "./bridge.js";
import { Connection, given } from "./connection.js";
import type { Given } from "./core.js";
import { StepdownError } from "./error.js";
import { fromRaw, toRaw } from "./tensors.js";
import type { Check, Failure, Options, Progress, Report, Source, Step, Tensor } from "./types.js";

export { StepdownError };
export type * from "./types.js";

export interface OpenOptions {
  /** The weight files of an ONNX model or a SavedModel, by their paths from it. Beside a path they are found. */
  externalData?: Record<string, Source>;
  /** With a signal the work is done in a worker, which an abort ends at once. */
  signal?: AbortSignal;
}

export interface ConvertOptions extends Options<Source>, OpenOptions {
  onProgress?: (progress: Progress) => void;
}

export interface RunOptions extends OpenOptions {
  /** The function or signature to run, if not the first. */
  function?: string;
}

export interface Converted {
  tflite: Blob;
  report: Report;
}

export interface Raised {
  /** StableHLO as MLIR text. */
  mlir: Blob;
  check: Check | null;
}

/** The rewrites of a conversion. It holds the model open until it is closed. */
export interface History {
  steps: Step[];
  /** The refusal that the steps end in, if they do. */
  error: StepdownError | null;
  /** The lines that a step removes and adds. Steps count from 1. */
  diff(step: number): Promise<string>;
  /** The graph after a step as MLIR text; 0 is the source. With `full` it has every constant, and opens again. */
  text(step: number, options?: { full?: boolean }): Promise<string>;
  close(): void;
}

async function open(source: Source, { signal, externalData = {} }: OpenOptions): Promise<Connection> {
  const connection = new Connection(signal);
  try {
    await connection.open(source, externalData);
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}

/** The options apart: those for opening, those for the core, and the listener. */
function parts({ signal, externalData, onProgress, ...options }: ConvertOptions) {
  const values = Object.entries(options).map(([key, value]): [string, unknown] => [
    key,
    FILE_OPTIONS.includes(key) && value !== undefined ? given(value as Source) : value,
  ]);
  const listener = proxy((progress: Progress) => void onProgress?.(progress));
  return [{ signal, externalData }, Object.fromEntries(values) as Options<Given>, listener] as const;
}

/** Converts a model to a `.tflite`. Like every function here, it rejects with a {@link StepdownError}. */
export async function convert(source: Source, options: ConvertOptions = {}): Promise<Converted> {
  const [opening, values, listener] = parts(options);
  const model = await open(source, opening);
  const { tflite, report } = await model.ask((core) => core.convert(values, listener)).finally(() => model.close());
  if (!tflite) throw new StepdownError(report.error as Failure, report);
  return { tflite, report };
}

/** Writes a model, such as a `.tflite`, as StableHLO that other tools take. */
export async function raise(source: Source, options: ConvertOptions = {}): Promise<Raised> {
  const [opening, values, listener] = parts(options);
  const model = await open(source, opening);
  return model.ask((core) => core.raise(values, listener)).finally(() => model.close());
}

/** Takes the steps that {@link convert} would, as far as they go, and writes nothing. */
export async function rewrite(source: Source, options: ConvertOptions = {}): Promise<History> {
  const [opening, values, listener] = parts(options);
  const model = await open(source, opening);
  try {
    const { steps, failure } = await model.ask((core) => core.rewrite(values, listener));
    if (failure && steps.length === 0) throw new StepdownError(failure);
    const existing = (step: number, first: number) => {
      if (Number.isInteger(step) && step >= first && step <= steps.length) return step;
      throw new RangeError(`there is no step ${step}; the conversion has ${steps.length}`);
    };
    return {
      steps,
      error: failure && new StepdownError(failure),
      diff: (step) => model.ask((core) => core.diff(existing(step, 1))),
      text: (step, { full = false } = {}) => model.ask((core) => core.text(existing(step, 0), full)),
      close: () => model.close(),
    };
  } catch (error) {
    model.close();
    throw error;
  }
}

/** Evaluates a model on inputs in order, by name, or in an `.npz` file. */
export async function run(
  source: Source,
  inputs: Tensor[] | Record<string, Tensor> | Source,
  options: RunOptions = {},
): Promise<(Tensor & { name: string; element: string })[]> {
  const isFile =
    typeof inputs === "string" || inputs instanceof URL || inputs instanceof Blob || inputs instanceof Uint8Array;
  const named = (key: string) => (Array.isArray(inputs) ? `arr_${key}` : key);
  const raw = isFile ? given(inputs) : Object.entries(inputs).map(([key, tensor]) => toRaw(named(key), tensor));
  const model = await open(source, options);
  const outputs = await model.ask((core) => core.run(options.function, raw)).finally(() => model.close());
  return outputs.map(fromRaw);
}

/** A `.tflite` as C source: an array whose name starts with `name`, and the operators to register. */
export async function toCArray(tflite: Blob | Uint8Array, name = "model"): Promise<string> {
  const model = await open(tflite, {});
  return (await model.ask((core) => core.cArray(name, tflite)).finally(() => model.close())).text();
}
