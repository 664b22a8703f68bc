import assert from "node:assert/strict";
import { converted, drawn } from "./browser.js";
import {
  button,
  choose,
  currentStep,
  fromMenu,
  inspector,
  openExample,
  pageTest,
  pictureWords,
  press,
  selectOp,
} from "./page.js";

const section = (page, title) =>
  inspector(page).locator("section", { has: page.getByRole("heading", { name: title }) });

async function atResult(page, example) {
  await openExample(page, example);
  await page.keyboard.press("End");
  await press(page, "3", { mode: "model", step: await currentStep(page) });
}

pageTest("an op knows where it came from, and what it becomes", async (page) => {
  await atResult(page, "Batch-norm folding");
  await selectOp(page, "conv_2d");
  assert.match(await section(page, "Comes from").innerText(), /convolution[^]*export\.py:\d+[^]*multiply/);
  assert.match(await section(page, "Made by").innerText(), /fuse_scale/);
  await button(section(page, "Comes from"), /^convolution/).click();
  await drawn(page, { step: 0 });
  assert.match(await section(page, "Becomes").innerText(), /CONV_2D/);
});

pageTest("an op that stayed says which rule declined it, and why", async (page) => {
  const model = `func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
    %c = stablehlo.constant dense<3.0> : tensor<4xf32>
    %0 = stablehlo.divide %x, %c : tensor<4xf32>
    return %0 : tensor<4xf32>
  }`;
  await choose(page, { "third.mlir": model });
  await converted(page);
  await press(page, "Home", { step: 0 });
  await selectOp(page, "divide");
  assert.match(await section(page, "Why not").innerText(), /divide_to_multiply\n\w+/);
});

pageTest("values are shown before, after and as their difference, also for an image", async (page) => {
  await openExample(page, "Pooling");
  await button(page.getByRole("group", { name: "As text" }), /^-.*reduce_window/).click();
  await button(page, "Show values").click();
  await page.getByRole("img", { name: "Histogram" }).waitFor();
  await page.getByRole("img", { name: /Heat map/ }).waitFor();
  await button(page, "Difference").click();
  const range = await section(page, "Values")
    .getByText(/^\S+ to \S+$/)
    .innerText();
  assert.ok(
    range.split(" to ").every((end) => Math.abs(Number(end)) < 1e-5),
    range,
  );

  const white = await page.evaluate(() => {
    const canvas = document.createElement("canvas");
    Object.assign(canvas.getContext("2d"), { fillStyle: "white" }).fillRect(0, 0, 300, 150);
    return canvas.toDataURL().split(",")[1];
  });
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Use my inputs…").click()]);
  await chooser.setFiles({ name: "white.png", mimeType: "image/png", buffer: Buffer.from(white, "base64") });
  await button(section(page, "Values"), "After").click();
  // Each window sums four ones.
  await section(page, "Values").getByText("4 to 4").waitFor();
});

pageTest("each step carries its verdict, and a failed check opens at the bad step", async (page) => {
  await button(page.getByRole("main"), /^A wrong rule/).click();
  assert.match(await page.getByRole("alert").innerText(), /exponential_to_left/);
  await inspector(page).getByText("Changes the numbers").waitFor();
  const bad = await currentStep(page);
  await press(page, "ArrowLeft", { step: bad - 1 });
  await inspector(page).getByText("Same numbers").waitFor();
  await press(page, "f", { step: bad });
  assert.ok(await button(page, "Download").isDisabled());

  await page.getByRole("switch", { name: "Use exponential_to_left" }).click();
  await converted(page);
  assert.equal(await page.getByRole("alert").count(), 0);
});

pageTest("overlays give cost, bytes and error", async (page) => {
  await atResult(page, "Batch-norm folding");
  // 16×16×8 outputs, each of 3×3×3 multiply-adds.
  for (const [overlay, label] of [
    ["Arithmetic", /^110 kflop$/],
    ["Bytes", /^9\.1 kB$/],
    [/^Error/, /^\de-\d+$/],
  ]) {
    await fromMenu(page, "Display", overlay);
    let words = [];
    for (let tries = 0; tries < 20 && !words.some((word) => label.test(word)); tries++)
      words = await pictureWords(page);
    assert.ok(
      words.some((word) => label.test(word)),
      words.join("|"),
    );
  }
});
