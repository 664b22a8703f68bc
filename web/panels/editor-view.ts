import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, MatchDecorator, ViewPlugin } from "@codemirror/view";
import type { Failure } from "stepdown";
import { subject } from "../state/model";
import { problem } from "../state/problem";
import styles from "../styles/editor.css?inline";
import { TOKEN, tokenKind } from "./text";

const PAUSE_MS = 250;

const tokens = new MatchDecorator({
  regexp: new RegExp(TOKEN, "g"),
  decoration: ([token]) => Decoration.mark({ class: tokenKind(token) }),
});
const highlighting = ViewPlugin.define(
  (view) => ({
    marks: tokens.createDeco(view),
    update(change) {
      this.marks = tokens.updateDeco(change, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

function marksFor(failure: Failure | null, text: Text): Diagnostic[] {
  return (failure?.diagnostics ?? []).flatMap(({ message, location: { place } }) => {
    if (place?.kind !== "text" || place.line > text.lines) return [];
    const line = text.line(place.line);
    const from = Math.min(line.to, line.from + place.column - 1);
    return [
      { from, to: from + (/^\S*/.exec(text.sliceString(from, line.to))?.[0].length ?? 0), severity: "error", message },
    ];
  });
}

/** Returns how to take it down again. */
export function mountEditor(host: HTMLElement, onChange: (text: string) => void): () => void {
  // In a document CodeMirror adds a style element, which the content security policy forbids.
  const parent = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  parent.adoptedStyleSheets = [sheet];
  let [timer, known] = [0, subject.peek()?.text];
  const view = new EditorView({
    parent,
    doc: known,
    extensions: [
      lineNumbers(),
      history(),
      highlighting,
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "MLIR text", tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        clearTimeout(timer);
        const text = state.doc.toString();
        if (text !== known) timer = window.setTimeout(() => onChange((known = text)), PAUSE_MS);
      }),
    ],
  });
  const subscriptions = [
    subject.subscribe((next) => {
      if (next?.text === undefined || next.text === known) return;
      known = next.text;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: known } });
    }),
    problem.subscribe((failure) => view.dispatch(setDiagnostics(view.state, marksFor(failure, view.state.doc)))),
  ];
  return () => {
    clearTimeout(timer);
    subscriptions.forEach((cancel) => cancel());
    view.destroy();
  };
}
