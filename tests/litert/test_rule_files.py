"""Every case of every rule file, converted whole and judged by LiteRT against the source."""

import re
import zlib
from pathlib import Path

import numpy as np
import pytest
from harness import ELEMENTS, convert, run_litert, run_stepdown

FILES = sorted((Path(__file__).parents[1] / "rules").glob("*.mlir"))
SIZES = {"?": 4, "{b}": 3, "{n}": 7, "{2*b}": 6}


def sample(rng, spelling):
    *dims, element = re.split(r"(?<=[\d?}])x", spelling)
    shape, dtype = [SIZES.get(dim) or int(dim) for dim in dims], np.dtype(ELEMENTS[element])
    if dtype.kind in "fc":
        return np.asarray(
            rng.standard_normal(shape) + (1j * rng.standard_normal(shape) if dtype.kind == "c" else 0), dtype
        )
    return rng.integers(-2 if dtype.kind == "i" else 0, 2 if dtype.kind == "b" else 7, shape).astype(dtype)


def cases(path):
    header, *bodies = path.read_text().split("\nfunc.func @")
    # These need options, or have a source that only its lowering can evaluate.
    if not re.search(r"^// (shape|weight|channels_last|f64):", header, re.MULTILINE) and "onnx" not in path.stem:
        yield from (f"func.func @{body}" for body in bodies if "//> not converted" not in body)


@pytest.mark.parametrize(
    "case", [pytest.param(case, id=f"{path.stem}-{i}") for path in FILES for i, case in enumerate(cases(path))]
)
def test_litert_agrees_with_the_source(case, tmp_path):
    rng = np.random.default_rng(zlib.crc32(case.split("\n")[0].encode()))
    inputs = [
        sample(rng, spelling) for spelling in re.findall(r"%\w+: tensor<(\S+)>", case.split("\n")[0].split(") ->")[0])
    ]
    actual = run_litert(convert(tmp_path, case, "--no-check"), inputs, "xnnpack")
    expected = run_stepdown(tmp_path / "model.mlir", inputs)
    assert not isinstance(actual, str), actual
    for ours, theirs in zip(actual, expected, strict=True):
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
        if ours.dtype.kind in "fc":
            tolerance = max(1e-4, np.finfo(ours.dtype).eps)
            np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance / 10)
        else:
            np.testing.assert_array_equal(ours, theirs)
