"""Each operator in integers: LiteRT and our interpreter agree within one step, and stay near NumPy's floats."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from harness import KERNELS, run_litert, run_stepdown, stepdown
from lite_cases import MATRIX, OPERATORS, Data

TABLE = (Path(__file__).parents[2] / "crates/tflite/src/quantized.rs").read_text().split("/// None if")[0]
LISTED = {name.lower() for name in re.findall(r'"([A-Z]\w+)"', TABLE)}
CASES = [name for name in OPERATORS if name.split("/")[0] in LISTED]
MODES = {"int8": "int8", "int16x8": "int16"}
# LiteRT approximates these in fixed point, which the interpreter does not imitate. They are held to 1/2048.
FIXED_POINT = {("softmax", "int16x8"), ("tanh", "int16x8"), ("logistic", "int16x8")}


def stored(x, port):
    if port["scale"] is None:
        return x
    limits = np.iinfo(port["element"].replace("i", "int"))
    return np.clip(np.round(x / port["scale"]) + port["zero_point"], limits.min, limits.max).astype(limits.dtype)


def first_case(name):
    with np.errstate(all="ignore"):
        cases = (OPERATORS[name](Data("f32", shape)) for shape in ((2, 4, 6, 8), MATRIX))
        return next(case for case in cases if case)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", CASES)
def test_operator(tmp_path, name, mode):
    case, model = first_case(name), tmp_path / "model.tflite"
    (tmp_path / "model.mlir").write_text(case.text(name.split("/")[0], "f32"))
    np.savez(tmp_path / "data.npz", *case.inputs)
    options = "--quantize", mode, "--io-type", MODES[mode], "--calibration", tmp_path / "data.npz", "--report", "-"
    done = stepdown("convert", tmp_path / "model.mlir", "-o", model, *options, "--aim-db", "off", "--floor-db", "off")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    for unit in report["quantization"]["units"]:
        assert unit["precision"] == mode or unit["reason"] == "LiteRT has no int16 kernel for it"
    [signature] = report["signatures"]
    inputs = [stored(x, port) for x, port in zip(case.inputs, signature["inputs"], strict=True)]
    ours = run_stepdown(model, inputs)
    for kernels in KERNELS:
        theirs = run_litert(model, inputs, kernels)
        assert not isinstance(theirs, str), f"{kernels}: {theirs}"
        for a, b in zip(ours, theirs, strict=True):
            assert np.abs(a.astype(int) - b).max() <= (16 if (name, mode) in FIXED_POINT else 1), kernels
    for actual, exact, port in zip(ours, case.results, signature["outputs"], strict=True):
        if port["scale"] is not None:
            noise = (actual.astype(int) - port["zero_point"]) * port["scale"] - exact
            assert (noise**2).sum() < 0.01 * (exact**2).sum()


def test_every_row_has_a_case():
    assert {name.split("/")[0] for name in CASES} == LISTED
