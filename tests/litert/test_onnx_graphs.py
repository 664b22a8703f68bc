"""ONNX graphs with functions, control flow and computed shapes, run in LiteRT against onnxruntime."""

import numpy as np
import onnx.parser
import pytest
from harness import difference, run_litert, stepdown
from test_onnx_operators import run_onnxruntime

HEADER = '<ir_version: 10, opset_import: ["" : 20, "local" : 1]>\n'
FUNCTION = '<domain: "local", opset_import: ["" : 20, "local" : 1]>'

GRAPHS = {
    "functions_with_attributes_and_optional_inputs": f"""
        g (float[n, 4] x) => (float[n, 4] y) {{
            high = Constant<value = float {{0.5}}>()
            a = local.Outer<slope = 0.3>(x)
            y = local.Inner(a, high)
        }}
        {FUNCTION} Outer <slope> (x) => (y) {{ y = local.Inner<alpha: float = @slope>(x) }}
        {FUNCTION} Inner <alpha: float = 2.0> (x, high) => (y) {{
            a = LeakyRelu<alpha: float = @alpha>(x)
            y = Clip(a, , high)
        }}""",
    "loop_until_the_data_says": """
        g (float[n, 4] x) => (float[n, 4] y) {
            yes = Constant<value = bool {1}>()
            limit = Constant<value = float {50}>()
            y = Loop(, yes, x) <body = b (int64 i, bool c, float[n, 4] s) => (bool more, float[n, 4] t) {
                size = Abs(x)
                t = Add(s, size)
                top = ReduceMax<keepdims = 0>(t)
                more = Less(top, limit)
            }>
        }""",
    "loop_over_a_symbolic_axis_with_a_branch_inside": """
        g (float[n, 4] x) => (float[4] y, float[n, 4] all) {
            zero = Constant<value = int64 {0}>()
            shape = Shape(x)
            count = Gather(shape, zero)
            yes = Constant<value = bool {1}>()
            start = Gather(x, zero)
            y, all = Loop(count, yes, start)
            <body = b (int64 i, bool c, float[4] s) => (bool d, float[4] t, float[4] u) {
                d = Identity(c)
                row = Gather(x, i)
                total = ReduceSum<keepdims = 0>(row)
                nothing = Constant<value = float {0}>()
                is_up = Greater(total, nothing)
                t = If(is_up) <then_branch = p () => (float[4] a) { a = Add(s, row) },
                               else_branch = q () => (float[4] m) { m = Mul(s, row) }>
                u = Neg(t)
            }>
        }""",
    "scan_backwards_along_the_second_axis": """
        g (float[n, 4] x) => (float[n] y, float[n, 4] all) {
            axes = Constant<value = int64[1] {1}>()
            start = ReduceMax<keepdims = 0>(x, axes)
            y, all = Scan<num_scan_inputs = 1, scan_input_axes = [1], scan_input_directions = [1],
                scan_output_axes = [-1],
                body = b (float[n] s, float[n] item) => (float[n] t, float[n] u) {
                    t = Sub(item, s)
                    u = Tanh(t)
                }>(start, x)
        }""",
    "a_size_from_the_data_reaches_later_ops": """
        g (float[n, 4] x) => (float[2, 1] mean, float[k, 2] pairs) {
            positive = Relu(x)
            found = NonZero(positive)
            places = Cast<to = 1>(found)
            axes = Constant<value = int64[1] {1}>()
            mean = ReduceMean(places, axes)
            pairs = Transpose(places)
        }""",
    "a_size_scaled_in_floats": """
        g (float[n, 4] x) => (float[m, 6] y) {
            shape = Shape(x)
            real = Cast<to = 1>(shape)
            factor = Constant<value = float {1.5}>()
            scaled = Mul(real, factor)
            whole = Floor(scaled)
            sizes = Cast<to = 7>(whole)
            y = Resize<mode = "linear">(x, , , sizes)
        }""",
    "half_floats_with_a_tiny_epsilon": """
        g (float[n, 4] x) => (float16[n, 4] y) {
            half = Cast<to = 10>(x)
            same = Sub(half, half)
            ones = Constant<value = float[4] {1, 1, 1, 1}>()
            scale = Cast<to = 10>(ones)
            y = LayerNormalization<epsilon = 1e-12>(same, scale, scale)
        }""",
}


def converted(text, folder, *options):
    model = onnx.parser.parse_model(HEADER + text).SerializeToString()
    (folder / "model.onnx").write_bytes(model)
    return model, stepdown("convert", folder / "model.onnx", "-o", folder / "model.tflite", *options)


@pytest.mark.parametrize("options", [[], ["--dim", "n=5"]], ids=["symbolic", "fixed"])
@pytest.mark.parametrize("name", GRAPHS)
def test_agrees_with_onnxruntime(name, options, tmp_path):
    model, done = converted(GRAPHS[name], tmp_path, *options)
    assert done.returncode == 0, done.stderr
    x = np.random.default_rng(0).standard_normal((5, 4), np.float32)
    expected = run_onnxruntime(model, {"x": x})
    assert not isinstance(expected, str), expected
    assert not difference(run_litert(tmp_path / "model.tflite", [x], "xnnpack"), expected)


def test_a_function_that_calls_itself_is_refused(tmp_path):
    text = f"g (float[4] x) => (float[4] y) {{ y = local.F(x) }} {FUNCTION} F (x) => (y) {{ y = local.F(x) }}"
    _, done = converted(text, tmp_path)
    assert done.returncode == 1
    assert "call themselves" in done.stderr


def test_only_the_operators_at_fault_are_listed(tmp_path):
    text = "g (float[2, 2] x) => (float y) { a = Det(x)\n b = Relu(a)\n y = RandomUniformLike(b) }"
    _, done = converted(text, tmp_path)
    assert done.returncode == 1
    assert [line.split("`")[1] for line in done.stderr.splitlines() if line.startswith("error:")] == [
        "onnx.Det",
        "onnx.RandomUniformLike",
    ]
