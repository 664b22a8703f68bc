// Conversion, against Google's converter. Its time leaves out Python's imports; ours is the whole command.

import path from "node:path";
import { convert } from "stepdown";
import { ROOT } from "../browser/browser.js";
import { attempt, fastest, LAB, model, output, OUTPUT, SHARED, webPeer } from "./lab.js";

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
const IN_BROWSER = ["small_cnn", "resnet50", "minilm"];

const googleTimes = new Map();

function google(name) {
  if (!googleTimes.has(name)) {
    const report = output(path.join(LAB, "venv/jax/bin/python"), [
      path.join(SHARED, "peers/google_convert.py"),
      model(name),
      OUTPUT,
    ]);
    googleTimes.set(name, 1000 * JSON.parse(report).convert_seconds);
  }
  return { peer: "Google", theirs: googleTimes.get(name) };
}

export async function* cli() {
  for (const name of [...JAX, ...TORCH.map((name) => `torch_${name}`)]) {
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
      return { ours, peer: "onnx2tf", theirs: 1000 * report.convert_seconds };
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
      ];
    });
  }
}

export async function* page() {
  for (const name of IN_BROWSER) {
    const ours = () => webPeer("page.mjs", "convert", path.join(ROOT, "dist"), model(name), OUTPUT).ms;
    yield* await attempt("page with check", name, () => ({ ...google(name), ours: ours() }));
  }
}

export async function* api() {
  for (const name of IN_BROWSER) {
    for (const check of [false, true]) {
      const ours = () => fastest(() => convert(model(name), { check }));
      yield* await attempt(`JS API ${check ? "with" : "without"} check`, name, async () => ({
        ...google(name),
        ours: await ours(),
      }));
    }
  }
}
