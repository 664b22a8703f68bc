// How files and options reach the WebAssembly core. The page's worker shares this with `convert`.

import { type Session, writeCArray } from "../wasm/core.js";
import type { Check, Options, Progress, Report } from "./types.js";

export interface RangeReader {
  size: number;
  read(offset: number, into: Uint8Array): void;
}

/** The core reads a blob by range, which only a worker can do synchronously. */
export type Readable = Blob | RangeReader;

const READS_BLOBS = "FileReaderSync" in globalThis;
/** A blob up to this size is read whole, which is quicker than by range. */
const SMALL_BLOB = 16 << 20;
const PART = 4 << 20;
/** Output past this size moves into blobs, which the browser may keep on disk. */
const HELD_IN_MEMORY = 512 << 20;

export async function readable(source: Blob | Uint8Array): Promise<Readable> {
  if (source instanceof Blob && READS_BLOBS && source.size > SMALL_BLOB) return source;
  const bytes = source instanceof Blob ? new Uint8Array(await source.arrayBuffer()) : source;
  return { size: bytes.length, read: (offset, into) => into.set(bytes.subarray(offset, offset + into.length)) };
}

/** Takes the `.tflite` as it is written, in parts, so that it is never in the core's memory whole. */
class Sink implements RangeReader {
  size = 0;
  private readonly blobs: Blob[] = [];
  private parts: Uint8Array<ArrayBuffer>[] = [];

  write(bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length;) {
      const start = this.size % PART;
      if (start === 0) this.addPart();
      const piece = bytes.subarray(done, done + PART - start);
      this.parts.at(-1)?.set(piece, start);
      done += piece.length;
      this.size += piece.length;
    }
  }

  private addPart(): void {
    if (READS_BLOBS && this.size >= HELD_IN_MEMORY) {
      this.blobs.push(new Blob(this.parts));
      this.parts = [];
    }
    this.parts.push(new Uint8Array(PART));
  }

  read(offset: number, into: Uint8Array): void {
    for (let done = 0; done < into.length; done += PART - ((offset + done) % PART)) {
      const [part, start] = [this.parts[Math.floor((offset + done) / PART)], (offset + done) % PART];
      if (part) into.set(part.subarray(start, start + into.length - done), done);
    }
  }

  readBack(): Readable {
    return this.blobs.length > 0 ? this.toBlob() : this;
  }

  toBlob(): Blob {
    const used = (part: Uint8Array<ArrayBuffer>) =>
      part === this.parts.at(-1) ? part.subarray(0, this.size % PART || PART) : part;
    return new Blob([...this.blobs, ...this.parts.map(used)], { type: "application/octet-stream" });
  }
}

export const FILE_OPTIONS: readonly string[] = ["inputs", "weights", "calibration", "recipe"];

/** Options as the core takes them: plain values, and the files apart. */
export async function settings<File>(options: Options<File>, open: (file: File) => Promise<Readable>) {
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
  const report = session.convert(chosen, sink, onProgress) as Report;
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

export function cArrayOf(name: string, tflite: Readable): Blob {
  const sink = new Sink();
  writeCArray(name, tflite, sink);
  return sink.toBlob();
}
