// The first picture against Netron's, and a graph of 100,000 ops against budgets.

import fs from "node:fs";
import path from "node:path";
import { converted, drawn, ROOT, start } from "../browser/browser.js";
import { longModel, SCRATCH } from "../browser/fixtures.js";
import { attempt, LAB, model, webPeer } from "./lab.js";

const NETRON_SECONDS = 45;

/** From choosing the file until Netron shows its graph, which is how page.mjs times our page. */
async function netron(file) {
  const { browser, url, stop } = await start(path.join(LAB, "web/netron"));
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(NETRON_SECONDS * 1000);
    await page.goto(url, { waitUntil: "networkidle" });
    await page.locator('#message-button:text("Accept")').click();
    await page.locator('body[class="welcome"]').waitFor({ state: "attached" });
    const began = performance.now();
    await page.locator("input[type=file]").first().setInputFiles(file);
    await page.locator('body[class="default"]').waitFor({ state: "attached" });
    return performance.now() - began;
  } finally {
    await stop();
  }
}

export async function* picture() {
  const graphs = path.join(LAB, "web/graphs");
  const files = [
    ...["mobilenet_v2", "minilm"].map((name) => [`${name} as text`, model(name, ["model.mlir"])]),
    ...fs.readdirSync(graphs).map((name) => [name, path.join(graphs, name)]),
  ];
  for (const [on, file] of files) {
    yield* await attempt("first picture", on, async () => {
      const ours = webPeer("page.mjs", "picture", path.join(ROOT, "dist"), file).ms;
      const gaveUp = () => ({ failure: `${ours} ms; Netron drew nothing within ${NETRON_SECONDS} s` });
      return netron(file).then((theirs) => ({ ours, peer: "Netron", theirs }), gaveUp);
    });
  }
}

/** From the key to the end of drawing, for `count` steps. */
export async function timeSteps(count) {
  const times = [];
  while (times.length < count) {
    const start = performance.now();
    const marked = new Promise((resolve) => {
      const observer = new PerformanceObserver((list) =>
        resolve(list.getEntries()[0].startTime, observer.disconnect()),
      );
      observer.observe({ type: "mark" });
    });
    dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    times.push((await marked) - start);
  }
  return times;
}

/** The mean time between frames, with the wheel turning or at rest. */
async function timeFrames(deltaY) {
  const frame = () => new Promise(requestAnimationFrame);
  const start = await frame();
  for (let count = 0; count < 119; count++) {
    if (deltaY) document.querySelector("canvas.pane").dispatchEvent(new WheelEvent("wheel", { deltaY }));
    await frame();
  }
  return ((await frame()) - start) / 120;
}

export async function* scale() {
  const file = path.join(SCRATCH, "long.mlir");
  fs.writeFileSync(file, longModel(100_000));
  const { browser, url, stop } = await start();
  yield* await attempt("debugger", "100,000 ops", async () => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(120_000);
    await page.goto(url, { waitUntil: "networkidle" });
    const display = await page.evaluate(timeFrames, 0);
    await page.evaluate(() => {
      // The gaps between turns of a timer are how long the main thread was blocked.
      let last = performance.now();
      window.longestTask = 0;
      setInterval(() => (window.longestTask = Math.max(window.longestTask, -last + (last = performance.now()))), 4);
    });
    await page.locator("input[type=file]").setInputFiles(file);
    await converted(page);
    await drawn(page, { mode: "split" });
    const steps = await page.evaluate(timeSteps, 40);
    await page.keyboard.press("Home");
    await drawn(page, { step: 0, mode: "model" });
    const frame = await page.evaluate(timeFrames, 60);
    return [
      { what: "slowest of 40 steps", ours: Math.max(...steps), peer: "budget", theirs: 50 },
      { what: "frame while panning", ours: frame, peer: "display", theirs: display },
      { what: "main thread blocked", ours: await page.evaluate(() => window.longestTask), peer: "budget", theirs: 100 },
    ];
  });
  await stop();
}
