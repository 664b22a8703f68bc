// A static server with no special headers, and a Chromium that can reach nothing else.

import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { chromium } from "playwright-core";

export const ROOT = path.resolve(import.meta.dirname, "../..");
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};
export const LAUNCH = {
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
};
const PREFIX = "/some/path/";

/** Serves `folder` under a sub-path, and opens a browser. */
export async function start(folder = path.join(ROOT, "dist"), flags = []) {
  const server = http.createServer((request, response) => {
    const name = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const file = path.join(folder, name.slice(PREFIX.length));
    if (!name.startsWith(PREFIX) || !fs.existsSync(file)) return response.writeHead(404).end();
    response
      .writeHead(200, { "content-type": TYPES[path.extname(file)] ?? "application/octet-stream" })
      .end(fs.readFileSync(file));
  });
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  const browser = await chromium.launch({ ...LAUNCH, args: [...LAUNCH.args, ...flags] });
  async function stop() {
    await browser.close();
    server.close();
  }
  return { browser, server, url: `http://127.0.0.1:${server.address().port}${PREFIX}`, stop };
}

/** Waits until the picture of `wanted` (any of step, mode, cards) is drawn, and returns what was. */
export async function drawn(page, wanted = {}) {
  const handle = await page.waitForFunction((wanted) => {
    const detail = performance.getEntriesByName("stepdown:picture")[0]?.detail;
    return detail && Object.entries(wanted).every(([key, value]) => detail[key] === value) && detail;
  }, wanted);
  return handle.jsonValue();
}

export function converted(page) {
  return page.getByRole("button", { name: "Download", exact: true, disabled: false }).waitFor();
}
