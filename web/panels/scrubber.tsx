// The whole history on one line: stages, the op count, and where the user is.

import { useComputed } from "@preact/signals";
import type { Outline } from "../core/protocol";
import { formatCount } from "../format";
import { lastStep, outline, ruleAt } from "../state/model";
import { verdicts } from "../state/numbers";
import { pinned, step } from "../state/place";
import { goToStep, togglePin } from "../state/stepping";
import { Icon, IconButton } from "../widgets/icon";

const CURVE_POINTS = 500;
const MAX_MARKS = 200;

export function Scrubber() {
  const [at, last] = [step.value, lastStep.value];
  const history = useComputed(() => outline.value && sketch(outline.value)).value;
  const failed = useComputed(() =>
    (verdicts.value ?? []).flatMap(({ verdict }, index) => (verdict === "differs" ? [index + 1] : [])),
  );
  const share = (steps: number) => `${(100 * steps) / Math.max(1, last)}%`;
  return (
    <section class="scrubber" aria-label="History">
      <div class="transport">
        <IconButton icon="first" label="Source" disabled={at === 0} onClick={() => goToStep(0)} />
        <IconButton icon="previous" label="Previous step" disabled={at === 0} onClick={() => goToStep(at - 1)} />
        <IconButton icon="next" label="Next step" disabled={at === last} onClick={() => goToStep(at + 1)} />
        <IconButton icon="last" label="Result" disabled={at === last} onClick={() => goToStep(last)} />
      </div>
      <div class="history" hidden={last === 0}>
        <svg viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true">
          <path class="area" d={`${history?.curve ?? "M0 0"}V100H0z`} />
          <path
            class="area past"
            d={`${history?.curve ?? "M0 0"}V100H0z`}
            style={{ clipPath: `inset(0 ${share(last - at)} 0 0) view-box` }}
          />
          <path class="curve" d={history?.curve} />
        </svg>
        {history?.stages.map(({ name, start, count }) => (
          <span key={start} class="band" style={{ left: share(start), width: share(count) }}>
            <span>{name}</span>
          </span>
        ))}
        {failed.value.slice(0, MAX_MARKS).map((bad) => (
          <i key={bad} class="failure" style={{ left: share(bad) }}>
            <Icon name="cross" />
          </i>
        ))}
        {pinned.value !== null && (
          <i
            class="range"
            style={{ left: share(Math.min(at, pinned.value)), width: share(Math.abs(at - pinned.value)) }}
          />
        )}
        <input
          class="track"
          type="range"
          aria-label="Step"
          aria-valuetext={`${at}, ${ruleAt(at)?.name ?? "source"}`}
          max={last}
          value={at}
          onInput={({ currentTarget }) => goToStep(currentTarget.valueAsNumber)}
        />
        <i class="head" style={{ left: share(at) }} />
      </div>
      <span class="position" style={{ minWidth: `${9 + 2 * formatCount(last).length}ch` }}>
        step <strong>{formatCount(at)}</strong> of {formatCount(last)}
      </span>
      <button
        aria-pressed={pinned.value !== null}
        disabled={last === 0}
        title="Pin this step, then go to any other"
        onClick={togglePin}
      >
        <Icon name="pin" />
        {pinned.value === null
          ? "Compare"
          : `With ${pinned.value === 0 ? "source" : `step ${formatCount(pinned.value)}`}`}
      </button>
    </section>
  );
}

function sketch({ rules, ruleOf, opCounts }: Outline) {
  const most = opCounts.reduce((a, b) => Math.max(a, b), 1);
  const samples = Math.min(CURVE_POINTS, ruleOf.length);
  const points = Array.from({ length: samples + 1 }, (_, index) => {
    const share = index / Math.max(1, samples);
    return `${1000 * share} ${100 - (96 * (opCounts[Math.round(share * ruleOf.length)] ?? 0)) / most}`;
  });
  const stages: { name: string; start: number; count: number }[] = [];
  ruleOf.forEach((rule, start) => {
    const [name, current] = [rules[rule]?.stage ?? "", stages.at(-1)];
    if (current?.name === name) current.count++;
    else stages.push({ name, start, count: 1 });
  });
  return { curve: `M${points.join("L")}`, stages };
}
