"""Quantization from the command line, judged by LiteRT."""

import json
import struct
import zlib

import numpy as np
import pytest
from harness import KERNELS, constant, convert, run_litert, run_stepdown, stepdown, type_of

RNG = np.random.default_rng(0)
WINDOW = "padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1"
MODES = {"fp16": (55, 0.6), "weight-int8": (33, 0.4), "weight-int4": (14, 0.35), "dynamic": (30, 0.4)}
MODES |= {"int8": (22, 0.4), "int16x8": (33, 0.4)}


def normal(*shape, scale=1.0):
    return (RNG.standard_normal(shape) * scale).astype(np.float32)


def function(inputs, output, body, **constants):
    lines = [f"%{name} = {constant(np.asarray(value))}" for name, value in constants.items()]
    return f"func.func @main({inputs}) -> {output} {{\n" + "\n".join(lines) + f"\n{body}\nreturn %y : {output}\n}}"


def cnn(spread=0.0):
    """With a `spread`, the channels between its first two layers differ in size by that many octaves."""
    sizes = (2 ** np.linspace(0, spread, 32)).astype(np.float32)
    body = f"""
        %a = tfl.conv_2d %x, %w1, %b1 {{{WINDOW}, fused_activation_function = RELU}} : tensor<1x8x8x32xf32> loc("first")
        %b = tfl.depthwise_conv_2d %a, %w2, %b2 {{{WINDOW}, depth_multiplier = 1}} : tensor<1x8x8x32xf32>
        %c = tfl.conv_2d %b, %w3, %b2 {{{WINDOW}}} : tensor<1x8x8x32xf32>
        %d = tfl.add %b, %c {{fused_activation_function = RELU6}} : tensor<1x8x8x32xf32>
        %y = tfl.fully_connected %d, %w4 : tensor<1x10xf32> loc("head")"""
    first = {"w1": normal(32, 3, 3, 3, scale=0.2) * sizes[:, None, None, None], "b1": normal(32, scale=0.1) * sizes}
    second = {"w2": normal(1, 3, 3, 32, scale=0.3) / sizes, "b2": normal(32, scale=0.1)}
    rest = {"w3": normal(32, 3, 3, 32, scale=0.05), "w4": normal(10, 2048, scale=0.02)}
    return function("%x: tensor<1x8x8x3xf32>", "tensor<1x10xf32>", body, **first, **second, **rest)


MASKS = {
    "added": """%gap = tfl.sub %one, %mask : tensor<1x1x8xf32>
        %far = tfl.mul %gap, %low : tensor<1x1x8xf32>
        %masked = tfl.add %s, %far : tensor<1x8x8xf32>""",
    "selected": """%is = tfl.equal %mask, %one : tensor<1x1x8xi1>
        %masked = tfl.select_v2 %is, %s, %low : tensor<1x8x8xf32>""",
    "limiting": """%is = tfl.equal %mask, %one : tensor<1x1x8xi1>
        %high = stablehlo.constant dense<0x7F800000> : tensor<f32>
        %limit = tfl.select_v2 %is, %high, %low : tensor<1x1x8xf32>
        %masked = tfl.minimum %s, %limit : tensor<1x8x8xf32>""",
}


def attention(mask="added"):
    """Embeddings and one masked attention."""
    table, ty = normal(500, 32), "tensor<1x8x32xf32>"
    wq, wv = (normal(32, 32, scale=0.15) for _ in range(2))
    body = f"""
        %e = tfl.gather %table, %ids {{axis = 0, batch_dims = 0}} : {ty}
        %q = tfl.fully_connected %e, %wq {{keep_num_dims = true}} : {ty}
        %v = tfl.fully_connected %e, %wv {{keep_num_dims = true}} : {ty}
        %s = tfl.batch_matmul %q, %v {{adj_y = true}} : tensor<1x8x8xf32>
        {MASKS[mask]}
        %p = tfl.softmax %masked {{beta = 0.3}} : tensor<1x8x8xf32>
        %y = tfl.batch_matmul %p, %v : {ty}"""
    inputs, numbers = "%ids: tensor<1x8xi32>, %mask: tensor<1x1x8xf32>", {"one": np.float32(1), "low": np.float32(-1e9)}
    return function(inputs, ty, body, table=table, wq=wq, wv=wv, **numbers)


