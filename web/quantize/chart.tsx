// Size against error, for each quantization that has been tried.

import { formatBytes, formatDecibels } from "../format";
import { convertAgain, options, report } from "../state/model";
import { decibels, type Trial, trials } from "./state";

const FLOOR_DB = 10;

export function Chart() {
  const all = trials.value;
  const most = 1.3 * Math.max(...all.map(({ bytes }) => bytes));
  const top = 10 * Math.ceil(Math.min(90, Math.max(30, ...all.map((trial) => trial.decibels)) + 5) / 10);
  const height = (value: number) => `${(100 * Math.min(top, Math.max(0, value))) / top}%`;
  const marks = Array.from({ length: top / 10 }, (_, index) => 10 * (index + 1)).filter(
    (mark) => top < 60 || mark % 20 === 10,
  );
  const isCurrent = (trial: Trial) => trial.bytes === report.value?.bytes && trial.decibels === decibels.value;
  // Of labels that would overlap, the current one shows, or else the latest.
  const isHidden = (trial: Trial, index: number) =>
    !isCurrent(trial) &&
    all.some(
      (other, at) =>
        (at > index || isCurrent(other)) &&
        Math.abs(other.bytes - trial.bytes) < most / 4 &&
        Math.abs(other.decibels - trial.decibels) < top / 10,
    );
  return (
    <figure class="chart">
      <div>
        {marks.map((mark) => (
          <span key={mark} class={mark === FLOOR_DB ? "mark floor" : "mark"} style={{ bottom: height(mark) }}>
            {mark} dB
          </span>
        ))}
        {all.map((trial, index) => (
          <button
            key={`${trial.bytes} ${trial.decibels}`}
            aria-pressed={isCurrent(trial)}
            aria-label={trial.label}
            title={`${trial.label}: ${formatBytes(trial.bytes)}, ${formatDecibels(trial.decibels)}`}
            style={{ left: `${(100 * trial.bytes) / most}%`, bottom: height(trial.decibels) }}
            onClick={() => {
              options.value = trial.options;
              convertAgain();
            }}
          >
            {!isHidden(trial, index) && <span>{trial.label}</span>}
          </button>
        ))}
      </div>
      <figcaption>
        <span>0</span>
        <span>size of the file</span>
        <span>{formatBytes(most)}</span>
      </figcaption>
    </figure>
  );
}
