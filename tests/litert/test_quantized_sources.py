"""Models that arrive quantized become integer operators with their own parameters."""

import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from ai_edge_litert.interpreter import Interpreter
from harness import KERNELS, run_litert, run_stepdown, stepdown
from onnx import helper, numpy_helper
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static

RNG = np.random.default_rng(0)
RULE_FILE = (Path(__file__).parents[1] / "rules/expand_quantized_ops.mlir").read_text()


def converted(source):
    """Its operators, and the scales of its tensors."""
    done = stepdown("convert", source, "-o", source.with_suffix(".tflite"), "--report", "-", "--check-steps")
    assert done.returncode == 0, done.stderr
    tensors = Interpreter(str(source.with_suffix(".tflite"))).get_tensor_details()
    scales = {scale for tensor in tensors for scale in tensor["quantization_parameters"]["scales"]}
    return {name.removeprefix("tfl."): count for name, count in json.loads(done.stdout)["operators"].items()}, scales


@pytest.mark.parametrize(
    ("name", "shape", "operators", "scales", "step"),
    [
        ("sum", (4,), ["add", "quantize"], [0.05, 0.125], 0.125),
        ("dense_with_bias", (2, 3), ["fully_connected", "quantize"], [0.05, 0.01, 0.02, 0.125], 0.125),
        ("max_pool", (1, 4, 4, 2), ["max_pool_2d", "quantize"], [0.05], 0),
        ("hybrid", (2, 3), ["fully_connected"], [0.01], 0),
    ],
)
def test_stablehlo(tmp_path, name, shape, operators, scales, step):
    source, inputs = tmp_path / "model.mlir", [RNG.standard_normal(shape, np.float32)]
    source.write_text(next(f"func.func @{case}" for case in RULE_FILE.split("\nfunc.func @") if case.startswith(name)))
    found, kept = converted(source)
    assert found == dict.fromkeys([*operators, "dequantize"], 1)
    assert set(np.float32(scales)) <= kept
    for kernels in KERNELS:
        actual = run_litert(source.with_suffix(".tflite"), inputs, kernels)
        np.testing.assert_allclose(actual, run_stepdown(source, inputs), atol=step + 1e-5)


def float_cnn(path):
    shapes = {"w1": (8, 3, 3, 3), "b1": (8,), "w2": (8, 8, 3, 3), "w3": (5, 8), "b3": (5,)}
    weights = [
        numpy_helper.from_array(0.3 * RNG.standard_normal(shape, np.float32), name) for name, shape in shapes.items()
    ]
    nodes = [
        helper.make_node("Conv", ["x", "w1", "b1"], ["a"], pads=[1] * 4, strides=[2, 2]),
        helper.make_node("Relu", ["a"], ["b"]),
        helper.make_node("MaxPool", ["b"], ["c"], kernel_shape=[3, 3], pads=[1] * 4, strides=[2, 2]),
        helper.make_node("Conv", ["c", "w2"], ["d"], pads=[1] * 4),
        helper.make_node("Add", ["c", "d"], ["e"]),
        helper.make_node("GlobalAveragePool", ["e"], ["f"]),
        helper.make_node("Flatten", ["f"], ["g"]),
        helper.make_node("Gemm", ["g", "w3", "b3"], ["y"], transB=1),
    ]
    ends = ([helper.make_tensor_value_info(name, 1, shape)] for name, shape in (("x", (1, 3, 16, 16)), ("y", (1, 5))))
    graph = helper.make_graph(nodes, "cnn", *ends, weights)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path)


class Samples(CalibrationDataReader):
    def __init__(self):
        self.rest = iter(RNG.standard_normal((8, 1, 3, 16, 16), np.float32))

    def get_next(self):
        return next(({"x": x} for x in self.rest), None)


@pytest.mark.parametrize(
    ("form", "activations", "weights", "per_channel"),
    [
        (QuantFormat.QDQ, QuantType.QInt8, QuantType.QInt8, True),
        (QuantFormat.QDQ, QuantType.QUInt8, QuantType.QInt8, False),
        (QuantFormat.QDQ, QuantType.QUInt8, QuantType.QUInt8, False),
        (QuantFormat.QOperator, QuantType.QUInt8, QuantType.QInt8, True),
        (QuantFormat.QOperator, QuantType.QUInt8, QuantType.QUInt8, False),
    ],
)
def test_onnxruntime(tmp_path, form, activations, weights, per_channel):
    source = tmp_path / "model.onnx"
    float_cnn(tmp_path / "float.onnx")
    # Without VNNI, onnxruntime saturates the products of weights that use all 8 bits.
    types = {"activation_type": activations, "weight_type": weights, "reduce_range": form == QuantFormat.QOperator}
    quantize_static(tmp_path / "float.onnx", source, Samples(), form, per_channel=per_channel, **types)
    operators, scales = converted(source)
    assert operators["dequantize"] == 1, operators
    given = {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load(source).graph.initializer}
    assert {scale for name in ("x", "w1", "w2", "w3", "y") for scale in given[f"{name}_scale"].flat} <= scales
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    x = RNG.standard_normal((1, 3, 16, 16), np.float32)
    expected = onnxruntime.InferenceSession(source, options).run(None, {"x": x})
    for kernels in KERNELS:
        actual = run_litert(source.with_suffix(".tflite"), [x], kernels)
        np.testing.assert_allclose(actual, expected, atol=1.01 * given["y_scale"])
