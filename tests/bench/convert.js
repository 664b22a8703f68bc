// Conversion, against Google's converter. Its time leaves out Python's imports; ours is the whole command.

import path from "node:path";
import { convert } from "stepdown";
import { converted, ROOT, start } from "../browser/browser.js";
import { attempt, fastest, LAB, measured, model, output, OUTPUT, SHARED, webPeer } from "./lab.js";

const JAX = ["small_cnn", "small_cnn_nchw", "unet", "mobilenet_v2", "resnet50", "vit_tiny", "minilm", "gpt2"];
const TORCH = [
  "detector",
  "dinov2_small",
  "distilbert_sst2",
  "mobilenet_v3_small",
  "resnet18",
  "resnet50",
  "whisper_tiny_encoder",
];
const MODELS = [...JAX, ...TORCH.map((name) => `torch_${name}`)];

const googleReports = new Map();

export function google(name) {
  if (!googleReports.has(name)) {
    const report = output(path.join(LAB, "venv/jax/bin/python"), [
      path.join(SHARED, "peers/google_convert.py"),
      model(name),
      OUTPUT,
    ]);
    googleReports.set(name, JSON.parse(report));
  }
  return { peer: "Google", theirs: 1000 * googleReports.get(name).convert_seconds };
}

function inPage(file) {
  return webPeer("page.mjs", "convert", path.join(ROOT, "dist"), file, OUTPUT).ms;
}

async function outsideCli(format, file, row) {
  if (!file) return [];
  return [
    { ...row, what: `JS API with check from ${format}`, ours: await fastest(() => convert(file)) },
    { ...row, what: `page with check from ${format}`, ours: inPage(file) },
  ];
}

export async function* cli() {
  for (const name of MODELS) {
    for (const flags of [["--no-check"], []]) {
      const run = () => output(process.env.STEPDOWN, ["convert", model(name), "-o", OUTPUT, ...flags]);
      yield* await attempt(`CLI ${flags[0] ?? "with check"}`, name, async () => ({
        ...google(name),
        ours: await fastest(run),
      }));
    }
  }
}

export async function* onnx() {
  for (const name of ["torch_resnet50", "torch_mobilenet_v3_small", "torch_distilbert_sst2"]) {
    const file = model(name, ["model.onnx"]);
    yield* await attempt("CLI --no-check from ONNX", name, async () => {
      const peer = [path.join(SHARED, "peers/onnx2tf_convert.py"), file, OUTPUT, "--skip-onnxsim"];
      const report = JSON.parse(output(path.join(LAB, "venv/onnx/bin/python"), peer).trim().split("\n").at(-1));
      const ours = await fastest(() => output(process.env.STEPDOWN, ["convert", file, "-o", OUTPUT, "--no-check"]));
      const row = { peer: "onnx2tf", theirs: 1000 * report.convert_seconds };
      return [{ ...row, ours }, ...(await outsideCli("ONNX", file, row))];
    });
  }
}

export async function* tensorflow() {
  for (const name of ["tf_small_cnn", "tf_v1_while", "tf_lstm", "tf_mobilenet_v2"]) {
    const folder = model(name, ["saved_model"]);
    yield* await attempt("CLI from a SavedModel", name, async () => {
      const peer = [path.join(SHARED, "peers/google_convert.py"), folder, OUTPUT];
      const theirs = 1000 * JSON.parse(output(path.join(LAB, "venv/tf/bin/python"), peer)).convert_seconds;
      const run = (flags) => fastest(() => output(process.env.STEPDOWN, ["convert", folder, "-o", OUTPUT, ...flags]));
      return [
        { what: "CLI --no-check from a SavedModel", peer: "TensorFlow", theirs, ours: await run(["--no-check"]) },
        { what: "CLI with check from a SavedModel", peer: "TensorFlow", theirs, ours: await run([]) },
        ...(await outsideCli("a GraphDef", model(name, ["frozen.pb"]), { peer: "TensorFlow", theirs })),
      ];
    });
  }
}

