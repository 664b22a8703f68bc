"""Architectures beyond the lab's own, from both of PyTorch's ONNX exporters and from Optimum, judged by LiteRT.

With $STEPDOWN (the CLI) and $STEPDOWN_LAB set. The models are exported once, by the lab's PyTorch.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

LAB = Path(os.environ["STEPDOWN_LAB"])
FOLDER = LAB / "cases" / "onnx-models"
SCORE = Path(__file__).resolve().parents[3] / "shared" / "score.py"
# The reference values come from onnxruntime.
REFERENCE = """
import sys, numpy as np, onnxruntime
session, inputs = onnxruntime.InferenceSession(sys.argv[1] + "/model.onnx"), np.load(sys.argv[1] + "/inputs.npz")
outputs = session.run(None, {slot.name: inputs[f"input_{i}"] for i, slot in enumerate(session.get_inputs())})
np.savez(sys.argv[1] + "/io.npz", **inputs, **{f"output_{i}": y for i, y in enumerate(outputs)})
"""


def export_all():
    import numpy as np
    import torch
    import torchvision
    import transformers
    from huggingface_hub import hf_hub_download

    class Wrapped(torch.nn.Module):
        def __init__(self, model, call):
            super().__init__()
            self.model, self.call = model, call

        def forward(self, *inputs):
            return self.call(self.model, *inputs)

    def vision(name, **options):
        model = torchvision.models.get_model(name, **options)
        for layer in model.modules():
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.momentum = 1.0
        model.train()(torch.randn(4, 3, 128, 128))
        return model

    def text(kind, name, field):
        model = kind.from_pretrained(name, attn_implementation="eager")
        return Wrapped(model, lambda model, ids: model(input_ids=ids)[field])

    def tagger():
        layers = torch.nn.ModuleList([torch.nn.Embedding(2000, 16), torch.nn.LSTM(16, 24, 2, bidirectional=True)])
        return Wrapped(layers, lambda layers, ids: layers[1](layers[0](ids).transpose(0, 1))[0].log_softmax(-1))

    def segmenter():
        model = vision("lraspp_mobilenet_v3_large", weights_backbone=None)
        return Wrapped(model, lambda model, image: model(image)["out"])

    def llama():
        sizes = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4, "num_key_value_heads": 2}
        model = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=2000, num_hidden_layers=2, **sizes))
        return Wrapped(model, lambda model, ids: model(input_ids=ids, use_cache=False).logits)

    def save(name, inputs):
        np.savez(FOLDER / name / "inputs.npz", **{f"input_{i}": np.asarray(x) for i, x in enumerate(inputs)})

    torch.manual_seed(0)
    image, ids = torch.randn(2, 3, 128, 128), torch.randint(1000, 2000, (2, 12))
    # Name, model, input, whether the newer exporter is used, and the axes that stay symbolic.
    for name, build, example, dynamo, axes in [
        ("shufflenet", lambda: vision("shufflenet_v2_x0_5"), image, False, [0]),
        ("efficientnet", lambda: vision("efficientnet_b0"), image, False, [0, 2, 3]),
        ("convnext", lambda: vision("convnext_tiny"), image, True, []),
        ("swin", lambda: vision("swin_t"), image, False, []),
        ("segmenter", segmenter, image, False, [0, 2, 3]),
        ("lstm_tagger", tagger, ids, False, [0, 1]),
        ("t5_encoder", lambda: text(transformers.T5EncoderModel, "google-t5/t5-small", 0), ids, True, [0, 1]),
        ("llama", llama, ids, True, [0, 1]),
    ]:
        if (FOLDER / name / "inputs.npz").exists():
            continue
        (FOLDER / name).mkdir(parents=True, exist_ok=True)
        with torch.no_grad():
            model = build().eval()
        names = {axis: f"size{axis}" for axis in axes}
        options = {"dynamic_shapes": ((names,),) if axes else None} if dynamo else {"dynamic_axes": {"x": names}}
        torch.onnx.export(
            model, (example,), FOLDER / name / "model.onnx", input_names=["x"], dynamo=dynamo, verbose=False, **options
        )
        save(name, [example])

    (FOLDER / "minilm").mkdir(parents=True, exist_ok=True)
    shutil.copyfile(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"), FOLDER / "minilm" / "model.onnx")
    save("minilm", [ids, (torch.arange(12) < torch.tensor([[12], [7]])).long(), torch.zeros_like(ids)])


def main():
    subprocess.run([LAB / "venv/torch/bin/python", __file__, "export"], check=True, stdout=subprocess.DEVNULL)
    for inputs in FOLDER.glob("*/inputs.npz"):
        subprocess.run([LAB / "venv/onnx/bin/python", "-c", REFERENCE, inputs.parent], check=True)
    convert = f"{os.environ['STEPDOWN']} convert {{model}} -o {{out}}"
    sys.exit(subprocess.call([sys.executable, SCORE, FOLDER, "--tolerance", "1e-3", "--convert", convert]))


if __name__ == "__main__":
    export_all() if sys.argv[1:] == ["export"] else main()
