"""Convolutions, pools, norms, images and detection."""

import numpy as np
import tensorflow as tf
from draw import case, raw


def as_nchw(name, x, *others, **attributes):
    """TensorFlow runs few ops in NCHW on a CPU, so the model has that op, and NHWC gives the expected values."""
    rank = len(x.shape)
    order, back = [0, rank - 1, *range(1, rank - 1)], [0, *range(2, rank), 1]
    moved = dict(attributes, data_format="NCHW" if rank == 4 else "NCDHW")
    for key in {"strides", "dilations", "ksize"} & set(attributes):
        moved[key] = [attributes[key][axis] for axis in order]
    if attributes.get("explicit_paddings"):
        moved["explicit_paddings"] = np.reshape(attributes["explicit_paddings"], (-1, 2))[order].ravel().tolist()
    model = tf.transpose(raw(name, tf.transpose(x, order), *others, **moved), back)
    return {"model": model, "expected": raw(name, x, *others, **attributes)}


def in_any_format(d, *arguments, **attributes):
    return (as_nchw if d.flag() else raw)(*arguments, **attributes)


def padding(d, most=2):
    kind = d.pick("SAME", "VALID", "EXPLICIT")
    return {"padding": kind, **({"explicit_paddings": [0, 0, *d.ints(4, 0, most), 0, 0]} if kind == "EXPLICIT" else {})}


def steps(d, count=2):
    key, other = d.pick(("strides", "dilations"), ("dilations", "strides"))
    return {key: [1, *d.ints(count, 1, 3), 1], other: [1] * (count + 2)}


