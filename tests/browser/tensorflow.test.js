// SavedModels in the page, the clusters of a refused model, and cutting it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { converted } from "./browser.js";
import { fromCommandLine, SAVED_MODEL, savedModelFolder } from "./fixtures.js";
import { button, choose, fromMenu, inspector, pageTest, saved, selectOp } from "./page.js";

const TYPE = "tensor<4xf32>";
const BLOCKED = `func.func @main(%x: ${TYPE}) -> ${TYPE} {
  %0 = stablehlo.tanh %x : ${TYPE} loc("squash")
  %1 = "tf.AsString"(%0) : (${TYPE}) -> tensor<4x!tf_type.string>
  %2 = "tf.StringToNumber"(%1) : (tensor<4x!tf_type.string>) -> ${TYPE} loc("parsed")
  %3 = stablehlo.sine %2 : ${TYPE} loc("wave")
  %4 = stablehlo.exponential %3 : ${TYPE}
  return %4 : ${TYPE}
}`;

const download = (page) => saved(page, () => button(page, "Download").click());

pageTest("a SavedModel opens as a folder, as a zip and as loose files", async (page) => {
  const [folder, expected] = [savedModelFolder(), fromCommandLine(SAVED_MODEL)];
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), fromMenu(page, "Open", /SavedModel/)]);
  await chooser.setFiles(folder);
  await converted(page);
  assert.deepEqual(await download(page), { name: "plain.tflite", bytes: expected });

  const variables = fs.readdirSync(path.join(folder, "variables")).map((name) => path.join(folder, "variables", name));
  for (const files of [SAVED_MODEL, [path.join(folder, "saved_model.pb"), ...variables]]) {
    await page.reload();
    await page.locator("input[type=file]").setInputFiles(files);
    await converted(page);
    assert.ok((await download(page)).bytes.equals(expected));
  }
  await page.locator("input[type=file]").setInputFiles(path.join(folder, "saved_model.pb"));
  assert.match(await page.getByRole("alert").innerText(), /without its variables/);
});

pageTest("a cluster is shown with its reason, and the model is cut around it", async (page) => {
  await choose(page, { "text.mlir": BLOCKED });
  await page.getByRole("alert").waitFor();
  assert.match(
    await inspector(page).innerText(),
    /1 cluster[^]*AsString, StringToNumber[^]*works on strings[^]*Takes\s+squash\s+Gives\s+parsed/i,
  );
  await button(page, "Convert the part after").click();
  await page.getByRole("banner").getByText("2 → 2 ops").waitFor();

  await selectOp(page, "wave");
  await button(page, "End here").click();
  await page.getByRole("banner").getByText("1 → 1 op").waitFor();
  assert.ok((await download(page)).bytes.includes("wave"));
  await button(page, "Undo the cut at parsed").click();
  await page.getByRole("alert").waitFor();
});
