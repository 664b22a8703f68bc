import { EXAMPLES, type Example } from "../examples";
import { openExample } from "../state/link";
import { fail } from "../state/problem";
import { Icon } from "../widgets/icon";
import { openEditor } from "./header";

export function Welcome() {
  return (
    <main class="welcome">
      <div>
        <h2>Convert a model, and see every step.</h2>
        <p class="lead">
          stepdown turns a model from JAX, PyTorch, Keras or TensorFlow into a LiteRT <code>.tflite</code> file, shows
          the graph before and after each rewrite, and checks the numbers.
        </p>
        <div class="drop">
          <Icon name="upload" />
          <div>
            <strong>Drop a model anywhere on this page</strong>
            <p>
              MLIR, a JAX export, ONNX, a SavedModel folder or a frozen graph. Two models, or a log of passes, are
              compared.
            </p>
          </div>
          <button onClick={openEditor}>Paste MLIR</button>
          <button class="primary" onClick={() => document.getElementById("model-file")?.click()}>
            Choose a file
          </button>
        </div>
        <p class="private">
          <Icon name="lock" />
          Everything runs in this tab. Your model never leaves your machine.
        </p>
        <h3>Or start from an example</h3>
        <ul class="gallery">
          {EXAMPLES.map((example) => (
            <li key={example.name}>
              <button onClick={() => void openExample(example).catch(fail)}>
                <Sketch sketch={example.sketch} />
                <strong>{example.title}</strong>
                <span>{example.lesson}</span>
              </button>
            </li>
          ))}
        </ul>
      </div>
    </main>
  );
}

function Sketch({ sketch: [before, after] }: Pick<Example, "sketch">) {
  const column = (ops: string[], side: string) => (
    <span class={side}>
      {ops.map((op, index) => (
        <i key={index}>{op}</i>
      ))}
    </span>
  );
  return (
    <span class="sketch" aria-hidden="true">
      {column(before, "before")}
      <Icon name="arrow" />
      {column(after, "after")}
    </span>
  );
}
