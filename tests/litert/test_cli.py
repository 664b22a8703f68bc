"""The command line, as its documentation describes it."""

import json
import os
import platform
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness import constant, convert, difference, run_litert, stepdown

LAYER = """func.func @main(%x: tensor<{b}x3xf32> loc("x"), %w: tensor<3x2xf32> loc("params['dense']['kernel']"))
    -> tensor<{b}x2xf32> {
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
    : (tensor<{b}x3xf32>, tensor<3x2xf32>) -> tensor<{b}x2xf32> loc("Net/Dense_0/dot"("net.py":7:3))
  return %0 : tensor<{b}x2xf32>
}
"""
X, W = np.arange(12, dtype=np.float32).reshape(4, 3), np.float32([[1, 2], [3, 4], [5, 6]])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.mlir").write_text(LAYER)
    (tmp_path / "out.tflite").write_text("earlier")
    return tmp_path


def fails(folder, status, *options, model="model.mlir"):
    """The message of a conversion that ends in `status` and leaves every file as it was."""
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = stepdown("convert", model, "-o", "out.tflite", *options)
    assert (done.returncode, done.stdout, done.stderr[:6]) == (status, "", "error:"), done.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    return done.stderr


def report_of(folder, *options):
    done = stepdown("convert", "model.mlir", "-o", "out.tflite", "--report", "report.json", *options)
    return done.returncode, json.loads((folder / "report.json").read_text())


def test_the_commands_of_the_readme(folder):
    root = Path(__file__).parents[2]
    (folder / "web").symlink_to(root / "web")
    commands = [line.split()[1:] for line in (root / "README.md").read_text().splitlines() if line[:9] == "stepdown "]
    assert [stepdown(*words).returncode for words in commands] == [0, 0]
    assert (folder / "classifier.tflite").exists()


def test_report(folder):
    status, report = report_of(folder, "--check-steps")
    assert (status, report["status"], report["check"]["verdict"]) == (0, "converted", "matches")
    assert report["bytes"] == (folder / "out.tflite").stat().st_size
    port = {"name": "x", "element": "f32", "shape": ["b", "3"], "scale": None, "zero_point": None}
    assert report["signatures"][0]["inputs"][0] == port
    assert len(report["step_checks"]) == report["steps"] == sum(rule["count"] for rule in report["rules"]) > 0


@pytest.mark.parametrize("option", [("--dim", "b=4"), ("--shape", "x=4x3"), ("--shape", "input_0=4,3")])
def test_fixed_sizes(folder, option):
    assert report_of(folder, *option)[1]["signatures"][0]["outputs"][0]["shape"] == ["4", "2"]


@pytest.mark.parametrize(
    "options",
    [
        ("--dim", "b"),
        ("--dim", "other=4"),
        ("--dim", "b=4", "--dim", "b=5"),
        ("--shape", "x=4x5"),
        ("--disable", "no_such_rule"),
        ("--no-check", "--check-steps"),
        ("--report", "out.tflite"),
        ("--report", "./model.mlir"),
        ("--no-such-option",),
    ],
)
def test_wrong_usage(folder, options):
    fails(folder, 2, *options)


def test_the_model_is_never_the_output(folder):
    (folder / "link").symlink_to("model.mlir")
    assert [stepdown("convert", "model.mlir", "-o", name).returncode for name in ("model.mlir", "link")] == [2, 2]
    assert (folder / "model.mlir").read_text() == LAYER


@pytest.mark.parametrize("option", ["--inputs", "--weights", "--calibration", "--recipe"])
def test_no_other_input_is_the_output(folder, option):
    assert "given as both" in fails(folder, 2, option, "out.tflite")


def test_a_failed_write_leaves_nothing(folder):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    command = [os.environ["STEPDOWN"], "convert", "model.mlir", "-o", "out.tflite"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit)
    assert (done.returncode, done.stderr[:19]) == (1, "error: cannot write")
    assert sorted(os.listdir()) == ["model.mlir", "out.tflite"]
    assert (folder / "out.tflite").read_text() == "earlier"


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_leaves_nothing(folder, interrupt):
    command = [os.environ["STEPDOWN"], "convert", "-", "-o", "out.tflite"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as waiting:
        while len(os.listdir()) == 2 and waiting.poll() is None:
            time.sleep(0.01)
        waiting.send_signal(interrupt)
        assert waiting.wait() == -interrupt
    assert sorted(os.listdir()) == ["model.mlir", "out.tflite"]


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only there is the allocator ours")
def test_running_out_of_memory_leaves_nothing(folder):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 27, 1 << 27))

    (folder / "model.mlir").write_text("""func.func @main() -> tensor<100000000xi32> {
      %0 = stablehlo.iota dim = 0 : tensor<100000000xi32>
      return %0 : tensor<100000000xi32>
    }""")
    command = [os.environ["STEPDOWN"], "run", "model.mlir", "-o", "y.npz"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit)
    assert (done.returncode, done.stderr[:20]) == (1, "error: out of memory")
    assert sorted(os.listdir()) == ["model.mlir", "out.tflite"]


