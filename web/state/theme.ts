import { computed, signal } from "@preact/signals";

const COLOURS = [
  ...[
    "canvas",
    "card",
    "card-line",
    "frame",
    "line",
    "rule",
    "wire",
    "text",
    "muted",
    "accent",
    "heat",
    "heat-text",
    "cold",
  ],
  ...["added", "added-soft", "removed", "removed-soft", "warning", "warning-soft"],
  ...["op-boundary", "op-constant", "op-product", "op-activation", "op-reduction"],
  ...["op-elementwise", "op-movement", "op-control", "op-scope", "op-other"],
] as const;

export type Palette = Record<(typeof COLOURS)[number], string>;

const system = matchMedia("(prefers-color-scheme: dark)");
export const dark = signal(system.matches);
system.addEventListener("change", () => (dark.value = system.matches));

export function toggleTheme(): void {
  document.documentElement.style.colorScheme = dark.value ? "light" : "dark";
  dark.value = !dark.value;
}

/** The style sheet's colours, resolved for the canvas. */
export const palette = computed(() => {
  void dark.value;
  const probe = document.body.appendChild(document.createElement("i"));
  const resolve = (name: string) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  };
  const colours = Object.fromEntries(COLOURS.map(resolve)) as Palette;
  probe.remove();
  return colours;
});

/** A canvas does not repaint by itself when a font arrives. */
export const fontsLoaded = signal(0);
document.fonts.addEventListener("loadingdone", () => fontsLoaded.value++);
