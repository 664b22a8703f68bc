// Other people's passes, and the editor.

import assert from "node:assert/strict";
import { converted, drawn } from "./browser.js";
import { button, choose, fromMenu, inspector, pageTest, pictureWords, press } from "./page.js";

const module = (...ops) =>
  `module {\n  func.func @main(%x: i32) -> i32 {\n    ${ops.join("\n    ")}\n    return %y : i32\n  }\n}\n`;
const FIRST = module(
  '%a = "toy.load"(%x) : (i32) -> i32',
  '%b = "toy.double"(%a) : (i32) -> i32',
  "%y = toy.finish %b with care : i32",
);
const SECOND = module(
  '%0 = "toy.load"(%x) : (i32) -> i32',
  '%1 = "toy.shift"(%0) {by = 1} : (i32) -> i32',
  "%y = toy.finish %1 with care : i32",
);
const THIRD = module('%1 = "toy.shift"(%x) {by = 1} : (i32) -> i32', "%y = toy.finish %1 with care : i32");

async function changedOps(page) {
  const lines = await page.getByRole("group", { name: "As text" }).getByRole("button").allInnerTexts();
  return lines.filter((line) => /^[-+]/.test(line)).map((line) => line[0] + line.match(/toy\.\w+/)[0]);
}

pageTest("two models are compared by structure", async (page) => {
  await choose(page, { "a.mlir": FIRST });
  await drawn(page, { mode: "model" });
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), fromMenu(page, "Open", /^Another model/)]);
  await chooser.setFiles({ name: "b.mlir", mimeType: "text/plain", buffer: Buffer.from(SECOND) });
  await drawn(page, { step: 1, mode: "split", cards: 6 });
  await button(page, /^\+.*toy\.shift/).waitFor();
  assert.deepEqual(await changedOps(page), ["-toy.double", "+toy.shift"]);
  assert.equal(await page.getByRole("alert").count(), 0);
});

pageTest("a log of passes is stepped through", async (page) => {
  const dump = (pass, text) => `// -----// IR Dump After ${pass} //----- //\n${text}\n`;
  await choose(page, {
    "passes.log": dump("Parse (parse)", FIRST) + dump("Reduce (reduce)", SECOND) + dump("Forward (forward)", THIRD),
  });
  await drawn(page, { step: 1 });
  await press(page, "ArrowRight", { step: 2 });
  await inspector(page)
    .getByRole("heading", { name: /Forward/ })
    .waitFor();
  await button(page, /^-.*toy\.load/).waitFor();
  assert.deepEqual(await changedOps(page), ["-toy.load"]);
});

pageTest("the editor converts as one types, and marks errors in place", async (page) => {
  const source = (op) =>
    `func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {\n%y = stablehlo.sine ${op} : tensor<4xf32>\nreturn %y : tensor<4xf32>\n}`;
  await button(page, "Paste MLIR").click();
  await converted(page);
  const editor = page.getByRole("textbox", { name: "MLIR text" });
  await editor.fill(source("%missing"));
  assert.match(await page.getByRole("alert").innerText(), /%missing[^]*line 2/);
  await page.locator(".cm-line:nth-child(2) .cm-lintRange-error").first().waitFor();
  await editor.fill(source("%x"));
  await converted(page);
  assert.equal(await page.getByRole("alert").count(), 0);
  await button(page, "Model").click();
  await drawn(page, { mode: "model", cards: 3 });
  assert.ok((await pictureWords(page)).some((word) => /^sine?$/i.test(word)));
});
