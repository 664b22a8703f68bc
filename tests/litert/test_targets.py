"""What a report says of XNNPACK, the GPU and microcontrollers is what those runtimes do."""

import json
import re
import shutil
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from harness import convert, difference, run_litert, run_stepdown, stepdown
from lite_cases import MATRIX, OPERATORS, Data
from runtimes import needs_gpu, needs_micro, plan, run_gpu, run_micro
from test_rule_files import FILES, cases, sample

ROOT = Path(__file__).parents[2]
CASTS = ("cast/f32", "cast/i32", "cast/i64")
NAMES = [name for name in OPERATORS if "cast/" not in name or name in CASTS]
GPU_RULES = re.findall(r"rule!\(\s*(\w+)", "".join(f.read_text() for f in ROOT.glob("crates/rewrite/src/target/*.rs")))

IMAGE_MODEL = """func.func @main(%x: tensor<1x2x5x4xf32>) -> (tensor<1x3x5x4xf32>, tensor<1x3xf32>) {
  %w = stablehlo.constant dense<[[[[1.0]], [[2.0]]], [[[-1.0]], [[0.5]]], [[[0.25]], [[3.0]]]]> : tensor<3x2x1x1xf32>
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window = {}
    {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
    : (tensor<1x2x5x4xf32>, tensor<3x2x1x1xf32>) -> tensor<1x3x5x4xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sum = stablehlo.reduce(%y init: %zero) applies stablehlo.add across dimensions = [2, 3]
    : (tensor<1x3x5x4xf32>, tensor<f32>) -> tensor<1x3xf32>
  return %y, %sum : tensor<1x3x5x4xf32>, tensor<1x3xf32>
}"""
IMAGE = np.random.default_rng(0).standard_normal((1, 2, 5, 4), np.float32)


def report(folder, text, *options):
    """None if the model is refused."""
    (folder / "model.mlir").write_text(text)
    files = [folder / "model.mlir", "-o", folder / "model.tflite", "--report", folder / "report.json"]
    done = stepdown("convert", *files, *options)
    return None if done.returncode else json.loads((folder / "report.json").read_text())


def variants(folder, name, kinds):
    for element, shape in kinds:
        with np.errstate(all="ignore"):
            case = OPERATORS[name](Data(element, shape))
        if case and (found := report(folder, case.text(name.split("/")[0], element), "--no-check")):
            yield f"{element} {shape}", case, found["targets"]


@needs_micro
@pytest.mark.parametrize("name", NAMES)
def test_xnnpack_and_micro(tmp_path, name):
    kinds = [*((element, MATRIX) for element in ("f32", "i32", "i1", "i64")), ("f32", (2,) * 5), ("f32", (2,) * 7)]
    for label, case, targets in variants(tmp_path, name, kinds):
        model = tmp_path / "model.tflite"
        assert (plan(model) == ["DELEGATE"]) == (not targets["xnnpack"]), label
        fault = difference(run_micro(model, case.inputs, len(case.results)), case.results)
        assert bool(fault) == bool(targets["micro"]), f"{label}: {fault}"


def assert_runs_on_gpu(model, inputs, expected):
    outcome = run_gpu(model, inputs, expected)
    assert not isinstance(outcome, str), outcome
    assert [reason for reason in outcome[0] if not reason.startswith("RESHAPE")] == []
    for ours, theirs in zip(outcome[1], expected, strict=True):
        # A GPU's sines are less exact than a CPU's.
        np.testing.assert_allclose(ours, theirs, rtol=1e-3, atol=1e-3)


@needs_gpu
@pytest.mark.parametrize("name", [name for name in NAMES if name != "dynamic_update_slice"])
def test_gpu(tmp_path, name):
    for _, case, targets in variants(tmp_path, name, [("f32", (2, 3, 2, 3))]):
        if not targets["gpu"]:
            assert_runs_on_gpu(tmp_path / "model.tflite", case.inputs, case.results)


