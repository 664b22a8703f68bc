"""For each ONNX operator, a function that draws one node with random attributes and shapes."""

from dataclasses import dataclass, field

import numpy as np


@dataclass
class Fixed:
    """An input that is an initializer."""

    value: np.ndarray


@dataclass
class Case:
    op: str
    inputs: list
    attributes: dict = field(default_factory=dict)
    outputs: int = 1
    opset: int = 21
    domain: str = ""


class Draw:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def int(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def list(self, count, low, high):
        return [self.int(low, high) for _ in range(count)]

    def one(self, *choices):
        return choices[self.int(0, len(choices) - 1)]

    def shape(self, least=1, most=4):
        return self.list(self.int(least, most), 1, 5)

    def floats(self, *shape):
        return self.rng.standard_normal(shape).astype(np.float32)

    def ints(self, shape, low, high, dtype=np.int64):
        return self.rng.integers(low, high + 1, shape).astype(dtype)

    def axis(self, rank):
        return self.int(-rank, rank - 1)

    def axes(self, rank):
        return [int(a) - rank * self.int(0, 1) for a in self.rng.permutation(rank)[: self.int(1, rank)]]

    def narrower(self, shape):
        """A shape that broadcasts to `shape`."""
        return [self.one(size, size, 1) for size in shape[self.int(0, len(shape)) :]]

    def weight(self, *shape):
        return self.one(Fixed, Fixed, np.asarray)(self.floats(*shape) / 2)

    def maybe(self, value):
        return self.one(value, None)


def longs(values):
    return Fixed(np.array(values, np.int64))


def unary(d):
    op = d.one(
        "Abs", "Atan", "Asinh", "Ceil", "Cos", "Cosh", "Erf", "Exp", "Floor", "HardSwish", "Mish", "Neg", "Relu",
        "Round", "Sigmoid", "Sign", "Softplus",
    )  # fmt: skip
    return Case(op, [3 * d.floats(*d.shape(0))])


def activation(d):
    op, names = d.one(
        ("Celu", ["alpha"]), ("Elu", ["alpha"]), ("HardSigmoid", ["alpha", "beta"]), ("LeakyRelu", ["alpha"]),
        ("Selu", ["alpha", "gamma"]), ("Shrink", ["bias", "lambd"]), ("ThresholdedRelu", ["alpha"]),
    )  # fmt: skip
    return Case(op, [3 * d.floats(*d.shape())], {name: d.maybe(d.int(1, 30) / 10) for name in names})


def arithmetic(d):
    op, shape = (
        d.one("Add", "Sub", "Mul", "Div", "Mod", "Max", "Min", "Less", "GreaterOrEqual", "Equal", "Pow"),
        d.shape(0),
    )
    dtype = d.one(np.float32, np.int32, np.int64)
    a, b = d.ints(d.narrower(shape), -9, 9, dtype), d.ints(d.narrower(shape), 1, 4, dtype)
    b = b if op == "Pow" else np.asarray(b * d.one(1, -1), dtype)
    return Case(op, [a, d.one(b, Fixed(b))], {"fmod": d.int(int(dtype == np.float32), 1)} if op == "Mod" else {})


def clip(d):
    bounds = [d.maybe(Fixed(np.float32(d.one(-1, 0, 0.5, 6)))) for _ in range(2)]
    return Case("Clip", [3 * d.floats(*d.shape()), *bounds])


def window(d, rank, sizes, dilated=True):
    attributes = {"strides": d.list(rank, 1, 3)}
    if d.int(0, 2):
        attributes["pads"] = [d.int(0, size - 1) for size in sizes + sizes]
        return attributes | {"dilations": d.list(rank, 1, 2) if dilated else None}
    return attributes | {"auto_pad": d.one("SAME_UPPER", "SAME_LOWER", "VALID")}


def conv(d):
    rank, groups, inputs, outputs = d.one(1, 2, 2, 3), d.one(1, 1, 2, 3), d.int(1, 3), d.int(1, 3)
    sizes = d.list(rank, 1, 3)
    x, w = d.floats(d.int(1, 2), groups * inputs, *d.list(rank, 5, 8)), d.weight(groups * outputs, inputs, *sizes)
    return Case("Conv", [x, w, d.maybe(d.weight(groups * outputs))], window(d, rank, sizes) | {"group": groups})


def conv_transpose(d):
    rank, groups, inputs, outputs = d.one(1, 2, 2, 3), d.one(1, 1, 2), d.int(1, 3), d.int(1, 3)
    sizes = d.list(rank, 3, 4)
    x, w = d.floats(d.int(1, 2), groups * inputs, *d.list(rank, 4, 5)), d.weight(groups * inputs, outputs, *sizes)
    attributes = window(d, rank, sizes) | {"group": groups}
    if "pads" in attributes:
        attributes["output_padding"] = [d.int(0, stride - 1) for stride in attributes["strides"]]
    return Case("ConvTranspose", [x, w, d.maybe(d.weight(groups * outputs))], attributes)


def pool(d):
    op, rank = d.one("MaxPool", "AveragePool", "AveragePool", "LpPool"), d.one(1, 2, 2, 3)
    sizes = d.list(rank, 1, 3)
    attributes = window(d, rank, sizes) | {"kernel_shape": sizes}
    if "pads" in attributes:
        attributes["ceil_mode"] = d.int(0, 1)
    else:
        # onnxruntime takes the negative padding of a stride beyond the window literally.
        attributes["strides"] = list(map(min, attributes["strides"], sizes))
    attributes |= {"MaxPool": {"storage_order": d.int(0, 1)}, "LpPool": {"p": d.int(1, 3)}}.get(
        op, {"count_include_pad": d.int(0, 1)}
    )
    x = d.floats(d.int(1, 2), d.int(1, 3), *d.list(rank, 5, 8))
    return Case(op, [x], attributes, d.int(1, 2) if op == "MaxPool" else 1)


def matmul(d):
    batch, m, k, n = d.shape(0, 2), *d.list(3, 1, 5)
    a, b = d.one([k], [*d.narrower(batch), m, k]), d.one([k], [k, n], [*d.narrower(batch), k, n])
    return Case("MatMul", [d.floats(*a), d.weight(*b)])


def gemm(d):
    (m, k, n), flip_a, flip_b = d.list(3, 1, 5), d.int(0, 1), d.int(0, 1)
    a, b = d.floats(*[m, k][:: 1 - 2 * flip_a]), d.weight(*[k, n][:: 1 - 2 * flip_b])
    attributes = {"transA": flip_a, "transB": flip_b, "alpha": d.one(1.0, 0.3), "beta": d.one(1.0, -2.0)}
    return Case("Gemm", [a, b, d.maybe(d.weight(*d.narrower([m, n])))], attributes)


def einsum(d):
    sizes, batch = dict(zip("abcd", d.list(4, 2, 4), strict=True)), d.one([], [], [2], [3, 2])
    terms = ["".join(d.one(*"abcd") for _ in range(d.int(1, 3))) for _ in range(d.int(1, 3))]
    kept = "".join(d.rng.permutation(sorted(set("".join(terms))))[: d.int(0, 3)])
    dots = "..." if batch else ""
    equation = ",".join(dots + term for term in terms) + d.one("", f"->{dots}{kept}")
    return Case("Einsum", [d.floats(*batch, *(sizes[c] for c in term)) for term in terms], {"equation": equation})


def reduce(d):
    op = "Reduce" + d.one("L1", "L2", "LogSumExp", "Max", "Mean", "Min", "Prod", "Sum", "SumSquare")
    x, attributes = d.floats(*d.shape()), {"keepdims": d.int(0, 1)}
    if d.int(0, 1):
        return Case(op, [x], attributes | {"axes": d.maybe(d.axes(x.ndim))}, opset=11)
    return Case(op, [x, d.maybe(longs(d.axes(x.ndim)))], attributes)


def along_axis(d):
    op, x = d.one("Softmax", "LogSoftmax", "Hardmax", "ArgMax", "ArgMin"), d.ints(d.shape(2), -2, 2, np.float32)
    extra = {"keepdims": d.int(0, 1), "select_last_index": d.int(0, 1)} if op.startswith("Arg") else {}
    return Case(op, [x], {"axis": d.maybe(d.axis(x.ndim))} | extra, opset=d.one(12, 21))


def top_k(d):
    x = d.ints(d.shape(), -3, 3, d.one(np.float32, np.int64))
    axis = d.axis(x.ndim)
    return Case("TopK", [x, longs([d.int(1, x.shape[axis])])], {"axis": axis, "largest": d.int(0, 1)}, 2)


def cumsum(d):
    x = d.floats(*d.shape())
    return Case("CumSum", [x, longs(d.axis(x.ndim))], {"exclusive": d.int(0, 1), "reverse": d.int(0, 1)})


def norm(d):
    x = d.floats(d.int(1, 2), 4, *d.list(2, 2, 4))
    axis, channel = d.axis(4), [Fixed(np.abs(d.floats(4)) + 0.1) for _ in range(4)]
    return d.one(
        Case(
            "LayerNormalization", [x, d.weight(*x.shape[axis:]), d.maybe(d.weight(*x.shape[axis:]))], {"axis": axis}, 3
        ),
        Case("RMSNormalization", [x, d.weight(*x.shape[axis:])], {"axis": axis}, opset=23),
        Case("BatchNormalization", [x, *channel], {"epsilon": 0.01}),
        Case("InstanceNormalization", [x, *channel[:2]]),
        Case("GroupNormalization", [x, *channel[:2]], {"num_groups": d.one(1, 2, 4)}),
        Case("LpNormalization", [x], {"axis": axis, "p": d.int(1, 2)}),
        Case("LRN", [x], {"size": d.one(1, 3), "alpha": 0.3, "beta": 0.6}),
    )


def slice_(d):
    x = d.floats(*d.list(d.int(1, 3), 3, 6))
    axes = d.axes(x.ndim)
    bounds = [longs([d.one(d.int(-8, 8), d.int(-3, 3), 2**62, -(2**62)) for _ in axes]) for _ in range(2)]
    return Case("Slice", [x, *bounds, longs(axes), d.maybe(longs([d.one(1, 1, 2, -1, -2) for _ in axes]))])


def pad(d):
    x, mode = d.floats(*d.list(d.int(1, 3), 4, 6)), d.one("constant", "edge", "reflect", "wrap")
    axes = d.axes(x.ndim)
    pads = longs(d.list(2 * len(axes), -1 if mode == "constant" else 0, 3))
    return Case("Pad", [x, pads, d.maybe(Fixed(np.float32(1.5))), longs(axes)], {"mode": mode})


def movement(d):
    x, image, block = d.floats(*d.shape(2)), d.floats(d.int(1, 2), 8, 4, 6), {"blocksize": 2}
    axis = d.axis(x.ndim)
    first = d.int(1, x.shape[axis])
    return d.one(
        Case("Transpose", [x], {"perm": d.maybe([int(a) for a in d.rng.permutation(x.ndim)])}),
        Case("Reshape", [x, longs([0, -1, 1])]),
        Case("Flatten", [x], {"axis": d.int(-x.ndim, x.ndim)}),
        Case("Unsqueeze", [x, longs(d.axes(x.ndim + 1)[:1])]),
        Case("Tile", [x, longs(d.list(x.ndim, 1, 3))]),
        Case("Expand", [d.floats(*d.narrower(x.shape)), longs(d.narrower(x.shape))]),
        Case("Concat", [x, Fixed(x + 1), x * 2], {"axis": axis}),
        Case("Split", [x, longs([first, x.shape[axis] - first])], {"axis": axis}, 2),
        Case("Split", [image], {"axis": 1, "num_outputs": 3}, 3),
        Case("Trilu", [x, longs(d.int(-3, 3))], {"upper": d.int(0, 1)}),
        Case("DepthToSpace", [image], block | {"mode": d.one("DCR", "CRD")}),
        Case("SpaceToDepth", [image], block),
        Case("CenterCropPad", [x, longs(d.list(x.ndim, 1, 7))]),
        Case("OneHot", [d.ints(x.shape, -5, 5), longs(4), d.floats(2)], {"axis": d.axis(x.ndim + 1)}),
        Case("ReverseSequence", [image, d.ints([8], 1, image.shape[0])]),
    )


def indexing(d):
    x = d.floats(*d.shape(2))
    axis, depth, batch = d.axis(x.ndim), d.int(1, x.ndim - 1), d.int(0, 1)
    size, reduction = x.shape[axis], {"reduction": d.one("none", "add", "mul", "max", "min")}
    elements = d.ints([d.int(1, each) for each in x.shape], -size, size - 1)

    def vectors(leading, first):
        return np.stack([d.ints(leading, -each, each - 1) for each in x.shape[first : first + depth]], -1)

    return d.one(
        Case("Gather", [x, d.one(Fixed, np.asarray)(d.ints(d.shape(0, 2), -size, size - 1))], {"axis": axis}),
        Case("GatherElements", [x, elements], {"axis": axis}),
        Case("GatherND", [x, vectors([*x.shape[:batch], 3], batch)], {"batch_dims": batch}),
        Case("ScatterElements", [x, elements, d.floats(*elements.shape)], reduction | {"axis": axis}),
        Case("ScatterND", [x, vectors([3], 0), d.floats(3, *x.shape[depth:])], reduction),
    )


def resize(d):
    x, mode = d.floats(d.int(1, 2), d.int(1, 3), *d.list(2, 3, 8)), d.one("nearest", "linear", "cubic")
    coordinates = d.one("half_pixel", "pytorch_half_pixel", "half_pixel_symmetric", "asymmetric", "align_corners")
    attributes = {"mode": mode, "coordinate_transformation_mode": coordinates}
    if mode == "nearest":
        attributes["nearest_mode"] = d.one("round_prefer_floor", "round_prefer_ceil", "floor", "ceil")
    else:
        is_cubic, antialias = mode == "cubic", d.one(0, 0, 1)
        attributes |= {"antialias": antialias, "exclude_outside": d.int(0, int(is_cubic or antialias))}
        attributes |= {"cubic_coeff_a": d.one(-0.75, -0.5)}
    if d.int(0, 1):
        return Case("Resize", [x, None, None, longs([*x.shape[:2], *d.list(2, 1, 12)])], attributes)
    scales = np.float32([1, 1, *(d.one(0.5, 0.7, 1.5, 2, 2, 3) for _ in range(2))])
    if mode != "cubic" and not d.int(0, 4):
        return Case("Resize", [x, Fixed(scales)], {"mode": mode}, opset=10)
    return Case("Resize", [x, None, Fixed(scales)], attributes)


def grid_sample(d):
    rank, batch = d.int(2, 3), d.int(1, 2)
    attributes = {"mode": d.one("nearest", "linear", "cubic" if rank == 2 else "linear"), "align_corners": d.int(0, 1)}
    x, grid = d.floats(batch, 2, *d.list(rank, 2, 5)), d.floats(batch, *d.list(rank, 1, 4), rank)
    return Case("GridSample", [x, grid], attributes | {"padding_mode": d.one("zeros", "border", "reflection")})


def roi_align(d):
    corners = d.rng.uniform(-2, 8, (3, 2))
    boxes = np.concatenate([corners, corners + d.rng.uniform(0.2, 8, (3, 2))], 1).astype(np.float32)
    attributes = {"output_height": d.int(1, 3), "output_width": d.int(1, 3), "sampling_ratio": d.int(0, 2)}
    attributes |= {"mode": d.one("avg", "max"), "spatial_scale": d.one(1.0, 0.5)}
    return Case("RoiAlign", [d.floats(2, 3, 9, 8), boxes, d.ints([3], 0, 1)], attributes, opset=d.one(10, 16))


def non_max_suppression(d):
    batch, count = d.int(1, 2), d.int(1, 12)
    boxes, scores = np.abs(d.floats(batch, count, 4)) + 0.5, d.ints([batch, d.int(1, 3), count], 0, 20, np.float32) / 20
    limits = [longs([d.one(1, 3, 100)]), Fixed(np.float32([d.one(0.1, 0.45)])), d.maybe(Fixed(np.float32([0.32])))]
    return Case("NonMaxSuppression", [boxes, scores, *limits], {"center_point_box": d.int(0, 1)})


def selection(d):
    x = d.ints(d.shape(), -1, 1, np.float32)
    axis = d.maybe(d.axis(x.ndim))
    condition = d.ints([d.int(1, x.size if axis is None else x.shape[axis])], 0, 1, bool)
    return d.one(Case("NonZero", [x]), Case("Compress", [x, condition], {"axis": axis}))


def recurrent(d):
    op, gates = d.one(("RNN", 1), ("GRU", 3), ("LSTM", 4))
    direction, (steps, batch, inputs, size) = d.one("forward", "reverse", "bidirectional"), d.list(4, 1, 4)
    count = 1 + (direction == "bidirectional")
    weights = [d.weight(count, gates * size, inputs), d.weight(count, gates * size, size)]
    rest = [d.weight(count, 2 * gates * size), d.ints([batch], 1, steps, np.int32), d.floats(count, batch, size)]
    rest += [d.floats(count, batch, size), d.weight(count, 3 * size)] * (op == "LSTM")
    attributes = {"direction": direction, "hidden_size": size, "clip": d.one(None, None, 0.5)}
    attributes |= {"GRU": {"linear_before_reset": d.int(0, 1)}, "LSTM": {"input_forget": d.one(0, 0, 1)}}.get(op, {})
    return Case(op, [d.floats(steps, batch, inputs), *weights, *map(d.maybe, rest)], attributes, 2 + (op == "LSTM"), 14)


def attention(d):
    (batch, length, keys, past), heads, sharing = d.list(4, 1, 3), d.int(1, 2), d.int(1, 2)
    q, k, v = d.floats(batch, heads * sharing, length, 4), *(d.floats(batch, heads, keys, 4) for _ in range(2))
    history = [d.floats(batch, heads, past, 4) for _ in range(2)] * d.int(0, 1)
    mask = d.floats(*d.one([], [batch, 1]), length, keys + past * bool(history))
    mask = d.one(None, mask, (mask > 0) | (np.arange(mask.shape[-1]) == 0))
    # Against the specification, onnxruntime lets a single query see every key.
    attributes = {"is_causal": d.int(0, int(length > 1)), "scale": d.maybe(0.3), "softcap": d.maybe(1.5)}
    return Case("Attention", [q, k, v, mask, *history], attributes, 1 + len(history), 23)


def rotary(d):
    batch, length, turned = d.int(1, 2), d.int(1, 4), d.one(4, 8)
    x, tables = (
        d.one(d.floats(batch, 2, length, 8), d.floats(batch, length, 16)),
        [d.weight(6, turned // 2) for _ in "cs"],
    )
    attributes = {"interleaved": d.int(0, 1), "num_heads": 2, "rotary_embedding_dim": turned}
    positions = d.ints([batch, length], 0, 5)
    return d.one(
        Case("RotaryEmbedding", [x, *tables, positions], attributes, opset=23),
        Case("RotaryEmbedding", [x, d.one(positions, np.int64([2])), *tables], attributes, domain="com.microsoft"),
    )


def quantized(d):
    x, dtype, axis = d.floats(2, 3, 4), d.one(np.int8, np.uint8), d.axis(3)
    shape = d.one([], [x.shape[axis]])
    scale, zero = Fixed(d.rng.uniform(0.005, 0.1, shape).astype(np.float32)), Fixed(d.ints(shape, 0, 100, dtype))
    # Without VNNI, onnxruntime saturates a pair of products of unsigned and signed bytes at 16 bits.
    a, b = d.ints([2, 3, 1400], 0, 255, np.uint8), Fixed(d.ints([1400, 4], 0, 63 if dtype == np.int8 else 127, dtype))
    return d.one(
        Case("QuantizeLinear", [x, scale, zero], {"axis": axis}),
        Case("DequantizeLinear", [d.ints(x.shape, 0, 127, dtype), scale, zero], {"axis": axis}),
        Case("DynamicQuantizeLinear", [x], outputs=3),
        Case("MatMulInteger", [a, b, d.ints([], 0, 255, np.uint8), Fixed(d.ints(d.one([], [4]), 0, 9, dtype))]),
    )


def fused(d):
    batch, length = d.int(1, 2), d.int(2, 4)
    x, vector = d.floats(batch, length, 8), [d.weight(8) for _ in range(3)]
    mask = d.one(
        None, d.ints([batch], 1, length, np.int32), (np.arange(length) < d.ints([batch, 1], 1, length)).astype(np.int32)
    )
    heads, ids = {"num_heads": 2, "unidirectional": d.int(0, 1)}, d.ints([batch, length], 0, 1, np.int32)
    case = d.one(
        Case("Attention", [x, d.weight(8, 24), d.weight(24), mask], heads),
        Case("MultiHeadAttention", [x, x * 2, x - 1, d.maybe(d.weight(24)), mask], heads),
        Case("SkipLayerNormalization", [x, x * x, *vector[: d.int(1, 3)]]),
        Case("SkipSimplifiedLayerNormalization", [x, x * x, *vector[: d.int(1, 2)]]),
        Case(
            "EmbedLayerNormalization",
            [ids, ids, d.weight(5, 8), d.weight(6, 8), d.weight(2, 8), *vector[:2]],
            outputs=2,
        ),
        Case(d.one("BiasGelu", "FastGelu"), [x, vector[0]]),
        Case(d.one("Gelu", "QuickGelu"), [x]),
        Case("FusedMatMul", [x, x], {"transB": 1, "alpha": 0.5}),
    )
    case.domain = "com.microsoft"
    return case


FAMILIES = [
    unary, activation, arithmetic, clip, conv, conv_transpose, pool, matmul, gemm, einsum, reduce, along_axis, top_k,
    cumsum, norm, slice_, pad, movement, indexing, resize, grid_sample, roi_align, non_max_suppression, selection,
    recurrent, attention, rotary, quantized, fused,
]  # fmt: skip
