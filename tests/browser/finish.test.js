// Exports, links, accessibility, and names that hold markup.

import assert from "node:assert/strict";
import { converted, drawn } from "./browser.js";
import {
  button,
  choose,
  fromMenu,
  inspector,
  openExample,
  pageTest,
  pictureWords,
  press,
  saved,
  scan,
  selectOp,
} from "./page.js";

async function reopenLink(page) {
  await fromMenu(page, "Export", /^Copy a link/);
  await page.waitForURL(/#/);
  await page.reload();
  await converted(page);
}

pageTest("a view is exported as PNG, and a step as a model that takes the same step", async (page) => {
  await openExample(page, "Batch-norm folding");
  const png = await saved(page, () => fromMenu(page, "Export", "Picture as PNG"));
  assert.equal(png.bytes.toString("latin1", 1, 4), "PNG");
  assert.ok(png.bytes.readUInt32BE(16) > 400);

  const { name, bytes } = await saved(page, () => fromMenu(page, "Export", /^This step as MLIR/));
  assert.match(bytes.toString(), /^\/\/ rule: fuse_scale/);
  await choose(page, { [name]: bytes });
  await converted(page);
  await button(page, "Steps of fuse_scale").waitFor();
});

pageTest("a link restores an example at a step", async (page) => {
  const step = (await openExample(page, "Attention")) + 1;
  await press(page, "ArrowRight", { step });
  await press(page, "2", { mode: "overlay" });
  await reopenLink(page);
  await drawn(page, { step, mode: "overlay" });
});

pageTest("a link restores a pasted graph, and a damaged one says so", async (page) => {
  await button(page, "Paste MLIR").click();
  await converted(page);
  await button(page, "Source").click();
  await reopenLink(page);
  await drawn(page, { step: 0 });
  assert.match(await page.getByRole("textbox", { name: "MLIR text" }).innerText(), /dot_general/);
  await page.goto(page.url().slice(0, -40));
  assert.match(await page.getByRole("alert").innerText(), /link is damaged/);
});

pageTest("names that hold markup stay text", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  const model = `func.func @main(%x: tensor<4xf32> loc("${markup}")) -> tensor<4xf32> {
    %0 = "a.${markup}"(%x) {note = "${markup}"} : (tensor<4xf32>) -> tensor<4xf32> loc("${markup}/${markup}")
    return %0 : tensor<4xf32>
  }`;
  await choose(page, { [`${markup}.mlir`]: model });
  assert.ok((await page.getByRole("alert").innerText()).includes(markup));
  await selectOp(page, "onerror a.");
  assert.ok((await inspector(page).innerText()).includes(markup));
  assert.ok((await pictureWords(page)).includes(`a.${markup}`));
  assert.equal(await page.locator("img[onerror]").count(), 0);
});

for (const colorScheme of ["light", "dark"]) {
  pageTest(
    `an accessibility scan is clean at 1024 px, in the ${colorScheme} theme`,
    async (page) => {
      await scan(page);
      await openExample(page, "Image classifier");
      await inspector(page).getByText("Same numbers").waitFor();
      await scan(page);
      await selectOp(page, "conv_2d");
      await button(page, "Show values").click();
      await page.locator(".values[aria-busy=false]").waitFor();
      await scan(page);
      await button(page, "Rules").click();
      await button(page, "Options").click();
      await page.getByText("stepdown convert").waitFor();
      await scan(page);
      await button(page, "Close").click();
      await fromMenu(page, "Open", "A wrong rule");
      await page.getByRole("alert").waitFor();
      await scan(page);
      await fromMenu(page, "Open", "The editor");
      await page.getByRole("textbox", { name: "MLIR text" }).waitFor();
      await converted(page);
      await scan(page);
    },
    { colorScheme, reducedMotion: "reduce", viewport: { width: 1024, height: 720 } },
  );
}

pageTest("the theme can be switched", async (page) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await button(page, "Dark theme").click();
  assert.notEqual(await background(), light);
});
