// How cards and wires look.

import type { Face } from "../core/protocol";
import { formatHeat } from "../format";
import type { Palette } from "../state/theme";
import type { Font, Ink, Pen } from "./pens";
import { AFTER, BEFORE, BOTH, type Box, type Card, Flag, grown, type Picture, type Wire } from "./picture";

const SANS = '"Inter Variable", Inter, system-ui, sans-serif';
export const TITLE: Font = { size: 13, weight: 560, family: SANS };
const LABEL: Font = { size: 12, weight: 560, family: SANS };
const MONO: Font = { size: 11, weight: 400, family: '"JetBrains Mono Variable", ui-monospace, Menlo, monospace' };
const SMALL: Font = { ...MONO, size: 9.5, weight: 600 };

/** Below this zoom text cannot be read, and is left out. */
const LEGIBLE = 0.3;
export const FRAME_HEADER = 28;

export interface Look {
  palette: Palette;
  area: Box;
  zoom: number;
  /** How visible the things are that only the before side has, and only the after side. */
  opacity: [before: number, after: number];
  selected: number;
  hovered: number;
}

export function paint(pen: Pen, picture: Picture, look: Look): void {
  const painter = new Painter(pen, picture, look);
  const opacity = (sides: number) => (sides === BEFORE ? look.opacity[0] : sides === AFTER ? look.opacity[1] : 1);
  const each = <T extends { sides: number }>(things: T[], draw: (thing: T) => void) => {
    for (const thing of things) {
      pen.opacity = opacity(thing.sides);
      if (pen.opacity > 0) draw(thing);
    }
  };
  const cards = picture.cardsIn(grown(look.area, 30));
  const frames = cards.filter((card) => card.flags & Flag.frame);
  const wires = picture.wiresIn(look.area);
  const isLit = (wire: Wire) => wire.from === look.selected || wire.to === look.selected;
  each(frames, (frame) => painter.frame(frame));
  each(wires, (wire) => painter.wire(wire, false));
  each(wires.filter(isLit), (wire) => painter.wire(wire, true));
  each(cards, (card) => (card.flags & Flag.frame ? painter.frameName(card) : painter.card(card)));
}

class Painter {
  private readonly colours: Palette;
  /** Coordinates are given from here: a canvas keeps too few digits for a picture millions of pixels tall. */
  private readonly origin: Box;
  private readonly detailed: boolean;

  constructor(
    private readonly pen: Pen,
    private readonly picture: Picture,
    private readonly look: Look,
  ) {
    this.colours = look.palette;
    this.origin = look.area;
    this.detailed = look.zoom >= LEGIBLE;
  }

  private local(card: Card): Card {
    return { ...card, x: card.x - this.origin.x, y: card.y - this.origin.y };
  }

  frame(card: Card): void {
    const stroke = card.index === this.look.hovered ? this.colours.wire : this.colours.line;
    this.pen.box(this.local(card), 12, { fill: this.colours.frame, stroke });
  }

  frameName(card: Card): void {
    if (!this.detailed) return;
    const { x, y, width } = this.local(card);
    const { title } = this.picture.face(card.index);
    // A wire that enters the frame passes behind its name.
    const backing = { x: x + 8, y: y + 7, width: Math.min(width - 16, 21 + 7 * title.length), height: 16 };
    for (const fill of [this.colours.canvas, this.colours.frame]) this.pen.box(backing, 4, { fill });
    this.pen.path(`M${x + 12} ${y + 13}l3.5 3.5 3.5-3.5`, { stroke: this.colours.muted, width: 1.5 });
    this.pen.text(title, x + 25, y + 19, LABEL, this.colours.muted, width - 34);
  }

  wire({ points, sides, operand }: Wire, lit: boolean): void {
    const { colours } = this;
    const overlaid = this.picture.request.mode === "overlay";
    const colour = lit
      ? colours.accent
      : sides === BEFORE
        ? colours.removed
        : sides === AFTER
          ? colours.added
          : colours.wire;
    let [data, x, y] = ["", 0, 0];
    for (let at = 0; at < points.length; at += 2) {
      const nextX = (points[at] ?? 0) - this.origin.x;
      // A wire ends where its arrowhead begins.
      const nextY = (points[at + 1] ?? 0) - this.origin.y - (at === points.length - 2 ? 5 : 0);
      const middle = (y + nextY) / 2;
      data +=
        at === 0
          ? `M${nextX} ${nextY}`
          : nextX === x
            ? `V${nextY}`
            : `C${x} ${middle} ${nextX} ${middle} ${nextX} ${nextY}`;
      [x, y] = [nextX, nextY];
    }
    const width = Math.max(lit ? 1.8 : 1.25, 0.7 / this.look.zoom);
    this.pen.path(data, { stroke: colour, width, dashed: overlaid && sides === BEFORE });
    if (!this.detailed) return;
    this.pen.path(`M${x - 3.5} ${y - 1.5}h7l-3.5 6z`, { fill: colour });
    // Without its number, a rule that swaps operands would seem to change nothing.
    if (operand >= 0 && (lit || sides !== BOTH)) this.pen.text(String(operand), x - 6, y + 1, SMALL, colour, 30, "end");
  }

