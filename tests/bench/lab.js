// The lab holds the real models and the peers. The shared material's setup.sh builds it.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { ROOT } from "../browser/browser.js";
import { SCRATCH } from "../browser/fixtures.js";

export const SHARED = process.env.STEPDOWN_SHARED ?? path.join(ROOT, "../shared");
export const LAB = process.env.STEPDOWN_LAB ?? path.join(os.homedir(), "stepdown-lab");
export const OUTPUT = path.join(SCRATCH, "model.tflite");

export function prepareLab() {
  if (!fs.existsSync(path.join(SHARED, "setup.sh"))) {
    console.error(
      `error: the benchmarks need the peers and models in ${SHARED}; name another folder in $STEPDOWN_SHARED`,
    );
    process.exit(1);
  }
  execFileSync(path.join(SHARED, "setup.sh"), ["jax", "torch", "onnx", "tf", "web", "quantizer"], { stdio: "inherit" });
}

export function model(name, containers = ["model.mlirbc", "model.mlir"]) {
  return containers.map((file) => path.join(LAB, "models", name, file)).find(fs.existsSync);
}

export function output(program, parameters, input) {
  return execFileSync(program, parameters, { input, encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" });
}

/** Runs the command line once, perhaps under a cap on its heap. */
export function measured(parameters, capBytes = -1) {
  const script = `import resource, subprocess, sys, time
resource.setrlimit(resource.RLIMIT_DATA, (${capBytes}, ${capBytes}))
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
print(1000 * (time.perf_counter() - start), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)`;
  const [ms, mebibytes] = output("python3", ["-c", script, process.env.STEPDOWN, ...parameters])
    .split(" ")
    .map(Number);
  return { ms, mebibytes };
}

/** Runs one of the lab's browser scripts, and returns the JSON it prints. */
export function webPeer(script, ...parameters) {
  return JSON.parse(output(process.execPath, [path.join(LAB, "web", script), ...parameters]));
}

/** The rows that `measure` returns, or one that says why there are none. */
export async function attempt(what, on, measure) {
  try {
    return [await measure()].flat().map((row) => ({ what, on, unit: "ms", ...row }));
  } catch (error) {
    const lines = String(error.stderr || error.stdout || error.message)
      .trim()
      .split("\n");
    return [{ what, on, failure: (lines.find((line) => /error/i.test(line)) ?? lines[0]).slice(0, 120) }];
  }
}

/** The least time, in ms, of three runs. */
export async function fastest(run) {
  const times = [];
  while (times.length < 3) {
    const start = performance.now();
    await run();
    times.push(performance.now() - start);
  }
  return Math.min(...times);
}
