import type { Details } from "../core/protocol";
import { formatBytes, formatCount, formatFlops, formatPlace, formatSource } from "../format";
import { core, outline, ruleAt } from "../state/model";
import { enter } from "../state/picture";
import { chosenMode, selection, step } from "../state/place";
import { goToStep } from "../state/stepping";
import { UnitSection } from "../quantize/unit";
import { Facts, Section } from "../widgets/controls";
import { useAnswer } from "../widgets/hooks";
import { IconButton } from "../widgets/icon";
import { CutHere } from "./cut";
import { More, OpLink, OpLinks } from "./op-link";
import { ValuesSection } from "./values";

export function OpDetails() {
  const details = useAnswer(() => {
    const [from, ref] = [core.value, selection.value];
    if (!from || !ref) return null;
    const now = outline.value?.kind === "model" ? { ...ref, step: step.value } : ref;
    return () => from.ask((api) => api.describe(now));
  });
  if (!details || !selection.value) return null;
  const { op, name, results, work, opens, inputs, users, attributes, declined } = details;
  return (
    <>
      <section class="section lead">
        <small>{name}</small>
        <div class="titled">
          <h2>{op.title}</h2>
          <IconButton icon="cross" label="Clear the selection" onClick={() => (selection.value = null)} />
        </div>
        <Facts
          rows={[
            [results.length > 1 ? "Results" : "Result", results.map((type) => type.replace(" ", "\u00a0")).join(", ")],
            ["Layer", op.location?.path],
            ["Source", op.location && formatSource(op.location)],
            ["In the file", op.location && formatPlace(op.location)],
            [
              "Cost",
              work &&
                [work.flops && formatFlops(work.flops), work.bytes && formatBytes(work.bytes)]
                  .filter(Boolean)
                  .join(", "),
            ],
          ]}
        />
        <div class="buttons">
          {opens.map((place) => (
            <button key={place.region} onClick={() => enter(place, op.ref.step)}>
              Open {place.label}
            </button>
          ))}
        </div>
      </section>
      {declined.length > 0 && (
        <Section title="Why not">
          {declined.map(([rule, reason]) => (
            <p key={rule} class="declined">
              <code>{rule}</code>
              {reason}
            </p>
          ))}
        </Section>
      )}
      <UnitSection />
      {results.length > 0 && <ValuesSection />}
      {attributes.length > 0 && (
        <Section title="Attributes">
          <div class="attributes">
            <Facts rows={attributes} />
          </div>
        </Section>
      )}
      {inputs.count > 0 && (
        <Section title="Inputs">
          {inputs.first.map(({ role, from }, index) => (
            <OpLink key={index} op={from} role={role} />
          ))}
          <More of={inputs} />
        </Section>
      )}
      {users.count > 0 && (
        <Section title="Used by">
          <OpLinks ops={users} />
        </Section>
      )}
      <CutHere />
      <Lineage {...details} />
    </>
  );
}

function Lineage({ sources, madeBy, removedBy, becomes }: Details) {
  return (
    <>
      {sources.count > 0 && (
        <Section title="Comes from">
          <OpLinks ops={sources} withPath />
        </Section>
      )}
      {madeBy.length > 0 && (
        <Section title="Made by">
          {madeBy.map((at) => (
            <StepLink key={at} at={at} />
          ))}
        </Section>
      )}
      {removedBy !== null && (
        <Section title={becomes.count > 0 ? "Becomes" : "Removed by"}>
          <StepLink at={removedBy} />
          <OpLinks ops={becomes} />
        </Section>
      )}
    </>
  );
}

function StepLink({ at }: { at: number }) {
  function go(): void {
    goToStep(at);
    if (chosenMode.value === "model") chosenMode.value = "split";
  }
  return (
    <button class="op-link step-link" aria-current={at === step.value} onClick={go}>
      <span class="label">{ruleAt(at)?.name}</span>
      <code>step {formatCount(at)}</code>
    </button>
  );
}