def images(count):
    return [normal(count, 1, 8, 8, 3)]


def tokens(count, padded=True):
    mask = np.arange(8) < RNG.integers(2 if padded else 8, 9, (count, 1, 1, 1))
    return [RNG.integers(0, 500, (count, 1, 8), np.int32), mask.astype(np.float32)]


def attempt(folder, text, stacks, *options):
    (folder / "model.mlir").write_text(text)
    np.savez(folder / "data.npz", *stacks)
    data = ("--calibration", folder / "data.npz") if stacks else ()
    return stepdown("convert", folder / "model.mlir", "-o", folder / "q.tflite", "--report", "-", *data, *options)


def quantize(folder, text, stacks, *options):
    done = attempt(folder, text, stacks, "--quantize", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def results(model, stacks, kernels="xnnpack"):
    outputs = [run_litert(model, list(sample), kernels) for sample in zip(*stacks, strict=True)]
    assert not isinstance(outputs[0], str), outputs[0]
    return np.stack([output[0] for output in outputs])


def decibels(folder, text, stacks, kernels="xnnpack"):
    exact, actual = results(convert(folder, text, "--no-check"), stacks), results(folder / "q.tflite", stacks, kernels)
    return 10 * np.log10((exact**2).sum() / max(((exact - actual) ** 2).sum(), 1e-20))


def precisions(report):
    return {unit["name"]: unit["precision"] for unit in report["quantization"]["units"]}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("text", "data"), [(cnn(), images), (attention(), tokens)], ids=["cnn", "attention"])
def test_each_mode_is_small_and_close_and_says_how_close(tmp_path, mode, text, data):
    least, share = MODES[mode]
    stacks = data(16)
    report = quantize(tmp_path, text, stacks, mode)
    assert {port["element"] for port in report["signatures"][0]["outputs"]} == {"f32"}
    measured = decibels(tmp_path, text, stacks)
    assert measured == pytest.approx(report["quantization"]["outputs"][0]["decibels"], abs=1)
    assert report["bytes"] < share * (tmp_path / "model.tflite").stat().st_size
    assert all(decibels(tmp_path, text, data(8), kernels) > least for kernels in KERNELS)


def test_a_layer_is_one_unit_with_its_bias_and_activation(tmp_path):
    report = quantize(tmp_path, cnn(), images(8), "int8")
    assert precisions(report)["first:conv_2d"] == "int8"
    assert set(precisions(report).values()) == {"int8"}
    assert (report["operators"]["tfl.quantize"], report["operators"]["tfl.dequantize"]) == (1, 1)


def test_equalization_saves_channels_of_unlike_sizes(tmp_path):
    text, stacks, found = cnn(spread=7), images(16), []
    for options in (("--check-steps",), ("--disable", "equalize_channels")):
        quantize(tmp_path, text, stacks, "int8", "--aim-db", "off", "--floor-db", "off", *options)
        found.append(decibels(tmp_path, text, images(8)))
    assert found[0] > found[1] + 6


def test_outputs_beyond_those_of_the_samples_are_not_clipped(tmp_path):
    text = function(
        "%x: tensor<1x2xf32>",
        "tensor<1x1xf32>",
        "%y = tfl.fully_connected %x, %w : tensor<1x1xf32>",
        w=np.ones((1, 2), "f4"),
    )
    quantize(tmp_path, text, [np.float32([[1, 0.5], [-1, -0.5], [0.5, 1]])], "int8")
    assert results(tmp_path / "q.tflite", [np.ones((1, 1, 2), "f4")]) == pytest.approx(2, abs=0.03)


