"""Reads, draws and converts each function of the public suite `converter-rewrites`.

With $STEPDOWN (the CLI) and $STEPDOWN_LAB set. A function converts if the check does not object. Many are
refused rightly: they hold ops that LiteRT lacks, values without a rank, or shapes that were never meant to run.
"""

import collections
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT, SUITE = Path(__file__).parents[2], Path(os.environ["STEPDOWN_LAB"]) / "suites/converter-rewrites"
DRAW = ["cargo", "run", "-q", "--profile", "quick", "-p", "stepdown-debugger", "--example", "draw", "--"]
LEAST_SHARE = 0.83


def write_modules(folder):
    """Each module as a file, with the names of its public functions."""
    for path in sorted(SUITE.rglob("*.mlir")):
        for index, text in enumerate(re.split(r"(?m)^// -----.*$", path.read_text())):
            if re.search(r"(?m)^\s*func\.func", text):
                (module := folder / f"{path.parent.name}.{path.stem}.{index}.mlir").write_text(text)
                yield module, re.findall(r'(?m)^\s*func\.func (?:public )?@"?([\w$.]+)', text)


def convert(job):
    module, function = job
    command = [os.environ["STEPDOWN"], "convert", module, "--signature", function, "-o", f"{module}.{function}.tflite"]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
    reason = next((line for line in done.stderr.splitlines() if line.startswith("error")), done.stderr[:200])
    is_fault = done.returncode not in (0, 1) or "a fault in stepdown" in done.stderr
    return (
        "fault" if is_fault else "refused" if done.returncode else "converted",
        f"{module.stem} @{function}: {reason}",
    )


def main():
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        modules = dict(write_modules(Path(folder)))
        drawn = subprocess.call([*DRAW, *modules], cwd=ROOT)
        outcomes = list(pool.map(convert, [(module, name) for module, names in modules.items() for name in names]))
    counts = collections.Counter(verdict for verdict, _ in outcomes)
    for verdict, detail in outcomes:
        if verdict == "fault" or verdict == "refused" and "-v" in sys.argv:
            print(verdict, detail)
    print(f"{counts['converted']} of {len(outcomes)} public functions convert; {counts['fault']} faults")
    sys.exit(bool(drawn or counts["fault"]) or counts["converted"] < LEAST_SHARE * len(outcomes))


if __name__ == "__main__":
    main()
