/** A file's contents or, in Node, its path. */
export type Source = Blob | Uint8Array | string | URL;

/** The command line's options. Inputs are named as in the model, or `input_N`. */
export interface Options<File = Blob> {
  /** The signatures or public functions to convert, if not all. */
  signatures?: string[];
  /** Tensors at which the model is cut, to become inputs. */
  from?: string[];
  /** Tensors at which the model is cut, to become its only outputs. */
  to?: string[];
  /** Fixes the shapes of inputs. */
  shapes?: Record<string, number[]>;
  /** Fixes symbolic dimensions. */
  dims?: Record<string, number>;
  /** An `.npz` or safetensors file whose arrays are bound to inputs. */
  weights?: File;
  /** Computes f64 in f32, as LiteRT's kernels require. */
  f64_as_f32?: boolean;
  /** Rewrites a `.tflite` too, instead of keeping its operators. */
  optimize?: boolean;
  /** Rules to switch off. */
  disable?: string[];
  /** Stores weights, and perhaps activations, in fewer bits. */
  quantize?: Precision;
  /** Real inputs in an `.npz` or `.npy` file, from which ranges come. */
  calibration?: File;
  /** Takes each array of `calibration` for a picture, and says how it becomes an input, such as `imagenet`. */
  preprocess?: string;
  /** Gives harmful units int16 activations instead of float ones. */
  integer_only?: boolean;
  /** Makes float inputs and outputs integers. */
  io_type?: "int8" | "uint8" | "int16";
  /** Fixes the precision of units, by name. */
  keep?: Record<string, Precision>;
  /** A recipe file, whose choices stand where these options are silent. */
  recipe?: File;
  /** Under this signal-to-noise ratio, 20 by default, harmful units get more bits. */
  aim_db?: number | "off";
  /** Under this signal-to-noise ratio, 10 by default, a quantized model fails the check. */
  floor_db?: number | "off";
  /** With `gpu`, rewrites what LiteRT's GPU delegate rejects. */
  target?: "cpu" | "gpu";
  /** The inputs and outputs that get their channels last. `auto` stands for those that are images. */
  channels_last?: string[];
  /** Compares the result with its source. On unless it is false. */
  check?: boolean;
  /** Also checks every rewrite on its own. */
  check_steps?: boolean;
  /** An `.npz` file of inputs for the check, and of any `output_N` they should give. */
  inputs?: File;
}

export type Precision = "float" | "fp16" | "weight-int8" | "weight-int4" | "dynamic" | "int8" | "int16x8";

export interface Progress {
  phase: "rewrite" | "quantize" | "write" | "check";
  /** The part of the phase, such as the stage of the rules. */
  detail: string;
  /** How much of the phase is done, from 0 to 1. */
  fraction: number;
}

/** One rewrite. */
export interface Step {
  /** From 1. */
  number: number;
  rule: string;
  stage: string;
  /** What the rule does, in a sentence. */
  summary: string;
  /** How many ops the graph has after it. */
  ops: number;
}

/** Elements in row-major order. Booleans are bytes, and 16-bit floats come and go as 32-bit ones. */
export interface Tensor {
  data:
    | Float32Array
    | Float64Array
    | Int8Array
    | Int16Array
    | Int32Array
    | BigInt64Array
    | Uint8Array
    | Uint16Array
    | Uint32Array
    | BigUint64Array;
  shape: number[];
}

export interface Location {
  /** The layer path, such as `ResNet/Conv_0/add`. */
  path: string | null;
  /** The line of the program that built the model. */
  source: { file: string; line: number; column: number } | null;
  /** The position in the model file. */
  place: { kind: "text"; line: number; column: number; offset: number } | { kind: "byte"; offset: number } | null;
}

export interface Diagnostic {
  message: string;
  location: Location;
  /** What to try. */
  help: string | null;
  ops: number[];
}

export interface Failure {
  kind: "input" | "unsupported" | "usage" | "check" | "internal";
  diagnostics: Diagnostic[];
}

/** `rounding`: beyond the tolerance, but no further than rounding moves the source's own results. */
export type Verdict = "matches" | "rounding" | "unchecked" | "differs";

