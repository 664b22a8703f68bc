// Links that restore an example or a pasted graph. All is in the fragment, which no server receives.

import { batch, computed } from "@preact/signals";
import { EXAMPLES, type Example } from "../examples";
import { lastStep, openSubject, options, subject, textSubject } from "./model";
import { say } from "./notice";
import { chosenMode, pinned, step } from "./place";
import { fail } from "./problem";
import { goToStep } from "./stepping";

const MAX_TEXT = 100_000;

export const canLink = computed(() => {
  const { text, example } = subject.value ?? {};
  return text === undefined ? example !== undefined : text.length <= MAX_TEXT;
});

export async function openExample(example: Example, disable: string[] = []): Promise<void> {
  const { files } = textSubject(await example.load(), example);
  await openSubject({ files, example }, { disable });
}

async function pack(text: string): Promise<string> {
  const bytes = await new Response(
    new Blob([text]).stream().pipeThrough(new CompressionStream("deflate-raw")),
  ).arrayBuffer();
  return btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
}

async function unpack(packed: string): Promise<string> {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    text += chunk.value;
    if (text.length > MAX_TEXT) throw new RangeError();
  }
  return text;
}

export async function copyLink(): Promise<void> {
  const { text, example } = subject.value ?? {};
  const fields = new URLSearchParams({ step: String(step.value), view: chosenMode.value });
  if (example) fields.set("example", example.name);
  if (pinned.value !== null) fields.set("from", String(pinned.value));
  for (const rule of options.value.disable ?? []) fields.append("disable", rule);
  if (text !== undefined) fields.set("mlir", await pack(text));
  history.replaceState(null, "", `#${fields.toString()}`);
  try {
    await navigator.clipboard.writeText(location.href);
    say("Link copied");
  } catch {
    say("The link is in the address bar");
  }
}

/** The files that `npx stepdown view` serves beside the page, by their number. */
async function openServed(names: string[]): Promise<void> {
  async function file(name: string, index: number): Promise<File> {
    const response = await fetch(`./files/${index}`);
    if (!response.ok) throw new Error(`${name} is no longer there; run \`npx stepdown view\` again`);
    return new File([await response.blob()], name);
  }
  if (names[0]) await openSubject({ files: await Promise.all(names.map(file)) });
}

export async function followLink(): Promise<void> {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (fields.has("open")) return openServed(fields.getAll("open")).catch(fail);
  const [name, packed, disable] = [fields.get("example"), fields.get("mlir"), fields.getAll("disable")];
  const example = EXAMPLES.find((candidate) => candidate.name === name);
  if (name === null && packed === null) return;
  try {
    if (packed !== null) await openSubject(textSubject(await unpack(packed), example), { disable });
    else if (example) await openExample(example, disable);
    else throw new RangeError();
  } catch {
    return fail(new Error("this link is damaged or cut short; ask for it again"));
  }
  const number = (field: string) =>
    /^\d+$/.test(fields.get(field) ?? "") ? Math.min(Number(fields.get(field)), lastStep.value) : null;
  batch(() => {
    goToStep(number("step") ?? step.value);
    pinned.value = number("from");
    chosenMode.value = (["overlay", "model"] as const).find((view) => view === fields.get("view")) ?? "split";
  });
}
