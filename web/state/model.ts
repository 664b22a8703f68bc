// The model that is open, and its conversion.

import { batch, computed, signal } from "@preact/signals";
import { proxy } from "comlink";
import type { Options, Progress, Report } from "stepdown";
import { Core, Stopped } from "../core/client";
import type { Outline, Rule } from "../core/protocol";
import { runSourceBeside } from "../core/second";
import type { Example } from "../examples";
import { chosenMode, forgetOps, resetPlace, reveal, selection, step, tab } from "./place";
import { fail, problem } from "./problem";

export interface Subject {
  files: File[];
  example?: Example;
  /** The file's text, when it is being edited. */
  text?: string;
}

export type Status =
  | { phase: "idle" | "reading" | "viewing" | "cancelled" | "failed" }
  | { phase: "converting"; progress: Progress | null }
  | { phase: "done"; seconds: number; tflite: Promise<Blob> };

export const subject = signal<Subject | null>(null);
export const options = signal<Options>({});
export const status = signal<Status>({ phase: "idle" });
export const core = signal<Core | null>(null);
export const outline = signal<Outline | null>(null);
export const report = signal<Report | null>(null);
export const lastStep = computed(() => outline.value?.ruleOf.length ?? 0);

/** Time for the result to be drawn, before anything that can wait. */
const SETTLE_MS = 200;

/** The worker that is reading or converting. */
let working: Core | null = null;

/** The name of the model's own file, without the data files and folders that came with it. */
export const modelName = computed(() => {
  const paths = subject.value?.files.map(({ name }) => name.split("/")) ?? [];
  const path = paths.find((parts) => /\.onnx$|^saved_model\.pb(txt)?$/i.test(parts.at(-1) ?? "")) ?? paths[0] ?? [];
  // A SavedModel goes by the name of its folder.
  return (/^saved_model\.pb/i.test(path.at(-1) ?? "") ? path.at(-2) : undefined) ?? path.at(-1) ?? "model.mlirbc";
});

export function ruleAt(at: number): Rule | undefined {
  return outline.value?.rules[outline.value.ruleOf[at - 1] ?? -1];
}

export function openFiles(files: File[]): void {
  if (files.length > 0) void openSubject({ files });
}

export function textSubject(text: string, example?: Example): Subject {
  return { files: [new File([text], `${example?.name ?? "pasted"}.mlir`)], text, example };
}

export async function openSubject(next: Subject, chosen?: Options): Promise<void> {
  close();
  options.value = chosen ?? options.value;
  await run(next, false, true);
}

export function close(): void {
  working?.stop();
  core.value?.stop();
  batch(() => {
    // Options that name a model's inputs or rules do not carry over to the next model.
    if (subject.value) options.value = { check: options.value.check };
    subject.value = core.value = outline.value = report.value = problem.value = null;
    status.value = { phase: "idle" };
    resetPlace();
  });
}

/** Converts again, and keeps showing the old result until the new one is there. */
export function convertAgain(next = subject.value): void {
  if (next) void run(next, outline.value !== null, true);
}

export function setOptions(change: Options): void {
  options.value = { ...options.value, ...change };
  convertAgain();
}

export function switchRule(name: string, on: boolean): void {
  const others = options.value.disable?.filter((rule) => rule !== name) ?? [];
  setOptions({ disable: on ? others : [...others, name] });
}

export function cancel(): void {
  const [current, wasShown] = [subject.value, working === core.value];
  working?.stop();
  if (current && wasShown) void run(current, false, false);
  else status.value = { phase: "cancelled" };
}

