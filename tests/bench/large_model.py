"""Writes a transformer of about the given size as ONNX with external data: large_model.py FOLDER GIGABYTES.

With a `.tflite` as a third argument, it prints that file's error in LiteRT against NumPy instead.
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

WIDTH, HEADS, WORDS, LENGTH = 2048, 16, 32000, 16
LAYER = {"q": (WIDTH, WIDTH), "k": (WIDTH, WIDTH), "v": (WIDTH, WIDTH), "o": (WIDTH, WIDTH)}
LAYER |= {"up": (WIDTH, 4 * WIDTH), "down": (4 * WIDTH, WIDTH)}
POOL = np.random.default_rng(0).standard_normal(WORDS * WIDTH + 1000, np.float32) * 0.02


def shapes(gigabytes):
    layers = round((gigabytes * 1e9 / 4 - 2 * WORDS * WIDTH) / (12 * WIDTH**2))
    inner = {f"{name}{layer}": shape for layer in range(layers) for name, shape in LAYER.items()}
    return layers, {"table": (WORDS, WIDTH), **inner, "head": (WIDTH, WORDS)}


def weights(named):
    """Each is another stretch of one pool of random numbers."""
    return {name: POOL[index:][: np.prod(shape)].reshape(shape) for index, (name, shape) in enumerate(named.items())}


def write(folder, layers, named):
    nodes, tensors = [], []

    def op(kind, *inputs, **attrs):
        nodes.append(helper.make_node(kind, inputs, [f"t{len(nodes)}"], **attrs))
        return nodes[-1].output[0]

    def heads(x, order):
        return op("Transpose", op("Reshape", x, "split"), perm=order)

    x = op("Gather", "table", "ids")
    for n in range(layers):
        y = op("LayerNormalization", x, "ones")
        q, k, v = (op("MatMul", y, f"{name}{n}") for name in "qkv")
        scores = op("Softmax", op("Mul", op("MatMul", heads(q, [1, 0, 2]), heads(k, [1, 2, 0])), "scale"))
        y = op("Reshape", op("Transpose", op("MatMul", scores, heads(v, [1, 0, 2])), perm=[1, 0, 2]), "joined")
        x = op("Add", x, op("MatMul", y, f"o{n}"))
        y = op("Relu", op("MatMul", op("LayerNormalization", x, "ones"), f"up{n}"))
        x = op("Add", x, op("MatMul", y, f"down{n}"))
    logits = op("MatMul", op("LayerNormalization", x, "ones"), "head")
    with (folder / "model.onnx.data").open("wb") as data:
        for name, array in weights(named).items():
            tensors.append(onnx.TensorProto(name=name, data_type=1, dims=array.shape, data_location=1))
            for key, value in (("location", "model.onnx.data"), ("offset", data.tell()), ("length", array.nbytes)):
                tensors[-1].external_data.add(key=key, value=str(value))
            array.tofile(data)
    small = {"ones": np.ones(WIDTH, "f4"), "scale": np.float32(0.1), "split": np.int64([LENGTH, HEADS, -1])}
    tensors += [numpy_helper.from_array(x, name) for name, x in (small | {"joined": np.int64([LENGTH, -1])}).items()]
    ends = [helper.make_tensor_value_info("ids", 6, [LENGTH])], [helper.make_tensor_value_info(logits, 1, None)]
    graph = helper.make_graph(nodes, "large", *ends, tensors)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)])
    (folder / "model.onnx").write_bytes(model.SerializeToString())


def error(path, layers, named):
    from ai_edge_litert.interpreter import Interpreter

    def norm(x):
        return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)

    w, ids = weights(named), np.arange(LENGTH, dtype=np.int32) * 1999
    x = w["table"][ids]
    for n in range(layers):
        q, k, v = ((norm(x) @ w[f"{name}{n}"]).reshape(LENGTH, HEADS, -1).swapaxes(0, 1) for name in "qkv")
        scores = np.exp(q @ k.swapaxes(1, 2) * 0.1)
        x = x + (scores / scores.sum(-1, keepdims=True) @ v).swapaxes(0, 1).reshape(LENGTH, -1) @ w[f"o{n}"]
        x = x + np.maximum(norm(x) @ w[f"up{n}"], 0) @ w[f"down{n}"]
    expected, [actual] = norm(x) @ w["head"], Interpreter(path).get_signature_runner()(ids=ids).values()
    return np.linalg.norm(actual - expected) / np.linalg.norm(expected)


if __name__ == "__main__":
    model = shapes(float(sys.argv[2]))
    print(error(sys.argv[3], *model) if sys.argv[3:] else write(Path(sys.argv[1]), *model) or "")
