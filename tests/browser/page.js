// What the browser tests share: a page, and the ways a user works it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { after, before, test } from "node:test";
import { converted, drawn, ROOT, start } from "./browser.js";

let site;
before(async () => (site = await start()));
after(() => site.stop());

export function examplePath(name) {
  return path.join(ROOT, "web/examples", `${name}.mlir`);
}

/** A test with a fresh page, which must throw nothing, keep to its policy and ask no other origin. */
export function pageTest(name, body, options = {}) {
  test(name, async () => {
    const page = await site.browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
    const faults = [];
    page.setDefaultTimeout(Number(process.env.STEPDOWN_TEST_TIMEOUT ?? 60_000));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      // Chromium's own editing gives inserted text a style attribute, which no script of ours asked for.
      const isOurs = message.location().url.endsWith(".js") || !message.text().startsWith("Applying inline style");
      if (/Content Security Policy/.test(message.text()) && isOurs) faults.push(message.text());
    });
    page.on(
      "request",
      (request) =>
        !/^(blob|data):/.test(request.url()) && !request.url().startsWith(site.url) && faults.push(request.url()),
    );
    await page.goto(site.url);
    await body(page).finally(() => page.close());
    assert.deepEqual(faults, []);
  });
}

export function button(scope, name) {
  return scope.getByRole("button", { name, exact: typeof name === "string" });
}

export function inspector(page) {
  return page.getByRole("complementary", { name: "Inspector" });
}

/** Gives the page files, as `{ name: text }`. */
export function choose(page, files) {
  const list = Object.entries(files).map(([name, text]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  }));
  return page.locator("input[type=file]").setInputFiles(list);
}

/** Opens an example from the gallery, and returns the step at which it opens. */
export async function openExample(page, title) {
  await button(page.getByRole("main"), new RegExp(`^${title}`)).click();
  await converted(page);
  return (await drawn(page, { mode: "split" })).step;
}

export async function press(page, key, picture) {
  await page.keyboard.press(key);
  return drawn(page, picture);
}

export async function currentStep(page) {
  return Number(await page.getByRole("slider", { name: "Step" }).inputValue());
}

export async function fromMenu(page, menu, item) {
  await button(page, menu).click();
  await button(page.locator(":popover-open"), item).click();
}

/** The name and the bytes of the file that `action` saves. */
export async function saved(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return { name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path()) };
}

/** The words in the picture, each with its place, as its SVG export has them. */
export async function pictureTexts(page) {
  const { bytes } = await saved(page, () => fromMenu(page, "Export", "Picture as SVG"));
  return page.evaluate((svg) => {
    const document = new DOMParser().parseFromString(svg, "image/svg+xml");
    const foreign = document.querySelector(":not(svg, g, rect, path, text)");
    if (foreign) throw new Error(`the export holds a ${foreign.tagName}`);
    const place = (text) => `${text.getAttribute("x")},${text.getAttribute("y")}`;
    return [...document.querySelectorAll("g")].map((pane) =>
      [...pane.querySelectorAll("text")].map((text) => [text.textContent, place(text)]),
    );
  }, bytes.toString());
}

export async function pictureWords(page) {
  return (await pictureTexts(page)).flat().map(([words]) => words);
}

/** Selects the first op that the search finds. */
export async function selectOp(page, query) {
  await button(page, "Ops").click();
  await page.getByRole("searchbox").fill(query);
  await page.getByText(/^\d+ results?$/).waitFor();
  await page.getByRole("list", { name: "Ops" }).getByRole("button").first().click();
  await button(page, "Clear the selection").waitFor();
}

/** Holds the page against the rules of accessibility. */
export async function scan(page) {
  // The page allows no inline script.
  await page.evaluate(fs.readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}
