// From a file to a download, and what happens when that fails.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { converted, drawn } from "./browser.js";
import { fromCommandLine, heavyModel, longModel, onnxWithExternalData, SCRATCH } from "./fixtures.js";
import {
  button,
  choose,
  currentStep,
  examplePath,
  fromMenu,
  inspector,
  openExample,
  pageTest,
  pictureWords,
  press,
  saved,
} from "./page.js";

const UNSUPPORTED = `func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.tanh %x : tensor<4xf32>
  %1 = "acme.first"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "acme.second"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}`;

const firstPictures = (page) => page.evaluate(() => performance.getEntriesByName("stepdown:first-picture").length);

pageTest("a model is converted, stepped through and downloaded", async (page) => {
  assert.ok(await button(page, "Download").isDisabled());
  await page.locator("input[type=file]").setInputFiles(examplePath("classifier"));
  await converted(page);
  assert.match(await page.getByRole("banner").innerText(), /classifier\.mlir\s+\d+ → \d+ ops\s+matches/);
  const { step } = await drawn(page, { mode: "split" });
  await button(page, "Next step").click();
  await drawn(page, { step: step + 1 });
  await press(page, "ArrowLeft", { step });
  assert.match(await inspector(page).innerText(), /fuse_/);

  const { name, bytes } = await saved(page, () => button(page, "Download").click());
  assert.equal(name, "classifier.tflite");
  assert.ok(bytes.equals(fromCommandLine(examplePath("classifier"))));
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.equal(await firstPictures(page), 1);
  await page.locator("input[type=file]").setInputFiles(examplePath("classifier"));
  await page.waitForFunction(() => performance.getEntriesByName("stepdown:first-picture").length === 2);
});

pageTest("a file too large to be read at once gives the same bytes", async (page) => {
  const file = heavyModel();
  await page.locator("input[type=file]").setInputFiles(file);
  await converted(page);
  const { bytes } = await saved(page, () => button(page, "Download").click());
  assert.ok(bytes.equals(fromCommandLine(file)));
});

pageTest("an ONNX model opens with its data file, or as a dropped folder", async (page) => {
  const files = onnxWithExternalData();
  await choose(page, { "add.onnx": files["add.onnx"] });
  assert.match(await page.getByRole("alert").innerText(), /weights\.bin/);
  await choose(page, files);
  await converted(page);
  const { name, bytes } = await saved(page, () => button(page, "Download").click());
  assert.equal(name, "add.tflite");
  assert.ok(bytes.includes(files["weights.bin"]));

  await button(page, "stepdown").click();
  const folder = fs.mkdtempSync(path.join(SCRATCH, "folder-"));
  for (const [file, contents] of Object.entries({ ...files, "notes.txt": "notes" }))
    fs.writeFileSync(path.join(folder, file), contents);
  const devtools = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", {
      type,
      x: 400,
      y: 300,
      data: { items: [], files: [folder], dragOperationsMask: 1 },
    });
  }
  await converted(page);
  assert.ok((await saved(page, () => button(page, "Download").click())).bytes.equals(bytes));
});

pageTest("a model that arrives while the core warms up is the one converted", async (page) => {
  // With the core held back, the warm-up and the model reach the worker together.
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/*.wasm", (route) => held.then(() => route.continue()));
  await Promise.all([page.waitForResponse(/classifier/), page.reload()]);
  await page.waitForTimeout(300);
  await page.locator("input[type=file]").setInputFiles(examplePath("pooling"));
  release();
  await converted(page);
  const { bytes } = await saved(page, () => button(page, "Download").click());
  assert.ok(bytes.equals(fromCommandLine(examplePath("pooling"))));
});

pageTest("each example opens in one click, at the rewrite it is about", async (page) => {
  const lessons = {
    "Image classifier": "fuse_activation",
    "NCHW to NHWC": "convolution_to_nhwc",
    "Batch-norm folding": "fuse_scale",
    "Log-softmax": "recognize_log_softmax",
    Pooling: "lower_sum_pool",
    Attention: "lower_batch_matmul",
    "A loop": "lower_while",
  };
  for (const [title, rule] of Object.entries(lessons)) {
    await openExample(page, title);
    await inspector(page).getByRole("heading", { name: rule }).waitFor();
    await button(page, "stepdown").click();
  }
});

pageTest("a syntax error has its line and column, and the page stays usable", async (page) => {
  await choose(page, {
    "broken.mlir": "func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {\n  return %y : tensor<4xf32>\n}",
  });
  assert.match(await page.getByRole("alert").innerText(), /%y[^]*line 2, column \d+/);
  assert.ok(await button(page, "Download").isDisabled());
  for (const text of ["", "\0\x01\x02 not a model"]) {
    await choose(page, { "noise.bin": text });
    await page.getByRole("alert").waitFor();
  }
  await fromMenu(page, "Open", "Pooling");
  await converted(page);
  assert.equal(await page.getByRole("alert").count(), 0);
});

pageTest("a refused model is drawn, and all its blocking ops are listed", async (page) => {
  await choose(page, { "acme.mlir": UNSUPPORTED });
  assert.match(await page.getByRole("alert").innerText(), /acme\.first[^]*line 3[^]*acme\.second[^]*line 4/);
  await button(page.getByRole("alert"), "Show").last().click();
  await inspector(page).getByRole("heading", { name: "acme.second" }).waitFor();
  assert.ok((await pictureWords(page)).includes("acme.first"));
  assert.ok(await button(page, "Download").isDisabled());
});

pageTest("a conversion can be cancelled, and started again", async (page) => {
  await choose(page, { "long.mlir": longModel(40_000) });
  await drawn(page, { step: 0 });
  await button(page, "Cancel").click();
  await button(page, "Convert").waitFor();
  assert.ok(await button(page, "Download").isDisabled());
  assert.equal(await page.getByRole("alert").count(), 0);
  await button(page, "Convert").click();
  await converted(page);
});

pageTest("the options apply, and show their command line", async (page) => {
  const dynamic =
    "func.func @main(%x: tensor<?x4xf32>) -> tensor<?x4xf32> {\n%0 = stablehlo.tanh %x : tensor<?x4xf32>\nreturn %0 : tensor<?x4xf32>\n}";
  await choose(page, { "my model.mlir": dynamic });
  await converted(page);
  await button(page, "Options").click();
  await page.getByRole("textbox", { name: "--shape" }).fill("input_0=ten");
  await page.keyboard.press("Enter");
  await page.getByText("takes a value such as").waitFor();
  await page.getByRole("textbox", { name: "--shape" }).fill("input_0=3x4");
  await page.keyboard.press("Enter");
  await page.getByRole("switch", { name: "--no-check" }).click();
  await page
    .getByText("stepdown convert 'my model.mlir' -o 'my model.tflite' --shape input_0=3x4 --no-check")
    .waitFor();
  await button(page, "Close").click();
  await page.getByText("not checked").waitFor();
  await page.keyboard.press("End");
  await drawn(page, { step: await currentStep(page) });
  assert.ok((await pictureWords(page)).includes("3×4 f32"));
});
