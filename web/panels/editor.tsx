import { useEffect, useRef } from "preact/hooks";
import { convertAgain, subject, textSubject } from "../state/model";
import { fail } from "../state/problem";
import { Problem } from "./problem";

export function Editor() {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const onChange = (text: string) => convertAgain(textSubject(text, subject.value?.example));
    // Most visits never edit, so the editor's code is fetched on demand.
    const mounted = import("./editor-view")
      .then(({ mountEditor }) => host.current && mountEditor(host.current, onChange))
      .catch(fail);
    return () => void mounted.then((unmount) => unmount?.());
  }, []);
  return (
    <section class="editor" aria-label="Editor">
      <div class="toolbar">
        <strong>MLIR</strong>
        <span class="aside">Converted as you type</span>
      </div>
      <div ref={host} class="code" />
      <Problem />
    </section>
  );
}
