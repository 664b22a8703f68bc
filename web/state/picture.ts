// Keeps the picture in step with the place.

import { batch, computed, effect, signal } from "@preact/signals";
import type { Core } from "../core/client";
import type { PictureRequest, Place, Ref } from "../core/protocol";
import { bringIntoView, camera, frame, paneSize } from "../graph/camera";
import { Picture } from "../graph/picture";
import { noiseByOp } from "../quantize/state";
import { latest } from "./latest";
import { core, outline } from "./model";
import { verdicts } from "./numbers";
import { chosenMode, folding, heat, mode, region, reveal, selection, span, step } from "./place";
import { fail } from "./problem";

export const picture = signal<Picture | null>(null);
export const selectedCard = computed(() => picture.value?.indexOf(selection.value) ?? -1);
/** Each increase plays the fade from before to after. */
export const replays = signal(0);

/** The scope that was just opened or closed, which should stay under the pointer. */
let anchor: { scope: string; x: number; y: number } | null = null;
/** Whether the camera is where `frame` put it, so that it may follow a change of the pane's size. */
let framed: unknown = null;
let awaitsFirst = true;
let lastDrawn: Picture | null = null;

const stepErrors = computed(() =>
  heat.value === "error" ? Float32Array.from(verdicts.value ?? [], ({ error }) => error) : null,
);

const opNoise = computed(() => (heat.value === "own" || heat.value === "accumulated" ? noiseByOp(heat.value) : null));

const ask = latest(({ next, from }: { next: Picture; from: Core }) => {
  if (from !== core.peek()) return;
  const old = picture.peek();
  const same = (key: keyof PictureRequest) => old?.request[key] === next.request[key];
  const samePlace = same("mode") && same("from") && same("to") && same("region") && same("reveal");
  const recoloured = samePlace && same("folding") && !(same("heat") && same("stepErrors") && same("opNoise"));
  batch(() => {
    picture.value = next;
    if (!recoloured && !keepAnchor(next)) {
      frame(next, same("mode") && same("region") && next.request.mode === "model" && same("folding"));
      framed = camera.peek();
    }
    if (!samePlace) replays.value++;
  });
});

effect(() => {
  const [from, kind] = [core.value, outline.value?.kind];
  if (!from) {
    picture.value = null;
    awaitsFirst = true;
    return;
  }
  const whole = mode.value === "model";
  const request: PictureRequest = {
    mode: mode.value,
    ...(whole ? { from: step.value, to: step.value } : span.value),
    region: whole ? region.value : null,
    reveal: whole ? reveal.value : null,
    folding: folding.value,
    heat: heat.value,
    stepErrors: stepErrors.value,
    opNoise: opNoise.value,
  };
  ask(async () => ({
    next: new Picture(await from.ask((api) => api.picture(request)), request, kind === "model"),
    from,
  }));
});

paneSize.subscribe(() => {
  const shown = picture.peek();
  if (!shown || framed !== camera.peek()) return;
  frame(shown, false);
  framed = camera.peek();
});

function keepAnchor(next: Picture): boolean {
  const held = anchor;
  anchor = null;
  if (!held) return false;
  const twins = Array.from({ length: next.count }, (_, index) => index).filter(
    (index) => next.ref(index, 0) === null && next.face(index).scope === held.scope,
  );
  const [card] = twins.map((index) => next.card(index)).sort((a, b) => Math.abs(a.y - held.y) - Math.abs(b.y - held.y));
  if (!card) return false;
  const { x, y, zoom } = camera.peek();
  camera.value = { x: x + card.x + card.width / 2 - held.x, y: y + card.y - held.y, zoom };
  return true;
}

export function noteDrawn(drawn: Picture): void {
  if (drawn === lastDrawn) return;
  lastDrawn = drawn;
  if (awaitsFirst) performance.mark("stepdown:first-picture");
  awaitsFirst = false;
  performance.clearMarks("stepdown:picture");
  performance.mark("stepdown:picture", {
    detail: { step: drawn.request.to, mode: drawn.request.mode, cards: drawn.count },
  });
}

export function toggleScope(index: number): void {
  const shown = picture.value;
  const scope = shown?.face(index).scope;
  if (!shown || !scope) return;
  const card = shown.card(index);
  anchor = { scope, x: card.x + card.width / 2, y: card.y };
  folding.value = { ...folding.value, paths: { ...folding.value.paths, [scope]: !shown.isFrame(index) } };
}

export function enter(place: Place, at = step.value): void {
  batch(() => {
    step.value = at;
    region.value = place.region;
    reveal.value = selection.value = null;
    chosenMode.value = "model";
  });
}

/** Enters the function or last region of an op, if it has one. */
export async function open(ref: Ref | null): Promise<void> {
  const details = ref && (await core.value?.ask((api) => api.describe(ref)).catch(fail));
  const place = details?.opens.at(-1);
  if (details && place) enter(place, details.op.ref.step);
}

/** Selects an op, and goes to where it can be seen. */
export function goToOp(ref: Ref): void {
  const shown = picture.value;
  const index = shown?.indexOf(ref) ?? -1;
  batch(() => {
    selection.value = ref;
    if (shown && index >= 0) return bringIntoView(shown.card(index));
    const paths = Object.fromEntries(Object.entries(folding.value.paths).filter(([, isOpen]) => isOpen));
    folding.value = { ...folding.value, paths };
    step.value = ref.step;
    reveal.value = ref;
    chosenMode.value = "model";
  });
}
