"""Takes every .tflite under some folders through stepdown, with LiteRT as the judge.

Usage: tflite_files.py [FOLDER...], by default the lab's `litert-models`. $STEPDOWN is the command.

Each file must open, come back with the same results and then the same bytes, and survive being saved as
text. Where stepdown evaluates, optimizes or raises it, the results must be LiteRT's too.
"""

import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter

sys.path.insert(0, str(Path(__file__).parents[1] / "litert"))
from harness import KERNELS, in_child, run_stepdown, stepdown

OUTCOMES = ("passed", "refused", "stopped", "unjudged", "failed")


def sample(slot, random):
    shape, dtype = slot["shape"], np.dtype(slot["dtype"])
    if dtype.kind == "S":
        return np.full(shape, b"text")
    if dtype.kind == "f":
        return np.asarray(random.uniform(0.1, 2, shape), dtype)
    low, high = (0, 100) if slot["quantization"][0] else (0, 2) if dtype.kind == "b" else (1, 2)
    return np.asarray(random.integers(low, high, shape), dtype)


def invoke(model):
    """The inputs and outputs of subgraph 0, the outputs' scales, and what else a caller can see."""
    runtime = Interpreter(str(model), num_threads=1, experimental_op_resolver_type=KERNELS["xnnpack"])
    runtime.allocate_tensors()
    random = np.random.default_rng(0)
    inputs = [sample(slot, random) for slot in runtime.get_input_details()]
    for slot, value in zip(runtime.get_input_details(), inputs, strict=True):
        runtime.set_tensor(slot["index"], value)
    runtime.invoke()
    slots = runtime.get_output_details()
    outputs = [np.asarray(runtime.get_tensor(slot["index"])) for slot in slots]
    signatures = runtime.get_signature_list()
    others = []
    for key in sorted(signatures):
        runner = runtime.get_signature_runner(key)
        given = {name: sample(slot, random) for name, slot in sorted(runner.get_input_details().items())}
        others += [np.asarray(value) for _, value in sorted(runner(**given).items())]
    return inputs, outputs, others, signatures


def mismatch(actual, expected, tolerance):
    """Errors are relative to an output's largest value. Quantized outputs may be a few steps apart."""
    for a, e in zip(actual, expected, strict=True):
        if (a.shape, a.dtype) != (e.shape, e.dtype):
            return f"{a.dtype}{a.shape}, expected {e.dtype}{e.shape}"
        if not tolerance or e.dtype.kind in "SOb":
            if not np.array_equal(a, e, equal_nan=e.dtype.kind == "f"):
                return "other values"
        elif e.size:
            error = np.nanmax(np.abs(a.astype(float) - e), initial=0)
            allowed = tolerance * np.nanmax(np.abs(e), initial=0) if e.dtype.kind == "f" else 3 * (e.itemsize < 4)
            if error > allowed:
                return f"an error of {error:.3g} where {allowed:.3g} is allowed"
    return ""


def is_quantized(text):
    return "!quant." in text


def trials(model, folder):
    """Each trial with its outcome: passed, refused, or a fault."""
    first, second, text, other = (folder / name for name in ("1.tflite", "2.tflite", "model.mlir", "other.tflite"))

    def converted(source, target, *options):
        done = stepdown("convert", source, "-o", target, *options)
        return done.stderr.strip() if done.returncode else ""

    shown = stepdown("show", model, "--full")
    yield "open", shown.stderr or "passed"
    text.write_text(shown.stdout)
    failure = converted(model, first) or converted(first, second)
    yield "same bytes", failure or ("passed" if first.read_bytes() == second.read_bytes() else "other bytes")
    if failure:
        return
    original = in_child(lambda: invoke(model), "LiteRT")
    if isinstance(original, str):
        print(f"{model.parent.name}/{model.name}: LiteRT does not run it: {original[:80]!r}")
        yield "saved as text", converted(text, other) or "passed"
        return
    inputs, outputs, others, signatures = original
    # Roundings to a grid fall either way, and what follows amplifies that.
    tolerance = 5e-2 if is_quantized(shown.stdout) else 1e-3

    def judged(path, tolerance):
        result = in_child(lambda: invoke(path), "LiteRT")
        if isinstance(result, str):
            return result
        wrong = mismatch(result[1] + result[2], outputs + others, tolerance)
        return wrong or ("passed" if result[3] == signatures else f"signatures {result[3]}")

    def evaluated(path):
        result = run_stepdown(path, inputs) if all(x.dtype.kind != "S" for x in inputs) else "cannot be evaluated"
        if isinstance(result, str):
            return "refused" if "cannot be evaluated" in result else result
        # Its BATCH_MATMUL takes weights with a scale for each column to have a scale of 0.
        if "tfl.batch_matmul" in shown.stdout and is_quantized(shown.stdout) and not any(map(np.any, outputs)):
            return "unjudged"
        return mismatch(result, outputs, tolerance) or "passed"

    yield "same results", judged(first, 0)
    yield "saved as text", converted(text, other) or judged(other, 0)
    yield "run", evaluated(first)
    failure = converted(model, other, "--optimize")
    yield "optimize", "refused" if "cannot convert" in failure else failure or judged(other, tolerance)
    names = re.findall(r'%\d+: \S+[^%]*?stepdown.name = "([^"]*)"', shown.stdout.split(") ->")[0])
    shapes = [f"--shape={name}={'x'.join(map(str, x.shape))}" for name, x in zip(names, inputs, strict=False)]
    done = stepdown("raise", model, "-o", text, *(shapes if "?x" in shown.stdout else []))
    failure = done.stderr if done.returncode else ""
    yield "raise", "refused" if "cannot raise" in failure else failure or rejection(text) or evaluated(text)


def rejection(path):
    """What jaxlib has against the text."""

    def parse():
        from jax._src.interpreters.mlir import make_ir_context
        from jaxlib.mlir import ir

        with make_ir_context():
            return "" if ir.Module.parse(path.read_text()).operation.verify() else "it does not verify"

    return in_child(parse, "jaxlib")


def main():
    import jax  # noqa: F401 - Imported once here, instead of in every child.

    roots = sys.argv[1:] or [Path(os.environ["STEPDOWN_LAB"]) / "suites/litert-models"]
    models = sorted(path for root in roots for path in Path(root).rglob("*") if path.suffix in (".tflite", ".bin"))
    counts = Counter()
    for model in models:
        with tempfile.TemporaryDirectory() as folder:
            for trial, outcome in trials(model, Path(folder)):
                counts[trial, outcome if outcome in OUTCOMES else "failed"] += 1
                if outcome != "passed":
                    print(f"{model.parent.name}/{model.name}: {trial}: {outcome[:300]}", flush=True)
    for trial in dict.fromkeys(trial for trial, _ in counts):
        print(f"{trial:14}", *(f"{counts[trial, kind]:4} {kind}" for kind in OUTCOMES))
    return any(kind == "failed" for _, kind in counts)


if __name__ == "__main__":
    sys.exit(main())
