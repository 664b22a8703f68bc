import { useSignal } from "@preact/signals";
import { outline } from "../state/model";
import { tab } from "../state/place";
import { Choice } from "../widgets/controls";
import { OpList } from "./op-list";
import { RuleList } from "./rule-list";
import { Timeline } from "./timeline";

const TABS = {
  steps: { title: "Steps", hint: "Filter by rule or stage", List: Timeline },
  ops: { title: "Ops", hint: "Search by name, op, type or shape", List: OpList },
  rules: { title: "Rules", hint: "Filter rules", List: RuleList },
};
type Tab = keyof typeof TABS;

export function Sidebar() {
  const tabs: Tab[] = outline.value?.kind === "passes" ? ["steps", "ops"] : ["steps", "ops", "rules"];
  return (
    <aside class="sidebar" aria-label="Lists">
      <Choice
        look="tabs"
        label="List"
        options={tabs.map((name) => [name, TABS[name].title])}
        value={tab.value}
        onChange={(next) => (tab.value = next)}
      />
      <Filtered key={tab.value} {...TABS[tab.value]} />
    </aside>
  );
}

function Filtered({ hint, List }: (typeof TABS)[Tab]) {
  const filter = useSignal("");
  return (
    <>
      <input
        type="search"
        aria-label={hint}
        placeholder={hint}
        spellcheck={false}
        onInput={({ currentTarget }) => (filter.value = currentTarget.value)}
      />
      <List filter={filter} />
    </>
  );
}
