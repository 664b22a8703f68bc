"""Holds the interpreter to the expected values of StableHLO's `interpret` tests.

Each function with checks becomes a `main` that returns what they compare. Cases with element types that
stepdown lacks, or that test the reference interpreter's own machinery, are counted apart.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

OTHER_TYPES = re.compile(r"complex<f64>|[x<][us]?i[24]>|f[468]E\d|quant\.|tf32")
MACHINERY = re.compile(r"interpreter\.|stablehlo\.(infeed|outfeed|send|recv)|chlo\.(mulhi|ragged_dot|scan)")
TENSOR = r"tensor<(?:[^<>]|<\w+>)*>"
CHECK = re.compile(
    rf"check\.expect_(\w+)\s+(%[\w#]+),\s*(dense<.*?>|%[\w#]+)([^:]*):\s*({TENSOR})(?:, {TENSOR})?( *{{.*?}})?", re.S
)
FUNCTION = re.compile(
    r"func\.func (?:public )?@\w+\(\)\s*\{((?:(?!func\.func).)*?check\.(?:(?!func\.func).)*)(?:func\.)?\breturn\s*\}",
    re.S,
)


def as_main(body):
    """The function, and the absolute tolerance of each check."""
    results, tolerances = [], []

    def returned(check):
        kind, actual, expected, _, ty, attrs = check.groups()
        name, lines = f"%check{len(tolerances)}", []
        if expected.startswith("dense"):
            lines.append(f"{name} = stablehlo.constant {expected} : {ty}")
            expected = name
        # NumPy has no bf16.
        wide = ty.replace("bf16", "f32")
        for side, value in enumerate((actual, expected)):
            lines.append(f"{name}_{side} = stablehlo.convert {value} : ({ty}) -> {wide}")
            results.append((f"{name}_{side}", wide))
        stated = re.search(r"tolerance = ([\d.e-]+)", attrs or "")
        tolerances.append(0 if kind.startswith("eq") else float(stated[1]) if stated else 1e-4)
        return "\n".join(lines)

    body = CHECK.sub(returned, body).removesuffix("func.")
    names, types = (", ".join(part) for part in zip(*results, strict=True))
    return f"func.func @main() -> ({types}) {{{body}\nreturn {names} : {types}\n}}\n", tolerances


def failure(stepdown, text, tolerances, folder):
    (folder / "model.mlir").write_text(text)
    np.savez(folder / "x.npz")
    command = [stepdown, "run", folder / "model.mlir", "--inputs", folder / "x.npz", "-o", folder / "y.npz"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        return done.stderr.split("\n")[0]
    with np.load(folder / "y.npz") as outputs:
        for index, tolerance in enumerate(tolerances):
            actual, expected = outputs[f"output_{2 * index}"], outputs[f"output_{2 * index + 1}"]
            inexact = actual.dtype.kind in "fc"
            if not np.all(
                np.isclose(actual, expected, 0, tolerance, equal_nan=True) if inexact else actual == expected
            ):
                return f"{actual.tolist()}, expected {expected.tolist()}"
    return ""


def main():
    stepdown, suite = os.environ["STEPDOWN"], Path(os.environ["STEPDOWN_LAB"]) / "suites/stablehlo-interpret"
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted(suite.rglob("*.mlir")):
            for number, case in enumerate(path.read_text().split("// -----")):
                case = re.sub(r"//.*", "", case)
                functions = list(FUNCTION.finditer(case))
                if MACHINERY.search(case) or not functions:
                    counts["machinery"] += 1
                    continue
                for function in functions:
                    if OTHER_TYPES.search(function[0]):
                        counts["other types"] += 1
                        continue
                    text, tolerances = as_main(function[1])
                    rest = FUNCTION.sub("", case[: function.start()]), FUNCTION.sub("", case[function.end() :])
                    why = failure(stepdown, text.join(rest), tolerances, Path(folder))
                    counts["failed" if why else "passed"] += 1
                    if why:
                        print(f"{path.name}, case {number}: {why}")
    print(", ".join(f"{kind} {count}" for kind, count in counts.most_common()))
    sys.exit(counts["failed"] > 0 or counts["passed"] == 0)


if __name__ == "__main__":
    main()
