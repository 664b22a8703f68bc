// Every unit, with its own error and the error that has built up by there.

import { useSignal } from "@preact/signals";
import type { Unit } from "stepdown";
import { formatBytes, formatDecibels } from "../format";
import { Rows } from "../widgets/rows";
import { chosenUnit } from "./state";
import { KeepButton } from "./unit";

const ORDERS = {
  Unit: () => 0,
  "Own error": (unit: Unit) => unit.own_decibels ?? 999,
  Accumulated: (unit: Unit) => unit.accumulated_decibels ?? 999,
  Size: (unit: Unit) => -unit.bytes,
};
type Order = keyof typeof ORDERS;

/** At this ratio a bar is empty, and at 0 dB it is full. */
const QUIET_DB = 60;

function Noise({ decibels }: { decibels: number | null }) {
  const share = decibels === null ? 0 : Math.min(1, Math.max(0, 1 - decibels / QUIET_DB));
  return (
    <span class={decibels !== null && decibels < 20 ? "noise loud" : "noise"} style={{ "--share": `${100 * share}%` }}>
      {decibels === null ? "" : formatDecibels(decibels)}
    </span>
  );
}

export function UnitTable({ units }: { units: Unit[] }) {
  const order = useSignal<Order>("Unit");
  const sorted = units.toSorted((a, b) => ORDERS[order.value](a) - ORDERS[order.value](b));
  const heading = (name: Order) => (
    <button
      aria-pressed={order.value === name}
      title={`Sort by ${name.toLowerCase()}`}
      onClick={() => (order.value = name)}
    >
      {name}
    </button>
  );
  function row(index: number) {
    const unit = sorted[index];
    return (
      unit && (
        <div class="unit" aria-current={unit.name === chosenUnit.value}>
          <button class="name" title={unit.name} onClick={() => (chosenUnit.value = unit.name)}>
            <bdi>{unit.name}</bdi>
          </button>
          <span class={unit.wanted ? "precision raised" : "precision"} title={unit.reason ?? undefined}>
            {unit.precision}
          </span>
          <Noise decibels={unit.own_decibels} />
          <Noise decibels={unit.accumulated_decibels} />
          <span class="size">{unit.bytes >= 64 && formatBytes(unit.bytes)}</span>
          <KeepButton unit={unit} short />
        </div>
      )
    );
  }
  return (
    <div class="units">
      <div class="unit heading">
        {heading("Unit")}
        <span>Precision</span>
        {heading("Own error")}
        {heading("Accumulated")}
        {heading("Size")}
      </div>
      <Rows label="Units" count={sorted.length} rowHeight={28} current={-1} row={row} />
    </div>
  );
}
