// The steps by stage and rule. All firings of a rule in a stage fold into one row.

import { type ReadonlySignal, useComputed, useSignal } from "@preact/signals";
import type { StepCheck, Verdict } from "stepdown";
import type { Rule } from "../core/protocol";
import { formatCount, plural } from "../format";
import { core, lastStep, outline, status } from "../state/model";
import { checkingSteps, checkSteps, verdicts } from "../state/numbers";
import { step } from "../state/place";
import { goToStep } from "../state/stepping";
import { useAnswer } from "../widgets/hooks";
import { Icon } from "../widgets/icon";
import { Rows } from "../widgets/rows";

interface Group {
  key: string;
  name: string;
  depth: number;
  steps: number[];
  outcome?: Verdict;
  rules: Group[];
}

/** A stage, a rule, or the number of one step. */
type Row = Group | number;

/** A row shows the worst verdict of its steps. */
const BEST_FIRST: (Verdict | undefined)[] = [undefined, "matches", "rounding", "unchecked", "differs"];

function group(rules: Rule[], ruleOf: Uint32Array, checked: StepCheck[] | null, filter: string): Group[] {
  const stages = new Map<string, Group>();
  const words = filter.toLowerCase().split(/\s+/);
  const parents = rules.map(({ name, stage }, index) => {
    if (!words.every((word) => `${stage} ${name}`.toLowerCase().includes(word))) return [];
    const outer = stages.get(stage) ?? { key: stage, name: stage, depth: 0, steps: [], rules: [] };
    const inner: Group = { key: `${index}/${name}`, name, depth: 1, steps: [], rules: [] };
    stages.set(stage, outer);
    outer.rules.push(inner);
    return [outer, inner];
  });
  ruleOf.forEach((rule, index) => {
    const outcome = checked?.[index]?.verdict;
    for (const parent of parents[rule] ?? []) {
      parent.steps.push(index + 1);
      if (BEST_FIRST.indexOf(outcome) > BEST_FIRST.indexOf(parent.outcome)) parent.outcome = outcome;
    }
  });
  return [...stages.values()];
}

export function Timeline({ filter }: { filter: ReadonlySignal<string> }) {
  const toggled = useSignal(new Set<string>());
  const range = useSignal<[number, number]>([0, 0]);
  const stages = useComputed(() =>
    outline.value ? group(outline.value.rules, outline.value.ruleOf, verdicts.value, filter.value) : [],
  );
  const isOpen = ({ key, depth }: Group) => toggled.value.has(key) === (depth === 1);
  const rows = useComputed(() =>
    stages.value.flatMap((stage): Row[] => [
      stage,
      ...(isOpen(stage) ? stage.rules : []).flatMap((rule) => [rule, ...(isOpen(rule) ? rule.steps : [])]),
    ]),
  );
  const labels = useAnswer(() => {
    const [from, steps] = [core.value, rows.value.slice(...range.value).filter((row) => typeof row === "number")];
    if (!from || steps.length === 0) return null;
    return async () =>
      new Map((await from.ask((api) => api.stepLabels(steps))).map((label, index) => [steps[index], label]));
  });
  const at = step.value;
  const current = rows.value.findLastIndex((row) => (typeof row === "number" ? row === at : row.steps.includes(at)));

  function toggle({ key }: Group): void {
    const next = new Set(toggled.value);
    if (!next.delete(key)) next.add(key);
    toggled.value = next;
  }

  function row(index: number) {
    const item = rows.value[index] ?? 0;
    if (typeof item === "number") {
      return (
        <div class="row depth-2" aria-current={index === current}>
          <button onClick={() => goToStep(item)}>
            <span class="count">{formatCount(item)}</span>
            <span class="label">{labels?.get(item)}</span>
            <Outcome outcome={verdicts.value?.[item - 1]?.verdict} />
          </button>
        </div>
      );
    }
    const { name, depth, steps, outcome } = item;
    if (outline.value?.kind === "passes" && depth === 1) {
      const [only = 0] = steps;
      return (
        <div class="row depth-2" aria-current={index === current}>
          <button title={name} onClick={() => goToStep(only)}>
            <span class="label">{name}</span>
            <span class="count">{plural(outline.value.opCounts[only] ?? 0, "op")}</span>
          </button>
        </div>
      );
    }
    return (
      <div class={`row depth-${depth}`} aria-current={index === current}>
        <button
          class="twisty"
          aria-label={`${depth ? "Steps" : "Rules"} of ${name}`}
          aria-expanded={isOpen(item)}
          onClick={() => toggle(item)}
        >
          <Icon name="chevron" />
        </button>
        <button
          title={name}
          onClick={() =>
            goToStep((depth ? steps.find((other) => other > at && index === current) : null) ?? steps[0] ?? 0)
          }
        >
          <span class="label">{name}</span>
          <span class="count">
            {index === current && steps.length > 1 && `${formatCount(steps.indexOf(at) + 1)} / `}
            {formatCount(steps.length)}
          </span>
          <Outcome outcome={outcome} />
        </button>
      </div>
    );
  }

  if (rows.value.length === 0) {
    return (
      <p class="empty">
        {lastStep.value > 0
          ? "No rule of that name fired."
          : status.value.phase === "converting"
            ? "Converting…"
            : "No steps."}
      </p>
    );
  }
  return (
    <>
      <Rows
        label="Steps"
        count={rows.value.length}
        rowHeight={28}
        current={current}
        row={row}
        onRange={(start, end) => (range.value = [start, end])}
      />
      {outline.value?.kind === "model" && !verdicts.value && (
        <button class="wide" disabled={checkingSteps.value} onClick={() => void checkSteps()}>
          {checkingSteps.value ? "Checking every step…" : "Check every step"}
        </button>
      )}
    </>
  );
}

export function Outcome({ outcome }: { outcome?: Verdict }) {
  if (!outcome) return null;
  return (
    <span class={`outcome ${outcome}`} role="img" aria-label={outcome} title={outcome}>
      <Icon name={({ matches: "check", rounding: "check", differs: "cross", unchecked: "dash" } as const)[outcome]} />
    </span>
  );
}
