// Reads the flat arrays of a picture.

import type { Face, PictureData, PictureRequest, Ref } from "../core/protocol";

export const BEFORE = 1;
export const AFTER = 2;
export const BOTH = 3;

export const Flag = { frame: 4, hidesChange: 8, above: 16, below: 32, blocked: 64, fresh: 128, revealed: 256 } as const;

const UTF8 = new TextDecoder();
const CARD_FIELDS = 8;
const WIRE_FIELDS = 7;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Card extends Box {
  index: number;
  flags: number;
  sides: number;
}

export interface Wire {
  from: number;
  to: number;
  sides: number;
  /** Which input it is, or -1 where that is plain. */
  operand: number;
  /** x and y by turns. */
  points: Int32Array;
}

export class Picture {
  readonly count: number;
  private readonly hottest: number;
  private readonly faces = new Map<number, Face>();

  constructor(
    readonly data: PictureData,
    readonly request: PictureRequest,
    /** Whether an item means the same at every step. */
    private readonly oneHistory: boolean,
  ) {
    this.count = data.cards.length / CARD_FIELDS;
    this.hottest = data.heat.reduce((most, heat) => (heat > most && heat < Infinity ? heat : most), 0);
  }

  private field(index: number, field: number): number {
    return this.data.cards[index * CARD_FIELDS + field] ?? 0;
  }

  card(index: number): Card {
    const [x, y, width, height, flags] = [0, 1, 2, 3, 4].map((field) => this.field(index, field)) as Five;
    return { index, x, y, width, height, flags, sides: flags & BOTH };
  }

  /** A card's heat beside the others', from a faint 0.1 to 1. */
  warmth(index: number): number {
    return 0.1 + 0.9 * Math.sqrt(Math.min(1, (this.data.heat[index] ?? 0) / this.hottest || 0));
  }

  isFrame(index: number): boolean {
    return (this.field(index, 4) & Flag.frame) !== 0;
  }

  face(index: number): Face {
    let face = this.faces.get(index);
    if (!face) {
      const bytes = this.data.faces.subarray(this.field(index - 1, 7), this.field(index, 7));
      face = JSON.parse(UTF8.decode(bytes)) as Face;
      this.faces.set(index, face);
    }
    return face;
  }

  /** What a card stands for, on `side` if it is there; null for a scope. */
  ref(index: number, side: number): Ref | null {
    const before = { step: this.request.from, item: this.field(index, 5) };
    const after = { step: this.request.to, item: this.field(index, 6) };
    const refs = side === BEFORE ? [before, after] : [after, before];
    return refs.find((ref) => ref.item >= 0) ?? null;
  }

  indexOf(ref: Ref | null): number {
    if (!ref) return -1;
    const onBefore = this.oneHistory || (ref.step === this.request.from && this.request.mode !== "model");
    const onAfter = this.oneHistory || ref.step === this.request.to;
    for (let index = 0; index < this.count; index++) {
      if ((onBefore && this.field(index, 5) === ref.item) || (onAfter && this.field(index, 6) === ref.item))
        return index;
    }
    return -1;
  }

  /** The cards that reach into `area`, frames before their contents. */
  cardsIn(area: Box): Card[] {
    const found = [];
    for (let index = 0; index < this.count; index++) {
      const y = this.field(index, 1);
      if (y > area.y + area.height || y + this.field(index, 3) < area.y) continue;
      const x = this.field(index, 0);
      if (x <= area.x + area.width && x + this.field(index, 2) >= area.x) found.push(this.card(index));
    }
    return found;
  }

  wiresIn(area: Box): Wire[] {
    const { wires, points } = this.data;
    const found = [];
    for (let at = 0; at < wires.length; at += WIRE_FIELDS) {
      if ((wires[at + 4] ?? 0) > area.y + area.height || (wires[at + 5] ?? 0) < area.y) continue;
      const [from = 0, to = 0, sides = 0, operand = -1] = wires.subarray(at, at + 4);
      found.push({ from, to, sides, operand, points: points.subarray(wires[at - 1] ?? 0, wires[at + 6]) });
    }
    return found;
  }

  /** The box around the cards whose flags pass `test`, or around the first `most` of them. */
  around(test: (flags: number) => boolean, most = 200): Box | null {
    const cards = [];
    for (let index = 0; index < this.count && cards.length < most; index++) {
      if (test(this.field(index, 4))) cards.push(this.card(index));
    }
    if (cards.length === 0) return null;
    const x = Math.min(...cards.map((card) => card.x));
    const y = Math.min(...cards.map((card) => card.y));
    const width = Math.max(...cards.map((card) => card.x + card.width)) - x;
    return { x, y, width, height: Math.max(...cards.map((card) => card.y + card.height)) - y };
  }

  get bounds(): Box {
    return { x: 0, y: 0, width: this.data.width, height: this.data.height };
  }
}

type Five = [number, number, number, number, number];

export function isChange(flags: number): boolean {
  return !(flags & Flag.frame) && ((flags & BOTH) !== BOTH || (flags & (Flag.hidesChange | Flag.fresh)) !== 0);
}

export function grown(box: Box, margin: number): Box {
  return { x: box.x - margin, y: box.y - margin, width: box.width + 2 * margin, height: box.height + 2 * margin };
}
