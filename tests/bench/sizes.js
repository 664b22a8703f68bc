// How time and memory grow: with the ops, with the weights, and with the models opened in one tab.

import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { converted, LAUNCH, ROOT, start } from "../browser/browser.js";
import { SCRATCH } from "../browser/fixtures.js";
import { attempt, LAB, measured, model, output, OUTPUT } from "./lab.js";

const [MIB, TYPE] = [2 ** 20, "tensor<4x8xf32>"];
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const inFunction = (name, body, last) =>
  `func.func ${name}(%v0: ${TYPE}) -> ${TYPE} {\n${body}\nreturn ${last} : ${TYPE}\n}`;

/** Models of about `count` ops. */
const SHAPES = {
  "a chain": (count) =>
    inFunction(
      "@main",
      lines(count, (at) => `%v${at + 1} = stablehlo.${at % 2 ? "sine" : "tanh"} %v${at} : ${TYPE}`),
      `%v${count}`,
    ),
  "a wide fan-out": (count) => {
    const term = (at) => `%c${at} = stablehlo.constant dense<${at + 2}.0e-6> : ${TYPE}
      %t${at} = stablehlo.multiply %v0, %c${at} : ${TYPE}
      %v${at + 1} = stablehlo.maximum %v${at}, %t${at} : ${TYPE}`;
    return inFunction("@main", lines(count / 2, term), `%v${count / 2}`);
  },
  "deep calls": (count) =>
    lines(count / 2, (at) => {
      const next = at + 1 < count / 2 ? `call @f${at + 1}(%a) : (${TYPE}) -> ${TYPE}` : `stablehlo.sine %a : ${TYPE}`;
      return inFunction(at ? `private @f${at}` : "@main", `%a = stablehlo.tanh %v0 : ${TYPE}\n%b = ${next}`, "%b");
    }),
};

export async function* growth() {
  const file = path.join(SCRATCH, "growing.mlir");
  for (const [shape, text] of Object.entries(SHAPES)) {
    yield* await attempt("growth", shape, () => {
      const runs = [1000, 10_000, 100_000].map((count) => {
        fs.writeFileSync(file, text(count));
        return { count, ...measured(["convert", file, "-o", OUTPUT]) };
      });
      return runs.slice(1).flatMap(({ count, ms, mebibytes }, index) => {
        const row = { on: `${shape} of ${count} ops`, peer: "ten times a tenth" };
        return [
          { ...row, what: "growth of time", ours: ms, theirs: 10 * runs[index].ms },
          { ...row, what: "growth of memory", ours: mebibytes, theirs: 10 * runs[index].mebibytes, unit: "MiB" },
        ];
      });
    });
  }
}

async function* inPage(what, on, measure) {
  const { browser, url, stop } = await start();
  // Only with a profile does Chromium keep large blobs on disk.
  const profile = fs.mkdtempSync(path.join(SCRATCH, "profile-"));
  const context = await browser.browserType().launchPersistentContext(profile, { ...LAUNCH, serviceWorkers: "block" });
  const page = await context.newPage();
  page.setDefaultTimeout(900_000);
  yield* await attempt(what, on, () => measure(page, url));
  await context.close();
  await stop();
}

/** The memory of all the page's workers that have converted something. */
async function wasmMebibytes(page) {
  const peak = () => performance.getEntriesByName("stepdown:memory").at(-1)?.detail ?? 0;
  const sizes = await Promise.all(page.workers().map((worker) => worker.evaluate(peak)));
  return sizes.reduce((sum, size) => sum + size) / MIB;
}

/** Everything that the server is asked for, with the copy that is kept for working offline. */
export async function* download() {
  const { browser, server, url, stop } = await start();
  const [page, asked] = [await browser.newPage(), new Set()];
  server.on("request", (request) =>
    asked.add(new URL(request.url, url).href.slice(url.length).split("?")[0] || "index.html"),
  );
  await page.goto(url, { waitUntil: "networkidle" });
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  await stop();
  const bodies = [...asked].map((name) => fs.readFileSync(path.join(ROOT, "dist", name)));
  const packers = { gzip: (body) => zlib.gzipSync(body, { level: 9 }), Brotli: zlib.brotliCompressSync };
  for (const [name, pack] of Object.entries(packers)) {
    const ours = bodies.reduce((sum, body) => sum + pack(body).length, 0) / 1e6;
    yield { what: `first visit with ${name}`, on: "the page", ours, peer: "budget", theirs: 1.5, unit: "MB" };
  }
}

export function tab() {
  return inPage("wasm memory in one tab", "the 20th mobilenet_v2", async (page, url) => {
    const sizes = [];
    await page.goto(url);
    while (sizes.length < 20) {
      await page.locator("input[type=file]").setInputFiles(model("mobilenet_v2"));
      await converted(page);
      sizes.push(await wasmMebibytes(page));
    }
    return { ours: sizes.at(-1), peer: "the first", theirs: sizes[0], unit: "MiB" };
  });
}

export async function* large() {
  const folder = fs.mkdtempSync(path.join(SCRATCH, "large-"));
  const [graph, data] = ["model.onnx", "model.onnx.data"].map((name) => path.join(folder, name));
  const script = (...rest) =>
    output(path.join(LAB, "venv/onnx/bin/python"), [path.join(ROOT, "tests/bench/large_model.py"), folder, ...rest]);
  const inLitert = (gigabytes) => ({
    what: "error in LiteRT",
    ours: Number(script(gigabytes, OUTPUT)),
    peer: "budget",
    theirs: 1e-4,
    unit: "",
  });

  script("6");
  yield* await attempt("CLI memory, with check", "6 GB", () => [
    {
      ours: measured(["convert", graph, "-o", OUTPUT], 2048 * MIB).mebibytes,
      peer: "its cap",
      theirs: 2048,
      unit: "MiB",
    },
    inLitert("6"),
  ]);
  script("3");
  yield* inPage("wasm memory, with check", "3 GB", async (page, url) => {
    const row = async (on) => ({ on, ours: await wasmMebibytes(page), peer: "budget", theirs: 1536, unit: "MiB" });
    const ended = () =>
      Promise.race([
        converted(page),
        page
          .getByRole("alert")
          .innerText()
          .then((text) => Promise.reject(new Error(text))),
      ]);
    await page.goto(url);
    await page.locator("input[type=file]").setInputFiles([graph, data]);
    await ended();
    const rows = [await row("3 GB")];
    const [saved] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Download" }).click(),
    ]);
    await saved.saveAs(OUTPUT);
    await page.getByRole("button", { name: "Quantize" }).click();
    await page.getByRole("button", { name: "dynamic" }).click();
    await ended();
    return [...rows, await row("3 GB, quantized"), inLitert("3")];
  });
  fs.rmSync(folder, { recursive: true });
}
