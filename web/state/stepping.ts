// The ways to move through the history.

import { batch } from "@preact/signals";
import { clamp } from "../graph/camera";
import { core, lastStep, outline } from "./model";
import { checkSteps, verdicts } from "./numbers";
import { say } from "./notice";
import { pinned, region, reveal, selection, step } from "./place";
import { fail } from "./problem";

export function goToStep(to: number): void {
  batch(() => {
    step.value = clamp(to, 0, lastStep.value);
    reveal.value = null;
    if (outline.value?.kind === "passes") selection.value = region.value = null;
  });
}

/** Goes to the nearest step in `direction` that passes `test`, which takes an index into the steps. */
function seek(direction: number, test: (index: number) => boolean): boolean {
  for (let at = step.value + direction; at >= 1 && at <= lastStep.value; at += direction) {
    if (!test(at - 1)) continue;
    goToStep(at);
    return true;
  }
  return false;
}

export function nextRule(direction: number): void {
  const ruleOf = outline.value?.ruleOf;
  const current = ruleOf?.[step.value - 1];
  seek(direction, (index) => ruleOf?.[index] !== current);
}

export async function nextFailure(): Promise<void> {
  if (!verdicts.value) await checkSteps();
  const all = verdicts.value;
  if (!all || seek(1, (index) => all[index]?.verdict === "differs")) return;
  const first = all.findIndex(({ verdict }) => verdict === "differs");
  if (first < 0) say("No step fails its check");
  else goToStep(first + 1);
}

/** Follows the selected op, through the ops it becomes or came from. */
export async function nextTouch(direction: number): Promise<void> {
  const [ref, at] = [selection.value, step.value];
  if (!ref) return say("Select an op first");
  const found = await core.value?.ask((api) => api.nextTouch(ref, at, direction > 0)).catch(fail);
  if (!found) return say(`No ${direction > 0 ? "later" : "earlier"} step touches this op`);
  batch(() => {
    goToStep(found.step);
    selection.value = found.op;
  });
}

export function togglePin(): void {
  pinned.value = pinned.value === null ? step.value : null;
}
