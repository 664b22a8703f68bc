import { fitAll, zoomBy } from "./graph/camera";
import { lastStep, outline } from "./state/model";
import { picture, replays } from "./state/picture";
import { chosenMode, dialog, selection, step, tab, toggleText } from "./state/place";
import { goToStep, nextFailure, nextRule, nextTouch, togglePin } from "./state/stepping";

interface Shortcut {
  does: string;
  /** By the key's name, with `Shift+` only before a named key. */
  keys: Record<string, () => unknown>;
}

function search(): void {
  tab.value = "ops";
  requestAnimationFrame(() => document.querySelector<HTMLInputElement>(".sidebar input")?.select());
}

export const SHORTCUTS: Shortcut[] = [
  {
    does: "Previous, next step",
    keys: { ArrowLeft: () => goToStep(step.value - 1), ArrowRight: () => goToStep(step.value + 1) },
  },
  {
    does: "Previous, next rule",
    keys: { "Shift+ArrowLeft": () => nextRule(-1), "Shift+ArrowRight": () => nextRule(1) },
  },
  {
    does: "Previous, next step that touches the selected op",
    keys: { "[": () => nextTouch(-1), "]": () => nextTouch(1) },
  },
  { does: "Next failed check", keys: { f: nextFailure } },
  { does: "Source, result", keys: { Home: () => goToStep(0), End: () => goToStep(lastStep.value) } },
  { does: "Compare other steps with this one", keys: { c: togglePin } },
  {
    does: "Side by side, overlay, whole model",
    keys: {
      1: () => (chosenMode.value = "split"),
      2: () => (chosenMode.value = "overlay"),
      3: () => (chosenMode.value = "model"),
    },
  },
  { does: "Show or hide the text", keys: { t: toggleText } },
  { does: "Play the change again", keys: { r: () => replays.value++ } },
  {
    does: "Zoom in, out, to fit",
    keys: { "+": () => zoomBy(1.25), "-": () => zoomBy(0.8), 0: () => picture.value && fitAll(picture.value) },
  },
  { does: "Search ops", keys: { "/": search } },
  { does: "Clear the selection", keys: { Escape: () => (selection.value = null) } },
  { does: "This list", keys: { "?": () => (dialog.value = "keys") } },
];

export function listenForKeys(): void {
  const actions = new Map(SHORTCUTS.flatMap(({ keys }) => Object.entries(keys)));
  addEventListener("keydown", (event) => {
    const isTyping =
      event.target instanceof Element && event.target.closest("input:not(.track), select, dialog, [contenteditable]");
    if (isTyping || !outline.value || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = actions.get(event.shiftKey && event.key.length > 1 ? `Shift+${event.key}` : event.key);
    if (!action) return;
    if (event.key !== "Escape") event.preventDefault();
    action();
  });
}
