"""Holds `stepdown run` on each source model to the outputs that its framework gave.

A case is a folder with a model and io.npz. Floats may be off by a tolerance times (|value| + median |value|).
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

TOLERANCES = {"cases/stablehlo": 2e-4, "cases/pitfalls": 2e-4, "models": 1e-3}


def mismatch(actual, expected, tolerance):
    if (actual.shape, actual.dtype) != (expected.shape, expected.dtype):
        return f"{actual.dtype}{actual.shape}, expected {expected.dtype}{expected.shape}"
    close = actual == expected
    if expected.dtype.kind == "f":
        tolerance = max(tolerance, 16 * float(np.finfo(expected.dtype).eps))
        actual, expected = actual.astype(np.float64), expected.astype(np.float64)
        sizes = np.abs(expected[np.isfinite(expected) & (expected != 0)])
        close = np.isclose(actual, expected, tolerance, tolerance * (np.median(sizes) if sizes.size else 1e-3), True)
    if np.all(close):
        return ""
    first = np.argmin(close)
    return f"[{first}] is {actual.flat[first]}, expected {expected.flat[first]}"


def failure(stepdown, model, tolerance, out):
    command = [stepdown, "run", model, "--inputs", model.with_name("io.npz"), "-o", out]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        return done.stderr.split("\n")[0]
    with np.load(model.with_name("io.npz")) as expected, np.load(out) as actual:
        whys = (mismatch(actual[name], expected[name], tolerance) for name in expected if name.startswith("output_"))
        return next(filter(None, whys), "")


def count_failures(cases, tolerance):
    models = [max(io.parent.glob("model.mlir*"), default=None) for io in sorted(cases.glob("*/io.npz"))]
    models, failed = [model for model in models if model], 0
    assert models, f"no cases in {cases}"
    with tempfile.TemporaryDirectory() as folder:
        for model in models:
            if why := failure(os.environ["STEPDOWN"], model, tolerance, Path(folder) / "y.npz"):
                print(f"{model.parent.name}: {why}", flush=True)
                failed += 1
    print(f"{cases.name}: passed {len(models) - failed}/{len(models)}")
    return failed


if __name__ == "__main__":
    lab = Path(os.environ["STEPDOWN_LAB"])
    sys.exit(sum(count_failures(lab / cases, tolerance) for cases, tolerance in TOLERANCES.items()) > 0)