def test_the_bias_takes_up_what_rounding_the_weights_shifts(tmp_path):
    weights = np.float32([[127, *[0.4] * 63]])
    body = "%y = tfl.fully_connected %x, %w, %b : tensor<1x1xf32>"
    text, stacks = (
        function("%x: tensor<1x64xf32>", "tensor<1x1xf32>", body, w=weights, b=np.zeros(1, "f4")),
        [1 + normal(16, 1, 64, scale=0.01)],
    )
    quantize(tmp_path, text, stacks, "weight-int8")
    assert decibels(tmp_path, text, stacks) > 60


@pytest.mark.parametrize("options", [(), ("--integer-only",)])
@pytest.mark.parametrize("padded", [True, False])
@pytest.mark.parametrize("mask", MASKS)
def test_a_mask_works_whether_or_not_the_samples_use_it(tmp_path, mask, padded, options):
    text = attention(mask)
    report = quantize(tmp_path, text, tokens(32, padded), "int8", *options)
    assert decibels(tmp_path, text, tokens(16)) > 20
    assert (precisions(report)["softmax"] == "float") == (not options)


@pytest.mark.parametrize(("options", "raised"), [((), "float"), (("--integer-only",), "int16x8")])
def test_harmful_units_get_more_bits_and_are_named(tmp_path, options, raised):
    body = """%a = tfl.mul %x, %up : tensor<4x32xf32> loc("up")
        %b = tfl.mul %a, %down : tensor<4x32xf32> loc("down")
        %y = tfl.fully_connected %b, %w : tensor<4x32xf32> loc("fine")"""
    up = np.float32([100, *[1] * 31])
    text, stacks = (
        function("%x: tensor<4x32xf32>", "tensor<4x32xf32>", body, up=up, down=1 / up, w=normal(32, 32)),
        [normal(16, 4, 32)],
    )
    assert attempt(tmp_path, text, stacks, "--quantize", "int8", "--aim-db", "off").returncode == 3
    report = quantize(tmp_path, text, stacks, "int8", *options)
    assert precisions(report) == {"up:mul": raised, "down:mul": raised, "fine:fully_connected": "int8"}
    assert "`up:mul`, `down:mul`" in report["warnings"][0]
    assert decibels(tmp_path, text, stacks) > 20


def test_a_result_under_the_floor_fails_and_writes_nothing(tmp_path):
    done = attempt(tmp_path, cnn(), [], "--quantize", "weight-int4", "--floor-db", "50")
    assert done.returncode == 3
    assert "under the floor of 50 dB" in done.stderr
    assert "head:fully_connected" in done.stderr
    assert not (tmp_path / "q.tflite").exists()


@pytest.mark.parametrize(
    ("code", "scale", "zero"), [("tfl.softmax %x {beta = 1.0}", 1 / 256, 0), ("tfl.tanh %x", 1 / 128, 128)]
)
def test_fixed_ranges_override_calibration_and_shift_for_unsigned_ends(tmp_path, code, scale, zero):
    text = function("%x: tensor<2x9xf32>", "tensor<2x9xf32>", f"%y = {code} : tensor<2x9xf32>")
    [signature] = quantize(tmp_path, text, [normal(4, 2, 9, scale=0.1)], "int8", "--io-type", "uint8")["signatures"]
    assert [signature["outputs"][0][key] for key in ("element", "scale", "zero_point")] == ["ui8", scale, zero]
    inputs = [RNG.integers(0, 256, (2, 9), np.uint8)]
    [ours], [theirs] = run_stepdown(tmp_path / "q.tflite", inputs), run_litert(tmp_path / "q.tflite", inputs, "xnnpack")
    assert np.abs(ours.astype(int) - theirs).max() <= 1


