"""Converts models to LiteRT .tflite files, by running the `stepdown` command that comes with this package."""

import json
import os
import subprocess
import tempfile
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

__all__ = ["Converted", "StepdownError", "convert"]


class Exported(Protocol):
    """What `jax.export.export` returns."""

    def serialize(self) -> bytearray: ...


PathLike = str | os.PathLike[str]
Arrays = PathLike | Mapping[str, ArrayLike] | Sequence[ArrayLike] | ArrayLike


@dataclass(frozen=True)
class Converted:
    """A converted model, and what `stepdown convert --report` says about it."""

    tflite: bytes = field(repr=False)
    report: dict[str, Any]


class StepdownError(Exception):
    """Why a model was not converted. `kind` is input, unsupported, usage, check or internal."""

    def __init__(self, message: str, kind: str = "internal", report: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.kind, self.report = kind, report


def convert(
    model: PathLike | bytes | Exported,
    output: PathLike | None = None,
    *,
    calibration: Arrays | None = None,
    inputs: Arrays | None = None,
    weights: Arrays | None = None,
    shapes: Mapping[str, Sequence[int]] | None = None,
    dims: Mapping[str, int] | None = None,
    check: bool = True,
    **options: object,
) -> Converted:
    """Converts `model`, and also writes the result to `output` if that is given.

    Arrays are a path, a mapping by input name, a list or tuple with one array for each input, or the array of
    the only input. Any other option is the command line's, such as `quantize="int8"` or `f64_as_f32=True`.
    """
    with tempfile.TemporaryDirectory(prefix="stepdown-") as name:
        folder = Path(name)
        arrays = {"calibration": calibration, "inputs": inputs, "weights": weights}
        flags: dict[str, object] = {
            **options,
            **{key: _saved(given, folder / f"{key}.npz") for key, given in arrays.items() if given is not None},
            "shape": {key: "x".join(map(str, sizes)) for key, sizes in (shapes or {}).items()},
            "dim": dims,
            "no_check": not check,
            "output": output or folder / "model.tflite",
            "report": folder / "report.json",
        }
        words = [word for key, value in flags.items() for word in _words(key, value)]
        command = [_program(), "convert", *words, "--", os.fspath(_model_path(model, folder / "model"))]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False)
        written = folder / "report.json"
        report = json.loads(written.read_bytes()) if written.exists() else None
        if done.returncode or report is None:
            kind = ((report or {}).get("error") or {}).get("kind", {1: "input", 2: "usage"}.get(done.returncode))
            raise StepdownError(done.stderr.strip().removeprefix("error: "), kind or "internal", report)
        for warning in report["warnings"]:
            warnings.warn(warning, stacklevel=2)
        return Converted(Path(output or folder / "model.tflite").read_bytes(), report)


def _program() -> str:
    """The command that was installed with this package, whether or not it is on the PATH."""
    files = metadata.files("stepdown") or []
    return str(next(file for file in files if file.name in ("stepdown", "stepdown.exe")).locate())


def _model_path(model: PathLike | bytes | Exported, spare: Path) -> PathLike:
    if isinstance(model, str | os.PathLike):
        return model
    data = model.serialize() if hasattr(model, "serialize") else model
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"a model is a path, bytes or a jax.export.Exported, not a {type(model).__name__}")
    spare.write_bytes(data)
    return spare


def _saved(arrays: Arrays, spare: Path) -> PathLike:
    if isinstance(arrays, str | os.PathLike):
        return arrays
    if not isinstance(arrays, Mapping):
        listed: Sequence[Any] = arrays if isinstance(arrays, list | tuple) else [arrays]
        # `input_N` may be the name of an input at another position, but weights have no other numbering.
        prefix = "input" if spare.stem == "weights" else "arr"
        arrays = {f"{prefix}_{index}": array for index, array in enumerate(listed)}
    # `numpy.savez` would take an input called `file` for its own argument.
    with zipfile.ZipFile(spare, "w") as archive:
        for key, array in arrays.items():
            with archive.open(f"{key}.npy", "w", force_zip64=True) as entry:
                np.save(entry, np.asarray(array), allow_pickle=False)
    return spare


def _words(key: str, value: object) -> list[str]:
    flag = f"--{key.replace('_', '-')}"
    if value is None or isinstance(value, bool):
        return [flag] if value else []
    if isinstance(value, Mapping):
        return [f"{flag}={name}={item}" for name, item in value.items()]
    return [f"{flag}={item}" for item in (value if isinstance(value, list | tuple) else [value])]
