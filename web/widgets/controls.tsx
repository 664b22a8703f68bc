import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import { Icon, IconButton } from "./icon";

interface ChoiceProps<T> {
  label: string;
  options: [T, string][];
  value: T;
  onChange: (value: T) => void;
  look?: "segments" | "tabs";
}

export function Choice<T>({ label, options, value, onChange, look = "segments" }: ChoiceProps<T>) {
  return (
    <div class={look} role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={text} aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </div>
  );
}

export function Switch({ label, on, onChange }: { label: string; on: boolean; onChange: (on: boolean) => void }) {
  return (
    <button
      class="switch"
      role="switch"
      aria-checked={on}
      aria-label={label}
      title={label}
      onClick={() => onChange(!on)}
    />
  );
}

/** Its children are buttons; choosing one closes it. */
export function Menu({ label, children }: { label: string; children: ComponentChildren }) {
  const [id, list] = [useId(), useRef<HTMLDivElement>(null)];
  function place({ currentTarget }: { currentTarget: HTMLElement }): void {
    const { bottom, right } = currentTarget.getBoundingClientRect();
    if (list.current) list.current.style.inset = `${bottom + 6}px ${innerWidth - right}px auto auto`;
  }
  return (
    <>
      <button class="quiet" popovertarget={id} onClick={place}>
        {label}
        <Icon name="down" />
      </button>
      <div id={id} ref={list} class="menu" popover="auto" onClick={() => list.current?.hidePopover()}>
        {children}
      </div>
    </>
  );
}

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      onMouseDown={(event) => event.target === dialog.current && onClose()}
    >
      <div>
        <div class="dialog-title">
          <h2>{title}</h2>
          <IconButton icon="cross" label="Close" onClick={() => dialog.current?.close()} />
        </div>
        {children}
      </div>
    </dialog>
  );
}

interface FileButtonProps {
  label: string;
  accept?: string;
  onFile: (file: File) => void;
}

export function pickFiles(
  kind: { accept?: string; multiple?: boolean; webkitdirectory?: boolean },
  onFiles: (files: [File, ...File[]]) => void,
): void {
  const input = Object.assign(document.createElement("input"), { type: "file", ...kind });
  input.onchange = () => {
    const [first, ...rest] = input.files ?? [];
    if (first) onFiles([first, ...rest]);
  };
  input.click();
}

export function FileButton({ label, accept = "", onFile }: FileButtonProps) {
  return <button onClick={() => pickFiles({ accept }, ([file]) => onFile(file))}>{label}</button>;
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="section">
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function Facts({ rows }: { rows: [string, string | null | undefined][] }) {
  return (
    <dl class="facts">
      {rows.flatMap(([name, value]) =>
        value
          ? [
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>,
            ]
          : [],
      )}
    </dl>
  );
}
