// Where the user is looking.

import { computed, signal } from "@preact/signals";
import type { Folding, Heat, Mode, Ref } from "../core/protocol";

/** 0 is the source; step `n` leads from the graph at `n - 1` to the graph at `n`. */
export const step = signal(0);
/** A step to compare with, in place of the previous one. */
export const pinned = signal<number | null>(null);
export const chosenMode = signal<Mode>("split");
export const selection = signal<Ref | null>(null);
export const reveal = signal<Ref | null>(null);
export const region = signal<number | null>(null);
export const folding = signal<Folding>({ paths: {}, all: null });
export const heat = signal<Heat | null>(null);
export const tab = signal<"steps" | "ops" | "rules">("steps");
export const dialog = signal<"options" | "quantize" | "targets" | "keys" | null>(null);

/** The two steps that are compared, the earlier first. */
export const span = computed(() => {
  const other = pinned.value ?? Math.max(0, step.value - 1);
  return { from: Math.min(other, step.value), to: Math.max(other, step.value) };
});

/** With nothing to compare, the model is shown whole. */
export const mode = computed(() => (span.value.from === span.value.to ? "model" : chosenMode.value));

/** A change comes with its text; a whole model needs the room. */
const textFor = signal({ change: true, model: false });
const textKind = computed(() => (mode.value === "model" ? "model" : "change"));
export const showsText = computed(() => textFor.value[textKind.value]);

export function toggleText(): void {
  textFor.value = { ...textFor.value, [textKind.value]: !showsText.value };
}

export function resetPlace(): void {
  step.value = 0;
  chosenMode.value = "split";
  folding.value = { paths: {}, all: null };
  heat.value = null;
  forgetOps();
}

/** Ids mean nothing in another conversion. */
export function forgetOps(): void {
  pinned.value = selection.value = reveal.value = region.value = null;
}
