// The middle of the page: the pictures, their tools, and the text.

import { Core } from "../core/client";
import type { Heat, Mode } from "../core/protocol";
import { save } from "../files";
import { formatCount, plural } from "../format";
import { camera, fitAll, zoomBy } from "../graph/camera";
import { asPng, asSvg } from "../graph/export";
import { Minimap } from "../graph/minimap";
import { Pane } from "../graph/pane";
import { AFTER, BEFORE, BOTH, type Picture } from "../graph/picture";
import { decibels } from "../quantize/state";
import { canLink, copyLink } from "../state/link";
import { core, lastStep, options, outline, status, subject } from "../state/model";
import { notice, say } from "../state/notice";
import { checkSteps, verdicts } from "../state/numbers";
import { enter, picture, replays } from "../state/picture";
import { chosenMode, folding, heat, mode, showsText, span, step, toggleText } from "../state/place";
import { fail } from "../state/problem";
import { goToStep } from "../state/stepping";
import { palette } from "../state/theme";
import { Choice, Menu } from "../widgets/controls";
import { Icon, IconButton } from "../widgets/icon";
import { TextView } from "./text";

const MODES: [Mode, string][] = [
  ["split", "Side by side"],
  ["overlay", "Overlay"],
  ["model", "Model"],
];
const HEATS: [Heat | null, string][] = [
  [null, "Kind of op"],
  ["flops", "Arithmetic"],
  ["bytes", "Bytes"],
  ["error", "Error of the step that made it"],
  ["own", "Own quantization error"],
  ["accumulated", "Accumulated quantization error"],
];

/** A picture wider or taller than this gets a minimap. */
const NEEDS_MAP = 1400;

export function Stage() {
  const shown = picture.value;
  return (
    <section class="stage" aria-label="Graph">
      <Toolbar />
      <div class="panes">
        {shown && <Panes shown={shown} />}
        {shown && Math.max(shown.bounds.width, shown.bounds.height) > NEEDS_MAP && <Minimap picture={shown} />}
        {shown && <Zoom shown={shown} />}
        <p class="notice" role="status">
          {notice.value}
        </p>
      </div>
      {showsText.value && shown && <TextView />}
    </section>
  );
}

function Toolbar() {
  function chooseMode(next: Mode): void {
    chosenMode.value = next;
    if (next !== "model" && span.value.from === span.value.to)
      goToStep(step.value + (step.value < lastStep.value ? 1 : -1));
  }
  function chooseHeat(next: Heat | null): void {
    heat.value = next;
    if (next === "error" && !verdicts.value) void checkSteps();
  }
  const isModel = outline.value?.kind === "model";
  const isMeasured = decibels.value !== null;
  const offered = {
    error: isModel && lastStep.value > 0,
    own: isMeasured,
    accumulated: isMeasured,
    flops: true,
    bytes: true,
  };
  const heats = HEATS.filter(([kind]) => !kind || offered[kind]);
  return (
    <div class="toolbar">
      <Choice
        label="View"
        options={lastStep.value > 0 ? MODES : MODES.slice(2)}
        value={mode.value}
        onChange={chooseMode}
      />
      <button class="quiet" aria-pressed={showsText.value} onClick={toggleText}>
        Text
      </button>
      <span class="gap" />
      <Menu label="Display">
        <small>Colour by</small>
        {heats.map(([kind, label]) => (
          <button key={label} aria-pressed={heat.value === kind} onClick={() => chooseHeat(kind)}>
            {label}
            {heat.value === kind && <Icon name="check" />}
          </button>
        ))}
        {mode.value === "model" && (
          <>
            <hr />
            <small>Scopes</small>
            <button onClick={() => (folding.value = { paths: {}, all: true })}>Open all</button>
            <button onClick={() => (folding.value = { paths: {}, all: false })}>Close all</button>
            <button onClick={() => (folding.value = { paths: {}, all: null })}>Open as many as fit</button>
          </>
        )}
      </Menu>
      <Menu label="Export">
        <button onClick={() => picture.value && save(asSvg(picture.value, palette.value), `-step-${step.value}.svg`)}>
          Picture as SVG
        </button>
        <button
          onClick={() =>
            picture.value &&
            void asPng(picture.value, palette.value).then((png) => save(png, `-step-${step.value}.png`), fail)
          }
        >
          Picture as PNG
        </button>
        <button onClick={() => void saveGraph(step.value).catch(fail)}>Whole graph at this step as MLIR</button>
        {isModel && <button onClick={() => void saveRaised().catch(fail)}>Model as StableHLO, for other tools</button>}
        {isModel && step.value > 0 && (
          <button onClick={() => void saveStep(step.value).catch(fail)}>This step as MLIR, for a bug report</button>
        )}
        {canLink.value && <button onClick={() => void copyLink().catch(fail)}>Copy a link to this step</button>}
      </Menu>
    </div>
  );
}

