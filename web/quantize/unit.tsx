// One unit: its values, the range that was chosen for them, and its precision.

import type { Unit } from "stepdown";
import { formatBytes, formatDecibels, formatNumber } from "../format";
import { options, status } from "../state/model";
import { selection } from "../state/place";
import { Facts, Section } from "../widgets/controls";
import { keep, quantization } from "./state";

export function KeepButton({ unit, short }: { unit: Unit; short?: boolean }) {
  const isKept = Object.hasOwn(options.value.keep ?? {}, unit.name);
  const next = isKept ? undefined : (unit.better ?? undefined);
  const label = isKept ? "Reset" : `Keep at ${next}`;
  const text = short && !isKept ? "Raise" : label;
  const isBusy = status.value.phase === "converting" || status.value.phase === "reading";
  return isKept || next ? (
    <button
      class={short ? "link" : undefined}
      disabled={isBusy}
      aria-label={`${text}: ${unit.name}`}
      title={label}
      onClick={() => keep(unit, next)}
    >
      {text}
    </button>
  ) : null;
}

function Histogram({ span: [low, high], counts, chosen }: NonNullable<Unit["histogram"]>) {
  // The tails decide the range, and would not show on a linear scale.
  const tallest = Math.log1p(Math.max(1, ...counts));
  const bars = counts.map((count, index) =>
    count ? `M${index + 0.1} 40v${(-38 * Math.log1p(count)) / tallest}h.8V40z` : "",
  );
  const [from = 0, to = 0] = chosen?.map((value) => ((value - low) / (high - low)) * counts.length) ?? [];
  return (
    <figure class="histogram ranged">
      <svg
        viewBox={`0 0 ${counts.length} 40`}
        preserveAspectRatio="none"
        role="img"
        aria-label="Histogram of its values, with the chosen range"
      >
        {chosen && <rect x={from} width={to - from} height="40" />}
        <path d={bars.join("")} />
        {chosen && <path class="ends" d={`M${from} 0v40M${to} 0v40`} />}
      </svg>
      <figcaption>
        <span>{formatNumber(low)}</span>
        <span>logarithmic counts</span>
        <span>{formatNumber(high)}</span>
      </figcaption>
    </figure>
  );
}

export function UnitFacts({ unit }: { unit: Unit }) {
  const { histogram, own_decibels: own, accumulated_decibels: accumulated, bytes, float_bytes } = unit;
  return (
    <div class="values">
      {histogram && <Histogram {...histogram} />}
      <Facts
        rows={[
          ["Precision", unit.precision + (unit.reason ? `, as ${unit.reason}` : "")],
          ["Range", histogram?.chosen?.map(formatNumber).join(" to ")],
          ["Own error", own === null ? null : formatDecibels(own)],
          ["In all", accumulated === null ? null : formatDecibels(accumulated)],
          ["Weights", float_bytes >= 64 ? `${formatBytes(bytes)}, from ${formatBytes(float_bytes)}` : null],
        ]}
      />
    </div>
  );
}

/** For the inspector, if the selected op is a unit. */
export function UnitSection() {
  const item = selection.value?.item;
  const unit = quantization.value?.units.find(({ op, float_op }) => item === 2 * op + 1 || item === 2 * float_op + 1);
  return unit ? (
    <Section title="Quantization">
      <UnitFacts unit={unit} />
      <div class="buttons">
        <KeepButton unit={unit} />
      </div>
    </Section>
  ) : null;
}
