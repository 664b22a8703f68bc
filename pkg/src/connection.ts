// A model's core, here or in a worker that a signal can end.

import { compile, spawn } from "#host";
import { type Remote, wrap } from "comlink";
import { Core, type Given } from "./core.js";
import { StepdownError } from "./error.js";
import type { Failure, Source } from "./types.js";

let compiled: Promise<WebAssembly.Module> | undefined;

export function given(file: Source): Given {
  if (file instanceof URL) return { href: file.href };
  if (file instanceof Blob || file instanceof Uint8Array || typeof file === "string") return file;
  throw new TypeError("a file must be a Blob, a Uint8Array or a path");
}

export class Connection {
  private readonly core: Core | Remote<Core>;
  private readonly worker: ReturnType<typeof spawn> | undefined;
  private readonly ended: Promise<never>;
  private end: (reason: unknown) => void = () => {};
  private readonly abort = () => this.close(this.signal?.reason);

  constructor(private readonly signal: AbortSignal | undefined) {
    signal?.throwIfAborted();
    this.ended = new Promise((_, reject) => (this.end = reject));
    this.ended.catch(() => {});
    this.worker = signal && spawn((error) => this.close(error));
    this.core = this.worker ? wrap<Core>(this.worker.endpoint) : new Core();
    signal?.addEventListener("abort", this.abort);
  }

  async open(source: Source, externalData: Record<string, Source>): Promise<void> {
    const files = Object.fromEntries(Object.entries(externalData).map(([name, file]) => [name, given(file)]));
    const [model, module] = [given(source), await (compiled ??= compile())];
    await this.ask((core) => core.open(module, model, files));
  }

  async ask<T>(question: (core: Core | Remote<Core>) => T | Promise<T>): Promise<T> {
    const answer = async () => {
      try {
        return await question(this.core);
      } catch (error) {
        throw error instanceof Error ? error : new StepdownError(error as Failure);
      }
    };
    return Promise.race([this.ended, answer()]);
  }

  close(reason: unknown = new Error("the model is closed")): void {
    this.end(reason);
    this.signal?.removeEventListener("abort", this.abort);
    if (this.worker) this.worker.terminate();
    else (this.core as Core).close();
  }
}
