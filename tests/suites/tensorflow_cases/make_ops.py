"""Writes each case, with random attributes, as a folder for score.py: make_ops.py FOLDER DRAWS [PATTERN...]

Draws take turns at the forms of a graph. Whatever its form, the file is called frozen.pb.
"""

import fnmatch
import importlib
import sys
import zlib
from pathlib import Path

import numpy as np
import tensorflow as tf
from draw import CASES, Draw
from tensorflow.python import pywrap_mlir
from tensorflow.python.framework import meta_graph

FORMS = "binary", "stripped", "text", "mlir"


def serialized(graph, form, inputs, outputs):
    if form == "mlir":
        shapes = [",".join("?" if size is None else str(size) for size in x.shape) for x in inputs]
        types = [f"DT_{x.dtype.name.upper().replace('FLOAT32', 'FLOAT')}" for x in inputs]
        return pywrap_mlir.import_graphdef(
            graph, "", False, [x.op.name for x in inputs], types, shapes, outputs
        ).encode()
    if form == "stripped":
        whole = tf.compat.v1.MetaGraphDef(graph_def=graph)
        meta_graph.strip_graph_default_valued_attrs(whole)
        graph = whole.graph_def
    return str(graph).encode() if form == "text" else graph.SerializeToString()


def write(name, number, folder):
    form, draw = FORMS[number % len(FORMS)], Draw([zlib.crc32(name.encode()), number], dynamic=number % 3 == 1)
    if form == "mlir" and name.startswith("hybrid"):  # MLIR holds a qint8 constant in a form that is not read
        form = "binary"
    with tf.Graph().as_default() as graph, tf.compat.v1.Session() as session:
        built = CASES[name](draw)
        model, expected = (built["model"], built["expected"]) if isinstance(built, dict) else (built, built)
        names = [tf.identity(y, f"output_{index}").op.name for index, y in enumerate(tf.nest.flatten(model))]
        values = session.run(tf.nest.flatten(expected), draw.feeds)
    needed = tf.compat.v1.graph_util.extract_sub_graph(graph.as_graph_def(), names + [x.op.name for x in draw.feeds])
    if isinstance(built, dict) and "edit" in built:
        built["edit"](needed)
        form = "binary"
    folder = folder / f"{name}--{number}"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "frozen.pb").write_bytes(serialized(needed, form, list(draw.feeds), names))
    inputs = {f"input_{index}": x for index, x in enumerate(draw.feeds.values())}
    np.savez(folder / "io.npz", **inputs, **dict(zip(names, values, strict=True)))


def main():
    for module in ("arithmetic", "control", "layers", "movement", "rarities"):
        importlib.import_module(module)
    folder, draws, patterns = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:] or ["*"]
    failures = 0
    for name in (name for name in CASES if any(fnmatch.fnmatch(name, pattern) for pattern in patterns)):
        for number in range(draws):
            try:
                write(name, number, folder)
            except (ValueError, TypeError, tf.errors.OpError) as error:
                failures += 1
                print(f"TensorFlow rejects {name}--{number}: {' '.join(str(error).split())[:240]}")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