export async function* page() {
  for (const name of MODELS) {
    yield* await attempt("page with check", name, () => ({ ...google(name), ours: inPage(model(name)) }));
  }
}

export async function* api() {
  for (const name of MODELS) {
    for (const check of [false, true]) {
      const ours = () => fastest(() => convert(model(name), { check }));
      yield* await attempt(`JS API ${check ? "with" : "without"} check`, name, async () => ({
        ...google(name),
        ours: await ours(),
      }));
    }
  }
}

/** The text, the bytecode and JAX's container of one model, as its readers' part of the time shows. */
export async function* readers() {
  for (const file of ["model.mlir", "model.mlirbc", "model.jaxexport"]) {
    const run = () => output(process.env.STEPDOWN, ["convert", model("minilm", [file]), "-o", OUTPUT, "--no-check"]);
    yield* await attempt("CLI --no-check, by container", `minilm/${file}`, async () => ({
      ...google("minilm"),
      ours: await fastest(run),
    }));
  }
}

export async function* memory() {
  for (const name of ["resnet50", "gpt2"]) {
    yield* await attempt("peak memory, --no-check", name, () => {
      const { peer } = google(name);
      const ours = measured(["convert", model(name), "-o", OUTPUT, "--no-check"]).mebibytes;
      return { peer, theirs: googleReports.get(name).peak_rss_mib, ours, unit: "MiB" };
    });
  }
}

/** From choosing the mode, or its data, until Download is enabled again. */
async function quantizeInPage(file, mode, calibration) {
  const { browser, url, stop } = await start();
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(300_000);
    await page.goto(url, { waitUntil: "networkidle" });
    await page.locator("input[type=file]").setInputFiles(file);
    await converted(page);
    await page.getByRole("button", { name: "Quantize" }).click();
    let began = performance.now();
    await page.getByRole("group", { name: "Mode" }).getByRole("button", { name: mode, exact: true }).click();
    if (calibration) {
      const [chooser] = await Promise.all([
        page.waitForEvent("filechooser"),
        page.getByRole("button", { name: /^Arrays/ }).click(),
      ]);
      began = performance.now();
      await chooser.setFiles(calibration);
    }
    // A locator looks only twice a second.
    await page.waitForFunction((text) => document.querySelector("header").textContent.includes(text), `${mode} at `);
    return performance.now() - began;
  } finally {
    await stop();
  }
}

export async function* quantize() {
  const [file, calibration] = ["model.mlirbc", "calibration.npz"].map((name) => model("torch_resnet18", [name]));
  const times = new Map();
  for (const [mode, nearest] of Object.entries({
    fp16: "fp16",
    "weight-int8": "dynamic",
    "weight-int4": "dynamic",
    dynamic: "dynamic",
    int8: "int8",
    int16x8: "int8",
  })) {
    yield* await attempt("quantizing", `torch_resnet18, ${mode}`, async () => {
      const [data, on] = [nearest === "int8" ? { calibration } : {}, `torch_resnet18, ${mode}`];
      const flags = (mode) => ["--quantize", mode, ...(data.calibration ? ["--calibration", calibration] : [])];
      const peer = [path.join(SHARED, "peers/google_convert.py"), file, OUTPUT, ...flags(nearest)];
      if (!times.has(nearest))
        times.set(nearest, output(path.join(LAB, "venv/quantizer/bin/python"), peer).trim().split("\n").at(-1));
      const row = { on, peer: "Google", theirs: 1000 * JSON.parse(times.get(nearest)).convert_seconds };
      const began = performance.now();
      await convert(file, { quantize: mode, ...data });
      return [
        { ...row, what: "quantizing, JS API with check", ours: performance.now() - began },
        { ...row, what: "quantizing, page with check", ours: await quantizeInPage(file, mode, data.calibration) },
        {
          ...row,
          what: "quantizing, CLI with check",
          ours: measured(["convert", file, "-o", OUTPUT, ...flags(mode)]).ms,
        },
      ];
    });
  }
}
