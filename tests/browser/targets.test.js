// What the page says about devices, and running the result in LiteRT.js.

import assert from "node:assert/strict";
import { converted } from "./browser.js";
import { button, choose, examplePath, inspector, pageTest, saved } from "./page.js";

const section = (page, name) => page.getByRole("dialog").getByRole("region", { name, exact: true });

const absolute = (type) => `func.func @main(%x: tensor<${type}>) -> tensor<${type}> {
  %0 = stablehlo.abs %x : tensor<${type}>
  return %0 : tensor<${type}>
}`;

async function openTargets(page, files) {
  await (files ? choose(page, files) : page.locator("input[type=file]").setInputFiles(examplePath("classifier")));
  await converted(page);
  await button(page, "Targets").click();
}

pageTest("LiteRT.js is fetched only on request, and agrees with the source", async (page) => {
  const fetched = [];
  page.on("request", (request) => /litert/.test(request.url()) && fetched.push(request.url()));
  await openTargets(page);
  assert.deepEqual(fetched, []);
  await button(page, "Run in LiteRT").click();
  await page.getByText(/agrees with the source/).waitFor();
  assert.match(await section(page, "LiteRT in this browser").innerText(), /[\d.]+ ms\s+the quickest of \d+ runs/);
  assert.ok(fetched.some((url) => url.endsWith(".wasm")));
});

pageTest("a file that gives other numbers is shown to differ", async (page) => {
  await openTargets(page, {
    "clamped.mlir": `func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
      %c = stablehlo.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
      %0 = stablehlo.add %x, %c : tensor<4xf32>
      return %0 : tensor<4xf32>
    }`,
  });
  // The file is spoilt on its way to LiteRT.js: its constant 4.0 becomes 16.0.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = async function (message, ...rest) {
      const file = message.path?.[0] === "run" && message.argumentList[0];
      if (file) {
        const words = new Float32Array(await file.value.slice(0, file.value.size & ~3).arrayBuffer());
        file.value = new Blob([new Uint32Array(words.buffer).map((word) => (word === 0x40800000 ? 0x41800000 : word))]);
      }
      post.call(this, message, ...rest);
    };
  });
  await button(page, "Run in LiteRT").click();
  await page.getByText(/differs from the source/).waitFor();
});

pageTest("what LiteRT.js cannot take is said beforehand", async (page) => {
  await openTargets(page, { "open.mlir": absolute("?xf32") });
  assert.ok(await button(page, "Run in LiteRT").isDisabled());
  assert.match(await section(page, "LiteRT in this browser").innerText(), /fixed sizes.*--dim/);
});

pageTest("obstacles lead to their ops, and the GPU's are rewritten", async (page) => {
  await page.locator("input[type=file]").setInputFiles(examplePath("log_softmax"));
  await converted(page);
  await button(page, "Targets").click();
  assert.match(await section(page, "Memory").innerText(), /\d+ k?B/);
  await button(section(page, "XNNPACK"), /^LOG_SOFTMAX/).click();
  await inspector(page).getByText("tfl.log_softmax").first().waitFor();

  await button(page, "Targets").click();
  await button(page, "Rewrite for the GPU").click();
  await section(page, "GPU").getByText("every operator").waitFor();
  const { name, bytes } = await saved(page, () => button(page, "Save as a C array").click());
  assert.equal(name, "log_softmax.cc");
  assert.match(bytes.toString(), /log_softmax_tflite\[\] = \{.*resolver\.AddReduceMax\(\)/s);
});
