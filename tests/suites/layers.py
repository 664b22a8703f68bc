"""Layers as JAX, PyTorch and ONNX spell them: each must pass in LiteRT, and come out as the operators listed.

layers.py [NAME...]    with $STEPDOWN (the CLI) and $STEPDOWN_LAB set; NAME may be a glob
"""

import fnmatch
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

SHARED = Path(__file__).resolve().parents[3] / "shared"
LAB = Path(os.environ["STEPDOWN_LAB"])
FOLDER = LAB / "cases" / "layers"
NORM = "MEAN MEAN SUB SQUARE ADD RSQRT MUL"
# Two convolutions around the layer, and the transposes at the model's ends.
AROUND = "TRANSPOSE CONV_2D CONV_2D TRANSPOSE"
ATTENTION = "FULLY_CONNECTED RESHAPE TRANSPOSE SPLIT BATCH_MATMUL SOFTMAX BATCH_MATMUL TRANSPOSE RESHAPE"


def weights(*shape):
    return np.random.default_rng(shape).standard_normal(shape).astype(np.float32) / 2


def jax_layers():
    import flax.linen as flax
    import jax
    import jax.numpy as jnp
    from jax import lax, nn

    def dense_after(layer):
        variables = jax.tree.map(lambda w: w + weights(*w.shape), layer.init(jax.random.key(0), weights(2, 5, 8)))
        return lambda x: layer.apply(variables, x) @ weights(8, 12)

    def shuffle(x):
        return x.reshape(1, 6, 5, 2, 2, 2).transpose(0, 1, 3, 2, 4, 5).reshape(1, 12, 10, 2)

    rows, image = (2, 5, 8), (1, 6, 5, 8)
    mirror = ((0, 0), (2, 1), (1, 2), (0, 0))
    return {
        "gelu": (lambda x: nn.gelu(x, approximate=False), rows, "GELU"),
        "gelu_tanh": (nn.gelu, rows, "GELU"),
        "sigmoid": (nn.sigmoid, rows, "LOGISTIC"),
        "silu": (nn.silu, rows, "LOGISTIC MUL"),
        "hard_swish": (nn.hard_swish, rows, "HARD_SWISH"),
        "elu": (nn.elu, rows, "ELU"),
        "leaky_relu": (nn.leaky_relu, rows, "LEAKY_RELU"),
        "layer_norm": (dense_after(flax.LayerNorm()), rows, f"{NORM} FULLY_CONNECTED"),
        "rms_norm": (dense_after(flax.RMSNorm()), rows, "SQUARE MEAN ADD RSQRT MUL FULLY_CONNECTED"),
        "nearest": (lambda x: jax.image.resize(x, (1, 15, 10, 8), "nearest"), image, "RESIZE_NEAREST_NEIGHBOR"),
        "repeat": (lambda x: x.repeat(2, 1).repeat(2, 2), image, "RESIZE_NEAREST_NEIGHBOR"),
        "bilinear": (lambda x: jax.image.resize(x, (1, 15, 10, 8), "bilinear"), image, "RESIZE_BILINEAR"),
        "shrink": (lambda x: jax.image.resize(x, (1, 4, 3, 8), "bilinear", False), image, "RESIZE_BILINEAR"),
        "reflect": (lambda x: jnp.pad(x, mirror, "reflect"), image, "MIRROR_PAD"),
        "symmetric": (lambda x: jnp.pad(x, mirror, "symmetric"), image, "MIRROR_PAD"),
        "depth_to_space": (shuffle, image, "DEPTH_TO_SPACE"),
        "split": (lambda x: jnp.split(x, 4, -1), rows, "SPLIT"),
        "cumsum": (lambda x: x.cumsum(1), rows, "CUMSUM"),
        "top_k": (lambda x: lax.top_k(x, 3), rows, "TOPK_V2"),
        "argsort": (lambda x: jnp.argsort(-x)[..., :3], rows, "TOPK_V2"),
        "one_hot": (lambda x: nn.one_hot(x.argmax(-1), 8) @ weights(8, 3), rows, "ARG_MAX GATHER"),
    }


