"""Whatever the support table accepts, LiteRT computes as NumPy does, and so does our interpreter."""

import re
from pathlib import Path

import numpy as np
import pytest
from harness import KERNELS, convert, difference, run_litert, run_stepdown, stepdown
from lite_cases import EMPTY, MATRIX, OPERATORS, SHAPES, TYPES, Data

# The table refuses these whatever their types.
NEVER = {"atan2", "stablehlo_and/broadcast", "cast/ui64", "bitcast/i1"}
TESTED_ELSEWHERE = {"quantize", "dequantize", "while", "if", "stablehlo_rng_bit_generator"}


def faults(folder, name, element, shape):
    """None if there is no such case or it is refused."""
    with np.errstate(all="ignore"):
        case = OPERATORS[name](Data(element, shape))
    if case is None:
        return None
    source, model = folder / "model.mlir", folder / "model.tflite"
    source.write_text(case.text(name.split("/")[0], element))
    done = stepdown("convert", source, "-o", model, "--no-check", "--disable", "widen_half_floats")
    if done.returncode == 1 and "LiteRT's" in done.stderr:
        return None
    if done.returncode:
        return [f"{element} {shape}: {done.stderr}"]
    outputs = {kernels: run_litert(model, case.inputs, kernels) for kernels in KERNELS}
    outputs["stepdown"] = run_stepdown(model, case.inputs)
    differences = {runner: difference(actual, case.results) for runner, actual in outputs.items()}
    return [f"{element} {shape} in {runner}: {why}" for runner, why in differences.items() if why]


@pytest.mark.parametrize("name", OPERATORS)
def test_operator(tmp_path, name):
    by_type = {element: faults(tmp_path, name, element, MATRIX) for element in TYPES}
    accepted = [element for element, found in by_type.items() if found is not None]
    assert bool(accepted) != (name in NEVER)
    # XNNPACK takes over only floats, so limits on the shape can depend on the type.
    varied = [element for element in ("f32", "i32") if element in accepted] or accepted[:1]
    if "cast/" in name and not name.endswith("/i32"):
        varied = []
    by_shape = [faults(tmp_path, name, element, shape) for element in varied for shape in [*SHAPES, EMPTY]]
    assert [fault for found in [*by_type.values(), *by_shape] for fault in found or []] == []


def test_every_operator_has_a_case():
    table = (Path(__file__).parents[2] / "crates/ir/src/ops/lite.rs").read_text()
    covered = {name.split("/")[0] for name in OPERATORS} | TESTED_ELSEWHERE
    assert set(re.findall(r'(?<!&str) = "tfl\.(\w+)"', table)) - covered == set()


@pytest.mark.parametrize("algorithm", ["THREE_FRY", "PHILOX"])
@pytest.mark.parametrize("element", ["ui32", "ui64"])
def test_random_bits(tmp_path, algorithm, element):
    types = f"tensor<2xui64>, tensor<3x5x{element}>"
    text = f"""func.func @main(%state: tensor<2xui64>) -> ({types}) {{
      %next, %bits = tfl.stablehlo_rng_bit_generator %state {{algorithm = {algorithm}}} : {types}
      return %next, %bits : {types}
    }}"""
    model, inputs = convert(tmp_path, text, "--no-check"), [np.uint64([0x123456789ABCDEF0, 7])]
    for kernels in KERNELS:
        assert difference(run_stepdown(model, inputs), run_litert(model, inputs, kernels)) == ""
