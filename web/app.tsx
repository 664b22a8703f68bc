import { Editor } from "./panels/editor";
import { Header } from "./panels/header";
import { Inspector } from "./panels/inspector";
import { KeysDialog } from "./panels/keys-dialog";
import { OptionsDialog } from "./panels/options";
import { Problem } from "./panels/problem";
import { Scrubber } from "./panels/scrubber";
import { Sidebar } from "./panels/sidebar";
import { Stage } from "./panels/stage";
import { TargetsDialog } from "./panels/targets";
import { Welcome } from "./panels/welcome";
import { QuantizeDialog } from "./quantize/dialog";
import { outline, subject } from "./state/model";
import { dialog } from "./state/place";

export function App() {
  const editing = subject.value?.text !== undefined;
  return (
    <>
      <Header />
      {!editing && <Problem />}
      {outline.value || editing ? (
        <main class={editing ? "workbench editing" : "workbench"}>
          {editing && <Editor />}
          <Sidebar />
          <Stage />
          <Inspector />
          <Scrubber />
        </main>
      ) : (
        <Welcome />
      )}
      {dialog.value === "options" && <OptionsDialog />}
      {dialog.value === "quantize" && <QuantizeDialog />}
      {dialog.value === "targets" && <TargetsDialog />}
      {dialog.value === "keys" && <KeysDialog />}
    </>
  );
}
