// The picture as a file.

import type { Palette } from "../state/theme";
import { visibleArea } from "./camera";
import { prepare } from "./canvas";
import { paint, TITLE } from "./paint";
import { CanvasPen, type Pen, svgElement, SvgPen } from "./pens";
import { type Box, grown, type Picture } from "./picture";

/** Browsers refuse larger canvases. A picture past this is cut to what is on screen. */
const MAX_PIXELS = 16000;
const MAX_CARDS = 5000;

function sheet(picture: Picture, palette: Palette, fits: (box: Box) => boolean) {
  const whole = grown(picture.bounds, 48);
  const area = fits(whole) ? whole : visibleArea();
  const panes: [string, [number, number]][] =
    picture.request.mode === "split"
      ? [
          ["Before", [1, 0]],
          ["After", [0, 1]],
        ]
      : [["", [1, 1]]];
  const draw = (penAt: (left: number) => Pen) => {
    panes.forEach(([label, opacity], index) => {
      const pen = penAt(index * area.width);
      pen.box({ ...area, x: 0, y: 0 }, 0, { fill: palette.canvas });
      pen.text(label, 14, 22, TITLE, palette.muted, 100);
      paint(pen, picture, { palette, area, zoom: 1, opacity, selected: -1, hovered: -1 });
    });
  };
  return { width: panes.length * area.width, height: area.height, draw };
}

export function asSvg(picture: Picture, palette: Palette): Blob {
  const { width, height, draw } = sheet(picture, palette, () => picture.count <= MAX_CARDS);
  const svg = svgElement(null, "svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  draw((left) => new SvgPen(svgElement(svg, "g", { transform: `translate(${left})` })));
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

export function asPng(picture: Picture, palette: Palette): Promise<Blob> {
  const { width, height, draw } = sheet(picture, palette, (box) => Math.max(2 * box.width, box.height) <= MAX_PIXELS);
  const density = Math.min(2, MAX_PIXELS / Math.max(width, height), MAX_PIXELS / 2 / Math.sqrt(width * height));
  const canvas = document.createElement("canvas");
  const context = prepare(canvas, width, height, 1, density);
  draw((left) => {
    context.setTransform(density, 0, 0, density, left * density, 0);
    return new CanvasPen(context);
  });
  return new Promise((resolve, reject) => {
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("the picture is too large for a PNG file"))));
  });
}
