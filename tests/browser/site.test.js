// The site as a whole: offline, under its policy, in Firefox, and after a trap.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { converted, drawn, start } from "./browser.js";
import { fromCommandLine } from "./fixtures.js";
import { button, choose, examplePath, fromMenu, pageTest, saved } from "./page.js";

const MODEL = examplePath("classifier");
const FILES = { "classifier.mlir": fs.readFileSync(MODEL) };

test("after one visit it works without its server", async () => {
  const { browser, server, url, stop } = await start();
  try {
    const [context, asked] = [await browser.newContext(), []];
    server.on("request", (request) => asked.push(request.url));
    const visit = await context.newPage();
    await visit.goto(url);
    await visit.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    await visit.close();
    assert.deepEqual(
      asked.filter((name) => /\.wasm$/.test(name)).filter((name) => !/core_relaxed/.test(name)),
      [],
    );
    server.close();
    server.closeAllConnections();

    const page = await context.newPage();
    await page.goto(url);
    await choose(page, FILES);
    await converted(page);
    const { bytes } = await saved(page, () => button(page, "Download").click());
    assert.ok(bytes.equals(fromCommandLine(MODEL)));
    await fromMenu(page, "Open", "The editor");
    await page.getByRole("textbox", { name: "MLIR text" }).waitFor();
  } finally {
    await stop();
  }
});

pageTest("the built page carries a policy that allows only its own origin", async (page) => {
  const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  assert.match(policy, /^default-src 'none'/);
  const sources = policy.split("; ").flatMap((directive) => directive.split(" ").slice(1));
  assert.deepEqual([...new Set(sources)].sort(), ["'none'", "'self'", "'wasm-unsafe-eval'"]);
});

pageTest("a graph saved at a step opens again, and a .tflite is raised", async (page) => {
  await choose(page, FILES);
  await converted(page);
  await drawn(page, { mode: "split" });
  const text = await saved(page, () => fromMenu(page, "Export", "Whole graph at this step as MLIR"));
  await choose(page, { [text.name]: text.bytes });
  await page.getByText(text.name).waitFor();
  await converted(page);
  const model = await saved(page, () => button(page, "Download").click());
  await choose(page, { "model.tflite": model.bytes });
  await page.getByText("model.tflite", { exact: true }).waitFor();
  await converted(page);
  const raised = await saved(page, () => fromMenu(page, "Export", /^Model as StableHLO/));
  assert.match(raised.bytes.toString(), /"stablehlo\./);
  assert.doesNotMatch(raised.bytes.toString(), /tfl\./);
});

pageTest("a trap is reported beside the source's picture, and the next model converts", async (page) => {
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  // The end of the conversion is made to trap.
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      performance.mark = () => {
        throw new WebAssembly.RuntimeError("unreachable");
      };
    });
  }
  await choose(page, FILES);
  await page
    .getByRole("alert")
    .getByText(/the converter stopped/)
    .waitFor();
  await drawn(page, { step: 0 });
  await choose(page, FILES);
  await converted(page);
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("running out of memory is said plainly, and the next model converts", async () => {
  // The check needs all three arrays at once, which is 430 MB. The browser allows 256 MiB.
  const [small, large] = ["tensor<6000xf32>", "tensor<6000x6000xf32>"];
  const model = `func.func @main(%x: ${small}) -> (${large}, ${large}, ${large}) {
    %rows = stablehlo.broadcast_in_dim %x, dims = [0] : (${small}) -> ${large}
    %columns = stablehlo.broadcast_in_dim %x, dims = [1] : (${small}) -> ${large}
    %a = stablehlo.add %rows, %columns : ${large}
    %b = stablehlo.multiply %rows, %columns : ${large}
    %c = stablehlo.subtract %rows, %columns : ${large}
    return %a, %b, %c : ${large}, ${large}, ${large}
  }`;
  const { browser, url, stop } = await start(undefined, ["--js-flags=--wasm-max-mem-pages=4096"]);
  try {
    const page = await browser.newPage();
    await page.goto(url);
    await choose(page, { "large.mlir": model });
    await page
      .getByRole("alert")
      .getByText(/out of memory.*switch the check off/)
      .waitFor();
    await drawn(page, { step: 0 });
    await choose(page, FILES);
    await converted(page);
    assert.equal(await page.getByRole("alert").count(), 0);
  } finally {
    await stop();
  }
});

test("it converts and draws in Firefox", { skip: !process.env.FIREFOX && "Firefox is not installed" }, async () => {
  const { url, stop } = await start();
  const extraPrefsFirefox = { "network.dns.disabled": true };
  const firefox = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    extraPrefsFirefox,
  });
  try {
    const [page, faults] = [await firefox.newPage(), []];
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(url);
    await (await page.$("input[type=file]")).uploadFile(MODEL);
    await page.waitForFunction(() => !document.querySelector("header .primary").disabled, { timeout: 60_000 });
    await page.waitForFunction(() => performance.getEntriesByName("stepdown:first-picture").length > 0);
    assert.match(await page.$eval("[role=status]", ({ textContent }) => textContent), /matches/);
    assert.deepEqual(faults, []);
  } finally {
    await firefox.close();
    await stop();
  }
});
