"""TensorFlow's ops on random attributes, and models from Keras, jax2tf and TensorFlow 1, judged by LiteRT.

With $STEPDOWN (the CLI) and $STEPDOWN_LAB set. The lab's TensorFlow makes the cases and their expected values.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE, LAB, STEPDOWN = Path(__file__).resolve().parent, Path(os.environ["STEPDOWN_LAB"]), os.environ["STEPDOWN"]
# Each of the four forms of a graph, with fixed and with open sizes.
DRAWS = 6


def make(script, *arguments):
    settings = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3", "TF_ENABLE_ONEDNN_OPTS": "0"}
    command = [LAB / "venv/tf/bin/python", "-B", HERE / "tensorflow_cases" / script, *map(str, arguments)]
    subprocess.run(command, check=True, env=settings)


def score(folder, *arguments):
    convert = f"{STEPDOWN} convert {{model}} -o {{out}}"
    return subprocess.call(
        [sys.executable, HERE.parents[2] / "shared/score.py", folder, *arguments, "--convert", convert]
    )


def untested(*folders):
    """The ops that the manual lists, and that neither a case nor a rule's own test holds."""
    listed = (HERE.parents[1] / "docs/operators.md").read_text().split("## TensorFlow")[1].split("\n## ")[0]
    files = [file for folder in folders for file in folder.rglob("*.pb")] + [*HERE.parent.glob("rules/*_tf_*")]
    words = {word for file in files if file.stat().st_size < 1e7 for word in re.findall(rb"\w+", file.read_bytes())}
    return [name for name in re.findall(r"`(\w+)`", listed) if name.encode() not in words]


def main():
    models = LAB / "cases/tensorflow-models"
    with tempfile.TemporaryDirectory() as ops:
        make("make_ops.py", ops, DRAWS)
        make("make_models.py", models)
        missing = untested(Path(ops), models)
        if missing:
            print("no case has", *missing)
        sys.exit(score(ops) | score(models, "--tolerance", "1e-3") | bool(missing))


if __name__ == "__main__":
    main()
