// Cutting the model at its tensors, and the clusters of ops that call for it.

import type { Cluster, Partition } from "stepdown";
import { plural } from "../format";
import { core, lastStep, options, outline, report, setOptions } from "../state/model";
import { goToOp } from "../state/picture";
import { selection } from "../state/place";
import { Facts, Section } from "../widgets/controls";
import { useAnswer } from "../widgets/hooks";
import { IconButton } from "../widgets/icon";

type Side = "from" | "to";

const MAX_CLUSTERS = 12;
const MAX_NAMES = 4;
const SIDES: [Side, string][] = [
  ["from", "Starts at"],
  ["to", "Ends at"],
];
const CLASSES: Partial<Record<Cluster["class"], string>> = { flex: "TensorFlow only", custom: "Needs a custom op" };

function addCut(side: Side, names: string[]): void {
  setOptions({ [side]: [...new Set([...(options.value[side] ?? []), ...names])] });
}

/** The buttons that leave out all that is refused. */
export function WaysToCut({ partition: { from, to } }: { partition: Partition }) {
  return (
    <div class="buttons">
      {to.length > 0 && <button onClick={() => setOptions({ to })}>Convert the part before</button>}
      {from.length > 0 && <button onClick={() => addCut("from", from)}>Convert the part after</button>}
    </div>
  );
}

/** For the selected op. */
export function CutHere() {
  const name = useAnswer(() => {
    const [worker, item] = [core.value, selection.value?.item];
    const isOp = item !== undefined && item % 2 === 1 && outline.value?.kind === "model";
    return worker && isOp ? () => worker.ask((api) => api.tensorName((item - 1) / 2)) : null;
  });
  if (!name) return null;
  return (
    <Section title="Cut the model">
      <code class="tensor">{name}</code>
      <div class="buttons">
        <button onClick={() => addCut("from", [name])}>Start here</button>
        <button onClick={() => addCut("to", [name])}>End here</button>
      </div>
    </Section>
  );
}

/** Where the model is cut now. */
export function Cuts() {
  const cuts = SIDES.flatMap(([side, label]) => (options.value[side] ?? []).map((name) => ({ side, label, name })));
  if (cuts.length === 0) return null;
  const undo = (side: Side, name: string) =>
    setOptions({ [side]: options.value[side]?.filter((other) => other !== name) });
  return (
    <Section title="Only a part">
      {cuts.map(({ side, label, name }) => (
        <div key={side + name} class="titled">
          <p class="aside">
            {label} <code class="tensor">{name}</code>
          </p>
          <IconButton icon="cross" label={`Undo the cut at ${name}`} onClick={() => undo(side, name)} />
        </div>
      ))}
    </Section>
  );
}

function some(names: string[]): string {
  const distinct = [...new Set(names)];
  const more = distinct.length - MAX_NAMES;
  return distinct.slice(0, MAX_NAMES).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function Clusters() {
  const [clusters, diagnostics] = [report.value?.partition?.clusters, report.value?.error?.diagnostics];
  if (!clusters) return null;
  // A message names the op, gives the reason, and may count how often it occurs.
  const reason = (index: number) => diagnostics?.[index]?.message.replace(/^.*?: | \(\d+ times.*$/g, "") ?? "";
  return (
    <Section title={`What LiteRT cannot run · ${plural(clusters.length, "cluster")}`}>
      {clusters.slice(0, MAX_CLUSTERS).map(({ class: kind, operators, ops: [op = 0], reasons, inputs, outputs }) => (
        <div key={op} class="cluster">
          <button class="op-link" onClick={() => goToOp({ step: lastStep.value, item: 2 * op + 1 })}>
            <i />
            <span class="label">{CLASSES[kind] ?? "Impossible"}</span>
            <code>{plural(operators.length, "op")}</code>
          </button>
          <Facts
            rows={[
              ["Ops", some(operators.map((name) => name.replace(/^\w+\./, "")))],
              ["Why", [...new Set(reasons.map(reason))].join("; ")],
              ["Takes", some(inputs)],
              ["Gives", some(outputs)],
            ]}
          />
        </div>
      ))}
      {clusters.length > MAX_CLUSTERS && <p class="aside">and {clusters.length - MAX_CLUSTERS} more</p>}
    </Section>
  );
}
