"""SavedModels and GraphDefs as files: their forms, their signatures, and what is said about bad ones."""

import json
import random
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from harness import invoke, stepdown

FIXTURES = Path(__file__).parents[1] / "fixtures"
X = np.float32([[1, 2, 3], [-4, 5, -6]])
WEIGHTS = np.arange(12, dtype=np.float32).reshape(3, 4) / 10
Y = np.maximum(X @ WEIGHTS + [1, -2, 3, -4], 0) * 8


def node(name, op, *inputs, **attributes):
    fields = [f'input: "{source}"' for source in inputs]
    fields += [f'attr {{ key: "{key}" value {{ {value} }} }}' for key, value in attributes.items()]
    return "node {\n  " + "\n  ".join([f'name: "{name}"', f'op: "{op}"', *fields]) + "\n}\n"


def constant(name, value, *controls):
    return node(name, "Const", *controls, value=f"tensor {{ dtype: DT_FLOAT tensor_shape {{}} float_val: {value} }}")


PLACEHOLDER = node("x", "Placeholder", dtype="type: DT_FLOAT", shape="shape {}")
FRAME = {"frame_name": 's: "loop"'}
# Out of order, as nothing forbids: doubles x until it is at least 100.
LOOP = "".join(
    [
        node("y", "Identity", "exit"),
        node("exit", "Exit", "switch"),
        node("merge", "Merge", "enter", "next"),
        node("next", "NextIteration", "double"),
        node("double", "Mul", "body", "two"),
        constant("two", 2, "^body"),
        node("body", "Identity", "switch:1"),
        node("switch", "Switch", "merge", "go"),
        node("go", "LoopCond", "less"),
        node("less", "Less", "merge", "limit"),
        constant("limit", 100, "^merge"),
        node("enter", "Enter", "x", **FRAME),
        PLACEHOLDER,
    ]
)


def convert(model, folder, *options):
    return stepdown("convert", model, "-o", folder / "out.tflite", "--report", folder / "report.json", *options)


def convert_text(text, folder, *options):
    (folder / "graph.txt").write_bytes(text.encode())
    return convert(folder / "graph.txt", folder, *options)


def outputs(done, folder, *inputs):
    assert done.returncode == 0, done.stderr
    return invoke(folder / "out.tflite", inputs, "xnnpack")


@pytest.fixture
def saved(tmp_path):
    shutil.unpack_archive(FIXTURES / "saved_model.zip", tmp_path)
    return tmp_path / "plain"


@pytest.mark.parametrize("form", ["folder", "file", "zip"])
def test_a_saved_model(saved, tmp_path, form):
    model = {"folder": saved, "file": saved / "saved_model.pb", "zip": FIXTURES / "saved_model.zip"}[form]
    np.testing.assert_allclose(outputs(convert(model, tmp_path), tmp_path, X)[0], Y, rtol=1e-5)
    [signature] = json.loads((tmp_path / "report.json").read_text())["signatures"]
    assert (signature["key"], signature["outputs"][0]["name"]) == ("serving_default", "y")
    assert [(port["name"], port["shape"]) for port in signature["inputs"]] == [("x", ["input_0_dim0", "3"])]


@pytest.mark.parametrize("missing", ["index", "data-00000-of-00001"])
def test_missing_variables(saved, tmp_path, missing):
    (saved / f"variables/variables.{missing}").unlink()
    done = convert(saved, tmp_path)
    assert done.returncode == 1 and "without its variables" in done.stderr and missing in done.stderr