def test_standard_streams(folder):
    command = [os.environ["STEPDOWN"], "convert", "-", "-o", "-"]
    piped = subprocess.run(command, input=LAYER.encode(), capture_output=True, check=True).stdout
    assert piped == convert(folder, LAYER).read_bytes()


def on_a_terminal(*options, until, **environment):
    """What a conversion shows, up to the first `until`."""
    terminal, stream = pty.openpty()
    command, shown = [os.environ["STEPDOWN"], "convert", "model.mlir", "-o", "out.tflite", *options], b""
    with subprocess.Popen(command, stderr=stream, env={"TERM": "xterm", **environment}) as running:
        os.close(stream)
        while until not in shown:
            shown += os.read(terminal, 4096)
        running.terminate()
    os.close(terminal)
    return shown


def test_colors_on_a_terminal_unless_unwanted():
    assert on_a_terminal("--dim", "b", until=b":").startswith(b"\x1b[31merror")
    assert on_a_terminal("--dim", "b", until=b":", NO_COLOR="1").startswith(b"error:")


def test_long_work_shows_a_bar_on_a_terminal(folder):
    t = "tensor<1000000xf32>"
    chain = "".join(f"%{n + 1} = stablehlo.sine %{n} : {t}\n" for n in range(2000))
    (folder / "model.mlir").write_text(f"func.func @main(%0: {t}) -> {t} {{\n{chain} return %2000 : {t}\n}}")
    assert "─" in on_a_terminal("--check-steps", until=b"%").decode()


def test_expected_outputs(folder):
    np.savez("good.npz", x=X, input_1=W, output_0=X @ W)
    np.savez("bad.npz", x=X, input_1=W, output_0=X @ W + 1)
    assert "expected outputs" in fails(folder, 3, "--inputs", "bad.npz")
    status, report = report_of(folder, "--inputs", "bad.npz")
    assert (status, report["status"]) == (3, "check_failed")
    assert report_of(folder, "--inputs", "good.npz")[0] == 0


@pytest.mark.parametrize(
    "save",
    [
        lambda: np.savez("x.npz", input_0=X, input_1=W),
        lambda: np.savez("x.npz", X, W),
        lambda: np.savez_compressed("x.npz", **{"params['dense']['kernel']": W, "x": X}),
        lambda: np.savez("x.npz", x=np.asfortranarray(X), input_1=W.astype(np.float64)),
        lambda: np.savez("x.npz", x=X.astype(">f4"), input_1=W.astype(np.int64)),
    ],
)
def test_arrays_as_numpy_writes_them(save):
    save()
    assert stepdown("run", "model.mlir", "--inputs", "x.npz", "-o", "y.npz").returncode == 0
    assert difference([np.load("y.npz")["output_0"]], [X @ W]) == ""


@pytest.mark.parametrize("array", [X, np.asfortranarray(X), X.astype(np.float64), np.asfortranarray(X, ">f8")])
def test_a_single_array(folder, array):
    np.save("x.npy", array)
    np.savez("w.npz", input_1=W)
    model = convert(folder, LAYER, "--weights", "w.npz")
    assert stepdown("run", model, "--inputs", "x.npy", "-o", "y.npz").returncode == 0
    assert difference([np.load("y.npz")["output_0"]], [X @ W]) == ""


def test_inputs_that_are_numbered_from_one(folder):
    (folder / "model.mlir").write_text(
        LAYER.replace('"x"', '"input_1"').replace("params['dense']['kernel']", "input_2")
    )
    np.savez("x.npz", input_0=X, input_1=W)
    assert "name the arrays `input_1`, `input_2`" in fails(folder, 1, "--inputs", "x.npz")
    np.savez("x.npz", input_1=X, input_2=W, output_0=X @ W)
    assert report_of(folder, "--inputs", "x.npz")[0] == 0


def test_integers_are_never_rounded_or_wrapped(folder):
    (folder / "model.mlir").write_text("func.func @main(%x: tensor<i32>) -> tensor<i32> { return %x : tensor<i32> }")
    for value, status in [(np.int64(5), 0), (5.0, 0), (np.int64(2**31), 1), (5.5, 1)]:
        np.save("x.npy", value)
        assert stepdown("run", "model.mlir", "--inputs", "x.npy", "-o", "y.npz").returncode == status
        assert np.load("y.npz")["output_0"] == 5


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"x": X}, "no array is given for the input `params['dense']['kernel']`"),
        ({"x": X.T, "input_1": W}, "the array `x` is a tensor<3x4xf32>"),
        ({"x": np.array(["text"]), "input_1": W}, "NumPy type `<U4`"),
    ],
)
def test_arrays_that_do_not_fit(folder, arrays, message):
    np.savez("x.npz", **arrays)
    assert message in fails(folder, 1, "--inputs", "x.npz")


