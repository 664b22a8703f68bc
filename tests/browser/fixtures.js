// Generated models, and what the command line makes of a model.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** A folder that lasts as long as the process. */
export const SCRATCH = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "stepdown-")));
process.on("exit", () => fs.rmSync(SCRATCH, { recursive: true }));

export function fromCommandLine(model) {
  const output = path.join(SCRATCH, "expected.tflite");
  execFileSync(process.env.STEPDOWN, ["convert", model, "-o", output], { stdio: "pipe" });
  return fs.readFileSync(output);
}

/** The path of a model with 10 MB of weights, as 20 MB of text. */
export function heavyModel() {
  const [type, file] = ["tensor<2500000xf32>", path.join(SCRATCH, "heavy.mlir")];
  const hex = Buffer.from(Float32Array.from({ length: 2_500_000 }, (_, index) => index).buffer).toString("hex");
  const body = `%c = stablehlo.constant dense<"0x${hex}"> : ${type}\n%y = stablehlo.add %x, %c : ${type}`;
  fs.writeFileSync(file, `func.func @main(%x: ${type}) -> ${type} {\n${body}\nreturn %y : ${type}\n}`);
  return file;
}

/** A residual network of about `count` ops with no scopes, as MLIR text. Each block has a rewrite. */
export function longModel(count) {
  const type = "tensor<1x8xf32>";
  const lines = [`func.func @main(%x0: ${type}) -> ${type} {`, `%zero = stablehlo.constant dense<0.0> : ${type}`];
  const blocks = Math.ceil(count / 5);
  for (let at = 0; at < blocks; at++) {
    lines.push(
      `%a${at} = stablehlo.tanh %x${at} : ${type}`,
      `%b${at} = stablehlo.multiply %a${at}, %x${at} : ${type}`,
      `%c${at} = stablehlo.maximum %b${at}, %zero : ${type}`,
      `%d${at} = stablehlo.sine %c${at} : ${type}`,
      `%x${at + 1} = stablehlo.subtract %x${at}, %d${at} : ${type}`,
    );
  }
  return [...lines, `return %x${blocks} : ${type}`, "}"].join("\n");
}