@pytest.mark.parametrize(
    "part", ["saved_model.pb", "variables/variables.index", "variables/variables.data-00000-of-00001"]
)
def test_damage_is_an_error_or_harmless(saved, tmp_path, part):
    whole, rng = (saved / part).read_bytes(), random.Random(0)
    (saved / part).write_bytes(whole[:20])
    assert convert(saved, tmp_path).returncode == 1
    for _ in range(40):
        damaged = bytearray(whole)
        for _ in range(1 + len(whole) // 2000):
            damaged[rng.randrange(len(whole))] = rng.randrange(128)
        (saved / part).write_bytes(damaged)
        done = convert(saved, tmp_path, "--no-check")
        assert done.returncode in (0, 1) and "a fault in stepdown" not in done.stderr, done.stderr


def test_signatures_are_chosen_and_state_is_refused(tmp_path):
    model = FIXTURES / "saved_model_with_strings.zip"
    refusal = convert(model, tmp_path).stderr
    assert "changes a variable" in refusal and "works on strings" in refusal
    assert "`count`, `parse`" in convert(model, tmp_path, "--signature", "other").stderr
    chosen = convert(model, tmp_path, "--signature", "serving_default")
    np.testing.assert_allclose(outputs(chosen, tmp_path, X)[0], Y, rtol=1e-5)


def test_keras_files_get_the_line_that_exports_them(tmp_path):
    (tmp_path / "model.h5").write_bytes(b"\x89HDF\r\n\x1a\n" + bytes(64))
    with zipfile.ZipFile(tmp_path / "model.keras", "w") as archive:
        for name in ["metadata.json", "config.json", "model.weights.h5"]:
            archive.writestr(name, "{}")
    for name in ["model.h5", "model.keras"]:
        assert 'keras.saving.load_model(PATH).export("saved_model")' in convert(tmp_path / name, tmp_path).stderr


@pytest.mark.parametrize(
    "text", [LOOP, "\ufeff# saved on Windows\n" + LOOP.replace("\n", "\r\n")], ids=["plain", "bom"]
)
def test_a_version_1_loop_with_control_edges(tmp_path, text):
    assert outputs(convert_text(text, tmp_path), tmp_path, np.float32(3))[0] == 192


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLACEHOLDER + "node { name: 5 }", "graph.txt:7:14"),
        (PLACEHOLDER + node("y", "Neg", "z"), "`y` reads `z`, which nothing defines"),
        (PLACEHOLDER + node("y", "Add", "x", "z") + node("z", "Neg", "y"), "depends on itself"),
        (LOOP.replace('input: "x"', "") + node("z", "Add", "x", "y"), "does not fit the loop"),
        (PLACEHOLDER + PLACEHOLDER, "two nodes are called `x`"),
        (PLACEHOLDER + node("w", "VariableV2") + node("y", "Add", "x", "w"), "freeze the graph"),
        (LOOP.replace('"exit"\n  op: "Exit"', '"exit"\n  op: "Neg"'), "does not fit the loop or branch"),
    ],
)
def test_bad_graphs(tmp_path, text, message):
    done = convert_text(text, tmp_path)
    assert done.returncode == 1 and message in done.stderr, done.stderr


def test_an_input_without_a_rank_takes_one_from_the_user(tmp_path):
    text = node("x", "Placeholder", dtype="type: DT_FLOAT") + node("y", "Neg", "x")
    assert "--shape" in convert_text(text, tmp_path).stderr
    for graph in [text, PLACEHOLDER + node("y", "Neg", "x")]:  # Old graphs write an unknown shape as an empty one.
        np.testing.assert_equal(outputs(convert_text(graph, tmp_path, "--shape", "x=2x3"), tmp_path, X)[0], -X)


def test_shapes_pass_through_calls_loops_and_identities(tmp_path):
    unranked, count = "tensor<*xf32>", "tensor<*xi32>"
    text = f"""func.func @main(%x: tensor<?x3xf32>) -> {unranked} {{
      %zero = "tf.Const"() {{value = dense<0> : tensor<i32>}} : () -> tensor<i32>
      %same:2 = "tf.IdentityN"(%zero, %x) : (tensor<i32>, tensor<?x3xf32>) -> ({count}, {unranked})
      %last:2 = "tf.While"(%same#0, %same#1) {{body = @step, cond = @test}}
        : ({count}, {unranked}) -> ({count}, {unranked})
      return %last#1 : {unranked}
    }}
    func.func private @test(%i: {count}, %x: {unranked}) -> tensor<*xi1> {{
      %rank = "tf.Rank"(%x) : ({unranked}) -> {count}
      %go = "tf.Less"(%i, %rank) : ({count}, {count}) -> tensor<*xi1>
      return %go : tensor<*xi1>
    }}
    func.func private @step(%i: {count}, %x: {unranked}) -> ({count}, {unranked}) {{
      %one = "tf.Const"() {{value = dense<1> : tensor<i32>}} : () -> tensor<i32>
      %j = "tf.AddV2"(%i, %one) : ({count}, tensor<i32>) -> {count}
      %y = "tf.PartitionedCall"(%x) {{f = @square}} : ({unranked}) -> {unranked}
      return %j, %y : {count}, {unranked}
    }}
    func.func private @square(%x: {unranked}) -> {unranked} {{
      %y = "tf.Square"(%x) : ({unranked}) -> {unranked}
      return %y : {unranked}
    }}"""
    np.testing.assert_equal(outputs(convert_text(text, tmp_path), tmp_path, X)[0], X**4)
    assert json.loads((tmp_path / "report.json").read_text())["signatures"][0]["outputs"][0]["shape"][1] == "3"
    assert "calls itself" in convert_text(text.replace("f = @square", "f = @step"), tmp_path).stderr