def torch_layers():
    import torch
    from torch import nn
    from torch.nn import functional as f

    class Apply(nn.Module):
        def __init__(self, function, *layers):
            super().__init__()
            self.function, self.layers = function, nn.ModuleList(layers)

        def forward(self, x):
            return self.function(x, *self.layers)

    def image(layer, operators, channels=12):
        layer = layer if isinstance(layer, nn.Module) else Apply(layer)
        model = nn.Sequential(nn.Conv2d(3, 12, 1), layer, nn.Conv2d(channels, 10, 1))
        return model, (1, 3, 6, 8), f"{AROUND} {operators}"

    def resize(mode, **options):
        kind = "BILINEAR" if mode == "bilinear" else "NEAREST_NEIGHBOR"
        return image(lambda x: f.interpolate(x, mode=mode, **options), f"RESIZE_{kind}")

    def attention(x, projection, **options):
        q, k, v = projection(x).reshape(1, 5, 3, 2, 4).permute(2, 0, 3, 1, 4)
        return f.scaled_dot_product_attention(q, k, v, **options).transpose(1, 2).reshape(x.shape)

    def channels_last(x, norm, dense):
        return dense(norm(x.permute(0, 2, 3, 1))).tanh().permute(0, 3, 1, 2)

    def excite(x, squeeze):
        return x * f.hardsigmoid(squeeze(x.mean((2, 3), keepdim=True)))

    def shuffle(x):
        return x.view(1, 2, 6, 6, 8).transpose(1, 2).reshape(x.shape)

    torch.manual_seed(0)
    rows = (1, 5, 8)
    return {
        "gelu": image(nn.GELU(), "GELU"),
        "silu": image(nn.SiLU(), "LOGISTIC MUL"),
        "hard_swish": image(nn.Hardswish(), "HARD_SWISH"),
        "elu": image(nn.ELU(), "ELU"),
        "leaky_relu": image(nn.LeakyReLU(), "LEAKY_RELU"),
        "prelu": image(nn.PReLU(12), "PRELU"),
        "excite": image(Apply(excite, nn.Conv2d(12, 12, 1)), "MEAN CONV_2D MUL"),
        "nearest": resize("nearest", scale_factor=2),
        "nearest_uneven": resize("nearest", size=(9, 11)),
        "bilinear": resize("bilinear", scale_factor=2),
        "bilinear_same": image(lambda x: f.interpolate(x, size=(6, 8), mode="bilinear").tanh(), "TANH"),
        "bilinear_corners": resize("bilinear", size=(9, 11), align_corners=True),
        "reflect": image(nn.ReflectionPad2d(2), "MIRROR_PAD"),
        "pixel_shuffle": image(nn.PixelShuffle(2), "DEPTH_TO_SPACE", 3),
        "channel_shuffle": image(lambda x: shuffle(x).tanh(), "TANH"),
        "group_norm": image(nn.GroupNorm(3, 12), f"RESHAPE {NORM} RESHAPE"),
        "instance_norm": image(nn.InstanceNorm2d(12, affine=True), NORM),
        "channel_norm": image(
            Apply(channels_last, nn.LayerNorm(12), nn.Linear(12, 12)), f"{NORM} FULLY_CONNECTED TANH"
        ),
        "chunk": image(lambda x: torch.mul(*x.chunk(2, 1)), "SPLIT MUL", 6),
        "softmax": image(nn.Softmax(1), "SOFTMAX"),
        "max_pool": image(nn.Sequential(nn.ReLU(), nn.MaxPool2d(3, 2, 1)), "PAD MAX_POOL_2D"),
        "weight_norm": (nn.utils.parametrizations.weight_norm(nn.Linear(1100, 1000)), (2, 1100), "FULLY_CONNECTED"),
        "batched_linear": (
            Apply(lambda x, w: w(x.transpose(1, 2)), nn.Linear(5, 3)),
            (2, 5, 8),
            "TRANSPOSE FULLY_CONNECTED",
        ),
        "attention": (Apply(attention, nn.Linear(8, 24)), rows, ATTENTION),
        "causal": (Apply(lambda *a: attention(*a, is_causal=True), nn.Linear(8, 24)), rows, f"{ATTENTION} ADD"),
    }


def write(name, operators, x, results, files):
    for file, data in files.items():
        case = FOLDER / f"{name}--{Path(file).suffix[1:]}"
        case.mkdir(parents=True, exist_ok=True)
        (case / file).write_bytes(data)
        (case / "operators.txt").write_text(operators)
        np.savez(case / "io.npz", input_0=x, **{f"output_{i}": y for i, y in enumerate(results)})


def export_jax(is_wanted):
    import jax

    for name, (function, shape, operators) in jax_layers().items():
        if is_wanted(f"jax_{name}"):
            x, jitted = 4 * weights(*shape), jax.jit(function)
            files = {"model.mlirbc": jax.export.export(jitted)(x).mlir_module_serialized}
            write(f"jax_{name}", operators, x, jax.tree.leaves(jitted(x)), files)


def export_torch(is_wanted):
    import torch

    sys.path.append(str(SHARED / "models"))
    from make_torch import to_stablehlo

    for name, (model, shape, operators) in torch_layers().items():
        if is_wanted(f"torch_{name}"):
            x = 4 * weights(*shape)
            for parameter in model.eval().requires_grad_(False).parameters():
                parameter += 0.1 * torch.randn_like(parameter)
            program = torch.export.export(model, (torch.from_numpy(x),))
            files = {
                "model.onnx": torch.onnx.export(program, verbose=False).model_proto.SerializeToString(),
                "model.mlirbc": to_stablehlo(program, [x]).mlir_module_serialized,
            }
            write(f"torch_{name}", operators, x, [model(torch.from_numpy(x)).contiguous().numpy()], files)


def main(patterns):
    for framework in ("jax", "torch"):
        python = LAB / "venv" / framework / "bin/python"
        subprocess.run([python, "-Wignore", __file__, f"--{framework}", *patterns], check=True)
    convert, scores = f"{os.environ['STEPDOWN']} convert {{model}} -o {{out}}", FOLDER / "scores.json"
    cases = [f"{pattern}--*" for pattern in patterns]
    score = [sys.executable, SHARED / "score.py", FOLDER, *cases, "--convert", convert, "--json", scores]
    failed = subprocess.call(score)
    for result in json.loads(scores.read_text()):
        found = sorted(name for name, count in result["ops"].items() for _ in range(count))
        if found != sorted((FOLDER / result["case"] / "operators.txt").read_text().split()):
            print(f"{result['case']} became {' '.join(found)}")
            failed = 1
    sys.exit(failed)


if __name__ == "__main__":
    exporter = {"--jax": export_jax, "--torch": export_torch}.get(sys.argv[1] if sys.argv[1:] else "")
    if exporter:
        exporter(lambda name: any(fnmatch.fnmatch(name, pattern) for pattern in sys.argv[2:]))
    else:
        main(sys.argv[1:] or ["*"])
