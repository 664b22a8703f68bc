// What the user has chosen for quantization, and what each choice gave.

import { computed, effect, signal } from "@preact/signals";
import type { Options, Precision, Unit } from "stepdown";
import { options, report, setOptions, subject } from "../state/model";

/** One conversion of the open model. */
export interface Trial {
  label: string;
  bytes: number;
  decibels: number;
  options: Options;
}

export const quantization = computed(() => report.value?.quantization ?? null);
export const trials = signal<Trial[]>([]);
/** By name, which outlasts a conversion. */
export const chosenUnit = signal<string | null>(null);

/** The ratio of the worst output. */
export const decibels = computed(() => {
  const measured = quantization.value?.outputs.flatMap((output) => (output ? [output.decibels] : [])) ?? [];
  return measured.length > 0 ? Math.min(...measured) : null;
});

let lastFile: File | undefined;

effect(() => {
  const [file, bytes, found, reached] = [
    subject.value?.files[0],
    report.value?.bytes,
    quantization.value,
    decibels.value,
  ];
  if (file !== lastFile) trials.value = [];
  lastFile = file;
  if (!found || !bytes || reached === null) return;
  const kept = Object.keys(options.peek().keep ?? {}).length;
  const trial = { label: found.mode + (kept ? ` +${kept}` : ""), bytes, decibels: reached, options: options.peek() };
  trials.value = [...trials.peek().filter((other) => other.bytes !== bytes || other.decibels !== reached), trial];
});

/** Without a precision, the unit goes back to what the mode gives it. */
export function keep({ name }: Unit, precision?: Precision): void {
  const others = Object.entries(options.value.keep ?? {}).filter(([other]) => other !== name);
  setOptions({ keep: Object.fromEntries(precision ? [...others, [name, precision]] : others) });
}

/** For the overlay: each unit's op, and its noise as a share of its signal. */
export function noiseByOp(kind: "own" | "accumulated"): [number, number][] {
  return (quantization.value?.units ?? []).flatMap((unit) => {
    const measured = unit[`${kind}_decibels`];
    return measured === null || measured >= 200 ? [] : [[unit.op, 10 ** (-measured / 20)] as [number, number]];
  });
}
