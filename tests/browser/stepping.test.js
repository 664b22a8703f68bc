import assert from "node:assert/strict";
import { converted, drawn } from "./browser.js";
import {
  button,
  currentStep,
  inspector,
  openExample,
  pageTest,
  pictureTexts,
  pictureWords,
  press,
  selectOp,
} from "./page.js";

const ruleName = (page) => inspector(page).getByRole("heading", { level: 2 }).first().innerText();

pageTest("the timeline folds a rule's steps into a row, and filters", async (page) => {
  await openExample(page, "Image classifier");
  const rows = page.getByRole("list", { name: "Steps" }).getByRole("listitem");
  await page.getByRole("searchbox").fill("inline_call");
  await rows.nth(2).waitFor({ state: "detached" });
  const firings = Number((await rows.nth(1).innerText()).match(/\d+/)[0]);
  assert.ok(firings >= 3);
  await button(page, "Steps of inline_call").click();
  await rows
    .nth(1 + firings)
    .getByRole("button")
    .click();
  await inspector(page).getByRole("heading", { name: "inline_call" }).waitFor();
});

pageTest("keys go to the next rule, and to the steps that touch an op", async (page) => {
  await openExample(page, "Batch-norm folding");
  const rule = await ruleName(page);
  await page.keyboard.press("Shift+ArrowRight");
  await inspector(page).getByRole("heading", { name: rule, exact: true }).waitFor({ state: "detached" });

  await press(page, "Home", { step: 0, mode: "model" });
  await selectOp(page, "stablehlo.convolution");
  const visited = [0];
  while (visited.length < 4) {
    await page.keyboard.press("]");
    await page.waitForFunction((last) => document.querySelector(".track").valueAsNumber > last, visited.at(-1));
    visited.push(await currentStep(page));
  }
  assert.match(await inspector(page).innerText(), /CONV_2D/);
  await press(page, "[", { step: visited.at(-2) });
});

pageTest("ops that stay are in the same place before and after", async (page) => {
  await openExample(page, "Pooling");
  const [before, after] = (await pictureTexts(page)).map((texts) => new Map(texts));
  assert.ok(before.has("reduce_window add") && !after.has("reduce_window add"));
  assert.ok(after.has("AVERAGE_POOL_2D") && !before.has("AVERAGE_POOL_2D"));
  assert.ok(before.get("output"));
  assert.equal(before.get("output"), after.get("output"));

  await press(page, "2", { mode: "overlay" });
  const [both] = (await pictureTexts(page)).map((texts) => new Map(texts));
  assert.notEqual(both.get("reduce_window add"), both.get("AVERAGE_POOL_2D"));
});

pageTest("any two steps can be compared", async (page) => {
  await openExample(page, "Log-softmax");
  await press(page, "Home", { step: 0 });
  await button(page, "Compare").click();
  await press(page, "End", { mode: "split" });
  await inspector(page)
    .getByText(/Source to step \d+/)
    .waitFor();
  const words = await pictureWords(page);
  assert.ok(words.includes("dot_general") && words.includes("LOG_SOFTMAX"));
});

pageTest("the text shows the same change, and shares the selection", async (page) => {
  await openExample(page, "Log-softmax");
  const text = page.getByRole("group", { name: "As text" });
  await button(text, /^-.*stablehlo\.log /).click();
  await inspector(page).getByRole("heading", { name: "log", exact: true }).waitFor();
  await page.getByRole("application", { name: /before/ }).press("ArrowDown");
  await text.getByRole("button", { pressed: true }).filter({ hasNotText: "stablehlo.log " }).waitFor();
  assert.equal(await button(text, /^\+.*log_softmax/).count(), 1);
});

pageTest("switching a rule off converts again and keeps the place", async (page) => {
  const step = await openExample(page, "Image classifier");
  const summary = () =>
    page
      .getByRole("banner")
      .getByText(/→ \d+ ops/)
      .innerText();
  const fused = await summary();
  await page.getByRole("switch", { name: "Use fuse_activation" }).click();
  await page.getByText("Switched off").waitFor();
  await converted(page);
  assert.notEqual(await summary(), fused);
  await drawn(page, { step });
});
