import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { convert, raise, rewrite, run, StepdownError, toCArray } from "stepdown";
import { optionList } from "../../pkg/wasm/core.js";
import { ROOT } from "../browser/browser.js";
import {
  fromCommandLine,
  heavyModel,
  longModel,
  onnxWithExternalData,
  SAVED_MODEL,
  savedModelFolder,
  SCRATCH,
} from "../browser/fixtures.js";

const MODEL = path.join(ROOT, "web/examples/classifier.mlir");

const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());

test("bytes, a blob and a path all give what the command line gives", async () => {
  const [bytes, expected] = [fs.readFileSync(MODEL), fromCommandLine(MODEL)];
  for (const source of [bytes, new Blob([bytes]), MODEL]) {
    const phases = new Set();
    const { tflite, report } = await convert(source, { check: true, onProgress: ({ phase }) => phases.add(phase) });
    assert.ok((await bytesOf(tflite)).equals(expected));
    assert.equal(report.check.verdict, "matches");
    assert.equal(report.operators["tfl.conv_2d"], 3);
    assert.deepEqual([...phases], ["rewrite", "write", "check"]);
  }
});

test("a C array holds the model and registers its operators", async () => {
  const { tflite } = await convert(MODEL, { check: false });
  const text = await toCArray(tflite, "my model");
  assert.match(text, new RegExp(`my_model_tflite_len = ${tflite.size};`));
  assert.match(text, /resolver\.AddConv2D\(\)/);
  await assert.rejects(toCArray(new Uint8Array(8)), StepdownError);
});

test("an output of several parts is whole", async () => {
  const file = heavyModel();
  const { tflite, report } = await convert(file);
  assert.equal(report.check.verdict, "matches");
  assert.ok((await bytesOf(tflite)).equals(fromCommandLine(file)));
});

test("an ONNX model's data is given, or found in its folder and nowhere else", async () => {
  const { "add.onnx": model, "weights.bin": weights } = onnxWithExternalData();
  await assert.rejects(convert(model), { kind: "input", message: /weights\.bin.*externalData/ });
  assert.ok(
    (await bytesOf((await convert(model, { externalData: { "weights.bin": weights } })).tflite)).includes(weights),
  );

  const folder = fs.mkdtempSync(path.join(SCRATCH, "onnx-"));
  const [file, inside, outside] = [
    path.join(folder, "add.onnx"),
    path.join(folder, "weights.bin"),
    path.join(SCRATCH, "other.bin"),
  ];
  fs.writeFileSync(file, model);
  fs.writeFileSync(inside, weights);
  assert.ok((await bytesOf((await convert(file)).tflite)).includes(weights));
  fs.renameSync(inside, outside);
  fs.symlinkSync(outside, inside);
  await assert.rejects(convert(file), { message: /out of the model's folder/ });
});

test("a SavedModel is a folder or a zip, and can be cut", async () => {
  for (const source of [savedModelFolder(), fs.readFileSync(SAVED_MODEL)]) {
    assert.ok((await bytesOf((await convert(source)).tflite)).equals(fromCommandLine(SAVED_MODEL)));
  }
  const { report } = await convert(SAVED_MODEL, { to: ["hidden"] });
  assert.deepEqual(report.operators, { "tfl.fully_connected": 1 });
});

test("options apply, and an unknown one is refused", async () => {
  const { report } = await convert(MODEL, { check: false, disable: ["fuse_activation"] });
  assert.equal(report.check, null);
  assert.equal(report.operators["tfl.relu"], 3);
  await assert.rejects(convert(MODEL, { chek: false }), { kind: "usage", message: /chek/ });
});

test("the types declare every option of the core", async () => {
  await convert(MODEL, { check: false });
  const declared = fs
    .readFileSync(path.join(ROOT, "pkg/dist/types.d.ts"), "utf8")
    .match(/interface Options[^]*?\n}/)[0];
  assert.deepEqual(
    [...declared.matchAll(/(\w+)\?:/g)].map(([, key]) => key).sort(),
    optionList()
      .map(({ key }) => key)
      .sort(),
  );
});

test("a failure says where it is, and the next conversion works", async () => {
  const broken = Buffer.from("func.func @main() {\n  %0 = = \n}");
  await assert.rejects(
    convert(broken),
    (error) => error instanceof StepdownError && error.kind === "input" && /line 2/.test(error.message),
  );
  const unknown = Buffer.from(
    'func.func @main(%x: tensor<f32>) -> tensor<f32> {\n%0 = "a.b"(%x) : (tensor<f32>) -> tensor<f32>\nreturn %0 : tensor<f32>\n}',
  );
  await assert.rejects(convert(unknown), ({ kind, report }) => kind === "unsupported" && report.status === "refused");
  await assert.rejects(convert(42), TypeError);
  assert.equal((await convert(MODEL)).report.status, "converted");
});

test("a signal ends a conversion that is under way", async () => {
  const { tflite } = await convert(pathToFileURL(MODEL), { signal: new AbortController().signal });
  assert.ok((await bytesOf(tflite)).equals(fromCommandLine(MODEL)));
  await assert.rejects(convert(MODEL, { signal: AbortSignal.abort() }), { name: "AbortError" });
  await assert.rejects(convert(Buffer.from("func.func"), { signal: AbortSignal.timeout(60_000) }), StepdownError);

  const [controller, phases] = [new AbortController(), []];
  const onProgress = ({ phase }) => (phases.push(phase), controller.abort());
  const long = Buffer.from(longModel(50_000));
  await assert.rejects(convert(long, { signal: controller.signal, onProgress }), { name: "AbortError" });
  assert.deepEqual([...new Set(phases)], ["rewrite"]);
});

for (const [where, signal] of [["here"], ["in a worker", new AbortController().signal]]) {
  test(`stepping ${where} shows each rewrite, and its text converts`, async () => {
    const history = await rewrite(MODEL, { signal });
    const fusion = history.steps.find(({ rule }) => rule === "fuse_activation");
    assert.equal(history.error, null);
    assert.match(await history.diff(fusion.number), /^\+ .*RELU/m);
    const { report } = await convert(Buffer.from(await history.text(fusion.number, { full: true })));
    assert.equal(report.source_ops, fusion.ops);
    await assert.rejects(history.diff(0), RangeError);
    history.close();
    await assert.rejects(history.text(0), /closed/);
  });

  test(`running ${where} takes inputs in order or by name, also of a raised .tflite`, async () => {
    const t = "tensor<2xf32>";
    const model = Buffer.from(`func.func @main(%a: ${t} loc("a"), %b: ${t} loc("b")) -> ${t} {
      %y = stablehlo.subtract %a, %b : ${t}
      return %y : ${t}
    }`);
    const [a, b] = [Float32Array.of(9, 5, 3).subarray(1), Float64Array.of(1, 2)].map((data) => ({ data, shape: [2] }));
    const expected = [{ name: "output_0", element: "f32", shape: [2], data: Float32Array.of(4, 1) }];
    const { mlir, check } = await raise((await convert(model)).tflite, { signal });
    assert.equal(check.verdict, "matches");
    assert.deepEqual(await run(model, [a, b], { signal }), expected);
    const numbered = Buffer.from(String(model).replace('"a"', '"input_1"').replace('"b"', '"input_0"'));
    assert.deepEqual(await run(numbered, [a, b], { signal }), expected);
    assert.deepEqual(await run(mlir, { b, a }, { signal }), expected);
    await assert.rejects(run(model, [a, { ...b, shape: [3] }], { signal }), { kind: "usage" });
  });
}
