// Verdicts and values. A second worker computes them, so that stepping never waits for arithmetic.

import { batch, effect, signal } from "@preact/signals";
import type { Remote } from "comlink";
import type { StepCheck } from "stepdown";
import { Core } from "../core/client";
import type { Api } from "../core/worker";
import { core, lastStep, options, outline, report, status, subject } from "./model";
import { fail } from "./problem";

/** After a conversion this quick, in seconds, every step is checked without being asked. */
const CHEAP = 1.5;

/** Step `n` is at index `n - 1`. */
export const verdicts = signal<StepCheck[] | null>(null);
export const checkingSteps = signal(false);
/** Inputs for the values that the inspector shows, in place of the check's. */
export const valueInputs = signal<File | null>(null);

let helper: { worker: Core; ready: Promise<unknown> } | null = null;

export async function compute<T>(question: (api: Remote<Api>) => Promise<T>): Promise<T> {
  if (!helper) {
    const [worker, current, rewritten] = [Core.take(), subject.peek(), lastStep.peek() > 0];
    const ready = worker.ask(async (api) => {
      await api.open(current?.files ?? []);
      if (rewritten && outline.peek()?.kind === "model")
        await api.rewrite(options.peek(), current?.example?.faulty ?? false);
    });
    helper = { worker, ready };
  }
  const { worker, ready } = helper;
  await ready;
  return worker.ask(question);
}

export async function checkSteps(): Promise<void> {
  if (checkingSteps.peek()) return;
  const checked = outline.peek();
  checkingSteps.value = true;
  const result = await compute((api) => api.checkSteps(options.peek())).catch(fail);
  if (outline.peek() !== checked) return;
  batch(() => {
    verdicts.value = result ?? null;
    checkingSteps.value = false;
  });
}

effect(() => {
  if (!core.value) valueInputs.value = null;
  void outline.value;
  helper?.worker.stop();
  helper = null;
  verdicts.value = report.value?.step_checks.length ? report.value.step_checks : null;
  checkingSteps.value = false;
});

effect(() => {
  const now = status.value;
  const isCheap = now.phase === "done" && now.seconds < CHEAP && options.peek().check !== false;
  if (verdicts.peek() || !(isCheap || (now.phase === "failed" && report.peek()?.status === "check_failed"))) return;
  // After a pause, in which the editor or the next file may make it needless.
  const timer = setTimeout(() => void checkSteps(), 300);
  return () => clearTimeout(timer);
});
