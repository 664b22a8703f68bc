"""A .tflite as the source: evaluated, written back, optimized and raised, with LiteRT as the judge."""

import io
import zipfile

import flatbuffers
import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter
from builtin_cases import CASES, model, module, x
from flatbuffers import flexbuffers
from harness import KERNELS, constant, convert, difference, in_child, run_litert, run_stepdown, stepdown, type_of
from lite_cases import MATRIX, OPERATORS, Data

# The shapes of their results depend on the data, or they have no expansion.
NOT_RAISED = {"where", "unique", "segment_sum", "sparse_to_dense", "svdf", "bidirectional_sequence_lstm"}
NOT_RAISED |= {"non_max_suppression_v4", "non_max_suppression_v5"}
NOT_EVALUATED = {"conv_3d_transpose"}
T = "tensor<2x3xf32>"


def first_invocation(path, inputs):
    def invoke():
        runtime = Interpreter(str(path), experimental_op_resolver_type=KERNELS["builtin"])
        runtime.allocate_tensors()
        for slot, value in zip(runtime.get_input_details(), inputs, strict=True):
            runtime.set_tensor(slot["index"], value)
        runtime.invoke()
        return [np.asarray(runtime.get_tensor(slot["index"])) for slot in runtime.get_output_details()]

    outputs = in_child(invoke, "LiteRT")
    assert not isinstance(outputs, str), outputs
    return outputs


def again(path, *options, command="convert"):
    target = path.with_name(f"{path.stem}-again.{'tflite' if command == 'convert' else 'mlir'}")
    done = stepdown(command, path, "-o", target, *options)
    assert done.returncode == 0, done.stderr
    return target


def tables(path):
    return schema.ModelT.InitFromPackedBuf(path.read_bytes(), 0)


def save(path, content):
    builder = flatbuffers.Builder()
    builder.Finish(content.Pack(builder), b"TFL3")
    path.write_bytes(builder.Output())
    return path


def operators(path):
    names = {code: name for name, code in vars(schema.BuiltinOperator).items()}
    content = tables(path)
    return [names[content.operatorCodes[op.opcodeIndex].builtinCode] for op in content.subgraphs[0].operators]


def survives_round_trips(path):
    """The file as it comes back, which a second round trip and one through text must leave alone."""
    first = again(path)
    assert again(first).read_bytes() == first.read_bytes()
    text = path.with_name("saved.mlir")
    text.write_text(stepdown("show", path, "--full").stdout)
    assert operators(again(text)) == operators(first)
    return first


@pytest.mark.parametrize("name", CASES)
def test_builtin(tmp_path, name):
    # LiteRT works out the shapes, whatever the file declares.
    text, inputs = model(name, [f"tensor<1x{element}>" for element in CASES[name][2]])
    expected = first_invocation(convert(tmp_path, text, "--no-check"), inputs)
    path = convert(tmp_path, model(name, list(map(type_of, expected)))[0])
    assert operators(survives_round_trips(path)) == [name.split("/")[0].upper()]
    assert difference(first_invocation(again(path, "--optimize"), inputs), expected) == ""
    if name not in NOT_EVALUATED:
        assert difference(run_stepdown(path, inputs), expected) == ""
    if name in NOT_RAISED:
        assert f"cannot raise `tfl.{name}`" in stepdown("raise", path, "-o", tmp_path / "raised.mlir").stderr
    else:
        assert difference(run_stepdown(again(path, command="raise"), inputs), expected) == ""


@pytest.mark.parametrize("name", sorted(set(OPERATORS) - {"range"}))
def test_raising_the_op_table(tmp_path, name):
    faults = []
    for element in ("f32", "i32", "i1", "complex<f32>"):
        with np.errstate(all="ignore"):
            case = OPERATORS[name](Data(element, MATRIX))
        source, raised = tmp_path / "model.mlir", tmp_path / "raised.mlir"
        source.write_text(case.text(name.split("/")[0], element) if case else "")
        if case and stepdown("convert", source, "-o", tmp_path / "model.tflite", "--no-check").returncode == 0:
            done = stepdown("raise", source, "-o", raised, "--no-check")
            faults.append(done.stderr or difference(run_stepdown(raised, case.inputs), case.results))
    assert not any(faults), faults


@pytest.mark.parametrize("name", ["rsqrt", "log"])
def test_a_16_bit_function_is_raised_as_litert_computes_it(tmp_path, name):
    source, result = (f"tensor<500x!quant.uniform<i16:f32, {scale}>>" for scale in ("1.0e-03", "5.0e-04"))
    path = convert(tmp_path, module([name], [f"%x: {source}"], [f"%y0 = tfl.{name} %x : {result}"], [result]))
    inputs = [np.geomspace(1, 32767, 500).astype(np.int16)]
    [raised], [expected] = run_stepdown(again(path, command="raise"), inputs), first_invocation(path, inputs)
    assert np.abs(raised.astype(int) - expected).max() <= 1


