// The picture as lines of MLIR.

import { useEffect, useRef } from "preact/hooks";
import type { Line } from "../core/protocol";
import { core, outline } from "../state/model";
import { goToOp, picture } from "../state/picture";
import { selection } from "../state/place";
import { useAnswer } from "../widgets/hooks";

export const TOKEN = /(%[\w#]+|tensor<[^>]*>|\b[a-z_]+\.[a-z_][\w.]*)/;

export function TextView() {
  const view = useRef<HTMLDivElement>(null);
  const lines = useAnswer(() => {
    const [from, shown] = [core.value, picture.value];
    if (!from || !shown) return null;
    // A whole model is listed around the selected op.
    const around = shown.request.mode === "model" ? selection.value : null;
    return () => from.ask((api) => api.lines(shown.request, around));
  });
  const [chosen, oneHistory] = [selection.value, outline.value?.kind === "model"];
  const isSelected = ({ refs }: Line) =>
    refs.some(({ step, item }) => item === chosen?.item && (oneHistory || step === chosen.step));
  useEffect(() => {
    const [box, find] = [view.current, (selector: string) => view.current?.querySelector<HTMLElement>(selector)];
    const line = find("[aria-pressed=true]") ?? find(".minus, .plus") ?? find("button");
    if (!box || !line) return;
    const isInSight =
      line.offsetTop >= box.scrollTop && line.offsetTop + line.offsetHeight <= box.scrollTop + box.clientHeight;
    if (!isInSight || !chosen) box.scrollTop = line.offsetTop - 28;
  }, [lines, chosen]);

  return (
    <div ref={view} class="text-view" role="group" aria-label="As text" tabIndex={0}>
      <div>
        {lines?.map((line, index) => (
          <button
            key={index}
            class={{ " ": "", "-": "minus", "+": "plus" }[line.sign]}
            aria-pressed={isSelected(line)}
            tabIndex={-1}
            disabled={line.refs.length === 0}
            onClick={() => line.refs.slice(-1).forEach(goToOp)}
          >
            <b>{line.sign}</b>
            {line.text.split(TOKEN).map((part, at) => (at % 2 ? <span class={tokenKind(part)}>{part}</span> : part))}
          </button>
        ))}
      </div>
    </div>
  );
}

export function tokenKind(token: string): string {
  return token.startsWith("%") ? "value" : token.startsWith("tensor<") ? "type" : "name";
}
