import type { Diagnostic, Failure, Report } from "./types.js";

/** Why a model was not converted. */
export class StepdownError extends Error {
  override readonly name = "StepdownError";
  readonly kind: Failure["kind"];
  readonly diagnostics: Diagnostic[];
  /** What was done before the failure, if the model could be read. */
  readonly report: Report | undefined;

  constructor({ kind, diagnostics }: Failure, report?: Report) {
    super(diagnostics.map(describe).join("\n"));
    this.kind = kind;
    this.diagnostics = diagnostics;
    this.report = report;
  }
}

function describe({ message, location: { path, source, place }, help }: Diagnostic): string {
  const inFile =
    place && (place.kind === "text" ? `line ${place.line}, column ${place.column}` : `byte ${place.offset}`);
  const where = [path, source && `${source.file}:${source.line}`, inFile].filter(Boolean).join(", ");
  return [message, where && `  at ${where}`, help && `  help: ${help}`].filter(Boolean).join("\n");
}
