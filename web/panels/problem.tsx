import { formatPlace, formatSource, plural } from "../format";
import { lastStep, outline, report, subject } from "../state/model";
import { goToOp } from "../state/picture";
import { problem } from "../state/problem";
import { Icon, IconButton } from "../widgets/icon";
import { WaysToCut } from "./cut";
import { TITLES } from "./wording";

export function Problem() {
  const failure = problem.value;
  if (!failure) return null;
  const { kind, diagnostics } = failure;
  const partition = report.value?.error === failure && report.value.partition;
  const isStaged = kind === "check" && subject.value?.example?.faulty;
  return (
    <div class="problem" role="alert">
      <Icon name="alert" />
      <div tabIndex={0}>
        <strong>
          {TITLES[kind]?.heading ?? "Something went wrong"}
          {diagnostics.length > 1 && `: ${plural(diagnostics.length, "problem")}`}
        </strong>
        <ul>
          {diagnostics.map(({ message, location, help, ops: [op] }, index) => (
            <li key={index}>
              <p>
                {/* The picture shows the ops that the other lines of a failed check list. */}
                <Prose text={kind === "check" ? (message.split("\n")[0] ?? "") : message} />
                <code class="where">
                  {[location.path, formatSource(location), formatPlace(location)].filter(Boolean).join(" · ")}
                </code>
                {op !== undefined && outline.value && (
                  <button class="link" onClick={() => goToOp({ step: lastStep.value, item: 2 * op + 1 })}>
                    Show
                  </button>
                )}
              </p>
              {help && help !== diagnostics[index + 1]?.help && (
                <p class="help">
                  <Prose
                    text={isStaged ? "The rule is wrong on purpose. Switch it off to see the model convert." : help}
                  />
                </p>
              )}
            </li>
          ))}
        </ul>
      </div>
      {partition && <WaysToCut partition={partition} />}
      <IconButton icon="cross" label="Dismiss" onClick={() => (problem.value = null)} />
    </div>
  );
}

/** Sets what stands between backticks as code. */
function Prose({ text }: { text: string }) {
  return <>{text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}
