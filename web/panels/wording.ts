import type { Progress, Report } from "stepdown";
import { formatDecibels, formatError } from "../format";

/** By the kind of failure. */
export const TITLES: Partial<Record<string, { heading: string; badge: string }>> = {
  input: { heading: "This file cannot be used", badge: "not read" },
  unsupported: { heading: "This model cannot be converted", badge: "refused" },
  usage: { heading: "An option does not fit this model", badge: "not converted" },
  check: { heading: "The result does not match its source", badge: "check failed" },
};

const QUANTIZING: Partial<Record<string, string>> = {
  equalize: "Equalizing channels",
  calibrate: "Calibrating",
  search: "Finding the harmful units",
  measure: "Measuring the error",
};

export function describeProgress(progress: Progress | null): string {
  if (!progress) return "Rewriting…";
  const doing = {
    rewrite: `Rewriting: ${progress.detail}`,
    quantize: QUANTIZING[progress.detail] ?? "Quantizing",
    write: "Writing weights",
    check: `Checking the ${progress.detail}`,
  };
  return `${doing[progress.phase]}… ${Math.round(100 * progress.fraction)}%`;
}

export function describeCheck(report: Report | null, decibels: number | null): { good: boolean; text: string } {
  const mode = report?.quantization?.mode;
  if (mode && decibels !== null) return { good: decibels >= 20, text: `${mode} at ${formatDecibels(decibels)}` };
  const check = report?.check;
  if (!check || check.verdict === "unchecked") return { good: false, text: "not checked" };
  const claim =
    check.from_step > 0
      ? `checked from step ${check.from_step}`
      : check.verdict === "rounding"
        ? "matches up to rounding"
        : "matches";
  return { good: true, text: `${claim} ${check.error === 0 ? "exactly" : `(${formatError(check.error)})`}` };
}
