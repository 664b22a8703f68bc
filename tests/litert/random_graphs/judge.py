"""Compares a program's source, its conversion and LiteRT, and shrinks the programs that show a fault."""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from harness import KERNELS, run_litert, run_stepdown, stepdown

# `rounding` and `nan` mean that LiteRT differs from the source, and that the check found that cause.
HARMLESS = ("pass", "refused", "rounding", "nan")


@dataclass
class Outcome:
    kind: str
    detail: str = ""

    @property
    def signature(self):
        """The same for most programs that show one fault."""
        words = re.sub(r"tensor<\S*>|\[.*?\]|-?\b\d[\d.e+-]*|;.*", "", self.detail.split("\n")[0])
        return self.kind if self.kind == "wrong" else f"{self.kind}: {words[:110]}"


def mismatch(actual, expected, tolerance):
    for index, (a, e) in enumerate(zip(actual, expected, strict=True)):
        if (a.shape, a.dtype) != (e.shape, e.dtype):
            return f"output {index} is {a.dtype}{a.shape}, expected {e.dtype}{e.shape}"
        close = a == e
        if e.dtype.kind == "f":
            sizes = np.abs(e[np.isfinite(e) & (e != 0)].astype(np.float64))
            typical = np.median(sizes) if sizes.size else 1e-3
            close = np.isnan(e) | np.isclose(a.astype(np.float64), e, rtol=tolerance, atol=tolerance * typical)
        if not np.all(close):
            first = np.argmin(close)
            return f"output {index}[{first}] is {a.flat[first]}, expected {e.flat[first]}"
    return ""


def save(path, inputs, outputs=()):
    arrays = {f"input_{i}": x for i, x in enumerate(inputs)} | {f"output_{i}": y for i, y in enumerate(outputs)}
    np.savez(path, **arrays)


def judge(program, folder: Path):
    source, result, inputs = folder / "model.mlir", folder / "model.tflite", list(program.inputs.values())
    source.write_text(text := program.text())
    expected = run_stepdown(source, inputs)
    if isinstance(expected, str):
        return Outcome("source", expected)
    done = stepdown("convert", source, "-o", result, *program.options, seconds=5)
    if done.returncode:
        kind = {1: "refused", 3: "check"}.get(done.returncode, "crash")
        return Outcome(
            "crash" if "fault in stepdown" in done.stderr and kind == "refused" else kind, done.stderr.strip()
        )
    for kernels in KERNELS:
        actual = run_litert(result, inputs, kernels)
        if isinstance(actual, str):
            return Outcome("unrunnable", f"{kernels}: {actual}")
        outcome = compare(actual, expected, inputs, folder, text)
        # The built-in kernels clamp infinities.
        if outcome.kind != "pass" or any(np.isinf(y).any() for y in expected) or re.search('0x(000080.f|00.c)"', text):
            break
    return Outcome(outcome.kind, outcome.detail and f"{kernels}: {outcome.detail}")


def compare(actual, expected, inputs, folder, text):
    source, result = folder / "model.mlir", folder / "model.tflite"
    why = mismatch(actual, expected, 3e-2 if "bf16" in text else 8e-3 if "f16" in text else 2e-4)
    if not why:
        return Outcome("pass")
    # The check takes an expected NaN for no expectation.
    save(folder / "io.npz", inputs, [np.where(y != y, y.dtype.type(77), y) for y in actual])
    done = stepdown("convert", source, "-o", result, "--inputs", folder / "io.npz", "--report", folder / "report.json")
    if done.returncode:
        return Outcome("wrong", f"{why}\n{done.stderr.strip()}")
    verdict = json.loads((folder / "report.json").read_text())["check"]["verdict"]
    return Outcome("nan" if verdict == "unchecked" else "rounding", why)


def smaller(program, folder):
    """Programs with fewer outputs, then with an inner value given as an input."""
    values = [value for s in program.statements if "constant" not in s.text.split("\n")[0] for value in s.results]
    values = [value for value in values if value.elem not in ("bf16", "complex<f32>")]
    for value in values:
        if program.outputs != [value]:
            yield replace(program, outputs=[value]).pruned()
    for value in program.outputs[: len(program.outputs) * (len(program.outputs) > 1)]:
        yield replace(program, outputs=[other for other in program.outputs if other != value]).pruned()
    alone = [s.results[0] for s in program.statements if len(s.results) == 1]
    values = [value for value in alone if value in values and value not in program.outputs]
    (folder / "model.mlir").write_text(replace(program, outputs=values).text())
    data = run_stepdown(folder / "model.mlir", list(program.inputs.values())) if values else []
    if not isinstance(data, str):
        for value, array in reversed(list(zip(values, data, strict=True))):
            yield replace(program, inputs=program.inputs | {value: array}).pruned()


def size(program):
    return len(program.statements), len(program.outputs)


def shrink(program, outcome, folder):
    # Each trial of a hang would take the whole time limit.
    while "out of time" not in outcome.detail:
        trials = ((each, judge(each, folder)) for each in smaller(program, folder) if size(each) < size(program))
        found = next((pair for pair in trials if pair[1].signature == outcome.signature), None)
        if found is None:
            break
        program, outcome = found
    return program, outcome
