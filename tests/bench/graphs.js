// The converted models, against those of Google's converter: their operators, and their latency in LiteRT.

import fs from "node:fs";
import path from "node:path";
import { SCRATCH } from "../browser/fixtures.js";
import { attempt, LAB, output, OUTPUT, SHARED } from "./lab.js";

const SETS = {
  // Plain CNNs are left out, since both converters give them the same operators.
  shared: [
    "vit_tiny",
    "minilm",
    "gpt2",
    "torch_detector",
    "torch_dinov2_small",
    "torch_distilbert_sst2",
    "torch_mobilenet_v3_small",
    "torch_whisper_tiny_encoder",
  ],
  profiled: ["convnext", "efficientnet", "shufflenet", "swin", "t5"],
  "held out": ["jax_mixer", "mobilevit", "qwen2", "regnet", "wav2vec2"],
};

const python = (environment) => path.join(LAB, "venv", environment, "bin/python");

/** The folder of an architecture that the lab lacks. It is exported once. */
function exported(name) {
  const [script, folder] = [path.join(import.meta.dirname, "architectures.py"), path.join(LAB, "architectures")];
  if (!fs.existsSync(path.join(folder, name, "model.mlirbc")))
    output(python(name.startsWith("jax_") ? "jax" : "torch"), [script, SHARED, folder, name]);
  return path.join(folder, name);
}

export async function* graphs() {
  const peerOutput = path.join(SCRATCH, "google.tflite");
  for (const [set, names] of Object.entries(SETS)) {
    for (const name of names) {
      yield* await attempt(`LiteRT latency, ${set}`, name, () => {
        const folder = set === "shared" ? path.join(LAB, "models", name) : exported(name);
        const [model, inputs] = ["model.mlirbc", "io.npz"].map((file) => path.join(folder, file));
        output(process.env.STEPDOWN, ["convert", model, "-o", OUTPUT, "--no-check"]);
        output(python("jax"), [path.join(SHARED, "peers/google_convert.py"), model, peerOutput]);
        const script = [path.join(import.meta.dirname, "latency.py"), inputs, OUTPUT, peerOutput];
        const [ours, theirs] = JSON.parse(output(python("jax"), script));
        return [
          { peer: "Google", ours: ours.ms, theirs: theirs.ms },
          { what: `operators, ${set}`, unit: "ops", peer: "Google", ours: ours.operators, theirs: theirs.operators },
        ];
      });
    }
  }
}
