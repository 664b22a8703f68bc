// The converted models, against those of Google's converter: their operators, and their latency in LiteRT.

import path from "node:path";
import { SCRATCH } from "../browser/fixtures.js";
import { attempt, LAB, model, output, OUTPUT, SHARED } from "./lab.js";

/** Plain CNNs are left out, since both converters give them the same operators. */
const MODELS = [
  "vit_tiny",
  "minilm",
  "gpt2",
  "torch_detector",
  "torch_dinov2_small",
  "torch_distilbert_sst2",
  "torch_mobilenet_v3_small",
  "torch_whisper_tiny_encoder",
];

export async function* graphs() {
  const [python, peerOutput] = [path.join(LAB, "venv/jax/bin/python"), path.join(SCRATCH, "google.tflite")];
  for (const name of MODELS) {
    yield* await attempt("LiteRT latency", name, () => {
      output(process.env.STEPDOWN, ["convert", model(name), "-o", OUTPUT, "--no-check"]);
      output(python, [path.join(SHARED, "peers/google_convert.py"), model(name), peerOutput]);
      const script = [path.join(import.meta.dirname, "latency.py"), model(name, ["io.npz"]), OUTPUT, peerOutput];
      const [ours, theirs] = JSON.parse(output(python, script));
      return [
        { peer: "Google", ours: ours.ms, theirs: theirs.ms },
        { what: "operators", unit: "ops", peer: "Google", ours: ours.operators, theirs: theirs.operators },
      ];
    });
  }
}
