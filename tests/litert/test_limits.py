"""Each limit in docs/limits.md: a small file that passes it is refused, under a cap on memory and time."""

import io
import os
import resource
import struct
import subprocess
import zipfile

import numpy as np
import onnx.parser
import pytest
from ai_edge_litert import schema_py_generated as schema
from test_onnx_graphs import FUNCTION, HEADER
from test_tensorflow_files import PLACEHOLDER, node
from test_tflite_in import save

MEMORY, SECONDS = 1 << 30, 20
T = "tensor<f32>"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def capped(*words):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    return subprocess.run([os.environ["STEPDOWN"], *words], capture_output=True, text=True, preexec_fn=cap)


def refusal(*options):
    done = capped("convert", "model", "-o", "out", *options)
    assert done.returncode == 1, done.stderr[:1000]
    assert not os.path.exists("out")
    return done.stderr


def function(name, *lines, ty=T):
    visibility = "public" if name == "main" else "private"
    return "\n".join([f"func.func {visibility} @{name}(%x: {ty}) -> {ty} {{", *lines, f"return %y : {ty}\n}}\n"])


def identity(ty):
    return function("main", f"%y = stablehlo.abs %x : {ty}", ty=ty)


def mlir_calls(callees):
    """Function N calls function `callees[N]` twice; one beyond them calls nothing."""

    def twice(callee):
        return [f"{result} = call @f{callee}({x}) : ({T}) -> {T}" for result, x in [("%a", "%x"), ("%y", "%a")]]

    called = [function(f"f{index}", *twice(callee)) for index, callee in enumerate(callees)]
    return "".join([function("main", *twice(0)), *called, function(f"f{len(callees)}", f"%y = stablehlo.abs %x : {T}")])


def onnx_model(text):
    return onnx.parser.parse_model(HEADER + text).SerializeToString()


def onnx_calls(callees, last="Abs(x)"):
    bodies = [*(f"a = local.F{callee}(x)\n y = local.F{callee}(a)" for callee in callees), f"y = {last}"]
    called = "".join(f"{FUNCTION} F{index} (x) => (y) {{ {body} }}" for index, body in enumerate(bodies))
    return onnx_model(f"g (float x) => (float y) {{ y = local.F0(x) }} {called}")


def tensorflow_calls(callees):
    def define(index, op):
        nodes = (node("a", op, "x") + node("b", op, "a:y:0")).replace("node {", "node_def {")
        ports = 'input_arg { name: "x" type: DT_FLOAT } output_arg { name: "y" type: DT_FLOAT }'
        return f'function {{ signature {{ name: "f{index}" {ports} }} {nodes} ret {{ key: "y" value: "b:y:0" }} }}'

    functions = "".join(define(index, op) for index, op in enumerate([*(f"f{callee}" for callee in callees), "Abs"]))
    return f"{PLACEHOLDER}{node('y', 'f0', 'x')}library {{ {functions} }}"


def tensorflow_input(*sizes):
    shape = "".join(f"dim {{ size: {size} }}" for size in sizes)
    return node("x", "Placeholder", dtype="type: DT_FLOAT", shape=f"shape {{ {shape} }}") + node("y", "Abs", "x")


def tflite_branches(callees, shape=()):
    """Subgraph N takes subgraph `callees[N]` for both branches of an IF."""

    def subgraph(operators):
        tensors = [schema.TensorT(shape=list(shape), type=schema.TensorType.BOOL) for _ in range(2)]
        return schema.SubGraphT(tensors=tensors, inputs=[0], outputs=[len(operators)], operators=operators)

    def branch(callee):
        options = schema.IfOptionsT(thenSubgraphIndex=callee, elseSubgraphIndex=callee)
        kind = schema.BuiltinOptions.IfOptions
        return schema.OperatorT(inputs=[0, 0], outputs=[1], builtinOptionsType=kind, builtinOptions=options)

    code = schema.OperatorCodeT(deprecatedBuiltinCode=schema.BuiltinOperator.IF, builtinCode=schema.BuiltinOperator.IF)
    subgraphs = [*(subgraph([branch(callee)]) for callee in callees), subgraph([])]
    return schema.ModelT(version=3, operatorCodes=[code], subgraphs=subgraphs, buffers=[schema.BufferT()])


