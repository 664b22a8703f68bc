"""Fills a folder with seeds for every reader: our fixtures, and the small files that the tests make."""

import hashlib
import itertools
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]
MAX_BYTES = 24_000
TESTS = ["cli", "onnx_files", "onnx_graphs", "onnx_operators", "tensorflow_files", "tflite_in", "quantized_sources"]
# As in read.rs.
SEPARATOR = b"\n--next file--\n"
SAVED_MODEL = ["saved_model.pb", "variables.index", "variables.data-00000-of-00001"]
RECIPE = b"""{"version": 1, "quantize": "int8", "integer_only": true, "io_type": "int8", "preprocess": "x/255",
"aim_db": "off", "floor_db": 5.5, "keep": {"first:conv_2d": "int16x8", "conv_2d": "float", "head": "dynamic"}}"""


def contents(*folders: Path) -> list[bytes]:
    return [path.read_bytes() for folder in folders for path in sorted(folder.rglob("*")) if path.is_file()]


def made_by_tests() -> list[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        files = [ROOT / f"tests/litert/test_{name}.py" for name in TESTS]
        # A test that fails has still made its files.
        subprocess.run([sys.executable, "-m", "pytest", "--quiet", "--basetemp", folder, *files], check=False)
        return contents(Path(folder))


def saved_models() -> Iterator[bytes]:
    for path in (ROOT / "tests/fixtures").glob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            files = {Path(name).name: archive.read(name) for name in archive.namelist()}
        yield SEPARATOR.join(files[name] for name in SAVED_MODEL)


def rule_cases() -> Iterator[bytes]:
    for text in contents(ROOT / "tests/rules"):
        yield from re.split(rb"\n(?=func.func @)", re.sub(rb"//.*\n", b"", text))[1:]


def logs(texts: list[bytes]) -> Iterator[bytes]:
    header = b"// -----// IR Dump After CSE (cse) //----- //\n"
    for first, second in itertools.pairwise(texts):
        yield header + b"module {\n" + first + b"}\n" + header + second


def main(folder: Path) -> None:
    texts = list(rule_cases())
    fixtures = contents(ROOT / "crates/mlir/tests/fixtures", ROOT / "web/examples")
    seeds = [RECIPE, *texts, *logs(texts[::20]), *fixtures, *made_by_tests()]
    folder.mkdir(parents=True, exist_ok=True)
    for seed in [*saved_models(), *(seed for seed in seeds if len(seed) <= MAX_BYTES)]:
        (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
