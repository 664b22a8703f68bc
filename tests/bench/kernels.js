// The interpreter in Chromium on one thread: SIMD kernels against the plain ones, and against LiteRT.js.
// The first run reads and packs the weights, as a check does. Later ones keep them, as calibration does.

import fs from "node:fs";
import path from "node:path";
import { ROOT, start } from "../browser/browser.js";
import { SCRATCH } from "../browser/fixtures.js";
import { attempt, LAB, model, output, webPeer } from "./lab.js";

async function timeInPage() {
  const core = await import(new URL("core.js", location.href));
  await core.default({ module_or_path: "core_relaxed.wasm" });
  const bytes = new Uint8Array(await (await fetch("model.tflite")).arrayBuffer());
  const source = { size: bytes.length, read: (offset, into) => into.set(bytes.subarray(offset, offset + into.length)) };
  const session = core.Session.openAny(["model.tflite"], [source]);
  const time = (manner) => {
    const start = performance.now();
    session.runOnOnes(manner);
    return performance.now() - start;
  };
  const first = time("check");
  const least = (manner, runs) => Math.min(...Array.from({ length: runs }, () => time(manner)));
  return { first, simd: least("calibration", 9), plain: least("plain", 2) };
}

export async function* kernels() {
  const site = path.join(SCRATCH, "kernels");
  const file = path.join(site, "model.tflite");
  fs.cpSync(path.join(ROOT, "pkg/wasm"), site, { recursive: true });
  fs.writeFileSync(path.join(site, "index.html"), "<!doctype html>");
  const folder = path.join(LAB, "web/kernels");
  const singles = fs.readdirSync(folder).filter((name) => name.endsWith(".tflite"));
  const { browser, url, stop } = await start(site);
  for (const name of [...singles, "mobilenet_v2", "torch_resnet18", "minilm"]) {
    yield* await attempt("kernels", path.basename(name, ".tflite"), async () => {
      if (singles.includes(name)) fs.copyFileSync(path.join(folder, name), file);
      else output(process.env.STEPDOWN, ["convert", model(name), "-o", file, "--no-check"]);
      const page = await browser.newPage();
      await page.goto(url);
      const { first, simd, plain } = await page.evaluate(timeInPage).finally(() => page.close());
      const peer = webPeer("infer.mjs", file, "--seconds", "3");
      return [
        { what: "SIMD kernels", ours: simd, peer: "plain kernels", theirs: plain },
        { what: "SIMD kernels, steady run", ours: simd, peer: "LiteRT.js", theirs: peer.steady_ms },
        {
          what: "SIMD kernels, load and first run",
          ours: first,
          peer: "LiteRT.js",
          theirs: peer.compile_ms + peer.first_ms,
        },
      ];
    });
  }
  await stop();
}