def test_custom_ops_metadata_and_associated_files_pass_through(tmp_path):
    options = np.frombuffer(flexbuffers.Dumps({"gain": 2.5}), np.uint8)
    content = tables(convert(tmp_path, module([], [f"%x: {T}"], [f"%y0 = tfl.neg %x : {T}"], [T])))
    content.operatorCodes[0] = code = schema.OperatorCodeT()
    code.builtinCode, code.deprecatedBuiltinCode, code.customCode, code.version = 32, 32, "Gain", 3
    content.subgraphs[0].operators[0].customOptions = options
    content.buffers.append(schema.BufferT(data=np.frombuffer(b"what the model is for", np.uint8)))
    content.metadata = [schema.MetadataT(name="TFLITE_METADATA", buffer=len(content.buffers) - 1)]
    path = save(tmp_path / "custom.tflite", content)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("labels.txt", "cat\ndog\n")
        archive.writestr("vocabulary.txt", "word\n" * 5000)

    done = stepdown("convert", path, "-o", tmp_path / "out.tflite")
    assert "not checked" in done.stdout and "the custom op `Gain` passes through" in done.stderr
    for result in (survives_round_trips(path), again(tmp_path / "saved.mlir"), again(path, "--optimize")):
        back, data = tables(result), result.read_bytes()
        assert (back.operatorCodes[0].customCode, back.operatorCodes[0].version) == (b"Gain", 3)
        assert back.subgraphs[0].operators[0].customOptions.tobytes() == options.tobytes()
        assert [(entry.name, back.buffers[entry.buffer].data.tobytes()) for entry in back.metadata] == [
            (b"TFLITE_METADATA", b"what the model is for")
        ]
        assert zipfile.ZipFile(io.BytesIO(data)).read("labels.txt") == b"cat\ndog\n"
        # Some readers take the offsets as they are.
        directory = int.from_bytes(data[-6:-2], "little")
        assert data[int.from_bytes(data[directory + 42 :][:4], "little") :].startswith(b"PK\x03\x04")


def test_options_of_a_newer_schema_are_refused(tmp_path):
    content = tables(convert(tmp_path, module([], [f"%x: {T}"], [f"%y0 = tfl.gelu %x : {T}"], [T])))
    content.subgraphs[0].operators[0].builtinOptions = schema.CumsumOptionsT(reverse=True)
    path = save(tmp_path / "newer.tflite", content)
    assert stepdown("show", path).returncode == 0
    done = stepdown("convert", path, "-o", tmp_path / "out.tflite")
    assert done.returncode == 1 and "`tfl.gelu`" in done.stderr


def test_signatures_keep_their_keys_and_share_their_variables(tmp_path):
    handle = '%v = tfl.var_handle {shared_name = "total"} : tensor<!tfl.resource>'
    function = f"""func.func @NAME(%x: {T} {{stepdown.name = "x"}}) -> ({T} {{stepdown.name = "y"}}) {{
      tfl.call_once ({{
        {handle}
        %c = stablehlo.constant dense<1.0> : {T}
        tfl.assign_variable %v, %c
        return
      }})
      {handle}
      %old = tfl.read_variable %v : {T}
      %new = tfl.OP %old, %x : {T}
      tfl.assign_variable %v, %new
      %y = tfl.read_variable %v : {T}
      return %y : {T}
    }}"""
    functions = [function.replace("NAME", name).replace("OP", op) for name, op in [("grow", "add"), ("scale", "mul")]]
    listed = "CALL_ONCE = 1, VAR_HANDLE = 1, READ_VARIABLE = 1, ASSIGN_VARIABLE = 1"
    path = convert(tmp_path, f"module attributes {{tfl.operators = {{{listed}}}}} {{\n" + "\n".join(functions) + "\n}")
    a = x(2, 3)
    assert difference(run_stepdown(path, [a]), [1 + a]) == ""
    for result in (survives_round_trips(path), again(path, "--optimize")):
        runtime = Interpreter(str(result))
        runtime.get_signature_runner("grow")(x=a)
        assert difference([runtime.get_signature_runner("scale")(x=a)["y"]], [(1 + a) * a]) == ""


