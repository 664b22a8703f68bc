// The package as `npm pack` makes it, installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { build, createServer } from "vite";
import { converted, ROOT, start } from "../browser/browser.js";
import { fromCommandLine, onnxWithExternalData, SCRATCH } from "../browser/fixtures.js";

const MODEL = path.join(ROOT, "web/examples/classifier.mlir");
const APP = path.join(SCRATCH, "app");
const TEXT = fs.readFileSync(MODEL, "utf8");

let site;
before(async () => {
  const npm = (cwd, ...words) =>
    execFileSync("npm", [...words, "--silent", "--ignore-scripts"], { cwd, encoding: "utf8" });
  fs.mkdirSync(APP);
  fs.writeFileSync(path.join(APP, "package.json"), "{}");
  const archive = npm(ROOT, "pack", "--pack-destination", SCRATCH).trim();
  npm(APP, "install", "--prefer-offline", "--no-audit", path.join(SCRATCH, archive));
  const script = 'import { convert } from "stepdown"; window.convert = convert;';
  fs.writeFileSync(path.join(APP, "index.html"), `<script type="module">${script}</script>`);
  await build({ root: APP, base: "./", configFile: false, logLevel: "error" });
  site = await start(path.join(APP, "dist"));
});
after(() => site.stop());

/** Converts in the page at `url`, on its own thread and in a worker. */
async function convertsAt(url) {
  const page = await site.browser.newPage();
  await page.goto(url);
  await page.waitForFunction(() => window.convert);
  for (const inWorker of [false, true]) {
    const size = await page.evaluate(
      async ([text, inWorker]) => {
        const signal = inWorker ? AbortSignal.timeout(60_000) : undefined;
        return (await window.convert(new Blob([text]), { signal })).tflite.size;
      },
      [TEXT, inWorker],
    );
    assert.equal(size, fromCommandLine(MODEL).length);
  }
}

test("it converts in Node, and lets the process end", () => {
  const script = `import { convert } from "stepdown";
    console.log((await convert(process.argv[1], { signal: AbortSignal.timeout(60_000) })).tflite.size);`;
  const printed = execFileSync("node", ["--input-type=module", "-e", script, MODEL], { cwd: APP, timeout: 50_000 });
  assert.equal(Number(printed), fromCommandLine(MODEL).length);
});

test("it converts in an app that Vite has built", () => convertsAt(site.url));

test("it converts in an app that Vite serves", async () => {
  const server = await createServer({
    root: APP,
    configFile: false,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  await server.listen();
  await convertsAt(server.resolvedUrls.local[0]).finally(() => server.close());
});

test("`npx stepdown view` opens a folder's model, and serves nothing without its address", async () => {
  const folder = fs.mkdtempSync(path.join(SCRATCH, "onnx-"));
  for (const [name, bytes] of Object.entries(onnxWithExternalData())) fs.writeFileSync(path.join(folder, name), bytes);
  const viewer = spawn(path.join(APP, "node_modules/.bin/stepdown"), ["view", folder, "--no-open"]);
  try {
    const url = new URL(String(await once(viewer.stdout, "data")).split("\n")[0]);
    assert.equal(url.hostname, "127.0.0.1");
    assert.equal((await fetch(new URL("/files/0", url))).status, 404);
    const page = await site.browser.newPage();
    await page.goto(url.href);
    await converted(page);
    await page.getByText("add.onnx").waitFor();
  } finally {
    viewer.kill();
  }
});
