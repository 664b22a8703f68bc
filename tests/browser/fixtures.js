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

export const SAVED_MODEL = path.join(import.meta.dirname, "../fixtures/saved_model.zip");

export function savedModelFolder() {
  execFileSync("python3", ["-m", "zipfile", "-e", SAVED_MODEL, SCRATCH]);
  return path.join(SCRATCH, "plain");
}

/** The path of a model with 10 MB of weights, as 20 MB of text. */
export function heavyModel() {
  const [type, file] = ["tensor<2500000xf32>", path.join(SCRATCH, "heavy.mlir")];
  const hex = Buffer.from(Float32Array.from({ length: 2_500_000 }, (_, index) => index).buffer).toString("hex");
  const body = `%c = stablehlo.constant dense<"0x${hex}"> : ${type}\n%y = stablehlo.add %x, %c : ${type}`;
  fs.writeFileSync(file, `func.func @main(%x: ${type}) -> ${type} {\n${body}\nreturn %y : ${type}\n}`);
  return file;
}

/** An ONNX model that adds weights which are in `weights.bin`, as `{ name: bytes }`. */
export function onnxWithExternalData() {
  const number = (field, value) => Buffer.of(field << 3, value);
  const nested = (field, ...parts) => {
    const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
    const length = bytes.length < 128 ? [bytes.length] : [(bytes.length % 128) + 128, bytes.length >> 7];
    return Buffer.concat([Buffer.of((field << 3) | 2, ...length), bytes]);
  };
  const port = (field, name) =>
    nested(field, nested(1, name), nested(2, nested(1, number(1, 1), nested(2, nested(1, number(1, 4))))));
  const weights = nested(
    5,
    number(1, 4),
    number(2, 1),
    nested(8, "w"),
    nested(13, nested(1, "location"), nested(2, "weights.bin")),
    number(14, 1),
  );
  const add = nested(1, nested(1, "x"), nested(1, "w"), nested(2, "y"), nested(4, "Add"));
  const graph = nested(7, add, nested(2, "g"), weights, port(11, "x"), port(12, "y"));
  return {
    "weights.bin": Buffer.from(Float32Array.of(1.5, 2.5, 3.5, 4.5).buffer),
    "add.onnx": Buffer.concat([number(1, 8), graph, nested(8, number(2, 17))]),
  };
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
