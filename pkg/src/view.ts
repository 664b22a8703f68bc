#!/usr/bin/env node
// `npx stepdown view MODEL`: serves the page and the model to this machine alone.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const USAGE = `usage: npx stepdown view [MODEL...] [--port N] [--no-open]

Opens the debugger on a model, a folder that holds one, a log of passes, or several models to compare.`;
const SITE = fileURLToPath(new URL("../../dist", import.meta.url));
/** A wrong folder, such as the home folder, is refused before it is walked whole. */
const MAX_FILES = 2000;
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

function stop(message: string, status: number): never {
  console.error(message);
  process.exit(status);
}

/** The files at `root`, each with its path from the folder above. */
function filesAt(root: string): { name: string; file: string }[] {
  const entries = [{ name: path.basename(path.resolve(root)), file: root }];
  const found = [];
  for (const { name, file } of entries) {
    if (entries.length > MAX_FILES) throw new Error(`${root} holds more than ${MAX_FILES} files`);
    if (!fs.statSync(file).isDirectory()) found.push({ name, file });
    else {
      const inner = fs.readdirSync(file).filter((child) => !child.startsWith("."));
      entries.push(...inner.sort().map((child) => ({ name: `${name}/${child}`, file: path.join(file, child) })));
    }
  }
  return found;
}

function openBrowser(url: string): void {
  const openers: Record<string, string[]> = { darwin: ["open"], win32: ["rundll32", "url.dll,FileProtocolHandler"] };
  const [program = "xdg-open", ...words] = openers[process.platform] ?? [];
  // The address has been printed, so a missing program is no failure.
  spawn(program, [...words, url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

function view(paths: string[], port: number, opens: boolean): void {
  const files = paths.flatMap(filesAt);
  // Only who knows this path gets anything, so other pages in the browser cannot read the model.
  const base = `/${randomUUID()}/`;
  const routes = new Map(filesAt(SITE).map(({ name, file }) => [base + name.replace(/^dist\//, ""), file]));
  routes.set(base, path.join(SITE, "index.html"));
  files.forEach(({ file }, index) => routes.set(`${base}files/${index}`, file));
  const server = http.createServer((request, response) => {
    const file = routes.get(request.url ?? "");
    if (!file || !fs.existsSync(file)) return void response.writeHead(404).end();
    const type = TYPES[path.extname(request.url === base ? file : (request.url ?? ""))] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "cache-control": "no-store" });
    pipeline(fs.createReadStream(file), response, () => {});
  });
  server.on("error", ({ message }) => stop(`error: ${message}`, 1));
  server.listen(port, "127.0.0.1", () => {
    const names = new URLSearchParams(files.length > 0 ? files.map(({ name }) => ["open", name]) : [["open", ""]]);
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}#${names.toString()}`;
    console.log(`${url}\nPress Ctrl+C to stop.`);
    if (opens) openBrowser(url);
  });
}

function commandLine() {
  try {
    const flag = { type: "boolean" } as const;
    return parseArgs({ allowPositionals: true, options: { port: { type: "string" }, "no-open": flag, help: flag } });
  } catch (error) {
    return stop(`error: ${(error as Error).message}\n\n${USAGE}`, 2);
  }
}

const { values, positionals } = commandLine();
if (values.help) console.log(USAGE);
else if (positionals[0] !== "view") stop(USAGE, 2);
else {
  try {
    view(positionals.slice(1), Number(values.port ?? 0), !values["no-open"]);
  } catch (error) {
    stop(`error: ${(error as Error).message}`, 1);
  }
}
