// One camera serves every pane, so that they pan and zoom together.

import { signal } from "@preact/signals";
import { type Box, Flag, grown, isChange, type Picture } from "./picture";

const MIN_ZOOM = 0.06;
const MAX_ZOOM = 2.5;
/** A picture never opens smaller than this, whatever its size. */
const READABLE = 0.78;
/** Showing all of a picture is not worth a smaller size than this. */
const COMFORTABLE = 0.92;
const MARGIN = 36;

/** The point at the middle of a pane. */
export const camera = signal({ x: 0, y: 0, zoom: 1 });
export const paneSize = signal({ width: 0, height: 0 });

export function visibleArea(): Box {
  const { x, y, zoom } = camera.value;
  const [width, height] = [paneSize.value.width / zoom, paneSize.value.height / zoom];
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/** Moves by screen pixels, but not so far that `bounds` is lost. */
export function pan(dx: number, dy: number, bounds: Box): void {
  const { x, y, zoom } = camera.value;
  camera.value = { x: clamp(x + dx / zoom, 0, bounds.width), y: clamp(y + dy / zoom, 0, bounds.height), zoom };
}

/** Zooms about a point, given in screen pixels from the middle of the pane. */
export function zoomBy(factor: number, dx = 0, dy = 0): void {
  const { x, y, zoom: old } = camera.value;
  const zoom = clamp(old * factor, MIN_ZOOM, MAX_ZOOM);
  camera.value = { x: x + dx / old - dx / zoom, y: y + dy / old - dy / zoom, zoom };
}

function zoomToFit(box: Box): number {
  const { width, height } = paneSize.value;
  return Math.min(1, width / (box.width + MARGIN), height / (box.height + 2 * MARGIN));
}

export function fitAll({ bounds }: Picture): void {
  camera.value = { x: bounds.width / 2, y: bounds.height / 2, zoom: Math.max(MIN_ZOOM, zoomToFit(bounds)) };
}

/** Shows what matters most in `picture`, at a size that can be read. */
export function frame(picture: Picture, keepZoom: boolean): void {
  const { bounds } = picture;
  const flagged = (flag: number) => picture.around((flags) => (flags & flag) !== 0, 1);
  const first = picture.around((flags) => !(flags & Flag.frame), 1) ?? bounds;
  const subject = flagged(Flag.revealed) ?? flagged(Flag.blocked) ?? picture.around(isChange) ?? first;
  // The whole width of a change is worth a smaller size; a model is panned anyway.
  const shared = picture.request.mode === "model" ? subject : { ...subject, width: bounds.width };
  const whole = zoomToFit(bounds);
  const zoom = keepZoom
    ? camera.value.zoom
    : whole >= COMFORTABLE
      ? whole
      : clamp(zoomToFit(shared), READABLE, COMFORTABLE);
  const [width, height] = [paneSize.value.width / zoom, paneSize.value.height / zoom];
  // A change too large for the pane is shown from its beginning.
  const lead = subject.width > width || subject.height > height ? (picture.around(isChange, 1) ?? subject) : subject;
  const centre = (start: number, size: number, all: number, room: number, margin: number) =>
    all + margin <= room ? all / 2 : clamp(start + size / 2, room / 2 - margin, all - room / 2 + margin);
  camera.value = {
    x: centre(lead.x, lead.width, bounds.width, width, MARGIN / 2),
    y: centre(lead.y, lead.height, bounds.height, height, MARGIN * 1.5),
    zoom,
  };
}

export function bringIntoView(box: Box): void {
  const area = grown(visibleArea(), -12);
  const inside = (start: number, size: number, from: number, room: number) =>
    start >= from && start + size <= from + room;
  const { x, y, zoom } = camera.value;
  camera.value = {
    x: inside(box.x, box.width, area.x, area.width) ? x : box.x + box.width / 2,
    y: inside(box.y, box.height, area.y, area.height) ? y : box.y + box.height / 2,
    zoom,
  };
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
