"""Clusters of what LiteRT cannot run, and cutting a model of each format."""

import json

import numpy as np
import pytest
from harness import stepdown
from onnx import TensorProto, helper
from test_tensorflow_files import FIXTURES, PLACEHOLDER, WEIGHTS, X, convert, convert_text, node, outputs

V = np.float32([0.5, -1, 2])
T = "tensor<3xf32>"
NESTED = f"""func.func @main(%x: {T}) -> {T} {{
  %a = call @inner(%x) : ({T}) -> {T}
  %b = call @inner(%a) : ({T}) -> {T}
  return %b : {T}
}}
func.func private @inner(%x: {T}) -> {T} {{
  %a = stablehlo.tanh %x : {T}
  %b = stablehlo.custom_call @first(%a) : ({T}) -> {T}
  %c = stablehlo.custom_call @second(%b) : ({T}) -> {T}
  %d = stablehlo.negate %c : {T}
  return %d : {T}
}}"""


def partition(folder):
    return json.loads((folder / "report.json").read_text())["partition"]


def flags(found, side):
    return [word for name in found[side] for word in (f"--{side}", name)]


def test_clusters_within_calls_and_the_parts_around_them(tmp_path):
    refusal = convert_text(NESTED, tmp_path)
    found = partition(tmp_path)
    assert [(cluster["class"], len(cluster["operators"])) for cluster in found["clusters"]] == [("custom", 2)] * 2
    assert found["classes"] == {"builtin": 4, "custom": 4}
    assert (found["to"], found["from"]) == (found["clusters"][0]["inputs"], found["clusters"][1]["outputs"])
    assert f"--to {found['to'][0]}" in refusal.stderr and not (tmp_path / "out.tflite").exists()

    between = "--from", *found["clusters"][0]["outputs"], "--to", *found["clusters"][1]["inputs"]
    for options, expected in [(flags(found, "to"), np.tanh(V)), (flags(found, "from"), -V), (between, np.tanh(-V))]:
        np.testing.assert_allclose(outputs(convert_text(NESTED, tmp_path, *options), tmp_path, V)[0], expected, 1e-5)


def test_strings_and_regions(tmp_path):
    model, signature = FIXTURES / "saved_model_with_strings.zip", ("--signature", "parse")
    convert(model, tmp_path, *signature)
    found = partition(tmp_path)
    [cluster] = found["clusters"]
    assert (cluster["class"], cluster["operators"]) == ("flex", ["tf.StringStrip", "tf.StringToNumber"])
    assert (cluster["inputs"], found["to"], found["from"]) == (["text"], [], ["numbers"])
    cut = convert(model, tmp_path, *signature, "--from", "numbers")
    np.testing.assert_allclose(outputs(cut, tmp_path, X)[0], X @ WEIGHTS, rtol=1e-5)

    looped = f"""func.func @main(%x: {T}, %p: tensor<i1>) -> {T} {{
      %y = "tf.IfRegion"(%p) ({{
        %z = "tf._XlaRecvAtHost"(%x) : ({T}) -> {T}
        "tf.Yield"(%z) : ({T}) -> ()
      }}, {{
        "tf.Yield"(%x) : ({T}) -> ()
      }}) : (tensor<i1>) -> {T}
      return %y : {T}
    }}"""
    assert "runs code outside the model" in convert_text(looped, tmp_path).stderr
    [cluster] = partition(tmp_path)["clusters"]
    assert (cluster["class"], cluster["operators"]) == ("impossible", ["tf.IfRegion"])


def test_the_inputs_and_outputs_of_a_graph_by_name(tmp_path):
    text = (
        PLACEHOLDER
        + node("a", "Exp", "x")
        + node("b", "Neg", "a")
        + node("c", "Square", "b")
        + node("y", "Add", "c", "x")
    )
    done = convert_text(text, tmp_path, "--from", "a:0", "--to", "c", "--to", "b")
    assert outputs(done, tmp_path, np.float32(3)) == [9, -3]
    # An input that is still needed stays, after the new ones.
    assert outputs(convert_text(text, tmp_path, "--from", "b"), tmp_path, np.float32(3), np.float32(1)) == [10]
    unknown = convert_text(text, tmp_path, "--to", "layer/B")
    assert unknown.returncode == 2 and "it has `b`" in unknown.stderr


@pytest.fixture
def chain(tmp_path):
    ports = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, [3])] for name in "xy"]
    nodes = [helper.make_node(op, [a], [b]) for op, a, b in [("Exp", "x", "e"), ("Neg", "e", "n"), ("Sin", "n", "y")]]
    (tmp_path / "model.onnx").write_bytes(helper.make_model(helper.make_graph(nodes, "g", *ports)).SerializeToString())
    return tmp_path / "model.onnx"


def test_onnx_tensors_by_their_names(chain, tmp_path):
    np.testing.assert_equal(outputs(convert(chain, tmp_path, "--from", "e", "--to", "n"), tmp_path, V)[0], -V)


def test_a_tflite_by_the_labels_that_show_prints(chain, tmp_path):
    whole = tmp_path / "whole.tflite"
    stepdown("convert", chain, "-o", whole)
    [label] = [line.split()[0] for line in stepdown("show", whole).stdout.splitlines() if "tfl.neg" in line]
    np.testing.assert_allclose(outputs(convert(whole, tmp_path, "--from", label), tmp_path, V)[0], np.sin(V), 1e-5)
