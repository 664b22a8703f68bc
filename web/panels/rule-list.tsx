import type { ReadonlySignal } from "@preact/signals";
import { Core } from "../core/client";
import { options, switchRule } from "../state/model";
import { Switch } from "../widgets/controls";
import { useAnswer } from "../widgets/hooks";

export function RuleSwitch({ name }: { name: string }) {
  return (
    <Switch label={`Use ${name}`} on={!options.value.disable?.includes(name)} onChange={(on) => switchRule(name, on)} />
  );
}

export function RuleList({ filter }: { filter: ReadonlySignal<string> }) {
  const rules = useAnswer(() => () => Core.askIdle((api) => api.rules())) ?? [];
  const words = filter.value.toLowerCase().split(/\s+/);
  const listed = rules.filter(({ name, stage, summary }) =>
    words.every((word) => `${name} ${stage} ${summary}`.toLowerCase().includes(word)),
  );
  const stages = [...new Set(listed.map(({ stage }) => stage))];
  return (
    <div class="rule-list">
      {rules.length > 0 && listed.length === 0 && <p class="empty">No rule matches.</p>}
      {stages.map((stage) => (
        <section key={stage}>
          <h2>{stage}</h2>
          {listed
            .filter((rule) => rule.stage === stage)
            .map(({ name, summary }) => (
              <div key={name}>
                <strong title={name}>{name}</strong>
                <RuleSwitch name={name} />
                <p>{summary}</p>
              </div>
            ))}
        </section>
      ))}
    </div>
  );
}
