"""The structure of written files, as LiteRT sees it."""

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter
from harness import ELEMENTS, KERNELS, constant, convert, difference, run_litert, run_stepdown, type_of


def expect(model, inputs, outputs):
    for kernels in KERNELS:
        assert difference(run_litert(model, inputs, kernels), outputs) == "", kernels
    assert difference(run_stepdown(model, inputs), outputs) == ""


@pytest.mark.parametrize("shape", [(), (2, 3), (2, 0), (2, 1, 2, 1, 2, 1, 2)])
@pytest.mark.parametrize("element", ["f32", "i1", "ui16", "i64"])
def test_outputs_that_no_operator_makes(tmp_path, shape, element):
    x = np.arange(np.prod(shape)).reshape(shape).astype(ELEMENTS[element])
    c, t = np.asarray(np.flip(x)).copy(), type_of(x)
    text = f"""func.func @main(%unused: {t}, %x: {t}) -> ({t}, {t}, {t}, {t}) {{
      %c = {constant(c)}
      return %x, %c, %x, %c : {t}, {t}, {t}, {t}
    }}"""
    model = convert(tmp_path, text)
    expect(model, [c, x], [x, c, x, c])
    runtime = Interpreter(str(model))
    assert [slot["name"] for slot in runtime.get_input_details()] == ["input_0", "input_1"]
    assert [slot["name"] for slot in runtime.get_output_details()] == [f"output_{i}" for i in range(4)]


def test_dynamic_sizes(tmp_path):
    t = "tensor<{b}x3xf32>"
    text = f"""func.func @main(%x: {t}) -> ({t}, {t}, {t}) {{
      %y = stablehlo.negate %x : {t}
      return %y, %y, %x : {t}, {t}, {t}
    }}"""
    model = convert(tmp_path, text)
    (slot,) = Interpreter(str(model)).get_input_details()
    assert (list(slot["shape"]), list(slot["shape_signature"])) == ([1, 3], [-1, 3])
    x = np.arange(15, dtype=np.float32).reshape(5, 3)
    expect(model, [x], [-x, -x, x])


def test_signatures(tmp_path):
    text = """
    func.func @scale(%x: tensor<2xf32> loc("input_1"), %y: tensor<2xf32>) -> tensor<2xf32> {
      %0 = stablehlo.multiply %x, %y : tensor<2xf32>
      return %0 : tensor<2xf32>
    }
    func.func @main(%z: tensor<2xf32> loc("z"), %a: tensor<2xf32> loc("p['a']"))
        -> (tensor<2xf32> {jax.result_info = "result['gap']"}) {
      %0 = stablehlo.subtract %z, %a : tensor<2xf32>
      return %0 : tensor<2xf32>
    }"""
    runtime = Interpreter(str(convert(tmp_path, text)))
    a, b = np.float32([1, 2]), np.float32([5, 9])
    assert list(runtime.get_signature_runner("serving_default")(**{"z": b, "p['a']": a})["gap"]) == [4, 7]
    assert list(runtime.get_signature_runner("scale")(input_1=a, input_1_=b)["output_0"]) == [5, 18]


@pytest.mark.parametrize("rounds", [0, 1, 2, 3])
@pytest.mark.parametrize("returned", ["%a, %b, %c", "%b, %a, %c", "%s, %s, %c", "%k, %a, %s", "%s, %a, %a"])
def test_loop_state_that_no_operator_makes(tmp_path, returned, rounds):
    t, i = "tensor<2xf32>", "tensor<i32>"
    params = f"^bb0(%n: {i}, %a: {t}, %b: {t}, %c: {t}):"
    text = f"""func.func @main(%rounds: {i}, %x: {t}, %y: {t}) -> ({t}, {t}, {t}) {{
      %r:4 = tfl.while %rounds, %x, %y, %x ({{ {params}
        %zero = stablehlo.constant dense<0> : {i}
        %more = tfl.greater %n, %zero : tensor<i1>
        return %more : tensor<i1>
      }}, {{ {params}
        %one = stablehlo.constant dense<1> : {i}
        %k = stablehlo.constant dense<[7.0, 8.0]> : {t}
        %left = tfl.sub %n, %one : {i}
        %s = tfl.add %a, %b : {t}
        return %left, {returned} : {i}, {t}, {t}, {t}
      }}) : {i}, {t}, {t}, {t}
      return %r#1, %r#2, %r#3 : {t}, {t}, {t}
    }}"""
    x, y = np.float32([1, 2]), np.float32([30, 40])
    a, b, c = x, y, x
    for _ in range(rounds):
        values = {"%a": a, "%b": b, "%c": c, "%s": a + b, "%k": np.float32([7, 8])}
        a, b, c = (values[name] for name in returned.split(", "))
    expect(convert(tmp_path, text), [np.int32(rounds), x, y], [a, b, c])


@pytest.mark.parametrize("condition", [True, False])
def test_branches_whose_results_no_operator_makes(tmp_path, condition):
    t = "tensor<2xf32>"
    text = f"""func.func @main(%p: tensor<i1>, %x: {t}, %y: {t}) -> ({t}, {t}) {{
      %r:2 = tfl.if %p, %x, %y ({{ ^bb0(%a: {t}, %b: {t}):
        return %b, %b : {t}, {t}
      }}, {{ ^bb0(%a: {t}, %b: {t}):
        %k = stablehlo.constant dense<[7.0, 8.0]> : {t}
        %s = tfl.neg %a : {t}
        return %k, %s : {t}, {t}
      }}) : {t}, {t}
      return %r#0, %r#1 : {t}, {t}
    }}"""
    x, y = np.float32([1, 2]), np.float32([30, 40])
    expect(convert(tmp_path, text), [np.bool_(condition), x, y], [y, y] if condition else [np.float32([7, 8]), -x])


def test_weights_are_aligned_shared_and_the_same_every_time(tmp_path):
    big, small = (np.random.default_rng(0).normal(size=size).astype(np.float32) for size in ((40_000, 3), 3))
    t = type_of(big)
    text = f"""func.func @main(%x: {t}) -> {t} {{
      %a = {constant(small)}
      %b = {constant(big)}
      %c = {constant(small)}
      %0 = tfl.add %x, %a : {t}
      %1 = tfl.mul %0, %b : {t}
      %2 = tfl.sub %1, %c : {t}
      return %2 : {t}
    }}"""
    data = convert(tmp_path, text).read_bytes()
    assert convert(tmp_path, text).read_bytes() == data
    stored = [buffer.data.tobytes() for buffer in schema.ModelT.InitFromPackedBuf(data, 0).buffers[1:]]
    assert sorted(stored) == sorted([small.tobytes(), big.tobytes()])
    assert [data.index(weight) % 16 for weight in stored] == [0, 0]
    expect(tmp_path / "model.tflite", [big], [(big + small) * big - small])