DOUBLING, ITSELF = range(1, 41), [0]
MANY_RESULTS = "".join(node(f"a{n}", "Abs", "x") + node(f"b{n}", "Abs", f"a{n}:65535") for n in range(1000))
MODELS = {
    "mlir rank": (identity(f"tensor<{'1x' * 33}f32>"), "32 axes"),
    "onnx rank": (onnx_model(f"g (float[{','.join('1' * 33)}] x) => (float y) {{ y = Abs(x) }}"), "32 axes"),
    "tensorflow rank": (tensorflow_input(*[1] * 33), "32 axes"),
    "tflite rank": (tflite_branches([], [1] * 33), "32 axes"),
    "mlir size": (identity("tensor<65536x32768xf32>"), "2147483647 elements"),
    "onnx size": (onnx_model("g (float[65536, 32768] x) => (float y) { y = Abs(x) }"), "2147483647 elements"),
    "tensorflow size": (tensorflow_input(2**62, 2**62), "2147483647 elements"),
    "tflite size": (tflite_branches([], [65536, 32768]), "2147483647 elements"),
    "mlir regions": (
        function("main", '"a.b"() ({' * 65, "}) : () -> ()" * 65, f"%y = stablehlo.abs %x : {T}"),
        "of 64",
    ),
    "tflite regions": (tflite_branches(range(1, 66)), "of 64"),
    "onnx functions": (onnx_calls(range(1, 66)), "64 deep"),
    "tensorflow functions": (tensorflow_calls(range(1, 66)), "64 deep"),
    "mlir attributes": ("#a = " + "[" * 100_000, "200 levels"),
    "tensorflow messages": ("node {" + "a {" * 100_000, "100 levels"),
    "mlir recursion": (mlir_calls(ITSELF), "calls itself"),
    "onnx recursion": (onnx_calls(ITSELF), "call themselves"),
    "tensorflow recursion": (tensorflow_calls(ITSELF), "call themselves"),
    "tflite recursion": (tflite_branches(ITSELF), "of 64"),
    "mlir ops": (mlir_calls(DOUBLING), "2000000"),
    "onnx ops": (onnx_calls(DOUBLING), "many times its size"),
    "tensorflow ops": (tensorflow_calls(DOUBLING), "2000000"),
    "tflite ops": (tflite_branches(DOUBLING), "many times its size"),
    "tensorflow results": (PLACEHOLDER + MANY_RESULTS, "2000000"),
    "onnx attributes": (onnx_calls(DOUBLING, f"Abs <list = {[1] * 10_000}> (x)"), "many times its size"),
    "mlir aliases": ("#a0 = 1\n" + "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(60)), "expand"),
}


@pytest.mark.parametrize("name", MODELS)
def test_a_model_past_a_limit(folder, name):
    model, message = MODELS[name]
    if isinstance(model, schema.ModelT):
        save(folder / "model", model)
    else:
        (folder / "model").write_bytes(model.encode() if isinstance(model, str) else model)
    assert message in refusal()


@pytest.mark.parametrize(("callees", "message"), [(ITSELF, "calls itself"), (DOUBLING, "2000000")])
def test_cutting_does_not_follow_endless_calls(folder, callees, message):
    (folder / "model").write_text(mlir_calls(callees))
    assert message in refusal("--to", "output_0")


def test_a_huge_text_graph(folder):
    with (folder / "model").open("w") as file:
        file.write(PLACEHOLDER)
        file.truncate(2**30 + 1)
    assert "1 GiB" in refusal()


def test_a_constant_that_repeats_its_last_value_takes_no_memory(folder):
    def graph(rows, columns):
        shape = f"tensor_shape {{ dim {{ size: {rows} }} dim {{ size: {columns} }} }}"
        constant = node("c", "Const", value=f"tensor {{ dtype: DT_FLOAT {shape} float_val: [1, 2, 3] }}")
        (folder / "model").write_text(PLACEHOLDER + constant + node("y", "Mul", "x", "c") + "versions { producer: 99 }")

    graph(40_000, 50_000)
    assert "tensor<40000x50000xf32>" in capped("show", "model").stdout
    graph(40, 50)
    np.save("x.npy", np.float32(1))
    assert capped("run", "model", "--inputs", "x.npy", "-o", "y.npz").returncode == 0
    assert np.load("y.npz")["output_0"].ravel().tolist() == [1, 2, *[3] * 1998]


def array_header(shape):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": "<f4", "fortran_order": False, "shape": shape})
    return file.getvalue()


def archive(name, content, declared):
    """A compressed archive that claims to unpack to `declared` bytes."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as out:
        out.writestr(name, content)
    return file.getvalue().replace(struct.pack("<I", len(content)), struct.pack("<I", declared))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (array_header((1,) * 33), "32 axes"),
        (array_header((2**40, 2**40)), "2147483647 elements"),
        (array_header((2**30,)), "takes 4294967296 bytes, but has 0"),
        (archive("x.npy", bytes(1_234_567), 2**30 + 1), "1 GiB"),
        (archive("x.npy", array_header((300_000,)) + bytes(1_200_000), 200), "x.npz"),
    ],
    ids=["rank", "size", "absent data", "expansion", "hidden expansion"],
)
def test_arrays_past_a_limit(folder, content, message):
    (folder / "model").write_text(identity("tensor<300000xf32>"))
    (folder / "x.npz").write_bytes(content)
    assert message in refusal("--inputs", "x.npz")


def test_a_zipped_model_past_the_limit(folder):
    (folder / "model").write_bytes(archive("model.onnx", bytes(1_234_567), 2**30 + 1))
    assert "1 GiB" in refusal()


def test_a_loop_without_an_end_is_not_checked(folder):
    loop = f"""%y = stablehlo.while(%v = %x) : {T} cond {{
        %go = stablehlo.compare EQ, %v, %v : ({T}, {T}) -> tensor<i1>
        stablehlo.return %go : tensor<i1>
      }} do {{
        %next = stablehlo.sine %v : {T}
        stablehlo.return %next : {T}
      }}"""
    (folder / "model").write_text(function("main", loop))
    done = capped("convert", "model", "-o", "out")
    assert done.returncode == 0 and "not checked" in done.stdout and "takes too long" in done.stderr
