import type { Quantization, Unit } from "stepdown";
import { save } from "../files";
import { formatBytes, formatDecibels, plural } from "../format";
import { describeProgress } from "../panels/wording";
import { lastStep, options, report, status } from "../state/model";
import { goToOp } from "../state/picture";
import { dialog, heat } from "../state/place";
import { problem } from "../state/problem";
import { Dialog, Section } from "../widgets/controls";
import { Chart } from "./chart";
import { Choices } from "./choices";
import { chosenUnit, decibels, quantization, trials } from "./state";
import { UnitTable } from "./table";
import { KeepButton, UnitFacts } from "./unit";

const SOURCES = { inputs: "the given inputs", calibration: "the calibration data", generated: "made-up inputs" };

export function QuantizeDialog() {
  const [found, now] = [quantization.value, status.value];
  const isBusy = now.phase === "converting" || now.phase === "reading";
  return (
    <Dialog title="Quantize" onClose={() => (dialog.value = null)}>
      <Choices />
      <div class="findings" aria-busy={isBusy}>
        <p class="headline" role="status">
          {isBusy ? describeProgress(now.phase === "converting" ? now.progress : null) : <Outcome />}
        </p>
        {found && <Findings found={found} />}
      </div>
    </Dialog>
  );
}

function Outcome() {
  const [found, bytes, reached, failure] = [
    quantization.value,
    report.value?.bytes,
    decibels.value,
    problem.value?.diagnostics[0],
  ];
  if (failure) return <span class="mistake">{failure.message}</span>;
  if (!bytes) return <>Open a model, and it is converted in this mode.</>;
  return (
    <>
      <strong>{formatBytes(bytes)}</strong>
      {found && reached !== null ? (
        <>
          <strong>{formatDecibels(reached)}</strong>
          signal to noise in the worst output, on {plural(found.samples, "sample")} of {SOURCES[found.measured_on]}
        </>
      ) : (
        ((found && "not measured") ?? "in floats")
      )}
    </>
  );
}

function Findings({ found: { units, recipe, float_step } }: { found: Quantization }) {
  const noisiest = units.reduce<Unit | undefined>(
    (a, b) => (a && (a.own_decibels ?? 999) <= (b.own_decibels ?? 999) ? a : b),
    undefined,
  );
  const unit = units.find(({ name }) => name === chosenUnit.value) ?? noisiest;
  function show({ op, step }: Unit): void {
    // Integer inputs and outputs copy the function, and the op with it.
    const at = (options.value.io_type ?? recipe.io_type) ? (step ?? float_step) : lastStep.value;
    [dialog.value, heat.value] = [null, "own"];
    goToOp({ step: at, item: 2 * op + 1 });
  }
  return (
    <>
      <UnitTable units={units} />
      <div class="beside">
        {trials.value.length > 0 && (
          <Section title="Size against error">
            <Chart />
          </Section>
        )}
        {unit && (
          <Section title={unit.name === chosenUnit.value ? "Unit" : "The noisiest unit"}>
            <code>{unit.name}</code>
            <UnitFacts unit={unit} />
            <div class="buttons">
              <KeepButton unit={unit} />
              <button onClick={() => show(unit)}>Show in the graph</button>
            </div>
          </Section>
        )}
      </div>
      <button class="recipe" onClick={() => save(new Blob([`${JSON.stringify(recipe, null, 2)}\n`]), ".recipe.json")}>
        Save the recipe
      </button>
    </>
  );
}
