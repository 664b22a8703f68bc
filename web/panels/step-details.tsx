import { formatCount, formatError, plural } from "../format";
import { core, lastStep, options, outline, report, ruleAt } from "../state/model";
import { verdicts } from "../state/numbers";
import { mode, pinned, selection, span, step } from "../state/place";
import { Facts, Section } from "../widgets/controls";
import { useAnswer } from "../widgets/hooks";
import { Clusters, Cuts } from "./cut";
import { OpLinks } from "./op-link";
import { Operators, Result } from "./result";
import { RuleSwitch } from "./rule-list";
import { Outcome } from "./timeline";

const NUMERICS = {
  exact: "Exact",
  rounding: "Equal up to rounding",
  approximate: "An approximation",
  quantizing: "Rounds to fewer bits",
};
const VERDICTS = {
  matches: "Same numbers",
  rounding: "Same up to rounding",
  unchecked: "Not checked",
  differs: "Changes the numbers",
};

export function StepDetails() {
  const { from, to } = span.value;
  const change = useAnswer(() => {
    const [worker, steps] = [core.value, span.value];
    return worker && outline.value && steps.to > steps.from && !selection.value
      ? () => worker.ask((api) => api.change(steps.from, steps.to))
      : null;
  });
  if (!outline.value) return null;
  const notes = [
    ...(report.value?.warnings ?? []),
    ...(report.value?.assumptions ?? []).map((text) => `Assumes: ${text}`),
  ];
  const atResult = mode.value === "model" && step.value === lastStep.value && !report.value?.error && report.value;
  const switchedOff = options.value.disable ?? [];
  return (
    <>
      <section class="section lead">
        {pinned.value !== null && to > from ? (
          <>
            <small>Comparison</small>
            <h2>
              {from === 0 ? "Source" : `Step ${formatCount(from)}`} to step {formatCount(to)}
            </h2>
            <p>All that {plural(to - from, "step")} changed.</p>
          </>
        ) : atResult ? (
          <Result report={atResult} />
        ) : (
          <Step />
        )}
      </section>
      <Cuts />
      <Clusters />
      {notes.length > 0 && (
        <Section title="Notes on this conversion">
          {notes.map((note) => (
            <p key={note} class="note">
              {note}
            </p>
          ))}
        </Section>
      )}
      {switchedOff.length > 0 && (
        <Section title="Switched off">
          {switchedOff.map((name) => (
            <div key={name} class="titled">
              <code>{name}</code>
              <RuleSwitch name={name} />
            </div>
          ))}
        </Section>
      )}
      {atResult && !selection.value && <Operators report={atResult} />}
      {!atResult && change && change.removed.count > 0 && (
        <Section title={`Removed · ${formatCount(change.removed.count)}`}>
          <OpLinks ops={change.removed} withPath />
        </Section>
      )}
      {!atResult && change && change.added.count > 0 && (
        <Section title={`Added · ${formatCount(change.added.count)}`}>
          <OpLinks ops={change.added} />
        </Section>
      )}
      {!selection.value && (
        <p class="aside hint">Select an op to see its attributes, its values, and where it came from.</p>
      )}
    </>
  );
}

function Step() {
  const [rule, verdict] = [ruleAt(step.value), verdicts.value?.[step.value - 1]];
  if (!rule) {
    const inputs = outline.value?.inputs.slice(0, 12) ?? [];
    return (
      <>
        <small>Step 0</small>
        <h2>Source</h2>
        <p>The model as it was read, before any rewrite.</p>
        <Facts
          rows={inputs.map(({ name, shape, elem }) => [name, `${shape.map((size) => size ?? "?").join("×")} ${elem}`])}
        />
      </>
    );
  }
  return (
    <>
      <small>
        Step {formatCount(step.value)} · {rule.stage}
      </small>
      <div class="titled">
        <h2>{rule.name.split(/(?<=_)/).flatMap((word) => [word, <wbr />])}</h2>
        {rule.numerics && <RuleSwitch name={rule.name} />}
      </div>
      <p>{rule.summary}</p>
      {verdict && (
        <p class={`verdict ${verdict.verdict}`}>
          <Outcome outcome={verdict.verdict} />
          <span>
            {VERDICTS[verdict.verdict]}
            {verdict.verdict !== "unchecked" &&
              (verdict.error === 0 ? ", exactly" : `, error ${formatError(verdict.error)}`)}
            {verdict.detail && <small>{verdict.detail}</small>}
          </span>
        </p>
      )}
      {!selection.value && (
        <Facts
          rows={[
            ["Promise", rule.numerics && NUMERICS[rule.numerics]],
            ["Written in", rule.source?.replace(/^crates.\w+.src./, "")],
          ]}
        />
      )}
    </>
  );
}