  card(placed: Card): void {
    const { pen, colours, look } = this;
    const card = this.local(placed);
    const face = this.picture.face(card.index);
    const tint = colours[`op-${face.category}` as keyof Palette];
    const mark = markOf(card);
    if (!this.detailed) {
      pen.box(card, 0, { fill: card.index === look.selected ? colours.accent : mark ? colours[mark.colour] : tint });
      return;
    }
    const radius = face.category === "boundary" && face.chips.length === 0 ? 22 : 8;
    const ink: Ink = mark
      ? {
          fill: colours[`${mark.colour}-soft`],
          stroke: colours[mark.colour],
          width: 1.25,
          dashed: card.sides === BEFORE,
        }
      : { fill: colours.card, stroke: card.index === look.hovered ? colours.muted : colours["card-line"] };
    this.looseEnds(card);
    // A second card behind says that there is more inside.
    if (face.scope !== null || face.category === "control")
      pen.box({ ...card, x: card.x + 4, y: card.y + 4 }, radius, ink);
    pen.box(card, radius, ink);
    if (card.index === look.selected) pen.box(grown(card, 3), radius + 3, { stroke: colours.accent, width: 2 });
    this.heat(card, radius);
    this.writing(card, face, tint, radius > 8 ? 5 : 0);
    if (mark) {
      const [x, y] = [card.x + card.width - (radius > 8 ? 8 : 2), card.y + 2];
      pen.box({ x: x - 8, y: y - 8, width: 16, height: 16 }, 8, { fill: colours[mark.colour] });
      pen.path(`M${x} ${y}${mark.glyph}`, { stroke: colours.card, width: 1.6 });
    }
  }

  private writing({ x: left, y, width }: Card, face: Face, tint: string, inset: number): void {
    const { pen, colours } = this;
    const x = left + inset;
    const room = width - 24 - inset;
    if (face.scope === null) pen.box({ x: x + 12, y: y + 11.5, width: 7, height: 7 }, 2, { fill: tint });
    else pen.path(`M${x + 14} ${y + 11.5}l3.5 3.5-3.5 3.5`, { stroke: colours.muted, width: 1.5 });
    pen.text(face.title, x + 25, y + 19.5, TITLE, colours.text, room - 10);
    pen.text(face.detail, x + 12, y + 35, MONO, colours.muted, room);
    if (face.chips.length > 0) pen.path(`M${x + 12} ${y + 43.5}h${room}`, { stroke: colours.rule });
    face.chips.forEach((chip, row) => {
      const baseline = y + 58.5 + 16 * row;
      pen.text(chip.stub ? `↑ ${chip.role}` : chip.role, x + 12, baseline, MONO, colours.muted, room);
      pen.text(chip.text, x + 12 + room, baseline, MONO, chip.stub ? colours.accent : colours.text, room, "end");
    });
  }

  /** Dots that say the graph goes on outside the picture. */
  private looseEnds({ x, y, width, height, flags }: Card): void {
    const ink = { stroke: this.colours.wire, width: 1.75 };
    const dots = (top: number) => `M${x + width / 2} ${top}v.1m0 5v.1m0 5v.1`;
    if (flags & Flag.above) this.pen.path(dots(y - 16), ink);
    if (flags & Flag.below) this.pen.path(dots(y + height + 6), ink);
  }

  private heat(card: Card, radius: number): void {
    const { pen, picture } = this;
    const heat = picture.data.heat[card.index] ?? 0;
    if (!picture.request.heat || !(heat > 0)) return;
    const { opacity } = pen;
    pen.opacity *= 0.42 * picture.warmth(card.index);
    pen.box(card, radius, { fill: this.colours.heat });
    pen.opacity = opacity;
    const label = formatHeat(picture.request.heat, heat);
    const width = 10 + 5.7 * label.length;
    const tag = { x: card.x + card.width + 12 - width, y: card.y + card.height - 5, width, height: 15 };
    pen.box(tag, 7.5, { fill: this.colours["heat-text"] });
    pen.text(label, tag.x + 5, tag.y + 11, SMALL, this.colours.card, width);
  }
}

/** A sign beside the colour, so that colour is never the only signal. */
function markOf({ flags, sides }: Card): { colour: "removed" | "added" | "warning"; glyph: string } | null {
  if (flags & Flag.blocked) return { colour: "removed", glyph: "m0-4v4.5m0 3v.2" };
  if (sides === BEFORE) return { colour: "removed", glyph: "m-3.5 0h7" };
  if (sides !== BOTH || flags & Flag.fresh) return { colour: "added", glyph: "m-3.5 0h7m-3.5-3.5v7" };
  return flags & Flag.hidesChange ? { colour: "warning", glyph: "m-4 1q2-4 4-1t4-1" } : null;
}
