// The page's handle on a worker. Each model gets a new one, so that stopping it frees everything.

import { type Remote, wrap } from "comlink";
import { compile } from "../../pkg/dist/host-browser.js";
import type { Api } from "./worker";

/** How a question ends when its worker is stopped first. It is no failure. */
export class Stopped extends Error {}

// Compiled once: workers share the machine code, and what the engine has optimised of it.
const compiled = compile();

export class Core {
  private static readonly spares: Core[] = [];

  private readonly worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  private readonly api = wrap<Api>(this.worker);
  private readonly ready = compiled.then((module) => this.api.start(module)).then(() => (this.isReady = true));
  private isReady = false;
  private readonly waiting = new Set<(reason: Error) => void>();
  private ended: Error | null = null;

  private constructor() {
    this.worker.onerror = () => this.stop(new Error("the converter could not start; reload the page"));
  }

  /** Starts the next model's two workers ahead of time. Do so when nothing else is being worked on. */
  static prepare(): Core {
    while (Core.spares.length < 2) Core.spares.push(new Core());
    return Core.spares[0] as Core;
  }

  static take(): Core {
    return Core.spares.shift() ?? new Core();
  }

  /** Asks the worker that has no model yet. */
  static askIdle<T>(question: (api: Remote<Api>) => Promise<T>): Promise<T> {
    return Core.prepare().ask(question);
  }

  /** Questions are answered in the order they were asked. */
  ask<T>(question: (api: Remote<Api>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.ended) return reject(this.ended);
      this.waiting.add(reject);
      // At once, if it can be: otherwise the worker would idle while the page is rendered.
      const answer = this.isReady ? question(this.api) : this.ready.then(() => question(this.api));
      void answer.then(resolve, reject).finally(() => this.waiting.delete(reject));
    });
  }

  onStop(listener: () => void): void {
    this.waiting.add(listener);
  }

  stop(reason: Error = new Stopped()): void {
    this.ended = reason;
    this.worker.terminate();
    for (const reject of this.waiting) reject(reason);
  }
}
