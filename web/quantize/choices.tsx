// The mode, and the data that it is calibrated on.

import { useSignal } from "@preact/signals";
import type { Options, Precision } from "stepdown";
import { options, outline, setOptions } from "../state/model";
import { fail } from "../state/problem";
import { Choice, pickFiles, Switch } from "../widgets/controls";
import { packPictures } from "./pictures";
import { quantization } from "./state";

const MODES: [Precision, string][] = [
  ["float", "Everything stays in 32-bit floats."],
  ["fp16", "Half the size, and hardly any error. It computes in floats."],
  ["weight-int8", "A quarter of the size. It computes in floats."],
  ["weight-int4", "Dense layers and tables in 4 bits: the smallest, and the noisiest."],
  ["dynamic", "A quarter of the size, and integer products, without calibration."],
  ["int8", "Integers throughout, as NPUs and microcontrollers want them."],
  ["int16x8", "Weights of 8 bits, and activations of 16."],
];
const PREPARATIONS = ["imagenet", "0..1", "-1..1", "0..255"];

const needsData = (mode: Precision) => mode === "int8" || mode === "int16x8";

export function Choices() {
  const current = options.value;
  // A mode that needs data waits for it, instead of failing.
  const waiting = useSignal<Precision | null>(null);
  const mode = waiting.value ?? current.quantize ?? quantization.value?.mode ?? "float";

  function choose(next: Precision, change: Options = {}): void {
    const calibration = change.calibration ?? current.calibration;
    waiting.value = needsData(next) && !calibration ? next : null;
    if (waiting.value) return;
    const floats = needsData(next) ? {} : { integer_only: undefined, io_type: undefined };
    setOptions({ quantize: next, keep: next === mode ? current.keep : undefined, ...floats, ...change });
  }

  async function calibrate(files: File[]): Promise<void> {
    const pictures = files.filter(({ type }) => type.startsWith("image/"));
    const side = 2 * Math.max(...(outline.value?.inputs[0]?.shape.map((size) => size ?? 512) ?? [512]));
    const calibration = pictures.length > 0 ? await packPictures(pictures, side) : files[0];
    const preprocess = pictures.length > 0 ? (current.preprocess ?? "imagenet") : undefined;
    choose(mode === "float" ? "int8" : mode, { calibration, preprocess });
  }

  const data = current.calibration instanceof File ? current.calibration.name : null;
  return (
    <div class="choices">
      <Choice label="Mode" options={MODES.map(([name]) => [name, name])} value={mode} onChange={choose} />
      <p class="aside">{MODES.find(([name]) => name === mode)?.[1]}</p>
      <div class="data">
        <span>Calibration</span>
        {data && <code>{data}</code>}
        <div class="buttons">
          <button
            class={waiting.value ? "primary" : undefined}
            onClick={() =>
              pickFiles({ multiple: true, accept: ".npz,.npy,image/*" }, (files) => void calibrate(files).catch(fail))
            }
          >
            Arrays or pictures…
          </button>
          <button onClick={() => pickFiles({ webkitdirectory: true }, (files) => void calibrate(files).catch(fail))}>
            A folder…
          </button>
        </div>
        {waiting.value && <span class="aside">{mode} takes its ranges from real inputs.</span>}
        {current.preprocess && (
          <label>
            scaled as
            <select
              value={current.preprocess}
              onChange={({ currentTarget }) => setOptions({ preprocess: currentTarget.value })}
            >
              {[...new Set([...PREPARATIONS, current.preprocess])].map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
        )}
        <span class="gap" />
        {needsData(mode) && !waiting.value && (
          <>
            <span>Integers only</span>
            <Switch
              label="Integers only"
              on={current.integer_only === true}
              onChange={(on) => setOptions({ integer_only: on })}
            />
          </>
        )}
      </div>
    </div>
  );
}
