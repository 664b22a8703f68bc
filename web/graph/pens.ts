// The few things a picture is made of, on a canvas or as SVG.

import type { Box } from "./picture";

export interface Ink {
  fill?: string;
  stroke?: string;
  width?: number;
  dashed?: boolean;
}

export interface Font {
  size: number;
  weight: number;
  family: string;
}

export interface Pen {
  opacity: number;
  box(box: Box, radius: number, ink: Ink): void;
  path(data: string, ink: Ink): void;
  /** `y` is the baseline. Text wider than `room` is squeezed. */
  text(text: string, x: number, y: number, font: Font, colour: string, room: number, align?: "start" | "end"): void;
}

const DASHES = [4, 3];

export class CanvasPen implements Pen {
  opacity = 1;

  constructor(private readonly context: CanvasRenderingContext2D) {
    context.lineCap = context.lineJoin = "round";
    context.textRendering = "geometricPrecision";
  }

  box({ x, y, width, height }: Box, radius: number, ink: Ink): void {
    const path = new Path2D();
    path.roundRect(x, y, width, height, radius);
    this.paint(path, ink);
  }

  path(data: string, ink: Ink): void {
    this.paint(new Path2D(data), ink);
  }

  text(
    text: string,
    x: number,
    y: number,
    font: Font,
    colour: string,
    room: number,
    align: "start" | "end" = "start",
  ): void {
    const { context } = this;
    context.globalAlpha = this.opacity;
    context.font = `${font.weight} ${font.size}px ${font.family}`;
    context.fillStyle = colour;
    context.textAlign = align;
    context.fillText(text, x, y, room);
  }

  private paint(path: Path2D, { fill, stroke, width = 1, dashed }: Ink): void {
    const { context } = this;
    context.globalAlpha = this.opacity;
    if (fill) {
      context.fillStyle = fill;
      context.fill(path);
    }
    if (stroke) {
      context.strokeStyle = stroke;
      context.lineWidth = width;
      context.setLineDash(dashed ? DASHES : []);
      context.stroke(path);
    }
  }
}

type Attributes = Record<string, string | number | undefined>;

/** Builds elements, never markup, so that a name stays text. */
export function svgElement(parent: Element | null, tag: string, attributes: Attributes): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  parent?.append(element);
  return element;
}

export class SvgPen implements Pen {
  opacity = 1;

  constructor(private readonly parent: SVGElement) {}

  box({ x, y, width, height }: Box, radius: number, ink: Ink): void {
    this.shape("rect", { x, y, width, height, rx: radius }, ink);
  }

  path(data: string, ink: Ink): void {
    this.shape("path", { d: data, "stroke-linecap": "round", "stroke-linejoin": "round" }, ink);
  }

  text(
    text: string,
    x: number,
    y: number,
    font: Font,
    colour: string,
    _room: number,
    align: "start" | "end" = "start",
  ): void {
    const style = {
      "font-size": font.size,
      "font-weight": font.weight,
      "font-family": font.family,
      "text-anchor": align,
    };
    // XML cannot hold control characters, even escaped.
    svgElement(this.parent, "text", { x, y, fill: colour, ...style }).textContent = text.replace(
      /[\p{Cc}\uFFFE\uFFFF]/gu,
      "\uFFFD",
    );
  }

  private shape(tag: string, geometry: Attributes, { fill = "none", stroke, width, dashed }: Ink): void {
    svgElement(this.parent, tag, {
      ...geometry,
      fill,
      stroke,
      "stroke-width": width,
      "stroke-dasharray": dashed ? DASHES.join(" ") : undefined,
      opacity: this.opacity < 1 ? this.opacity : undefined,
    });
  }
}
