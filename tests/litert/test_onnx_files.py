"""ONNX models as files: external data, folders, archives and damage."""

import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
from harness import difference, run_litert, run_stepdown, stepdown

X = np.float32([[1, -2, 3]])
W = np.random.default_rng(0).normal(size=(3, 500)).astype(np.float32)
Y = np.maximum(X @ W, 0)
DATA = bytes(16) + W.tobytes()


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields):
    """A protocol buffer from pairs of a field number and an integer, text or message."""

    def encoded(number, value):
        if isinstance(value, int):
            return varint(number << 3) + varint(value)
        data = value.encode() if isinstance(value, str) else value
        return varint(number << 3 | 2) + varint(len(data)) + data

    return b"".join(encoded(*field) for field in fields)


def onnx_model(location="weights.bin"):
    """y = Relu(MatMul(x, w)), with w in another file."""

    def port(name, array):
        shape = message(*((1, message((1, size))) for size in array.shape))
        return message((1, name), (2, message((1, message((1, 1), (2, shape))))))

    places = [(13, message((1, key), (2, value))) for key, value in [("location", location), ("offset", "16")]]
    weight = message((1, 3), (1, 500), (2, 1), (8, "w"), *places, (14, 1))
    nodes = [message((1, "x"), (1, "w"), (2, "h"), (4, "MatMul")), message((1, "h"), (2, "y"), (4, "Relu"))]
    graph = message(*((1, node) for node in nodes), (5, weight), (11, port("x", X)), (12, port("y", Y)))
    return message((1, 8), (7, graph), (8, message((2, 17))))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("net").mkdir()
    Path("net/model.onnx").write_bytes(onnx_model())
    Path("net/weights.bin").write_bytes(DATA)


def converts(model):
    done = stepdown("convert", model, "-o", "out.tflite")
    assert done.returncode == 0, done.stderr
    assert difference(run_litert("out.tflite", [X], "xnnpack"), [Y]) == ""


def refusal(model):
    done = stepdown("convert", model, "-o", "out.tflite")
    assert (done.returncode, Path("out.tflite").exists()) == (1, False), done.stderr
    return done.stderr


@pytest.mark.parametrize("model", ["net/model.onnx", "net"])
def test_external_data(model):
    converts(model)


def test_run():
    assert difference(run_stepdown(Path("net/model.onnx"), [X]), [Y]) == ""


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_an_archive(compression):
    with zipfile.ZipFile("net.zip", "w", compression) as archive:
        archive.writestr("weights.bin", bytes(len(DATA)))
        archive.writestr("__MACOSX/net/._Model.ONNX", "resource fork")
        archive.writestr("net/Model.ONNX", onnx_model("./weights.bin"))
        archive.writestr("net/weights.bin", DATA)
    converts("net.zip")


def test_a_checkpoint_is_recognised():
    with zipfile.ZipFile("net.pt", "w") as archive:
        archive.writestr("net/data.pkl", "")
    assert "torch.onnx.export" in refusal("net.pt")


def test_several_models():
    Path("net/other.onnx").write_bytes(onnx_model())
    assert "`net/model.onnx`, `net/other.onnx`" in refusal("net")


def test_missing_data_is_named():
    Path("net/weights.bin").unlink()
    assert "`weights.bin`, which is missing" in refusal("net/model.onnx")


def test_data_outside_the_folder():
    Path("net/weights.bin").rename("outside.bin")
    Path("net/weights.bin").symlink_to("../outside.bin")
    assert "leaves the model's folder" in refusal("net/model.onnx")
    Path("net/model.onnx").write_bytes(onnx_model("../outside.bin"))
    assert "not within its own folder" in refusal("net/model.onnx")


def test_a_cache_of_links():
    Path("snapshot").mkdir()
    for name in ("model.onnx", "weights.bin"):
        Path("snapshot", name).symlink_to(f"../net/{name}")
    converts("snapshot/model.onnx")


@pytest.mark.parametrize("part", ["net/weights.bin", "net/model.onnx"])
def test_no_part_of_the_model_is_written_over(part):
    before = Path(part).read_bytes()
    for options in (["-o", part], ["-o", "out.tflite", "--report", part]):
        assert stepdown("convert", "net", *options).returncode == 2
    assert Path(part).read_bytes() == before


def test_damaged_files_never_panic():
    original, chance = onnx_model(), random.Random(0)
    for at in range(len(original)):
        for damaged in (original[:at], original[:at] + chance.randbytes(1) + original[at + 1 :]):
            Path("net/model.onnx").write_bytes(damaged)
            done = stepdown("convert", "net/model.onnx", "-o", "out.tflite")
            assert done.returncode in (0, 1), (damaged, done.stderr)
