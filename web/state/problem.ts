import { signal } from "@preact/signals";
import type { Failure } from "stepdown";
import { Stopped } from "../core/client";

export const problem = signal<Failure | null>(null);

export function asFailure(error: unknown): Failure {
  if (typeof error === "object" && error && "diagnostics" in error) return error as Failure;
  const said = error instanceof Error ? error.message : String(error);
  const isTrap = error instanceof Error && error.name === "RuntimeError";
  const message = isTrap ? `the converter stopped (${said}); try the command line, and please report this` : said;
  return {
    kind: "internal",
    diagnostics: [{ message, location: { path: null, source: null, place: null }, help: null, ops: [] }],
  };
}

export function fail(error: unknown): void {
  if (!(error instanceof Stopped)) problem.value = asFailure(error);
}
