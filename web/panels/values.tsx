// The numbers in the selected tensor, before and after.

import { signal, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Stopped } from "../core/client";
import type { Summary, Values } from "../core/protocol";
import { imageAsInput } from "../files";
import { formatCount, formatNumber } from "../format";
import { prepare } from "../graph/canvas";
import { options, outline } from "../state/model";
import { compute, valueInputs } from "../state/numbers";
import { selection, span } from "../state/place";
import { asFailure, fail } from "../state/problem";
import { palette } from "../state/theme";
import { Choice, Facts, FileButton, Section } from "../widgets/controls";
import { useAnswer } from "../widgets/hooks";

const SIDES: [keyof Values, string][] = [
  ["before", "Before"],
  ["after", "After"],
  ["difference", "Difference"],
];

/** Running a model costs time, so it waits to be asked, once. */
const wanted = signal(false);

async function upload(file: File): Promise<void> {
  valueInputs.value = file.type.startsWith("image/") ? await imageAsInput(file, outline.value?.inputs[0]) : file;
  wanted.value = true;
}

export function ValuesSection() {
  const [side, slice, busy] = [useSignal<keyof Values>("after"), useSignal(0), useSignal(false)];
  const answer = useAnswer<Values | string>(() => {
    const [ref, { from, to }, at] = [selection.value, span.value, slice.value];
    const chosen = { ...options.value, inputs: valueInputs.value ?? options.value.inputs };
    if (!ref || !wanted.value || !outline.value) return null;
    return async () => {
      busy.value = true;
      try {
        return await compute((api) => api.values({ op: ref, from, to, slice: at }, chosen));
      } catch (error) {
        return error instanceof Stopped ? "" : (asFailure(error).diagnostics[0]?.message ?? "");
      } finally {
        busy.value = false;
      }
    };
  });
  const values = typeof answer === "object" ? answer : null;
  const sides = SIDES.filter(([name]) => values?.[name]);
  const shown = sides.find(([name]) => name === side.value)?.[0] ?? sides[0]?.[0];
  const summary = shown && values?.[shown];
  return (
    <Section title="Values">
      {typeof answer === "string" && <p class="aside">No values: {answer}</p>}
      {summary && (
        <div class="values" aria-busy={busy.value}>
          {sides.length > 1 && (
            <Choice label="Side" options={sides} value={shown} onChange={(next) => (side.value = next)} />
          )}
          {summary.map.cells.length > 1 && <HeatMap summary={summary} />}
          {summary.map.slices > 1 && (
            <label class="slice">
              Slice {Math.min(slice.value + 1, summary.map.slices)} of {formatCount(summary.map.slices)}
              <input
                type="range"
                max={summary.map.slices - 1}
                value={slice.value}
                onInput={({ currentTarget }) => (slice.value = currentTarget.valueAsNumber)}
              />
            </label>
          )}
          <Statistics summary={summary} />
        </div>
      )}
      {wanted.value && (
        <p class="aside">
          {busy.value && !summary ? "Running…" : `On ${valueInputs.value?.name ?? "the inputs of the check"}.`}
        </p>
      )}
      <div class="buttons">
        {!wanted.value && <button onClick={() => (wanted.value = true)}>Show values</button>}
        <FileButton
          label="Use my inputs…"
          accept=".npz,.npy,image/*"
          onFile={(file) => void upload(file).catch(fail)}
        />
        {valueInputs.value && <button onClick={() => (valueInputs.value = null)}>Use samples</button>}
      </div>
    </Section>
  );
}

function Statistics({ summary: { type, statistics, first } }: { summary: Summary }) {
  const { min, max, mean, deviation, zeros, count, histogram } = statistics;
  const notFinite = statistics.nans + statistics.infinities;
  const tallest = Math.max(1, ...histogram);
  const bars = histogram.map((bin, index) =>
    bin ? `M${index + 0.1} 40v${-Math.max(0.8, (40 * bin) / tallest)}h.8V40z` : "",
  );
  return (
    <>
      {max > min && (
        <figure class="histogram">
          <svg viewBox={`0 0 ${histogram.length} 40`} preserveAspectRatio="none" role="img" aria-label="Histogram">
            <path d={bars.join("")} />
          </svg>
          <figcaption>
            <span>{formatNumber(min)}</span>
            <span>{formatNumber(max)}</span>
          </figcaption>
        </figure>
      )}
      <Facts
        rows={[
          ["Type", type],
          ["Range", count > notFinite ? `${formatNumber(min)} to ${formatNumber(max)}` : null],
          ["Mean", count > notFinite ? `${formatNumber(mean)} ± ${formatNumber(deviation)}` : null],
          ["Zeros", zeros ? `${formatCount(zeros)} of ${formatCount(count)}` : null],
          ["Not finite", notFinite ? formatCount(notFinite) : null],
          ["Begins", first.map(formatNumber).join(", ") + (count > first.length ? ", …" : "")],
        ]}
      />
    </>
  );
}

function HeatMap({ summary: { map } }: { summary: Summary }) {
  const [canvas, colours] = [useRef<HTMLCanvasElement>(null), palette.value];
  const largest = map.cells.reduce((most, cell) => (Number.isFinite(cell) ? Math.max(most, Math.abs(cell)) : most), 0);
  useEffect(() => {
    if (!canvas.current) return;
    const context = prepare(canvas.current, map.width, map.height, 1, 1);
    map.cells.forEach((cell, index) => {
      context.globalAlpha = Number.isFinite(cell) ? Math.abs(cell) / (largest || 1) : 1;
      context.fillStyle = !Number.isFinite(cell) ? colours.text : cell < 0 ? colours.cold : colours.heat;
      context.fillRect(index % map.width, Math.floor(index / map.width), 1, 1);
    });
  }, [map, colours]);
  return (
    <figure class="heat-map">
      <canvas
        ref={canvas}
        role="img"
        aria-label={`Heat map of ${map.axes}`}
        style={{ aspectRatio: String(Math.min(10, Math.max(1.8, map.width / map.height))) }}
      />
      <figcaption>
        <span>{map.axes}</span>
        <span>
          −{formatNumber(largest)} <i /> {formatNumber(largest)}
        </span>
      </figcaption>
    </figure>
  );
}
