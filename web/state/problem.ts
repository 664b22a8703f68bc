import { signal } from "@preact/signals";
import type { Failure } from "stepdown";
import { Stopped } from "../core/client";

export const problem = signal<Failure | null>(null);

export function asFailure(error: unknown): Failure {
  if (typeof error === "object" && error && "diagnostics" in error) return error as Failure;
  const said = error instanceof Error ? error.message : String(error);
  // Panics explain themselves, so a bare trap is almost always a failed allocation.
  const isTrap = error instanceof Error && error.name === "RuntimeError";
  const message = isTrap
    ? `the converter stopped, most likely for lack of memory (${said}); the command line has more`
    : said;
  return {
    kind: "internal",
    diagnostics: [{ message, location: { path: null, source: null, place: null }, help: null, ops: [] }],
  };
}

export function fail(error: unknown): void {
  if (!(error instanceof Stopped)) problem.value = asFailure(error);
}
