// What crosses between the page and the core. The other half is in crates/wasm.

import type { Location, Options } from "stepdown";

/** An op or a parameter, at a step where it exists. */
export interface Ref {
  step: number;
  item: number;
}

export interface Rule {
  name: string;
  stage: string;
  summary: string;
  /** Null for a pass of another compiler. */
  numerics: "exact" | "rounding" | "approximate" | "quantizing" | null;
  source: string | null;
}

export interface Outline {
  /** Passes are separate graphs: an item of one step means nothing at another. */
  kind: "model" | "passes";
  rules: Rule[];
  /** Step `n` is at index `n - 1`. */
  ruleOf: Uint32Array;
  /** After each step, from 0. */
  opCounts: Uint32Array;
  inputs: { name: string; shape: (number | null)[]; elem: string }[];
}

export interface Folding {
  paths: Record<string, boolean>;
  all: boolean | null;
}

export type Mode = "split" | "overlay" | "model";
export type Heat = "error" | "own" | "accumulated" | "flops" | "bytes";

export interface PictureRequest {
  mode: Mode;
  from: number;
  to: number;
  /** The function or region to show in the model view; the entry function if null. */
  region: number | null;
  reveal: Ref | null;
  folding: Folding;
  heat: Heat | null;
  stepErrors: Float32Array | null;
  /** The quantization noise of each op that has any. */
  opNoise: [number, number][] | null;
}

export interface Place {
  label: string;
  region: number;
}

/** Flat arrays, which cross to the page without being copied. */
export interface PictureData {
  width: number;
  height: number;
  /** The regions around the one shown, outermost first. */
  trail: Place[];
  functions: Place[];
  cards: Int32Array;
  wires: Int32Array;
  points: Int32Array;
  /** The JSON of each card's face. */
  faces: Uint8Array;
  heat: Float32Array;
}

export interface Face {
  title: string;
  detail: string;
  chips: { role: string; text: string; stub: boolean }[];
  category: string;
  scope: string | null;
}

export interface Mention {
  ref: Ref;
  title: string;
  detail: string;
  category: string;
  location: Location | null;
}

export interface Some<T> {
  first: T[];
  count: number;
}

export interface Details {
  op: Mention;
  name: string;
  inputs: Some<{ role: string; from: Mention }>;
  results: string[];
  users: Some<Mention>;
  attributes: [string, string][];
  opens: Place[];
  work: { flops: number; bytes: number } | null;
  sources: Some<Mention>;
  madeBy: number[];
  removedBy: number | null;
  becomes: Some<Mention>;
  declined: [rule: string, reason: string][];
}

export interface Line {
  sign: " " | "-" | "+";
  text: string;
  /** What the line is before and after. */
  refs: Ref[];
}

export interface OptionInfo {
  key: keyof Options;
  flag: string;
  kind: "flag" | "list" | "map" | "file" | "text" | "choice";
  example: string;
  help: string;
}

export interface Summary {
  type: string;
  statistics: Record<"count" | "zeros" | "nans" | "infinities" | "min" | "max" | "mean" | "deviation", number> & {
    histogram: number[];
  };
  first: number[];
  map: { width: number; height: number; cells: number[]; slices: number; axes: string };
}

export interface Values {
  before: Summary | null;
  after: Summary | null;
  difference: Summary | null;
}

export interface RawTensor {
  name: string;
  element: string;
  shape: number[];
  bytes: Uint8Array;
}

/** What to transfer with `tensors`. */
export function buffersOf(tensors: RawTensor[]): ArrayBuffer[] {
  return tensors.map(({ bytes }) => bytes.buffer as ArrayBuffer);
}

/** How another runtime's outputs compare with the source's. */
export interface Agreement {
  error: number;
  /** The worst value beyond the tolerance, if any is. */
  mismatch: string | null;
}