def test_a_recipe_gives_the_same_file_again(tmp_path):
    text, stacks = cnn(), images(8)
    report = quantize(tmp_path, text, stacks, "int8", "--keep", "head:fully_connected=dynamic")
    assert precisions(report)["head:fully_connected"] == "dynamic"
    first, recipe = (tmp_path / "q.tflite").read_bytes(), tmp_path / "recipe.json"
    recipe.write_text(json.dumps(report["quantization"]["recipe"], indent=1), "utf-8-sig", newline="\r\n")
    assert attempt(tmp_path, text, stacks, "--recipe", recipe).returncode == 0
    assert (tmp_path / "q.tflite").read_bytes() == first


def test_a_recipe_of_version_1_is_read(tmp_path):
    (tmp_path / "recipe.json").write_text(
        '{"version": 1, "quantize": "int8", "integer_only": true, "io_type": "int8", "preprocess": null,'
        '"aim_db": "off", "floor_db": 5, "keep": {"first:conv_2d": "int16x8", "conv_2d": "float"}}'
    )
    report = json.loads(attempt(tmp_path, cnn(), images(4), "--recipe", tmp_path / "recipe.json").stdout)
    assert list(precisions(report).values()) == ["int16x8", "int8", "float", "int8", "int8"]


def test_samples_may_be_stacked_in_any_of_three_ways(tmp_path):
    text, [x], files = cnn(), images(1), set()
    for stack in (np.concatenate([x, x]), np.concatenate([x[0], x[0]]).astype(float), np.asfortranarray(x[0])):
        quantize(tmp_path, text, [stack], "int8")
        files.add((tmp_path / "q.tflite").read_bytes())
    assert len(files) == 1


@pytest.mark.parametrize(
    ("stacks", "options", "status", "words"),
    [
        ([], (), 2, "calibration data for `int8` is missing"),
        ([normal(4, 3, 8, 8)], (), 1, "is a tensor<4x3x8x8xf32>, which is no stack of the model's tensor<1x8x8x3xf32>"),
        ([normal(0, 8, 8, 3)], (), 1, "holds no samples"),
        ([np.ones((4, 8, 8, 3), "f4")], (), 1, "the data is constant"),
        (
            [normal(3, 8, 8, 3) * np.float32([1, 1, np.nan])[:, None, None, None]],
            (),
            1,
            "sample 2 of `arr_0` is not finite",
        ),
        (images(2), ("--keep", "nothing=float"), 2, "no unit called `nothing`"),
        (images(2), ("--keep", "head=half"), 2, "--keep takes a value such as"),
    ],
)
def test_bad_calibration_is_named(tmp_path, stacks, options, status, words):
    done = attempt(tmp_path, cnn(), stacks, "--quantize", "int8", *options)
    assert (done.returncode, words in done.stderr) == (status, True), done.stderr


def png(pixels):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">2I5B", pixels.shape[1], pixels.shape[0], 8, 2, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def test_a_folder_of_pictures_calibrates_as_their_arrays_do(tmp_path):
    text, pixels = cnn(), RNG.integers(0, 256, (3, 8, 12, 3), np.uint8)
    (folder := tmp_path / "pictures").mkdir()
    (folder / "notes.txt").write_text("no picture")
    for index, picture in enumerate(pixels):
        (folder / f"{index}.PNG").write_bytes(png(picture))
    assert "--preprocess takes" in attempt(tmp_path, text, [], "--quantize", "int8", "--calibration", folder).stderr
    reports = (
        quantize(tmp_path, text, [], "int8", "--calibration", folder, "--preprocess", "-1..1+bgr"),
        quantize(tmp_path, text, [pixels[:, :, 2:10, ::-1] / 127.5 - 1], "int8"),
    )
    ours, theirs = ([unit["histogram"]["chosen"] for unit in report["quantization"]["units"]] for report in reports)
    np.testing.assert_allclose(ours, theirs, rtol=1e-4)


