// The core lists the options, so this panel has the same ones as the command line.

import { useSignal } from "@preact/signals";
import { Core } from "../core/client";
import type { OptionInfo } from "../core/protocol";
import { modelName, options, setOptions } from "../state/model";
import { dialog } from "../state/place";
import { asFailure } from "../state/problem";
import { Dialog, FileButton, Switch } from "../widgets/controls";
import { useAnswer } from "../widgets/hooks";
import { IconButton } from "../widgets/icon";

export function OptionsDialog() {
  const list = useAnswer(() => () => Core.askIdle((api) => api.optionList()));
  const command = useAnswer(() => {
    const [chosen, name] = [options.value, modelName.value];
    return () => Core.askIdle((api) => api.commandLine(chosen, name));
  });
  return (
    <Dialog title="Options" onClose={() => (dialog.value = null)}>
      {list?.map((info) => (
        <Option key={info.key} info={info} />
      ))}
      <p class="command">
        <span class="aside">The same on the command line</span>
        <code>{command}</code>
      </p>
    </Dialog>
  );
}

/** A list or a map as its flag takes it, with spaces between the uses. */
function spell(value: unknown): string {
  if (typeof value === "string" || typeof value === "number") return String(value);
  if (Array.isArray(value)) return value.join(" ");
  return Object.entries(value ?? {})
    .map(([name, sizes]) => `${name}=${[sizes].flat().join("x")}`)
    .join(" ");
}

function Option({ info: { key, flag, kind, example, help } }: { info: OptionInfo }) {
  const mistake = useSignal("");
  const [label, value] = [`--${flag}`, options.value[key]];
  const set = (next: unknown) => setOptions({ [key]: next });
  const isNegated = flag.startsWith("no-");

  async function parse(text: string): Promise<void> {
    try {
      // A space parts two uses, unless it is inside one, as in `x = [1, 3]`.
      const uses = text
        .replace(/\s*([=,])\s*/g, "$1")
        .split(/\s+/)
        .filter(Boolean);
      set(
        (await Core.askIdle((api) => api.parseOption(key, kind === "text" ? [text].filter(Boolean) : uses))) ??
          undefined,
      );
      mistake.value = "";
    } catch (error) {
      mistake.value = asFailure(error).diagnostics[0]?.message ?? "";
    }
  }

  return (
    <div class="option">
      <div>
        <code>{label}</code>
        <p>{help}</p>
        {mistake.value && (
          <p class="mistake" role="alert">
            {mistake.value}
          </p>
        )}
      </div>
      {kind === "flag" ? (
        <Switch label={label} on={value === !isNegated} onChange={(on) => set(on !== isNegated)} />
      ) : kind === "choice" ? (
        <select
          aria-label={label}
          value={spell(value)}
          onChange={({ currentTarget }) => set(currentTarget.value || undefined)}
        >
          <option value="">default</option>
          {example.split("|").map((word) => (
            <option key={word}>{word}</option>
          ))}
        </select>
      ) : kind === "file" ? (
        <div class="buttons">
          <FileButton label={value instanceof File ? value.name : "Choose a file…"} onFile={set} />
          {value !== undefined && <IconButton icon="cross" label={`Clear ${label}`} onClick={() => set(undefined)} />}
        </div>
      ) : (
        <input
          type="text"
          aria-label={label}
          aria-invalid={mistake.value !== ""}
          placeholder={example}
          spellcheck={false}
          defaultValue={spell(value)}
          onChange={({ currentTarget }) => void parse(currentTarget.value)}
        />
      )}
    </div>
  );
}