@case("0", "1", "2")
def conv2d(d, _):
    groups, x = d.pick(1, 1, 2), d.floats([2, *d.ints(2, 7, 10), 4])
    return in_any_format(d, "Conv2D", x, d.normal(*d.ints(2, 1, 3), 4 // groups, 6), **padding(d), **steps(d))


@case()
def conv3d(d):
    x, strides = d.floats([2, *d.ints(3, 4, 6), 2]), [1, *d.ints(3, 1, 2), 1]
    return in_any_format(
        d, "Conv3D", x, d.normal(*d.ints(3, 1, 3), 2, 3), strides=strides, padding=d.pick("SAME", "VALID")
    )


@case("0", "1")
def depthwise(d, _):
    x, w, stride = d.floats([2, *d.ints(2, 5, 8), 3]), d.normal(*d.ints(2, 1, 3), 3, d.int(1, 2)), d.int(1, 2)
    return in_any_format(d, "DepthwiseConv2dNative", x, w, strides=[1, stride, stride, 1], **padding(d))


@case("atrous", "depthwise", "conv1d", "open")
def dilated(d, kind):
    x, w, rate, pad = d.floats([2, *d.ints(2, 9, 12), 3]), d.normal(3, 2, 3, 2), d.int(2, 3), d.pick("SAME", "VALID")
    if kind == "atrous":
        return tf.nn.with_space_to_batch(x, [rate, 2], pad, lambda x, _, pad: tf.nn.conv2d(x, w, 1, pad), [3, 2])
    if kind == "conv1d":
        return tf.nn.with_space_to_batch(x[:, 0], [rate], pad, lambda x, _, pad: tf.nn.conv1d(x, w[:, 0], 1, pad), [3])
    if kind == "open":
        x = tf.transpose(d.floats([d.int(9, 12), 8, 2, 3]), [2, 0, 1, 3])
    return tf.nn.depthwise_conv2d(x, w, [1, 1, 1, 1], pad, dilations=[rate, rate])


@case("Conv2D", "DepthwiseConv2dNative", "Conv3D")
def transposed(d, name):
    count = 3 if name == "Conv3D" else 2
    shape, w = [2, *d.ints(count, 4, 7), 3], d.normal(*d.ints(count, 1, 4), 3, 2)
    attributes = {"strides": [1, *[d.int(1, 3)] * count, 1], **(padding(d) if count == 2 else {"padding": "SAME"})}
    x = d.floats(raw(name, tf.zeros(shape), w, **attributes).shape)
    sizes = tf.stack([tf.shape(x)[0], *shape[1:]])
    return raw(f"{name}BackpropInput{'V2' * (count - 2)}", sizes, w, x, **attributes)


@case("MaxPool", "AvgPool", "MaxPool3D", "AvgPool3D")
def pool(d, name):
    count = 3 if "3D" in name else 2
    pad = padding(d, 1) if name == "MaxPool" else {"padding": d.pick("SAME", "VALID")}
    window = {"ksize": [1, *d.ints(count, 2, 3), 1], "strides": [1, *d.ints(count, 1, 3), 1], **pad}
    return in_any_format(d, name, d.floats([2, *d.ints(count, 4, 7), 3]), **window)


@case("AvgPool", "AvgPool3D")
def pool_gradient(d, name):
    count = 3 if "3D" in name else 2
    shape = [2, *d.ints(count, 4, 7), 3]
    window = {
        "ksize": [1, *d.ints(count, 1, 3), 1],
        "strides": [1, *d.ints(count, 1, 3), 1],
        "padding": d.pick("SAME", "VALID"),
    }
    x = d.floats(raw(name, tf.zeros(shape), **window).shape)
    return raw(f"{name}Grad", tf.stack([tf.shape(x)[0], *shape[1:]]), x, **window)


@case()
def windows(d):
    x, pad = d.floats([2, *d.ints(2, 7, 9), 3]), d.pick("SAME", "VALID")
    sizes, strides, rates = ([1, *d.ints(2, 1, most), 1] for most in (3, 3, 2))
    patches = [
        tf.image.extract_patches(x, sizes, step, rate, pad) for step, rate in [(strides, rates), (sizes, [1] * 4)]
    ]
    dilation = raw("Dilation2D", x, d.normal(2, 3, 3), strides=strides, rates=rates, padding=pad)
    best = tf.nn.max_pool_with_argmax(x, sizes, strides, pad, include_batch_in_index=d.flag())
    return *patches, dilation, *best, raw("MaxPoolV2", x, sizes, strides, padding=pad)


@case("FusedBatchNorm", "FusedBatchNormV3")
def batch_norm(d, name):
    x, training, layout = d.floats([2, 3, 4, 3]), d.flag(), d.pick("NHWC", "NCHW")
    statistics = d.normal(3), d.normal(3), d.normal(3), d.normal(3) ** 2
    settings = {"epsilon": d.pick(1e-4, 0.01), "exponential_avg_factor": d.pick(1.0, 0.3), "data_format": layout}
    return raw(name, x, *statistics, is_training=training, **settings)[: 3 if training else 1]


@case()
def response_norm(d):
    return tf.nn.lrn(d.floats([2, 3, 3, 7]), d.int(1, 5), d.pick(1.0, 2.0), d.pick(1.0, 0.1), d.pick(0.5, 0.75))


@case("ResizeBilinear", "ResizeNearestNeighbor", "ResizeBicubic")
def resize(d, name):
    corners, centres = d.pick((False, False), (True, False), (False, True))
    x = d.floats([2, *d.ints(2, 2, 7), 3])
    return [raw(name, x, d.ints(2, 1, 12), align_corners=corners, half_pixel_centers=centres) for _ in range(3)]


@case()
def crop(d):
    boxes, images = d.uniform([5, 4], -0.1, 1.1), d.integers([5], 0, 1)
    return tf.image.crop_and_resize(
        d.floats([2, 6, 7, 3]), boxes, images, d.ints(2, 1, 4), d.pick("bilinear", "nearest"), 0.5
    )


@case("V2", "V3", "V4", "V5")
def suppression(d, version):
    given = [d.uniform([20, 4], 0, 1), d.uniform([20], 0, 1), d.pick(3, 8, 25), d.pick(0.1, 0.5), d.pick(0.0, 0.4), 0.0]
    padded = {"pad_to_max_output_size": d.flag()} if version > "V3" else {}
    return raw(f"NonMaxSuppression{version}", *given[: {"V2": 4, "V5": 6}.get(version, 5)], **padded)


@case("0", "1")
def combined_suppression(d, _):
    boxes, scores = d.uniform([2, 15, d.pick(1, 3), 4], -0.1, 1.1), d.uniform([2, 15, 3], 0, 1)
    limits = d.pick(2, 5, 20), d.pick(4, 12, 50), d.pick(0.1, 0.5), d.pick(0.0, 0.7)
    return tf.image.combined_non_max_suppression(boxes, scores, *limits, pad_per_class=d.flag(), clip_boxes=d.flag())


@case("Args", "Vars", "VarsPerChannel")
def fake_quant(d, kind):
    settings = {"num_bits": d.pick(8, 8, 4, 16), "narrow_range": d.flag()}
    shape = [3] if kind == "VarsPerChannel" else []
    low, high = np.float32(d.rng.uniform(-3, 0.2, shape)), np.float32(d.rng.uniform(0.5, 3, shape))
    limits = {"min": float(low), "max": float(high)} if kind == "Args" else {"min": low, "max": high}
    return raw(f"FakeQuantWithMinMax{kind}", d.floats([4, 3]) * 2, **limits, **settings)


@case()
def quantize_and_dequantize(d):
    settings = {"signed_input": d.flag(), "num_bits": d.pick(8, 4), "narrow_range": d.flag(), "range_given": True}
    low = -d.rng.uniform(1, 3) * settings["signed_input"]
    return raw(
        d.pick("QuantizeAndDequantizeV2", "QuantizeAndDequantizeV4"),
        d.floats([4, 3]),
        low,
        d.rng.uniform(1, 3),
        **settings,
    )


def quantized_weights(d, shape, axis):
    """The weights, their scales and zero points, and the attributes that describe them."""
    axis = d.pick(-1, axis)
    grid = [] if axis < 0 else [shape[axis]]
    weights = tf.constant(d.rng.integers(-127, 128, shape).astype(np.int8), tf.qint8)
    limits = {"rhs_quantization_axis": axis, "rhs_quantization_min_val": -127, "rhs_quantization_max_val": 127}
    return [weights, np.float32(d.rng.uniform(0.01, 0.02, grid)), np.zeros(grid, np.int32)], {
        "Tout": tf.float32,
        **limits,
    }


def on_the_grid(d, shape):
    """Hybrid kernels round their input to 8 bits, which leaves these numbers as they are."""
    x = d.rng.integers(-128, 128, shape).reshape(shape[0], -1)
    x[:, :2] = -128, 127
    return d.input(np.float32(x.reshape(shape) / 64))


@case()
def hybrid_convolution(d):
    weights, attributes = quantized_weights(d, [4, 3, 2, 3], 0)
    window = {"padding": d.pick("SAME", "VALID"), "window_strides": d.ints(2, 1, 2), "rhs_dilation": d.ints(2, 1, 2)}
    return raw("UniformQuantizedConvolutionHybrid", on_the_grid(d, [2, 3, 7, 6]), *weights, **attributes, **window)


@case()
def hybrid_dot(d):
    weights, attributes = quantized_weights(d, [5, 4], 1)
    return raw("UniformQuantizedDotHybrid", on_the_grid(d, [2, 5]), *weights, **attributes)


@case()
def uniform_round_trip(d):
    grid = np.float32(d.rng.uniform(0.02, 0.05)), np.int32(d.int(-9, 9))
    limits = {"quantization_min_val": -128, "quantization_max_val": 127}
    stored = raw("UniformQuantize", d.floats([3, 4]), *grid, Tout=tf.qint8, **limits)
    return raw("UniformDequantize", stored, *grid, Tout=tf.float32, **limits)
