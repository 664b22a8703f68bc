import type { Location } from "stepdown";
import type { Heat } from "./core/protocol";

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function scaled(value: number, units: string[]): string {
  const power = Math.min(units.length - 1, Math.max(0, Math.floor(Math.log10(value * 1.005) / 3)));
  return `${Number((value / 1000 ** power).toPrecision(value < 1000 ? 3 : 2))} ${units[power] ?? ""}`;
}

export function formatBytes(bytes: number): string {
  return scaled(bytes, ["B", "kB", "MB", "GB", "TB"]);
}

export function formatFlops(flops: number): string {
  return scaled(flops, ["flop", "kflop", "Mflop", "Gflop", "Tflop"]);
}

export function formatError(error: number): string {
  if (error === 0 || (error >= 0.01 && error < 1000)) return String(Number(error.toPrecision(2)));
  return Number.isFinite(error) ? error.toExponential(0).replace("e+", "e") : "∞";
}

export function formatDecibels(decibels: number): string {
  return decibels >= 200 ? "exact" : `${decibels.toFixed(1)} dB`;
}

export function formatHeat(heat: Heat, value: number): string {
  const noise = (share: number) => formatDecibels(-20 * Math.log10(share));
  return { error: formatError, own: noise, accumulated: noise, flops: formatFlops, bytes: formatBytes }[heat](value);
}

export function formatNumber(value: number): string {
  if (Number.isSafeInteger(value)) return String(value);
  const size = Math.abs(value);
  return size < 1e-3 || size >= 1e5 ? value.toExponential(2) : String(Number(value.toPrecision(4)));
}

export function formatSeconds(seconds: number): string {
  return seconds < 0.1 ? `${Math.ceil(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;
}

export function formatSource({ source }: Location): string | null {
  return source ? `${source.file}:${source.line}` : null;
}

export function formatPlace({ place }: Location): string | null {
  if (!place) return null;
  return place.kind === "text" ? `line ${place.line}, column ${place.column}` : `byte ${place.offset}`;
}

/** The innermost parts of a layer path, which tell ops apart best. */
export function shortPath(location: Location | null): string {
  return location?.path?.split("/").slice(-2).join("/") ?? "";
}