async function run(next: Subject, keepPlace: boolean, converts: boolean): Promise<void> {
  const started = performance.now();
  // A worker that is busy cannot go on showing its model.
  if (status.value.phase === "converting" && working === core.value) keepPlace = false;
  if (working !== core.value || !keepPlace) working?.stop();
  const worker = (working = Core.take());
  batch(() => {
    subject.value = next;
    problem.value = null;
    status.value = { phase: "reading" };
  });
  try {
    const source = await worker.ask((api) => api.open(next.files));
    const isModel = source.kind === "model";
    batch(() => {
      if (!keepPlace || !isModel) show(worker, source, isModel ? 0 : 1);
      if (!keepPlace && !isModel) tab.value = "steps";
      status.value = !isModel
        ? { phase: "viewing" }
        : converts
          ? { phase: "converting", progress: null }
          : { phase: "cancelled" };
    });
    if (!isModel || !converts) return;

    const onProgress = proxy((progress: Progress) => {
      if (working === worker && status.value.phase === "converting") status.value = { phase: "converting", progress };
    });
    const [chosen, faulty] = [options.value, next.example?.faulty ?? false];
    const beside = runSourceBeside(worker, next.files, chosen, faulty);
    const result = await worker.ask((api) => api.convert(chosen, faulty, onProgress, beside));
    batch(() => {
      show(worker, result.outline, keepPlace ? samePlace(result.outline) : firstStep(result.outline, next.example));
      finish(worker, result.report, (performance.now() - started) / 1000, keepPlace);
    });
  } catch (error) {
    if (error instanceof Stopped) return;
    // After a trap the worker's memory cannot be trusted, so a new one shows the source.
    if (status.value.phase === "converting") await run(next, false, false);
    if (subject.value !== next) return;
    fail(error);
    status.value = { phase: "failed" };
  } finally {
    if (working === worker) setTimeout(() => Core.prepare(), SETTLE_MS);
  }
}

function show(worker: Core, next: Outline, at: number): void {
  if (core.value !== worker) {
    core.value?.stop();
    forgetOps();
  }
  core.value = worker;
  outline.value = next;
  report.value = null;
  step.value = Math.min(at, next.ruleOf.length);
}

/** The first picture of the result is asked for before the file. */
function output(worker: Core): Promise<Blob> {
  const tflite = new Promise((drawn) => setTimeout(drawn)).then(() => worker.ask((api) => api.takeOutput()));
  tflite.catch(fail);
  return tflite;
}

function finish(worker: Core, result: Report, seconds: number, keepPlace: boolean): void {
  report.value = result;
  status.value = result.error ? { phase: "failed" } : { phase: "done", seconds, tflite: output(worker) };
  problem.value = result.error;
  if (!result.error) return;
  const [blamed, culprit] = [result.error.diagnostics[0]?.ops[0], result.check?.fault?.culprit];
  const badStep =
    culprit?.kind === "step" ? culprit.step : result.step_checks.find(({ verdict }) => verdict === "differs")?.step;
  if (badStep !== undefined) {
    step.value = badStep;
    chosenMode.value = "split";
  } else if (!keepPlace) {
    step.value = lastStep.value;
    chosenMode.value = "model";
    if (blamed !== undefined) selection.value = reveal.value = { step: lastStep.value, item: 2 * blamed + 1 };
  }
}

/** The rewrite that an example is about, or else the first fusion: the steps before it only tidy up. */
function firstStep({ rules, ruleOf }: Outline, example?: Example): number {
  const first = (prefix: string) => ruleOf.findIndex((rule) => rules[rule]?.name.startsWith(prefix) === true) + 1;
  return (example && first(example.opensAt)) || first("fuse") || 1;
}

/** The same firing of the same rule in a new conversion, or else the same step number. */
function samePlace({ rules, ruleOf }: Outline): number {
  const [old, rule] = [outline.value?.ruleOf ?? new Uint32Array(), ruleAt(step.value)];
  if (step.value === lastStep.value && step.value > 0) return ruleOf.length;
  let firings = old.subarray(0, step.value).filter((other) => other === old[step.value - 1]).length;
  const index = rules.findIndex(({ name, stage }) => name === rule?.name && stage === rule.stage);
  return ruleOf.findIndex((other) => other === index && --firings === 0) + 1 || step.value;
}
