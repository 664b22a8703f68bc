"""Holds the interpreter to the expected values of StableHLO's quantized tests, and LiteRT to one step of them.

The constants that a case quantizes become arguments, or folding would leave nothing to convert.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from interpret import TENSOR, failure

CHECK = re.compile(rf"%\w+ = stablehlo\.custom_call @check\.eq\((%\w+), (%\w+)\).*?\(({TENSOR}),.*?return[^\n]*", re.S)
MAIN = re.compile(r"@main\(\) -> [^\n]*")


def as_pair(case):
    """The case, returning its actual and its expected value."""
    expected, actual, ty = CHECK.search(case).groups()
    case = CHECK.sub(f"return {actual}, {expected} : {ty}, {ty}", case)
    return MAIN.sub(f"@main() -> ({ty}, {ty}) {{", case)


def outputs(stepdown, text, folder):
    (folder / "part.mlir").write_text(text)
    command = [stepdown, "run", folder / "part.mlir", "--inputs", folder / "x.npz", "-o", folder / "y.npz"]
    subprocess.run(command, check=True, capture_output=True)
    return list(np.load(folder / "y.npz").values())


def converted_failure(stepdown, case, folder):
    actual, expected = outputs(stepdown, case, folder)
    name = re.findall(r"uniform_quantize (%cst\w*)", case)[-1]
    constant, ty = re.search(rf"({name} = stablehlo.constant .*: ({TENSOR}))\n", case).groups()
    [given] = outputs(stepdown, f"func.func @main() -> {ty} {{\n{constant}\nreturn {name} : {ty}\n}}", folder)
    (folder / "model.mlir").write_text(case.replace(constant, "").replace("@main()", f"@main({name}: {ty})"))
    command = [stepdown, "convert", folder / "model.mlir", "-o", folder / "model.tflite"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        return done.stderr.split("\n")[0]
    result = Interpreter(str(folder / "model.tflite")).get_signature_runner()(input_0=given)["output_0"]
    step, zero = re.findall(r"uniform_dequantize.*?:f32, ([\d.eE+-]+):?(-?\d*)", case)[-1]
    # StableHLO's interpreter stores NaN as 0. For LiteRT nothing is promised where the source computes NaN.
    is_nan = ("stablehlo.divide" in case) & (np.round(actual / float(step)) == -int(zero or 0))
    is_nan |= np.isnan(given) if given.shape == actual.shape else False
    off = np.abs(result - expected)[~is_nan].max(initial=0) / float(step)
    return f"LiteRT is {off:.1f} steps off" if off > 1.001 else ""


def main():
    stepdown, suite = os.environ["STEPDOWN"], Path(os.environ["STEPDOWN_LAB"]) / "suites/stablehlo-quantized"
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted(suite.glob("*.mlir")):
            for case in path.read_text().split("// -----"):
                if "quant.uniform" not in case:
                    continue
                case = as_pair(case)
                why = failure(stepdown, case, [1e-4], Path(folder))
                counts["interpreter failed" if why else "interpreter passed"] += 1
                if not why:
                    why = converted_failure(stepdown, case, Path(folder))
                    counts["LiteRT failed" if why else "LiteRT passed"] += 1
                if why:
                    print(f"{path.name}: {why[:200]}")
    print(", ".join(f"{kind} {count}" for kind, count in sorted(counts.items())))
    sys.exit(any("failed" in kind for kind in counts) or not counts)


if __name__ == "__main__":
    main()
