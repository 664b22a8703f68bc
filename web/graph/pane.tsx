// One canvas that shows a side of the picture.

import { useSignal, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { noteDrawn, open, picture, replays, selectedCard, toggleScope } from "../state/picture";
import { selection } from "../state/place";
import { fontsLoaded, palette } from "../state/theme";
import { useSize } from "../widgets/hooks";
import { bringIntoView, camera, clamp, pan, paneSize, visibleArea, zoomBy } from "./camera";
import { prepare } from "./canvas";
import { FRAME_HEADER, paint } from "./paint";
import { CanvasPen } from "./pens";
import { BEFORE, BOTH, Flag } from "./picture";

const FADE_MS = 420;
/** A press that moves further than this many pixels is a drag. */
const SLOP = 4;

export function Pane({ side, label }: { side: number; label: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const press = useRef<{ travelled: number } | null>(null);
  const hovered = useSignal(-1);
  const faded = useSignal(1);
  useSize(canvas, paneSize);

  useSignalEffect(() => {
    const isChange = picture.value?.request.mode !== "model" && replays.value > 0;
    if (!isChange || side === BEFORE || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const start = performance.now();
    faded.value = 0;
    let request = requestAnimationFrame(function advance(now) {
      const done = clamp((now - start) / FADE_MS, 0, 1);
      faded.value = 1 - (1 - done) ** 2;
      if (done < 1) request = requestAnimationFrame(advance);
    });
    return () => {
      cancelAnimationFrame(request);
      faded.value = 1;
    };
  });

  useSignalEffect(() => {
    const [shown, { width, height }, { zoom }, fade] = [picture.value, paneSize.value, camera.value, faded.value];
    const opacity: [number, number] = side === BEFORE ? [1, 0] : [side === BOTH ? 1 : Math.max(0, 1 - 2 * fade), fade];
    const look = {
      palette: palette.value,
      area: visibleArea(),
      zoom,
      opacity,
      selected: selectedCard.value,
      hovered: hovered.value,
    };
    void fontsLoaded.value;
    const request = requestAnimationFrame(() => {
      if (!canvas.current || !shown || width === 0) return;
      paint(new CanvasPen(prepare(canvas.current, width, height, zoom)), shown, look);
      noteDrawn(shown);
    });
    return () => cancelAnimationFrame(request);
  });

  function cardAt({ offsetX, offsetY }: MouseEvent): number {
    const [area, { zoom }] = [visibleArea(), camera.value];
    const point = { x: area.x + offsetX / zoom, y: area.y + offsetY / zoom, width: 0, height: 0 };
    const hits = picture.value?.cardsIn(point) ?? [];
    return (
      hits.findLast((card) => card.sides & side && (!(card.flags & Flag.frame) || point.y < card.y + FRAME_HEADER))
        ?.index ?? -1
    );
  }

  function choose(index: number): void {
    const shown = picture.value;
    if (shown && index >= 0 && shown.face(index).scope !== null) toggleScope(index);
    else selection.value = shown && index >= 0 ? shown.ref(index, side) : null;
  }

  /** Up and down walk the ops in program order. */
  function onKeyDown(event: KeyboardEvent): void {
    const [shown, direction] = [picture.value, { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (event.key === "Enter") void open(selection.value);
    if (!shown || !direction) return;
    event.preventDefault();
    for (let index = selectedCard.value + direction; index >= 0 && index < shown.count; index += direction) {
      const [card, ref] = [shown.card(index), shown.ref(index, side)];
      if (!ref || !(card.sides & side)) continue;
      selection.value = ref;
      bringIntoView(card);
      return;
    }
  }

  return (
    <canvas
      ref={canvas}
      class={hovered.value >= 0 ? "pane pointing" : "pane"}
      role="application"
      aria-label={`${label}. Up and down select an op; the Ops tab lists them all.`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        press.current = { travelled: 0 };
      }}
      onPointerMove={(event) => {
        if (press.current && picture.value) {
          press.current.travelled += Math.hypot(event.movementX, event.movementY);
          pan(-event.movementX, -event.movementY, picture.value.bounds);
        } else hovered.value = cardAt(event);
      }}
      onPointerUp={(event) => {
        if (press.current && press.current.travelled < SLOP) choose(cardAt(event));
        press.current = null;
      }}
      onPointerCancel={() => (press.current = null)}
      onPointerLeave={() => (hovered.value = -1)}
      onDblClick={() => void open(selection.value)}
      onWheel={(event) => {
        event.preventDefault();
        const { width, height } = paneSize.value;
        const factor = Math.exp(-clamp(event.deltaY, -30, 30) / 120);
        if (event.ctrlKey || event.metaKey) zoomBy(factor, event.offsetX - width / 2, event.offsetY - height / 2);
        else if (picture.value) pan(event.deltaX, event.deltaY, picture.value.bounds);
      }}
    />
  );
}