@needs_gpu
@pytest.mark.parametrize("path", [path for path in FILES if path.stem in GPU_RULES], ids=lambda path: path.stem)
def test_gpu_rules(tmp_path, path):
    for case in cases(path):
        signature = case.split("\n")[0]
        rng = np.random.default_rng(zlib.crc32(signature.encode()))
        inputs = [sample(rng, spelling) for spelling in re.findall(r"%\w+: tensor<(\S+)>", signature.split(") ->")[0])]
        found = report(tmp_path, case, "--target", "gpu")
        if re.search("@(long_integers|unknown|positions|alternating)", signature):
            assert found["warnings"][0].startswith("the GPU cannot run")
        else:
            # Inputs and outputs keep their shapes, however many axes those have.
            has_wide_ports = re.search(r"(\d+x){5}", signature)
            assert [each["operator"] for each in found["targets"]["gpu"]] == ["RESHAPE"] * bool(has_wide_ports)
            assert_runs_on_gpu(tmp_path / "model.tflite", inputs, run_stepdown(tmp_path / "model.mlir", inputs))


def test_partitions_and_memory(tmp_path):
    text = """func.func @main(%x: tensor<100xf32>) -> tensor<100xf32> {
      %0 = stablehlo.tanh %x : tensor<100xf32>
      %1 = stablehlo.sign %0 : tensor<100xf32>
      %2 = stablehlo.sign %x : tensor<100xf32>
      %3 = stablehlo.add %1, %2 : tensor<100xf32>
      return %3 : tensor<100xf32>
    }"""
    targets = report(tmp_path, text)["targets"]
    assert plan(tmp_path / "model.tflite") == ["DELEGATE", "DELEGATE", "SIGN", "SIGN"]
    assert targets["xnnpack_partitions"] == 2
    assert [(each["operator"], len(each["ops"])) for each in targets["xnnpack"]] == [("SIGN", 2)]
    assert targets["xnnpack"][0]["location"]["place"]["line"] == 3
    # The input, both signs and their sum.
    assert targets["peak_activation_bytes"] == 4 * 400


@pytest.mark.parametrize(("names", "moved"), [([], (1, 1)), (["input_0"], (1, 0)), (["output_0"], (0, 1))])
def test_channels_last(tmp_path, names, moved):
    y, total = run_litert(convert(tmp_path, IMAGE_MODEL), [IMAGE], "xnnpack")
    # The arrays of the check may be laid out as in the source.
    np.savez(tmp_path / "io.npz", input_0=IMAGE, output_0=y, output_1=total)
    found = report(tmp_path, IMAGE_MODEL, "--inputs", tmp_path / "io.npz", "--check-steps", "--channels-last", *names)
    assert found["check"]["verdict"] == "matches"
    assert found["operators"].get("tfl.transpose", 0) == 2 - sum(moved)
    x, y = (np.moveaxis(array, 1, -1) if is_moved else array for array, is_moved in zip((IMAGE, y), moved, strict=True))
    assert difference(run_litert(tmp_path / "model.tflite", [x], "xnnpack"), [y, total]) == ""


@pytest.mark.parametrize(("name", "message"), [("picture", "no input or output"), ("output_1", "fewer than 3 axes")])
def test_channels_last_needs_an_image(tmp_path, name, message):
    (tmp_path / "model.mlir").write_text(IMAGE_MODEL)
    done = stepdown("convert", tmp_path / "model.mlir", "-o", tmp_path / "model.tflite", "--channels-last", name)
    assert (done.returncode, message in done.stderr) == (2, True)


PROGRAM = """#include <cstdint>
#include <cstdio>
#include "my model.cc"
struct Resolver {
  int calls = 0;
  int AddConv2D() { return !++calls; }
  int AddSum() { return !++calls; }
  int AddTranspose() { return !++calls; }
};
int main() {
  Resolver resolver;
  fwrite(my_model_tflite, 1, my_model_tflite_len, stdout);
  bool is_aligned = reinterpret_cast<uintptr_t>(my_model_tflite) % 16 == 0;
  return !(my_model_register(resolver) && resolver.calls == 3 && my_model_operator_count == 3 && is_aligned);
}"""


@pytest.mark.skipif(not shutil.which("c++"), reason="there is no compiler")
def test_c_array(tmp_path):
    model = convert(tmp_path, IMAGE_MODEL, "--c-array", tmp_path / "my model.cc")
    (tmp_path / "main.cc").write_text(PROGRAM)
    strict = ["-Wall", "-Wextra", "-Werror", "-pedantic"]
    subprocess.run(["cc", "-std=c11", *strict, "-c", "-xc", "my model.cc"], cwd=tmp_path, check=True)
    subprocess.run(["c++", "-std=c++11", *strict, "main.cc", "-o", "main"], cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "main"], capture_output=True, check=True).stdout == model.read_bytes()
