// Running a model, and asking about its history, through the command line, JavaScript and the page.

import path from "node:path";
import { rewrite, run } from "stepdown";
import { converted, drawn, start } from "../browser/browser.js";
import { SCRATCH } from "../browser/fixtures.js";
import { google } from "./convert.js";
import { attempt, fastest, LAB, model, output, OUTPUT } from "./lab.js";
import { timeSteps } from "./viewer.js";

const MODELS = ["small_cnn", "unet", "torch_detector", "torch_dinov2_small", "gpt2"];

/** Without Python's imports, at the quickest of three. */
const LITERT = `import sys, timeit, numpy
from ai_edge_litert.interpreter import Interpreter
def run():
    model, arrays = Interpreter(sys.argv[1], num_threads=1), numpy.load(sys.argv[2])
    model.allocate_tensors()
    for index, port in enumerate(model.get_input_details()):
        model.set_tensor(port["index"], arrays[f"input_{index}"])
    model.invoke()
print(1000 * min(timeit.repeat(run, number=1, repeat=3)))`;

export async function* running() {
  for (const name of MODELS) {
    yield* await attempt("running", name, async () => {
      const inputs = model(name, ["io.npz"]);
      output(process.env.STEPDOWN, ["convert", model(name), "-o", OUTPUT, "--no-check"]);
      const theirs = Number(output(path.join(LAB, "venv/jax/bin/python"), ["-c", LITERT, OUTPUT, inputs]));
      const command = ["run", OUTPUT, "--inputs", inputs, "-o", path.join(SCRATCH, "outputs.npz")];
      return [
        { what: "CLI load and run", ours: await fastest(() => output(process.env.STEPDOWN, command)) },
        { what: "JS API load and run", ours: await fastest(() => run(OUTPUT, inputs)) },
      ].map((row) => ({ ...row, peer: "native LiteRT", theirs }));
    });
  }
}

/** From the last letter typed until the count of results shows. */
async function timeSearch(query) {
  const [box, start] = [document.querySelector("input[type=search]"), performance.now()];
  const count = () => /[\d,]+ results?/.exec(box.closest("nav, aside").textContent)?.[0];
  const before = count();
  box.value = query;
  box.dispatchEvent(new Event("input"));
  while (!count() || count() === before) await new Promise((resolve) => setTimeout(resolve, 1));
  return performance.now() - start;
}

async function inPage(name) {
  const { browser, url, stop } = await start();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(url, { waitUntil: "networkidle" });
    await page.locator("input[type=file]").setInputFiles(model(name));
    await converted(page);
    await page.keyboard.press("Home");
    await drawn(page, { step: 0 });
    // By then the file has been handed over, as it has before a person's first key.
    await page.waitForTimeout(1000);
    const steps = await page.evaluate(timeSteps, 15);
    await page.getByRole("button", { name: "Ops", exact: true }).click();
    return [
      { what: "page, slowest of 15 steps", ours: Math.max(...steps), peer: "budget", theirs: 50 },
      { what: "page, search", ours: await page.evaluate(timeSearch, "add"), peer: "budget", theirs: 100 },
    ];
  } finally {
    await stop();
  }
}

/** Google's converter shows its passes only by converting, so that is the time to beat. */
export async function* history() {
  for (const name of MODELS) {
    yield* await attempt("history", name, async () => {
      const cli = await fastest(() => output(process.env.STEPDOWN, ["steps", model(name), "--step", "last"]));
      const api = await fastest(() => rewrite(model(name)).then((history) => history.close()));
      const [history, diffs] = [await rewrite(model(name)), []];
      for (const { number } of history.steps) diffs.push(await fastest(() => history.diff(number)));
      history.close();
      return [
        { what: "CLI diff of the last step", ours: cli, ...google(name) },
        { what: "JS API steps", ours: api, ...google(name) },
        { what: "JS API, slowest diff", ours: Math.max(...diffs), peer: "budget", theirs: 50 },
        ...(await inPage(name)),
      ];
    });
  }
}
