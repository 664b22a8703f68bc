// The whole picture as a strip. Models are far taller than wide, so each axis has its own scale.

import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { type Palette, palette } from "../state/theme";
import { useSize } from "../widgets/hooks";
import { camera, clamp, visibleArea } from "./camera";
import { prepare } from "./canvas";
import { BEFORE, Flag, isChange, type Picture } from "./picture";

/** More cards than the strip has pixels for are sampled. */
const MAX_CARDS = 2500;

export function Minimap({ picture }: { picture: Picture }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSignal({ width: 0, height: 0 });
  useSize(canvas, size);
  const [{ width, height }, colours, { bounds }] = [size.value, palette.value, picture];

  useEffect(() => {
    if (!canvas.current || width === 0) return;
    const context = prepare(canvas.current, width, height);
    const [across, down, stride] = [width / bounds.width, height / bounds.height, Math.ceil(picture.count / MAX_CARDS)];
    for (let index = 0; index < picture.count; index += stride) {
      const card = picture.card(index);
      if (card.flags & Flag.frame) continue;
      const isGone = card.flags & Flag.blocked || card.sides === BEFORE;
      const colour = isGone ? "removed" : isChange(card.flags) ? "added" : `op-${picture.face(index).category}`;
      context.fillStyle = colours[picture.request.heat ? "heat" : (colour as keyof Palette)];
      context.globalAlpha = picture.request.heat ? picture.warmth(index) : 1;
      context.fillRect(
        card.x * across,
        card.y * down,
        Math.max(1, card.width * across),
        Math.max(1, card.height * down),
      );
    }
  }, [picture, colours, width, height]);

  function go(event: PointerEvent): void {
    if (event.buttons !== 1) return;
    canvas.current?.setPointerCapture(event.pointerId);
    const [x, y] = [clamp(event.offsetX / width, 0, 1), clamp(event.offsetY / height, 0, 1)];
    const fitsAcross = visibleArea().width >= bounds.width;
    camera.value = { ...camera.value, x: (fitsAcross ? 0.5 : x) * bounds.width, y: y * bounds.height };
  }

  const area = visibleArea();
  const share = (value: number, whole: number) => `${100 * clamp(value / whole, 0, 1)}%`;
  const window = {
    left: share(area.x, bounds.width),
    right: share(bounds.width - area.x - area.width, bounds.width),
    top: share(area.y, bounds.height),
    bottom: share(bounds.height - area.y - area.height, bounds.height),
  };
  return (
    <div class="minimap" aria-hidden="true">
      <div>
        <canvas ref={canvas} onPointerDown={go} onPointerMove={go} />
        <i style={window} />
      </div>
    </div>
  );
}