def test_sparse_weights_in_blocks(tmp_path):
    dense = np.float32([[1, 2, 0, 0], [3, 4, 0, 0], [0, 0, 5, 6], [0, 0, 7, 8], [9, 0, 1, 0], [0, 2, 0, 3]])
    data = np.float32([1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 2, 1, 0, 0, 3]).view(np.uint8)
    indices = "[dense<[0, 1, 2, 4]> : tensor<4xui8>, dense<[0, 1, 0, 1]> : tensor<4xi32>]"
    layout = f"traversal_order = [0, 1, 2, 3], block_map = [0, 1], dims = [3, {indices}, 2, 2]"
    t = type_of(dense)
    lines = [
        f"%s = tfl.sparse_constant {{{layout}, data = {constant(data).removeprefix('stablehlo.constant')}}} : {t}",
        f"%d = tfl.densify %s : {t}",
        f"%y0 = tfl.add %x, %d : {t}",
    ]
    path, a = convert(tmp_path, module(["densify"], [f"%x: {t}"], lines, [t])), x(6, 4)
    assert difference(run_litert(survives_round_trips(path), [a], "builtin"), [a + dense]) == ""
    for source in (path, again(path, command="raise")):
        assert difference(run_stepdown(source, [a]), [a + dense]) == ""


def test_stablehlo_builtins(tmp_path):
    lines = [
        "%zero = stablehlo.constant dense<0.0> : tensor<f32>",
        "%p = stablehlo.pad %x, %zero, low = [0, 1], high = [1, 0], interior = [0, 1] : tensor<3x6xf32>",
        "%w = stablehlo.reduce_window %p, %zero applies stablehlo.add {window_dimensions = [2, 4]} : " + T,
        f"%y0 = stablehlo.multiply %w, %x : {T}",
    ]
    used = ["stablehlo_pad", "stablehlo_reduce_window", "stablehlo_add", "stablehlo_multiply"]
    path, a = convert(tmp_path, module(used, [f"%x: {T}"], lines, [T])), x(2, 3)
    assert operators(survives_round_trips(path)) == ["STABLEHLO_PAD", "STABLEHLO_REDUCE_WINDOW", "STABLEHLO_MULTIPLY"]
    expected, optimized = first_invocation(path, [a]), again(path, "--optimize")
    assert difference(run_stepdown(path, [a]), expected) == ""
    assert difference(first_invocation(optimized, [a]), expected) == ""
    assert not any(name.startswith("STABLEHLO") for name in operators(optimized))


def test_stablehlo_in_custom_ops_becomes_builtins(tmp_path):
    lines = ["%y0 = tfl.batch_matmul %a, %b {adj_y = true} : tensor<2x2xf32>"]
    content = tables(convert(tmp_path, module([], [f"%a: {T}", f"%b: {T}"], lines, ["tensor<2x2xf32>"])))
    content.operatorCodes[0] = code = schema.OperatorCodeT()
    code.builtinCode, code.deprecatedBuiltinCode, code.customCode = 32, 32, "stablehlo.dot_general"
    options = flexbuffers.Dumps({"dot_dimension_numbers": [[], [], [1], [1]], "precision_config": ["DEFAULT"] * 2})
    content.subgraphs[0].operators[0].customOptions = np.frombuffer(options, np.uint8)
    a, b = x(2, 3), x(2, 3)
    assert difference(first_invocation(again(save(tmp_path / "flex.tflite", content)), [a, b]), [a @ b.T]) == ""


def test_optimizing_sees_through_shape_arithmetic_and_keeps_the_batch_dynamic(tmp_path):
    lines = [
        f"%zero = {constant(np.int32([0]))}",
        f"%one = {constant(np.int32([1]))}",
        f"%six = {constant(np.asarray(6, np.int32))}",
        f"%w = {constant(x(4, 6))}",
        f"%scale = {constant(x(4))}",
        '%shape = tfl.shape %x {out_type = "i32"} : tensor<3xi32>',
        "%n = tfl.strided_slice %shape, %zero, %one, %one {shrink_axis_mask = 1} : tensor<i32>",
        "%sizes = tfl.pack %n, %six {axis = 0, values_count = 2} : tensor<2xi32>",
        "%flat = tfl.reshape %x, %sizes : tensor<?x?xf32>",
        "%dense = tfl.fully_connected %flat, %w : tensor<?x4xf32>",
        "%scaled = tfl.mul %dense, %scale : tensor<?x4xf32>",
        "%y0 = tfl.relu %scaled : tensor<?x4xf32>",
    ]
    path = convert(tmp_path, module(["pack", "strided_slice"], ["%x: tensor<?x2x3xf32>"], lines, ["tensor<?x4xf32>"]))
    optimized, a = again(path, "--optimize"), x(5, 2, 3)
    assert operators(optimized) == ["RESHAPE", "FULLY_CONNECTED"]
    assert difference(run_litert(optimized, [a], "xnnpack"), run_litert(path, [a], "xnnpack")) == ""
    assert "--shape" in stepdown("raise", path, "-o", tmp_path / "raised.mlir").stderr
    raised = again(path, "--shape", "input_0=5x2x3", command="raise")
    assert difference(run_stepdown(raised, [a]), run_litert(path, [a], "xnnpack")) == ""
