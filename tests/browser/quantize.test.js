// Quantizing in the page: calibration, the table, the overlay, and the recipe.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { converted } from "./browser.js";
import { SCRATCH } from "./fixtures.js";
import { button, examplePath, inspector, openExample, pageTest, pictureWords, saved, scan } from "./page.js";

/** Screenshots of the page serve as photos. */
async function photos(page) {
  const folder = fs.mkdtempSync(path.join(SCRATCH, "photos-"));
  const files = [0, 1, 2].map((index) => path.join(folder, `${index}.png`));
  for (const [index, file] of files.entries()) {
    await page.screenshot({ path: file, clip: { x: 20 * index, y: 10, width: 32, height: 32 } });
  }
  return { folder, files };
}

for (const colorScheme of ["light", "dark"]) {
  pageTest(
    `pictures calibrate a model, a click raises a unit, and the command line takes the recipe (${colorScheme})`,
    async (page) => {
      await openExample(page, "Image classifier");
      const { folder, files } = await photos(page);
      await button(page, "Quantize").click();
      const dialog = page.getByRole("dialog");
      await button(dialog, "int8").click();
      await dialog.getByText("int8 takes its ranges from real inputs.").waitFor();
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(dialog, /^Arrays/).click()]);
      await chooser.setFiles(files);
      await dialog.getByText(/on 3 samples of the calibration data/).waitFor();
      await dialog.getByRole("img", { name: /^Histogram/ }).waitFor();

      const first = dialog.getByRole("listitem").filter({ hasText: "conv_2d" }).first();
      await button(first, /^Raise/).click();
      await first.getByText("dynamic", { exact: true }).waitFor();
      await button(dialog, "int8 +1").waitFor();
      await scan(page);
      const recipe = path.join(folder, "recipe.json");
      fs.writeFileSync(recipe, (await saved(page, () => button(dialog, "Save the recipe").click())).bytes);

      await button(dialog, "Show in the graph").click();
      await inspector(page).getByText("Own error").waitFor();
      assert.ok((await pictureWords(page)).some((words) => /^[\d.]+ dB$/.test(words)));
      await converted(page);
      const { bytes } = await saved(page, () => button(page, "Download").click());
      const options = ["--recipe", recipe, "--calibration", folder, "--report", "-"];
      const command = ["convert", examplePath("classifier"), "-o", path.join(folder, "q.tflite"), ...options];
      const report = JSON.parse(execFileSync(process.env.STEPDOWN, command, { stdio: "pipe" }));
      assert.equal(report.bytes, bytes.length);
      assert.equal(report.quantization.units.find(({ name }) => name.includes("conv_2d")).precision, "dynamic");
    },
    { colorScheme },
  );
}

pageTest("a mode that needs no data converts at once, and floats are one click away", async (page) => {
  await openExample(page, "Image classifier");
  await button(page, "Quantize").click();
  await button(page.getByRole("group", { name: "Mode" }), "fp16").click();
  await page.getByText(/^fp16 at [\d.]+ dB$/).waitFor();
  await button(page, "float").click();
  await page.getByText(/^matches/).waitFor();
});