@pytest.mark.parametrize("key", ["params['dense']['kernel']", "params/dense/kernel", "dense.kernel", "input_1"])
def test_weights_left_as_arguments(folder, key):
    np.savez("w.npz", **{key: W.astype(np.float64)})
    header = json.dumps({key: {"dtype": "F32", "shape": [3, 2], "data_offsets": [0, 24]}}).encode()
    (folder / "w.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + W.tobytes())
    for file in ("w.npz", "w.safetensors"):
        assert difference(run_litert(convert(folder, LAYER, "--weights", file), [X], "xnnpack"), [X @ W]) == ""


def test_weights_left_out(folder):
    (folder / "model.mlir").write_text(LAYER.replace("tensor<3x2xf32> loc", "tensor<3x2xf32> {jax.const = true} loc"))
    assert "jax.export.export" in fails(folder, 1)
    (folder / "model.mlir").write_text("""func.func @main() -> tensor<99xf32> {
      %0 = stablehlo.constant dense_resource<__elided__> : tensor<99xf32>
      return %0 : tensor<99xf32>
    }""")
    assert "weights were left out" in fails(folder, 1)


def test_f64_on_request(folder):
    text = LAYER.replace("f32", "f64")
    (folder / "model.mlir").write_text(text)
    assert "--f64-as-f32" in fails(folder, 1)
    inputs = [X.astype(np.float64), W.astype(np.float64)]
    assert difference(run_litert(convert(folder, text, "--f64-as-f32"), inputs, "xnnpack"), [np.matmul(*inputs)]) == ""


def test_syntax_errors_show_their_line(folder):
    (folder / "model.mlir").write_text(LAYER.replace("return %0", "return %1"))
    assert fails(folder, 1).splitlines() == [
        "error: `%1` is not defined",
        "  --> model.mlir:5:10",
        "   5 |   return %1 : tensor<{b}x2xf32>",
        "     |          ^",
    ]


def test_all_unsupported_ops_are_listed_and_names_stay_text(folder):
    (folder / "model.mlir").write_text("""func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
      %0 = "first.op"(%x) : (tensor<2xf32>) -> tensor<2xf32> loc("Net/\\1B[2Jlayer"("net.py":7:3))
      %1 = "second.\\07op\\0Aerror: forged"(%0) : (tensor<2xf32>) -> tensor<2xf32>
      return %1 : tensor<2xf32>
    }""")
    message = fails(folder, 1)
    assert sum(line.startswith("error:") for line in message.splitlines()) == 2
    assert "layer: Net/\\u{1b}[2Jlayer" in message
    assert "source: net.py:7:3" in message
    assert (message + stepdown("show", "model.mlir").stdout).replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (LAYER.encode("utf-16"), "UTF-16"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"GGUF\x03\0\0\0", "torch.onnx.export"),
        (b"\x80\x02\x8a\x0a", "torch.onnx.export"),
        (b"PK\x03\x04", "zip"),
        (b"ML\xefR\x0dStableHLO_v1.0.0\x00\x01\x7f", "cut short"),
    ],
)
def test_other_files_are_recognised(folder, content, cause):
    (folder / "model.mlir").write_bytes(content)
    assert cause in fails(folder, 1)


def test_a_missing_file(folder):
    assert "cannot read nothing.mlir" in fails(folder, 1, model="nothing.mlir")


def test_steps_and_show(folder):
    listed = stepdown("steps", "model.mlir").stdout.splitlines()
    number, _, rule, *_ = listed[-1].split()
    assert int(number) == len(listed)
    assert f" {rule} " in stepdown("rules").stdout
    diff = stepdown("steps", "model.mlir", "--step", number, "--check-steps").stdout
    assert rule in diff
    assert all(part in diff for part in ("check: matches", "\n- ", "\n+ "))
    assert stepdown("steps", "model.mlir", "--step", len(listed) + 1).returncode == 2
    assert "stablehlo.dot_general" in stepdown("show", "model.mlir").stdout
    assert "stablehlo.dot_general" not in stepdown("show", "model.mlir", "--step", "last").stdout


def test_the_full_text_is_the_same_model(folder):
    weights = np.random.default_rng(0).normal(size=(3, 2000)).astype(np.float32)
    text = f"""func.func @main(%x: tensor<4x3xf32>) -> tensor<4x2000xf32> {{
      %w = {constant(weights)}
      %y = stablehlo.dot %x, %w : (tensor<4x3xf32>, tensor<3x2000xf32>) -> tensor<4x2000xf32>
      return %y : tensor<4x2000xf32>
    }}"""
    for step in ("0", "last"):
        (folder / "model.mlir").write_text(text)
        shown = stepdown("show", "model.mlir", "--full", "--step", step).stdout
        assert difference(run_litert(convert(folder, shown), [X], "builtin"), [X @ weights]) == ""


def test_completions():
    script = stepdown("completions", "bash").stdout
    probe = (
        'COMP_WORDS=(stepdown convert --sha); COMP_CWORD=2; _stepdown stepdown --sha convert; echo "${COMPREPLY[@]}"'
    )
    assert subprocess.check_output(["bash"], input=f"{script}\n{probe}", text=True) == "--shape\n"
