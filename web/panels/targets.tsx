// How the converted model will fare on a device.

import type { Obstacle, Report, Targets } from "stepdown";
import { Core } from "../core/client";
import { save } from "../files";
import { formatBytes, formatCount, formatError, plural } from "../format";
import { lastStep, modelName, options, report, setOptions, status } from "../state/model";
import { goToOp } from "../state/picture";
import { dialog } from "../state/place";
import { fail } from "../state/problem";
import { runInLiteRt, trial, whyNotRunnable } from "../state/trial";
import { Dialog } from "../widgets/controls";
import { Icon } from "../widgets/icon";

const close = () => (dialog.value = null);

export function TargetsDialog() {
  const [now, result] = [status.value, report.value];
  return (
    <Dialog title="On the device" onClose={close}>
      {now.phase === "done" && result?.targets ? (
        <>
          <Trial tflite={now.tflite} report={result} />
          <Runtimes tflite={now.tflite} targets={result.targets} />
        </>
      ) : (
        <p class="empty">{now.phase === "failed" ? "The model was not converted." : "Converting…"}</p>
      )}
    </Dialog>
  );
}

function Trial({ tflite, report }: { tflite: Promise<Blob>; report: Report }) {
  const [now, obstacle] = [trial.value, whyNotRunnable(report)];
  const isQuantized = options.value.quantize !== undefined || options.value.recipe !== undefined;
  return (
    <section class="runtime" aria-label="LiteRT in this browser">
      <h3>LiteRT in this browser</h3>
      <button
        class="primary"
        disabled={obstacle !== null || now.phase === "running"}
        onClick={() => void runInLiteRt(tflite, report)}
      >
        Run in LiteRT
      </button>
      <div aria-live="polite">
        {now.phase === "done" ? (
          <>
            <p class="outcome-line">
              <span class={now.mismatch === null ? "badge good" : isQuantized ? "badge" : "badge bad"}>
                {now.mismatch === null && <Icon name="check" />}
                {now.mismatch === null ? "agrees with the source" : "differs from the source"} ({formatError(now.error)}
                )
              </span>
              <strong>{now.milliseconds < 0.1 ? "under 0.1" : Number(now.milliseconds.toPrecision(3))} ms</strong>
              <span class="aside">the quickest of {plural(now.runs, "run")}, on one thread</span>
            </p>
            {now.mismatch !== null && (
              <p class="aside">
                {isQuantized ? "Quantization changes the numbers; this is the worst of them." : now.mismatch}
              </p>
            )}
          </>
        ) : now.phase === "failed" ? (
          <p class="mistake" role="alert">
            LiteRT.js could not run the model: {now.reason}
          </p>
        ) : (
          <p class="aside">
            {obstacle ??
              (now.phase === "running"
                ? "Loading LiteRT.js and running the model…"
                : "Runs the file on the check’s inputs. The first run loads 9 MB from this site.")}
          </p>
        )}
      </div>
    </section>
  );
}

function Runtimes({ tflite, targets }: { tflite: Promise<Blob>; targets: Targets }) {
  const name = modelName.value.replace(/\.[^.]*$/, "");
  const saveArray = () => Core.askIdle(async (api) => api.cArray(name, await tflite)).then((text) => save(text, ".cc"));
  return (
    <>
      <section class="runtime" aria-label="XNNPACK">
        <h3>
          XNNPACK <Count obstacles={targets.xnnpack} noun="on slower kernels" />
        </h3>
        <span class="aside">{plural(targets.xnnpack_partitions, "partition")}</span>
        <Obstacles obstacles={targets.xnnpack} />
      </section>
      <section class="runtime" aria-label="GPU">
        <h3>
          GPU <Count obstacles={targets.gpu} noun="in the way" />
        </h3>
        {options.value.target !== "gpu" && targets.gpu.length > 0 && (
          <button onClick={() => setOptions({ target: "gpu" })}>Rewrite for the GPU</button>
        )}
        <Obstacles obstacles={targets.gpu} />
      </section>
      <section class="runtime" aria-label="Microcontrollers">
        <h3>
          Microcontrollers <Count obstacles={targets.micro} noun="in the way" />
        </h3>
        <button onClick={() => void saveArray().catch((error) => (close(), fail(error)))}>Save as a C array</button>
        <Obstacles obstacles={targets.micro} />
      </section>
      <section class="runtime" aria-label="Memory">
        <h3>Peak activation memory</h3>
        <strong>{formatBytes(targets.peak_activation_bytes)}</strong>
      </section>
    </>
  );
}

function Count({ obstacles, noun }: { obstacles: Obstacle[]; noun: string }) {
  const count = obstacles.reduce((sum, { ops }) => sum + ops.length, 0);
  return count === 0 ? (
    <span class="badge good">
      <Icon name="check" />
      every operator
    </span>
  ) : (
    <span class="badge">
      {plural(count, "operator")} {noun}
    </span>
  );
}

function Obstacles({ obstacles }: { obstacles: Obstacle[] }) {
  function show(op: number): void {
    close();
    goToOp({ step: lastStep.value, item: 2 * op + 1 });
  }
  return (
    <div>
      {obstacles.map(({ operator, reason, ops }) => (
        <button key={operator + reason} class="obstacle" title="Show the first" onClick={() => show(ops[0] ?? 0)}>
          <code>{operator}</code>
          <span>{reason}</span>
          <span>{formatCount(ops.length)}</span>
        </button>
      ))}
    </div>
  );
}
