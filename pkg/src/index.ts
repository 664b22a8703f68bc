import { compile, openPath } from "#host";
import init, { Session } from "../wasm/core.js";
import { cArrayOf, type Readable, readable, runConversion, settings } from "./bridge.js";
import type { Diagnostic, Failure, Options, Progress, Report, Source } from "./types.js";

export type * from "./types.js";

export interface ConvertOptions extends Options<Source> {
  /** The files with the weights of an ONNX model or a SavedModel, by their paths from it. Beside a path they are found. */
  externalData?: Record<string, Source>;
  onProgress?: (progress: Progress) => void;
}

export interface Converted {
  tflite: Blob;
  report: Report;
}

/** Why a model was not converted. */
export class StepdownError extends Error {
  override readonly name = "StepdownError";
  readonly kind: Failure["kind"];
  readonly diagnostics: Diagnostic[];
  /** What was done before the failure, if the model could be read. */
  readonly report: Report | undefined;

  constructor({ kind, diagnostics }: Failure, report?: Report) {
    super(diagnostics.map(describe).join("\n"));
    this.kind = kind;
    this.diagnostics = diagnostics;
    this.report = report;
  }
}

function describe({ message, location: { path, source, place }, help }: Diagnostic): string {
  const inFile =
    place && (place.kind === "text" ? `line ${place.line}, column ${place.column}` : `byte ${place.offset}`);
  const where = [path, source && `${source.file}:${source.line}`, inFile].filter(Boolean).join(", ");
  return [message, where && `  at ${where}`, help && `  help: ${help}`].filter(Boolean).join("\n");
}

let started: Promise<unknown> | undefined;

/** Converts a model to a `.tflite`, on the calling thread. It rejects with a {@link StepdownError}. */
export async function convert(
  source: Source,
  { externalData = {}, onProgress = () => {}, ...options }: ConvertOptions = {},
): Promise<Converted> {
  await (started ??= init({ module_or_path: compile() }));
  const cleanups: (() => void)[] = [];
  async function open(file: Source): Promise<Readable> {
    if (file instanceof Blob || file instanceof Uint8Array) return readable(file);
    if (typeof file !== "string" && !(file instanceof URL))
      throw new TypeError("a file must be a Blob, a Uint8Array or a path");
    return keep(openPath(file));
  }
  function keep(reader: ReturnType<typeof openPath>): Readable {
    cleanups.push(() => reader.close());
    return reader;
  }
  try {
    const [model, chosen] = [await open(source), await settings(options, open)];
    const given = new Map<string, Readable>();
    for (const [name, file] of Object.entries(externalData)) given.set(name, await open(file));
    const session = Session.open(model, (name: string) => {
      const file = given.get(name);
      if (file) return file;
      if (typeof source === "string" || source instanceof URL) return keep(openPath(source, name));
      throw new Error("pass it in `externalData`");
    });
    const { tflite, report } = runConversion(session, chosen, onProgress);
    session.free();
    if (!tflite) throw new StepdownError(report.error as Failure, report);
    return { tflite, report };
  } catch (error) {
    throw error instanceof Error ? error : new StepdownError(error as Failure);
  } finally {
    cleanups.forEach((cleanup) => cleanup());
  }
}

/** A `.tflite` as C source: an array whose name starts with `name`, and the operators to register. */
export async function toCArray(tflite: Blob | Uint8Array, name = "model"): Promise<string> {
  await (started ??= init({ module_or_path: compile() }));
  try {
    return await cArrayOf(name, await readable(tflite)).text();
  } catch (error) {
    throw error instanceof Error ? error : new StepdownError(error as Failure);
  }
}
