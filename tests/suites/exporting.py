"""Runs the snippets of docs/exporting.md. Needs $STEPDOWN, the binary, and $STEPDOWN_LAB."""

import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/exporting.md").read_text()
*EXPORTS, RUN = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
ENVIRONMENTS = {"import torch": "torch", "saved_model": "tf", "import onnx": "onnx", "import jax": "jax"}
COMMANDS = re.findall(r"```sh\nstepdown (.*?)\n```", PAGE)


def python(environment):
    return Path(os.environ["STEPDOWN_LAB"]) / "venv" / environment / "bin/python"


for export, command in zip(EXPORTS, COMMANDS, strict=True):
    environment = next(name for word, name in ENVIRONMENTS.items() if word in export)
    if not python(environment).exists():
        print(f"skipped: the lab has no {environment}")
        continue
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([python(environment), "-c", export], cwd=folder, check=True)
        subprocess.run([Path(os.environ["STEPDOWN"]).resolve(), *shlex.split(command)], cwd=folder, check=True)
        if environment == "jax":
            subprocess.run([python("jax"), "-c", RUN], cwd=folder, check=True, stdout=subprocess.DEVNULL)
