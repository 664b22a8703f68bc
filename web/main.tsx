import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import { render } from "preact";
import { moduleAddress } from "../pkg/dist/engine.js";
import { App } from "./app";
import { Core } from "./core/client";
import { droppedFiles } from "./dropped";
import { EXAMPLES } from "./examples";
import { listenForKeys } from "./keys";
import { followLink } from "./state/link";
import { openFiles, subject } from "./state/model";
import { fail } from "./state/problem";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/frame.css";
import "./styles/panels.css";
import "./styles/quantize.css";
import "./styles/targets.css";
import "./styles/welcome.css";

render(<App />, document.getElementById("app") ?? document.body);
listenForKeys();
// The first picture should not wait for its fonts. Without a letter, those of every script would be fetched.
for (const family of ["Inter Variable", "JetBrains Mono Variable"]) void document.fonts.load(`1em "${family}"`, "e");

addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  droppedFiles(event.dataTransfer).then(openFiles, fail);
});
addEventListener("hashchange", () => void followLink());
void followLink();

// `npx stepdown view` has a new address each time, for which a copy would be of no use.
if (import.meta.env.PROD && "serviceWorker" in navigator && !location.hash.startsWith("#open=")) {
  // Where the browser refuses, as some do in private windows, the page only needs its network.
  const script = `./offline.js?core=${encodeURIComponent(moduleAddress().href)}`;
  addEventListener("load", () => void navigator.serviceWorker.register(script).catch(() => {}));
}

/** Engines compile each function at its first call. This has that done before the user waits for it. */
async function rehearse(): Promise<void> {
  const examples = EXAMPLES.filter(({ name }) => ["classifier", "attention", "channels_first"].includes(name));
  for (const model of await Promise.all(examples.map((example) => example.load()))) {
    if (subject.value) return;
    await Core.askIdle((api) => api.rehearse(model));
  }
}

Core.prepare();
rehearse().catch(fail);
