import { SHORTCUTS } from "../keys";
import { dialog } from "../state/place";
import { Dialog } from "../widgets/controls";

const ON_THE_GRAPH: [string, string[]][] = [
  ["Previous, next op, on the graph", ["↑", "↓"]],
  ["Open the selected function or region", ["Enter"]],
  ["Zoom about the pointer", ["Ctrl wheel"]],
];

function keyName(key: string): string {
  return key.replace("ArrowLeft", "←").replace("ArrowRight", "→").replace("Shift+", "Shift ").replace("Escape", "Esc");
}

export function KeysDialog() {
  const rows = [
    ...SHORTCUTS.map(({ does, keys }): [string, string[]] => [does, Object.keys(keys).map(keyName)]),
    ...ON_THE_GRAPH,
  ];
  return (
    <Dialog title="Keyboard shortcuts" onClose={() => (dialog.value = null)}>
      <dl class="shortcuts">
        {rows.map(([does, keys]) => (
          <div key={does}>
            <dt>{does}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
