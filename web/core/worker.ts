// The core, off the main thread.

import { expose, transfer } from "comlink";
import type { Options, Progress, Report, StepCheck } from "stepdown";
import { cArrayOf, runConversion, runRaising, savedText, settings } from "../../pkg/dist/bridge.js";
import { BlobReader, type RangeReader, readable } from "../../pkg/dist/readers.js";
import { Sink } from "../../pkg/dist/sink.js";
import init, { commandLine, optionList, parseOption, rules, Session } from "../../pkg/wasm/core.js";
import { buffersOf } from "./protocol";
import type {
  Agreement,
  Details,
  Line,
  Mention,
  OptionInfo,
  Outline,
  PictureData,
  PictureRequest,
  RawTensor,
  Ref,
  Rule,
  Some,
  Values,
} from "./protocol";

const PROGRESS_EVERY_MS = 60;

let memory: WebAssembly.Memory;
let session: Session;
let readers: RangeReader[] = [];
let sink = new Sink();
/** What the session's tensors answer. */
let evaluated = "";

async function load(): Promise<void> {
  for (const reader of readers) if (reader instanceof BlobReader) await reader.load();
}

const api = {
  async start(module: WebAssembly.Module): Promise<void> {
    ({ memory } = await init({ module_or_path: module }));
  },
  async rehearse(model: string): Promise<void> {
    // A session of its own: the user's model may arrive while this awaits.
    const rehearsal = Session.openAny([""], [await readable(new TextEncoder().encode(model))]);
    runConversion(rehearsal, { values: {}, files: [] }, () => {});
    const rest = {
      region: null,
      reveal: null,
      folding: { paths: {}, all: null },
      heat: null,
      stepErrors: null,
      opNoise: null,
    };
    for (const mode of ["model", "split"] as const) rehearsal.picture({ mode, from: 0, to: 1, ...rest });
    rehearsal.free();
  },
  rules: () => rules() as Rule[],
  optionList: () => optionList() as OptionInfo[],
  parseOption: (key: string, uses: string[]) => parseOption(key, uses) as unknown,
  // Only the names of files matter here.
  commandLine: async (options: Options, model: string) =>
    commandLine(await settings(options, () => readable(new Uint8Array())), model),

  /** `whole` reads the files first, which is quicker in all, but would hold up the first picture. */
  async open(files: File[], whole = false): Promise<Outline> {
    const names = files.map(({ name }) => name);
    readers = await Promise.all(files.map(readable));
    if (whole) await load();
    session = Session.openAny(names, readers);
    return session.outline() as Outline;
  },
  /** `source` gives the outcome of `runSource` in another worker, if one has been asked. */
  async convert(
    options: Options,
    faulty: boolean,
    onProgress: (progress: Progress) => void,
    source: (() => Promise<RawTensor[] | null>) | null,
  ) {
    let last = 0;
    function tell(progress: Progress): void {
      if (performance.now() < last + PROGRESS_EVERY_MS) return;
      last = performance.now();
      onProgress(progress);
    }
    await load();
    session.write({ ...(await settings(options, readable)), faulty }, sink, tell);
    if (source) session.runResult(tell);
    const report = session.conclude(source && (await source()), tell) as Report;
    if (report.error) sink = new Sink();
    // It never shrinks, so this is its peak.
    performance.mark("stepdown:memory", { detail: memory.buffer.byteLength });
    return { report, outline: session.outline() as Outline };
  },
  /** Hands over the converted file. That copies it, which the verdict should not wait for. */
  takeOutput(): Blob {
    const output = sink.toBlob();
    sink = new Sink();
    return output;
  },
  async runSource(options: Options, faulty: boolean): Promise<RawTensor[] | null> {
    const outputs = session.runSource({ ...(await settings(options, readable)), faulty }) as RawTensor[] | null;
    return outputs && transfer(outputs, buffersOf(outputs));
  },
  rewrite: async (options: Options, faulty: boolean) =>
    void session.rewrite({ ...(await settings(options, readable)), faulty }, () => {}),
  raise: async (options: Options) => runRaising(session, await settings(options, readable), () => {}).mlir,
  savedText: (step: number) => savedText(session, step),

  picture(request: PictureRequest): PictureData {
    const data = session.picture(request) as PictureData;
    return transfer(
      data,
      [data.cards, data.wires, data.points, data.faces, data.heat].map(({ buffer }) => buffer as ArrayBuffer),
    );
  },
  lines: (request: PictureRequest, around: Ref | null) => session.lines(request, around) as Line[],
  stepLabels: (steps: number[]) => steps.map((step) => session.label(step)),
  change: (from: number, to: number) => session.change(from, to) as Record<"removed" | "added", Some<Mention>>,
  describe: (op: Ref) => session.describe(op) as Details,
  tensorName: (op: number) => session.tensorName(op),
  nextTouch: (op: Ref, from: number, forward: boolean) =>
    session.nextTouch(op, from, forward) as { step: number; op: Ref } | null,
  search: (step: number, query: string, start: number, end: number) =>
    session.search(step, query, start, end) as Some<Mention>,
  excerpt: (step: number) => session.excerpt(step),

  checkSteps: async (options: Options) => session.checkSteps(await settings(options, readable)) as StepCheck[],
  sample: async (options: Options) => session.sample(await settings(options, readable)) as RawTensor[],
  compareSample: (outputs: RawTensor[]) => session.compareSample(outputs) as Agreement,
  cArray: async (name: string, tflite: Blob) => cArrayOf(name, await readable(tflite)),
  async values(
    { op, from, to, slice }: { op: Ref; from: number; to: number; slice: number },
    options: Options,
  ): Promise<Values> {
    const file = options.inputs instanceof File ? options.inputs : null;
    const question = JSON.stringify([op, from, to, file?.name, file?.lastModified]);
    if (question !== evaluated) {
      evaluated = "";
      session.evaluate(op, from, to, await settings(options, readable));
      evaluated = question;
    }
    return session.summarize(slice) as Values;
  },
};

export type Api = typeof api;

expose(api);
