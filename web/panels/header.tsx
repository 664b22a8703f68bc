import { useRef } from "preact/hooks";
import { EXAMPLES, STARTER } from "../examples";
import { save } from "../files";
import { formatCount, formatSeconds, plural } from "../format";
import logo from "../logo.svg";
import { decibels } from "../quantize/state";
import { openExample } from "../state/link";
import {
  cancel,
  close,
  convertAgain,
  lastStep,
  modelName,
  openFiles,
  openSubject,
  outline,
  report,
  status,
  subject,
  textSubject,
} from "../state/model";
import { dialog } from "../state/place";
import { fail, problem } from "../state/problem";
import { dark, toggleTheme } from "../state/theme";
import { FileButton, Menu } from "../widgets/controls";
import { Icon, IconButton } from "../widgets/icon";
import { describeCheck, describeProgress, TITLES } from "./wording";

/** The editor is for graphs that a person can read, not for weights. */
const MAX_EDITABLE = 2_000_000;

export function openEditor(): void {
  void openSubject(textSubject(STARTER), {});
}

export function Header() {
  const input = useRef<HTMLInputElement>(null);
  const [current, now] = [subject.value, status.value];
  const [file] = current?.files ?? [];
  const isEditable =
    current?.text === undefined && current?.files.length === 1 && file?.name.toLowerCase().endsWith(".mlir");
  return (
    <header>
      <h1>
        <button class="brand" title="Back to the start" onClick={close}>
          <img src={logo} alt="" width="22" height="22" />
          stepdown
        </button>
      </h1>
      {current && (
        <span class="file-name">
          {now.phase === "viewing" ? current.files.map(({ name }) => name).join(" → ") : modelName.value}
        </span>
      )}
      <div class="summary" role="status">
        <Summary />
      </div>
      {(now.phase === "reading" || now.phase === "converting") && <button onClick={cancel}>Cancel</button>}
      {now.phase === "cancelled" && <button onClick={() => convertAgain()}>Convert</button>}
      <span class="gap" />
      <input
        ref={input}
        id="model-file"
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          openFiles([...(currentTarget.files ?? [])]);
          // So that choosing the same file again counts as a change.
          currentTarget.value = "";
        }}
      />
      <Menu label="Open">
        <button onClick={() => input.current?.click()}>A model, or a log of passes…</button>
        <button onClick={chooseFolder}>A SavedModel’s folder…</button>
        {current && (
          <FileButton
            label="Another model, to compare with this one…"
            onFile={(other) => openFiles([...current.files, other])}
          />
        )}
        <button onClick={openEditor}>The editor</button>
        {file && isEditable && file.size <= MAX_EDITABLE && (
          <button
            onClick={() => void file.text().then((text) => convertAgain(textSubject(text, current?.example)), fail)}
          >
            This model in the editor
          </button>
        )}
        <hr />
        {EXAMPLES.map((example) => (
          <button key={example.name} onClick={() => void openExample(example).catch(fail)}>
            {example.title}
          </button>
        ))}
      </Menu>
      <IconButton
        icon={dark.value ? "sun" : "moon"}
        label={dark.value ? "Light theme" : "Dark theme"}
        onClick={toggleTheme}
      />
      <IconButton icon="keys" label="Keyboard shortcuts" onClick={() => (dialog.value = "keys")} />
      <button onClick={() => (dialog.value = "quantize")}>Quantize</button>
      <button onClick={() => (dialog.value = "options")}>Options</button>
      {now.phase === "done" && <button onClick={() => (dialog.value = "targets")}>Targets</button>}
      <button
        class="primary"
        disabled={now.phase !== "done"}
        onClick={() => now.phase === "done" && void now.tflite.then((tflite) => save(tflite, ".tflite"), fail)}
      >
        <Icon name="download" />
        Download
      </button>
      {(now.phase === "reading" || now.phase === "converting") && (
        <div class="progress" role="progressbar" aria-label="Working" />
      )}
    </header>
  );
}

function Summary() {
  const now = status.value;
  const counts = outline.value?.opCounts;
  const ops = counts && <span>{`${formatCount(counts[0] ?? 0)} → ${plural(counts.at(-1) ?? 0, "op")}`}</span>;
  switch (now.phase) {
    case "idle":
      return null;
    case "reading":
      return <span>Reading…</span>;
    case "converting":
      return <span>{describeProgress(now.progress)}</span>;
    case "cancelled":
      return <span>Cancelled</span>;
    case "failed":
      return <span class="badge bad">{TITLES[problem.value?.kind ?? ""]?.badge ?? "not converted"}</span>;
    case "viewing":
      return (
        <>
          {ops}
          <span>{plural(lastStep.value, "step")}</span>
        </>
      );
    case "done": {
      const check = describeCheck(report.value, decibels.value);
      return (
        <>
          {ops}
          <span class={check.good ? "badge good" : "badge"}>
            {check.good && <Icon name="check" />}
            {check.text}
          </span>
          <span>{formatSeconds(now.seconds)}</span>
        </>
      );
    }
  }
}

function chooseFolder(): void {
  const input = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true });
  input.onchange = () => openFiles([...(input.files ?? [])].map((file) => new File([file], file.webkitRelativePath)));
  input.click();
}