@pytest.mark.parametrize("mode", MODES)
def test_sizes_stay_open(tmp_path, mode):
    body = """%e = tfl.gather %table, %ids {axis = 0, batch_dims = 0} : tensor<{b}x{n}x32xf32>
        %y = tfl.fully_connected %e, %w {keep_num_dims = true} : tensor<{b}x{n}x8xf32>"""
    text = function("%ids: tensor<{b}x{n}xi64>", "tensor<{b}x{n}x8xf32>", body, table=normal(99, 32), w=normal(8, 32))
    quantize(tmp_path, text, [RNG.integers(0, 99, (32, 7))], mode)
    assert decibels(tmp_path, text, [RNG.integers(0, 99, (2, 3, 5))]) > MODES[mode][0]


@pytest.mark.parametrize("mode", MODES)
def test_layers_in_a_loop(tmp_path, mode):
    state = "tensor<i32>, tensor<2x32xf32>"
    weights = normal(32, 32, scale=0.2)
    body = f"""%n, %y = stablehlo.while(%i = %zero, %h = %x) : {state}
        cond {{
          %more = stablehlo.compare LT, %i, %end : (tensor<i32>, tensor<i32>) -> tensor<i1>
          stablehlo.return %more : tensor<i1>
        }} do {{
          %d = stablehlo.dot %h, %w : (tensor<2x32xf32>, {type_of(weights)}) -> tensor<2x32xf32>
          %t = stablehlo.tanh %d : tensor<2x32xf32>
          %j = stablehlo.add %i, %one : tensor<i32>
          stablehlo.return %j, %t : {state}
        }}"""
    numbers = {"zero": np.int32(0), "one": np.int32(1), "end": np.int32(3)}
    text = function("%x: tensor<2x32xf32>", "tensor<2x32xf32>", body, w=weights, **numbers)
    assert mode in precisions(quantize(tmp_path, text, [normal(8, 2, 32)], mode)).values()
    assert decibels(tmp_path, text, [normal(4, 2, 32)]) > MODES[mode][0]


def test_a_length_beyond_those_of_the_samples_is_not_clipped(tmp_path):
    body = """%sizes = tfl.shape %x {out_type = "i32"} : tensor<1xi32>
        %length = tfl.cast %sizes : tensor<1xf32>
        %y = tfl.mul %x, %length : tensor<{n}xf32>"""
    text = function("%x: tensor<{n}xf32>", "tensor<{n}xf32>", body)
    quantize(tmp_path, text, [normal(8, 4)], "int8")
    assert decibels(tmp_path, text, [normal(2, 100)]) > 30


def test_indices_that_are_computed_in_floats_stay_exact(tmp_path):
    body = """%scaled = tfl.mul %x, %last : tensor<64xf32>
        %at = tfl.cast %scaled : tensor<64xi32>
        %y = tfl.gather %table, %at {axis = 0, batch_dims = 0} : tensor<64xf32>"""
    text = function("%x: tensor<64xf32>", "tensor<64xf32>", body, last=np.float32(999), table=normal(1000))
    stacks = [RNG.random((8, 64), np.float32)]
    quantize(tmp_path, text, stacks, "int8", "--aim-db", "off")
    assert decibels(tmp_path, text, stacks) > 30


@pytest.mark.parametrize("mode", MODES)
def test_a_table_that_a_layer_shares_is_stored_once(tmp_path, mode):
    body = """%e = tfl.gather %table, %ids {axis = 0, batch_dims = 0} : tensor<4x256xf32>
        %y = tfl.fully_connected %e, %table : tensor<4x300xf32>"""
    text = function("%ids: tensor<4xi32>", "tensor<4x300xf32>", body, table=normal(300, 256))
    report = quantize(tmp_path, text, [RNG.integers(0, 300, (16, 4), np.int32)], mode)
    assert report["bytes"] < MODES[mode][1] * 4 * 300 * 256


def test_a_recipe_without_a_mode_is_refused(tmp_path):
    (tmp_path / "recipe.json").write_text('{"version": 1}')
    assert "need a mode" in attempt(tmp_path, cnn(), [], "--recipe", tmp_path / "recipe.json").stderr
