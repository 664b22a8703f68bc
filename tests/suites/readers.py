"""Reads the lab's public suites and models, and compares what different containers give.

Needs $STEPDOWN, the binary, and $STEPDOWN_LAB. Exits 1 after listing every failure.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir

LAB = Path(os.environ["STEPDOWN_LAB"])
SUITES = LAB / "suites"
# These are only shown, with their attributes as each container spells them.
AS_SPELLED = re.compile(
    r"stablehlo\.(all_|async_|collective_|composite|custom_call|dynamic_broadcast|dynamic_conv|infeed|outfeed|recv"
    r"|reduce_scatter|rng|select_and_scatter|send|set_dimension_size|torch_index_select|unary_einsum)"
)


def show(path, text=None, *options):
    command = [os.environ["STEPDOWN"], "show", str(path), *options]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    return done.stdout if done.returncode == 0 else done.stderr


def is_error(shown):
    return not shown.startswith(("func.func", "module"))


def unread(paths):
    for path in paths:
        shown = show(path)
        yield f"{path.name}: {shown}" if is_error(shown) else ""


def comparable(line):
    line = re.sub(r"!quant\.uniform<[^>]*>", "!quant", line)
    return re.sub(r" \{.*\}", "", line) if AS_SPELLED.search(line) else line


def differing(pairs):
    for one, other in pairs:
        a, b = ([comparable(line) for line in show(path).splitlines()] for path in (one, other))
        lines = [f"{x}\n{y}" for x, y in zip(a, b, strict=False) if x != y]
        yield f"{other}:\n{lines[:1]}" if lines or len(a) != len(b) or is_error(a[0]) else ""


def unread_sections():
    for path in sorted((SUITES / "converter-rewrites").rglob("*.mlir")):
        for section in re.split(r"(?m)^// -----.*$", path.read_text()):
            if re.search(r"(?m)^\s*func\.func", section):
                shown = show("-", section)
                yield f"{path.name}: {shown}" if is_error(shown) else ""


def rejected_by_mlir(paths):
    """MLIR parses and verifies our generic form, and we read its printing of that as the same model."""
    for path in paths:
        try:
            with make_ir_context():
                printed = str(ir.Module.parse(show(path, None, "--full")))
        except ir.MLIRError as error:
            yield f"{path}: {error}"
        else:
            yield "" if show("-", printed, "--full") == show(path, None, "--full") else f"{path}: changed"


def main():
    artifacts = sorted((SUITES / "vhlo-bytecode").glob("*.bc"))
    texts = sorted((SUITES / "vhlo-bytecode").glob("*.mlir"))
    tflite = sorted(path for path in (SUITES / "litert-models").rglob("*") if path.suffix in (".tflite", ".bin"))
    models = sorted((LAB / "models").glob("*/model.mlir"))
    checks = {
        "stablehlo-dynamic is read": unread(sorted((SUITES / "stablehlo-dynamic").glob("*.mlir"))),
        "vhlo-bytecode is read": unread(artifacts + texts),
        "artifacts equal their text": differing((t, a) for a in artifacts if (t := a.with_suffix("")) in texts),
        "models are equal as text and bytecode": differing((m, m.with_suffix(".mlirbc")) for m in models),
        "MLIR reads the generic form": rejected_by_mlir(sorted(LAB.glob("cases/*/*/model.mlir"))),
        "converter-rewrites is read": unread_sections(),
        "litert-models is read": unread(tflite),
    }
    failed = False
    for title, outcomes in checks.items():
        outcomes = list(outcomes)
        failures = [outcome for outcome in outcomes if outcome]
        print(f"{title}: {len(outcomes) - len(failures)} of {len(outcomes)}", *failures, sep="\n")
        failed |= bool(failures) or not outcomes
    sys.exit(failed)


if __name__ == "__main__":
    main()
