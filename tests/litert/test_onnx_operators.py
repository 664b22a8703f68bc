"""Random ONNX nodes, converted and run in LiteRT, against onnxruntime.

The check starts only after ONNX operators are lowered, so this is what holds their lowering right.
$ONNX_DRAWS sets the number of nodes for each family.
"""

import os

import numpy as np
import onnxruntime
import pytest
from harness import difference, in_child, run_litert, stepdown
from onnx import helper, numpy_helper
from onnx_cases import FAMILIES, Draw, Fixed

DRAWS = int(os.environ.get("ONNX_DRAWS", "16"))


def model_of(case, is_symbolic):
    """The model and its inputs. A symbolic model names each size above 1 after its value."""
    names = ["" if value is None else f"in{index}" for index, value in enumerate(case.inputs)]
    given = [(name, value) for name, value in zip(names, case.inputs, strict=True) if name]
    feeds = {name: np.asarray(value) for name, value in given if not isinstance(value, Fixed)}
    constants = [numpy_helper.from_array(np.asarray(v.value), name) for name, v in given if isinstance(v, Fixed)]
    inputs = [
        helper.make_tensor_value_info(
            name,
            helper.np_dtype_to_tensor_dtype(value.dtype),
            [f"n{size}" if is_symbolic and size > 1 and size in feeds["in0"].shape else size for size in value.shape],
        )
        for name, value in feeds.items()
    ]
    outputs = [f"out{index}" for index in range(case.outputs)]
    node = helper.make_node(case.op, names, outputs, domain=case.domain, **case.attributes)
    graph = helper.make_graph([node], "g", inputs, list(map(helper.make_empty_tensor_value_info, outputs)), constants)
    opsets = [helper.make_opsetid("", case.opset), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString(), feeds


def run_onnxruntime(model, feeds):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return in_child(lambda: onnxruntime.InferenceSession(model, options).run(None, feeds), "onnxruntime")


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.__name__)
def test_agrees_with_onnxruntime(family, tmp_path):
    faults, compared = [], 0
    for seed in range(DRAWS):
        case, is_symbolic = family(Draw(seed)), seed % 4 == 3
        model, feeds = model_of(case, is_symbolic)
        expected = run_onnxruntime(model, feeds)
        if isinstance(expected, str):  # A draw that onnxruntime does not take.
            continue
        path = tmp_path / f"{seed}.onnx"
        path.write_bytes(model)
        done = stepdown("convert", path, "-o", tmp_path / "model.tflite", "--no-check")
        # Some operators need a size while converting, and must then say how to fix it.
        if is_symbolic and done.returncode == 1 and "--shape" in done.stderr:
            continue
        compared += 1
        actual = (
            done.stderr if done.returncode else run_litert(tmp_path / "model.tflite", list(feeds.values()), "xnnpack")
        )
        if why := difference(actual, expected):
            shapes = [
                np.shape(v) if not isinstance(v, Fixed) else v.value.shape if v.value.size > 6 else v.value.tolist()
                for v in case.inputs
            ]
            faults.append(f"seed {seed}: {case.op}-{case.opset} {case.attributes} on {shapes}: {why.strip()}")
    assert not faults, "\n".join(faults)
    assert compared >= DRAWS / 2
