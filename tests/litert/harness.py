"""Runs the stepdown binary, and LiteRT on what it writes."""

import faulthandler
import os
import pickle
import signal
import subprocess
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType

ELEMENTS = {
    "i1": np.bool_,
    "i8": np.int8,
    "i16": np.int16,
    "i32": np.int32,
    "i64": np.int64,
    "ui8": np.uint8,
    "ui16": np.uint16,
    "ui32": np.uint32,
    "ui64": np.uint64,
    "f16": np.float16,
    "f32": np.float32,
    "f64": np.float64,
    "complex<f32>": np.complex64,
}
NAMES = {np.dtype(dtype): name for name, dtype in ELEMENTS.items()}
KERNELS = {"xnnpack": OpResolverType.AUTO, "builtin": OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES}


def stepdown(*args, seconds=120):
    command = [os.environ["STEPDOWN"], *map(str, args)]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=False, timeout=seconds)
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, -1, "", "stepdown ran out of time")


def convert(folder: Path, text, *options):
    """The converted file; fails the test if there is none."""
    (folder / "model.mlir").write_text(text)
    done = stepdown("convert", folder / "model.mlir", "-o", folder / "model.tflite", *options)
    assert done.returncode == 0, done.stderr
    return folder / "model.tflite"


def run_stepdown(model: Path, inputs):
    np.savez(model.with_name("x.npz"), *inputs)
    done = stepdown("run", model, "--inputs", model.with_name("x.npz"), "-o", model.with_name("y.npz"))
    if done.returncode:
        return done.stderr
    with np.load(model.with_name("y.npz")) as outputs:
        return [outputs[f"output_{i}"] for i in range(len(outputs))]


def invoke(model, inputs, kernels):
    runtime = Interpreter(str(model), num_threads=1, experimental_op_resolver_type=KERNELS[kernels])
    slots = runtime.get_input_details()
    for slot, value in zip(slots, inputs, strict=True):
        if tuple(slot["shape"]) != value.shape:
            runtime.resize_tensor_input(slot["index"], value.shape, strict=True)
    runtime.allocate_tensors()
    # Twice, because a kernel that overwrites a constant or keeps state is right only once.
    for _ in range(2):
        for slot, value in zip(slots, inputs, strict=True):
            if value.size:
                runtime.set_tensor(slot["index"], value)
        runtime.invoke()
    # The Python binding cannot hand over a tensor that turned out empty at run time.
    return [
        np.zeros(slot["shape"], slot["dtype"]) if 0 in slot["shape"] else np.asarray(runtime.get_tensor(slot["index"]))
        for slot in runtime.get_output_details()
    ]


def run_litert(model, inputs, kernels):
    """The outputs, or a message."""
    return in_child(lambda: invoke(model, inputs, kernels), "LiteRT")


def in_child(run, runtime):
    """What `run` gives, or a message. It runs in a child process, because some kernels abort."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            signal.alarm(60)
            faulthandler.disable()
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            try:
                outcome = run()
            except Exception as error:
                outcome = str(error)
            with os.fdopen(writer, "wb") as pipe:
                pickle.dump(outcome, pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        data = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(data) if data else f"{runtime} aborted"


def difference(actual, expected):
    """Why `actual`, a list of outputs or a message, is not `expected`; empty if it is."""
    if isinstance(actual, str):
        return actual
    for a, e in zip(actual, map(np.asarray, expected), strict=True):
        if (a.shape, a.dtype) != (e.shape, e.dtype):
            return f"{a.dtype}{a.shape}, expected {e.dtype}{e.shape}"
        tolerance = max(2e-5, 2 * np.finfo(e.dtype).eps) if e.dtype.kind in "fc" else 0
        close = np.isclose(a, e, rtol=tolerance, atol=tolerance) if tolerance else a == e
        if not np.all(close):
            first = np.argmin(close)
            return f"[{first}] is {a.flat[first]}, expected {e.flat[first]}"
    return ""


def type_of(array, element=None):
    return f"tensor<{''.join(f'{size}x' for size in array.shape)}{element or NAMES[array.dtype]}>"


def constant(array):
    data = f'"0x{array.tobytes().hex()}"' if array.size else ""
    return f"stablehlo.constant dense<{data}> : {type_of(array)}"
