// One open model. It runs on the calling thread or in a worker, so all that it takes and gives can be cloned.

import { openPath } from "#host";
import init, { Session } from "../wasm/core.js";
import { cArrayOf, runConversion, runRaising, settings } from "./bridge.js";
import { type RangeReader, readable } from "./readers.js";
import type { Failure, Options, Progress, Step } from "./types.js";

/** A path is a string or the address of a `file:` URL. */
export type Given = Blob | Uint8Array | string | { href: string };

export interface RawTensor {
  name: string;
  element: string;
  shape: number[];
  bytes: Uint8Array;
}

export class Core {
  private session: Session | undefined;
  private readonly cleanups: (() => void)[] = [];

  private async file(given: Given): Promise<RangeReader> {
    return given instanceof Blob || given instanceof Uint8Array ? readable(given) : this.path(given);
  }

  private path(path: string | { href: string }, sibling?: string): RangeReader {
    const reader = openPath(typeof path === "string" ? path : new URL(path.href), sibling);
    this.cleanups.push(() => reader.close());
    return reader;
  }

  private get model(): Session {
    if (!this.session) throw new Error("the model is closed");
    return this.session;
  }

  private settings(options: Options<Given>) {
    return settings(options, (file) => this.file(file));
  }

  async open(module: WebAssembly.Module, source: Given, externalData: Record<string, Given>): Promise<void> {
    await init({ module_or_path: module });
    const given = new Map<string, RangeReader>();
    for (const [name, file] of Object.entries(externalData)) given.set(name, await this.file(file));
    this.session = Session.open(await this.file(source), (name: string) => {
      const file = given.get(name);
      if (file) return file;
      if (source instanceof Blob || source instanceof Uint8Array) throw new Error("pass it in `externalData`");
      return this.path(source, name);
    });
  }

  async convert(options: Options<Given>, onProgress: (progress: Progress) => void) {
    return runConversion(this.model, await this.settings(options), onProgress);
  }

  async raise(options: Options<Given>, onProgress: (progress: Progress) => void) {
    return runRaising(this.model, await this.settings(options), onProgress);
  }

  async rewrite(options: Options<Given>, onProgress: (progress: Progress) => void) {
    const failure = this.model.rewrite(await this.settings(options), onProgress) as Failure | null;
    const { rules, ruleOf, opCounts } = this.model.outline() as {
      rules: { name: string; stage: string; summary: string }[];
      ruleOf: Uint32Array;
      opCounts: Uint32Array;
    };
    const step = (index: number, at: number): Step => {
      const { name = "", stage = "", summary = "" } = rules[index] ?? {};
      return { number: at + 1, rule: name, stage, summary, ops: opCounts[at + 1] ?? 0 };
    };
    return { failure, steps: Array.from(ruleOf, step) };
  }

  async cArray(name: string, tflite: Given): Promise<Blob> {
    return cArrayOf(name, await this.file(tflite));
  }

  diff(step: number): string {
    return this.model.diff(step);
  }

  text(step: number, full: boolean): string {
    return this.model.text(step, full);
  }

  async run(name: string | undefined, inputs: RawTensor[] | Given): Promise<RawTensor[]> {
    const [tensors, file] = Array.isArray(inputs) ? [inputs, undefined] : [[], inputs];
    return this.model.run(name, tensors, await this.settings({ inputs: file })) as RawTensor[];
  }

  close(): void {
    this.cleanups.splice(0).forEach((cleanup) => cleanup());
    const session = this.session;
    this.session = undefined;
    try {
      session?.free();
    } catch {
      // After a trap it still counts as in use. The trap is what the caller must hear about.
    }
  }
}
