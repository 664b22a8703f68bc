import assert from "node:assert/strict";
import { converted, drawn } from "./browser.js";
import { longModel } from "./fixtures.js";
import { button, choose, fromMenu, inspector, openExample, pageTest, pictureWords, press, selectOp } from "./page.js";

async function atSource(page, example) {
  await openExample(page, example);
  return press(page, "Home", { step: 0, mode: "model" });
}

const changes = (page, cards) =>
  page.waitForFunction((cards) => performance.getEntriesByName("stepdown:picture")[0].detail.cards !== cards, cards);

pageTest("scopes close and open, and a search opens its way to an op", async (page) => {
  const { cards } = await atSource(page, "Image classifier");
  await fromMenu(page, "Display", "Close all");
  await drawn(page, { cards: 5 });
  const words = await pictureWords(page);
  assert.ok(words.includes("residual") && !words.includes("convolution"));

  await page.getByRole("application").click();
  await changes(page, 5);
  assert.ok((await drawn(page)).cards < cards);
  await selectOp(page, "head dot_general 1x10");
  await inspector(page).getByRole("heading", { name: "dot_general" }).waitFor();
  assert.ok((await pictureWords(page)).includes("dot_general"));
});

pageTest("regions and functions open", async (page) => {
  const { cards } = await atSource(page, "A loop");
  await selectOp(page, "stablehlo.while");
  await button(page, "Open loop body").click();
  await changes(page, cards);
  assert.ok((await pictureWords(page)).includes("argument 0"));
  await button(page.getByRole("navigation"), "@main").click();
  await drawn(page, { cards });

  await button(page, "stepdown").click();
  const source = await atSource(page, "Log-softmax");
  await page.getByRole("combobox", { name: "Function" }).selectOption("@log_softmax");
  await changes(page, source.cards);
  assert.ok((await pictureWords(page)).includes("exponential"));
});

pageTest("constants are written on their users, and a widely shared value is a stub", async (page) => {
  const type = "tensor<4xf32>";
  const lines = Array.from({ length: 12 }, (_, at) => `%v${at + 1} = stablehlo.subtract %v${at}, %mask : ${type}`);
  const start = `%c = stablehlo.constant dense<2.5> : ${type}\n%v0 = stablehlo.add %x, %c : ${type}\n%mask = stablehlo.sine %x : ${type}`;
  await choose(page, {
    "mask.mlir": `func.func @main(%x: ${type}) -> ${type} {\n${start}\n${lines.join("\n")}\nreturn %v12 : ${type}\n}`,
  });
  await converted(page);
  await press(page, "Home", { step: 0 });
  const words = await pictureWords(page);
  assert.ok(words.includes("2.5") && !words.includes("constant"));
  assert.equal(words.filter((word) => word === "↑ from").length, 11);
});

pageTest("a long model opens at a readable size, and the minimap moves through it", async (page) => {
  await choose(page, { "long.mlir": longModel(6000) });
  await converted(page);
  await press(page, "Home", { step: 0, cards: 6002 });
  assert.ok(parseInt(await page.locator(".zoom span").innerText()) >= 75);
  assert.ok((await pictureWords(page)).includes("input_0"));
  const { x, y, width, height } = await page.locator(".minimap canvas").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height + 20);
  await page.mouse.up();
  assert.ok((await pictureWords(page)).includes("output"));
});