export interface Check {
  verdict: Verdict;
  /** The greatest error of any output. */
  error: number;
  /** The step that stands for the source: 0, unless the source cannot be evaluated. */
  from_step: number;
  fault: {
    culprit: { kind: "step"; step: number; rule: string } | { kind: "writer" | "expected" };
    detail: string;
  } | null;
  /** What was not checked, and why. */
  notes: string[];
}

export interface StepCheck {
  step: number;
  verdict: Verdict;
  error: number;
  tolerance: number;
  /** How the values differ, or why they were not compared. */
  detail: string | null;
}

export interface Port {
  name: string;
  element: string;
  /** Numbers, or expressions such as `2*b`. */
  shape: string[];
  /** If it is quantized: it stands for `scale * (stored - zero_point)`. */
  scale: number | null;
  zero_point: number | null;
}

/** An operator that a precision is chosen for. Ratios of signal to noise are in decibels; 200 is no noise. */
export interface Unit {
  name: string;
  /** Its op in the float model and in the result, and the step between them. */
  float_op: number;
  op: number;
  step: number | null;
  precision: Precision;
  /** What the user or the search for accuracy asked for, if not the mode. */
  wanted: Precision | null;
  /** Why it has another precision than was wanted. */
  reason: string | null;
  /** The next better precision that would change it. */
  better: Precision | null;
  /** On exact inputs, and in the whole quantized model. */
  own_decibels: number | null;
  accumulated_decibels: number | null;
  float_bytes: number;
  bytes: number;
  /** Its result on the calibration samples, without zeros, and the range of its integers. */
  histogram: { span: [number, number]; counts: number[]; chosen: [number, number] | null } | null;
}

export interface Quantization {
  mode: Precision;
  /** The last step of the float model. */
  float_step: number;
  measured_on: "inputs" | "calibration" | "generated";
  samples: number;
  /** Against the float model; empty without the check, and null for an output that depends on no float. */
  outputs: ({ decibels: number; cosine: number } | null)[];
  units: Unit[];
  /** As JSON, this is a recipe file that gives the same model again. */
  recipe: { version: number; io_type: Options["io_type"] | null; keep: Record<string, Precision> };
}

export type OpClass = "builtin" | "stablehlo_builtin" | "waiting" | "flex" | "custom" | "impossible";

/** Ops of the source that LiteRT cannot run, and that touch one another. */
export interface Cluster {
  class: OpClass;
  operators: string[];
  ops: number[];
  /** Indices into the error's diagnostics. */
  reasons: number[];
  /** The names of the tensors that go in, without constants, and of those that come out. */
  inputs: string[];
  outputs: string[];
}

export interface Partition {
  classes: Partial<Record<OpClass, number>>;
  clusters: Cluster[];
  /** For the option `to`: where the part before all clusters ends. Empty if there is no such part. */
  to: string[];
  /** For the option `from`: where the part after them all begins. */
  from: string[];
}

/** The operators of one kind that a runtime does not take, for one reason. */
export interface Obstacle {
  operator: string;
  reason: string;
  /** Of the first. */
  location: Location;
  ops: number[];
}

export interface Targets {
  xnnpack: Obstacle[];
  /** Between two of them, LiteRT's built-in kernels run. */
  xnnpack_partitions: number;
  gpu: Obstacle[];
  micro: Obstacle[];
  /** The most that inputs, outputs and intermediate tensors take at one time, with every symbolic size 1. */
  peak_activation_bytes: number;
}

/** What `stepdown convert --report` writes. Op counts leave out constants and returns. */
export interface Report {
  version: string;
  status: "converted" | "refused" | "check_failed";
  error: Failure | null;
  /** If ops are refused: how they cluster, and where to cut the model to leave them out. */
  partition: Partition | null;
  warnings: string[];
  source_ops: number;
  result_ops: number;
  /** How often each operator occurs in the result. */
  operators: Record<string, number>;
  signatures: { key: string; inputs: Port[]; outputs: Port[] }[];
  /** The size of the `.tflite`. */
  bytes: number | null;
  targets: Targets | null;
  steps: number;
  rules: { name: string; count: number }[];
  /** What the source asserts about its sizes, and the converted model takes for granted. */
  assumptions: string[];
  /** With quantization, it is of the float model that was then quantized. */
  check: Check | null;
  quantization: Quantization | null;
  step_checks: StepCheck[];
}
