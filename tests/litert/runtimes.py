"""What XNNPACK, the GPU delegate and LiteRT for Microcontrollers make of a file."""

import ctypes
import importlib.util
import os
import re
import tempfile
from pathlib import Path

import pytest
from ai_edge_litert.compiled_model import CompiledModel
from ai_edge_litert.hardware_accelerator import HardwareAccelerator
from ai_edge_litert.interpreter import Interpreter
from ai_edge_litert.options import Options
from harness import in_child

# Chromium brings a Vulkan driver that needs no hardware, on which the real GPU delegate runs.
FOLDERS = [Path(os.environ.get("CHROMIUM", "")).resolve().parent, Path("/usr/lib/chromium")]
VULKAN = next((folder for folder in FOLDERS if (folder / "libvulkan.so.1").exists()), None)

needs_gpu = pytest.mark.skipif(not VULKAN, reason="there is no Chromium with a software GPU")
needs_micro = pytest.mark.skipif(not importlib.util.find_spec("tflite_micro"), reason="it is built only for Linux")


def plan(model):
    """The names of the operators that LiteRT runs, with DELEGATE for each of XNNPACK's partitions."""

    def find():
        runtime = Interpreter(str(model), num_threads=1)
        runtime.allocate_tensors()
        # Partitions are listed last, and so take the place of the operators inside them.
        makers = {tensor: op for op in runtime._get_ops_details() for tensor in op["outputs"]}
        pending, used = [slot["index"] for slot in runtime.get_output_details()], {}
        while pending:
            op = makers.get(pending.pop())
            if op and op["index"] not in used:
                used[op["index"]] = op["op_name"]
                pending += list(op["inputs"])
        return sorted(used.values())

    return in_child(find, "LiteRT")


def run_gpu(model, inputs, like):
    """The delegate's reasons for leaving operators to the CPU, and the outputs; or a message."""

    def invoke():
        os.environ["VK_ICD_FILENAMES"] = str(VULKAN / "vk_swiftshader_icd.json")
        ctypes.CDLL(str(VULKAN / "libvulkan.so.1"))
        options = Options.create()
        options.hardware_accelerators = HardwareAccelerator.GPU | HardwareAccelerator.CPU
        options.gpu_options.enforce_f32 = True
        with tempfile.TemporaryFile("w+") as log:
            os.dup2(log.fileno(), 2)
            compiled = CompiledModel.from_file(str(model), options=options)
            log.seek(0)
            text = log.read()
        assert "Created a WebGPU environment" in text, "there is no GPU"
        sources, targets = compiled.create_input_buffers(0), compiled.create_output_buffers(0)
        for buffer, value in zip(sources, inputs, strict=True):
            buffer.write(value)
        compiled.run_by_index(0, sources, targets)
        outputs = [buffer.read(y.size, y.dtype).reshape(y.shape) for buffer, y in zip(targets, like, strict=True)]
        refused = re.search(r"not supported by GPU delegate:\n(.*?)\n[^\n]* operations will run", text, re.DOTALL)
        return refused[1].split("\n") if refused else [], outputs

    return in_child(invoke, "LiteRT's GPU delegate")


def run_micro(model, inputs, count):
    """The outputs, or a message."""
    from tflite_micro import runtime as micro

    def invoke():
        runtime = micro.Interpreter.from_file(str(model), arena_size=1 << 22)
        for index, value in enumerate(inputs):
            runtime.set_input(value, index)
        runtime.invoke()
        return [runtime.get_output(index) for index in range(count)]

    return in_child(invoke, "LiteRT for Microcontrollers")