async function saveGraph(at: number): Promise<void> {
  const text = await core.value?.ask((api) => api.savedText(at));
  if (text) save(text, `-after-step-${at}.mlir`);
}

/** Raising has a history of its own, and so a worker of its own. */
async function saveRaised(): Promise<void> {
  const [worker, { shapes, dims, weights, check }] = [Core.take(), options.value];
  say("Raising to StableHLO…");
  try {
    await worker.ask((api) => api.open(subject.value?.files ?? []));
    save(await worker.ask((api) => api.raise({ shapes, dims, weights, check })), ".stablehlo.mlir");
  } finally {
    worker.stop();
  }
}

async function saveStep(at: number): Promise<void> {
  const text = await core.value?.ask((api) => api.excerpt(at));
  if (text) save(new Blob([text]), `-step-${at}.mlir`);
}

function Panes({ shown }: { shown: Picture }) {
  const { mode: view, from, to } = shown.request;
  const name = (at: number) => (at === 0 ? "source" : `step ${formatCount(at)}`);
  const ops = (at: number) => plural(outline.value?.opCounts[at] ?? 0, "op");
  if (view === "split") {
    return (
      <>
        {[from, to].map((at, index) => (
          <figure key={index}>
            <figcaption>
              <strong>{index ? "After" : "Before"}</strong>{" "}
              <span>
                {name(at)}
                <span class="ops"> · {ops(at)}</span>
              </span>
            </figcaption>
            <Pane side={index ? AFTER : BEFORE} label={index ? "The graph after" : "The graph before"} />
            {shown.count === 0 && <p class="empty">Nothing changed.</p>}
          </figure>
        ))}
      </>
    );
  }
  return (
    <figure key="single">
      <figcaption>
        {view === "overlay" ? (
          <>
            <strong class="removed">− {name(from)}</strong> <strong class="added">+ {name(to)}</strong>
          </>
        ) : (
          <>
            <Trail shown={shown} />{" "}
            {to === lastStep.value && to > 0 && status.value.phase === "done" ? "result" : name(to)} · {ops(to)}
          </>
        )}
      </figcaption>
      <Pane side={BOTH} label={view === "overlay" ? "The graphs before and after, overlaid" : "The whole graph"} />
      {shown.count === 0 && <p class="empty">Nothing changed.</p>}
    </figure>
  );
}

function Trail({ shown: { data } }: { shown: Picture }) {
  const [top, ...inner] = data.trail;
  if (!top) return null;
  return (
    <nav class="trail" aria-label="Function and region">
      {data.functions.length > 1 && inner.length === 0 ? (
        <select
          aria-label="Function"
          value={top.region}
          onChange={({ currentTarget }) => enter({ ...top, region: Number(currentTarget.value) })}
        >
          {data.functions.map(({ label, region }) => (
            <option key={region} value={region}>
              {label}
            </option>
          ))}
        </select>
      ) : (
        data.trail.map((place) =>
          place === data.trail.at(-1) ? (
            <strong key={place.region}>{place.label}</strong>
          ) : (
            <button key={place.region} class="link" onClick={() => enter(place)}>
              {place.label}
              <Icon name="chevron" />
            </button>
          ),
        )
      )}
    </nav>
  );
}

function Zoom({ shown }: { shown: Picture }) {
  return (
    <div class="zoom">
      <IconButton icon="minus" label="Zoom out" onClick={() => zoomBy(0.8)} />
      <span>{Math.round(camera.value.zoom * 100)}%</span>
      <IconButton icon="plus" label="Zoom in" onClick={() => zoomBy(1.25)} />
      <IconButton icon="fit" label="Zoom to fit" onClick={() => fitAll(shown)} />
      {shown.request.mode !== "model" && (
        <IconButton icon="replay" label="Play the change again" onClick={() => replays.value++} />
      )}
    </div>
  );
}
