"""One small model for each LiteRT operator, element type and shape, with NumPy's answer.

Each entry of OPERATORS takes a `Data` and gives a `Case`, or None where the op has no meaning.
"""

import math
from dataclasses import dataclass

import numpy as np
from harness import ELEMENTS, constant, type_of


@dataclass
class Constant:
    array: np.ndarray


@dataclass
class Case:
    operands: list
    results: list
    attrs: str = ""

    @property
    def inputs(self):
        return [np.asarray(x) for x in self.operands if not isinstance(x, Constant)]

    def text(self, op, element):
        """NumPy has no bf16, so such a model casts from f32 and back."""

        def inner(array):
            return type_of(array, "bf16" if element == "bf16" and array.dtype == np.float32 else None)

        params, lines = [], []
        for index, operand in enumerate(self.operands):
            array = operand.array if isinstance(operand, Constant) else operand
            name = f"%x{index}" if inner(array) == type_of(array) else f"%wide{index}"
            if isinstance(operand, Constant):
                lines.append(f"{name} = {constant(array)}")
            else:
                params.append(f"{name}: {type_of(array)}")
            if inner(array) != type_of(array):
                lines.append(f"%x{index} = tfl.cast {name} : {inner(array)}")
        operands = ", ".join(f"%x{index}" for index in range(len(self.operands)))
        results = [f"%y{index}" for index in range(len(self.results))]
        types = ", ".join(map(inner, self.results))
        lines.append(f"{', '.join(results)} = tfl.{op} {operands} {{{self.attrs}}} : {types}")
        for index, array in enumerate(self.results):
            if inner(array) != type_of(array):
                results[index] = f"%cast{index}"
                lines.append(f"%cast{index} = tfl.cast %y{index} : {type_of(array)}")
        types = ", ".join(map(type_of, self.results))
        lines.append(f"return {', '.join(results)} : {types}")
        return f"func.func @main({', '.join(params)}) -> ({types}) {{\n" + "\n".join(lines) + "\n}\n"


class Data:
    """Makes operands. Integers span their whole range, so that clamping and rounding show."""

    def __init__(self, element, shape):
        self.element, self.shape, self.rank = element, shape, len(shape)
        self.dtype = np.dtype(np.float32 if element == "bf16" else ELEMENTS[element])
        self.kind, self.random = self.dtype.kind, np.random.default_rng(0)
        # Broadcasts along every other axis.
        self.other = tuple(size if axis % 2 else 1 for axis, size in enumerate(shape))

    def __call__(self, shape=None):
        shape = self.shape if shape is None else shape
        if self.kind in "iu":
            limits = np.iinfo(self.dtype)
            values = self.random.integers(limits.min, limits.max, shape, self.dtype, endpoint=True)
            return np.asarray(values)
        values = 3 * self.random.normal(size=shape)
        values = np.round(values * 8) / 8 if self.element == "bf16" else values
        values = values + 1j * self.random.normal(size=shape) if self.kind == "c" else values
        return np.asarray(values > 0 if self.kind == "b" else values).astype(self.dtype)

    def small(self, low, high, shape=None):
        return np.asarray(self.random.integers(low, high, self.shape if shape is None else shape), self.dtype)

    def positive(self):
        return np.asarray(np.abs(self()) + self.dtype.type(0.5))

    def nonzero(self, shape):
        return self.small(1, 100, shape) * (self.small(0, 2, shape) * 2 - 1 if self.kind != "u" else 1)


def ints(values, dtype=np.int32):
    return Constant(np.asarray(values, dtype))


def case(operands, *results, attrs=""):
    operands = [x if isinstance(x, Constant) else np.asarray(x) for x in operands]
    return Case(operands, [np.asarray(y) for y in results], attrs)


def elementwise(function, kinds, operands):
    def build(data):
        if data.kind not in kinds:
            return None
        xs = [np.asarray(x, data.dtype) for x in operands(data)]
        y = np.asarray(function(*xs))
        return case(xs, y.astype(data.dtype) if y.dtype.kind == data.kind else y)

    return build


def unary(function, kinds="f", operand=Data.__call__):
    return elementwise(function, kinds, lambda d: [operand(d)])


def binary(function, kinds="iufc", rhs=lambda d: d(d.other), lhs=Data.__call__):
    return elementwise(function, kinds, lambda d: [lhs(d), rhs(d)])


def comparison(function, kinds="biuf"):
    def operands(d):
        rhs = d(d.other)
        # Neighbours differ in their last bit, which a detour through floats would lose.
        near = rhs ^ d.small(0, 2) if d.kind in "iu" else rhs
        return [np.where(d.random.random(d.shape) < 0.5, near, d()), rhs]

    return elementwise(function, kinds, operands)


def with_attrs(build, attrs):
    return lambda d: (made := build(d)) and Case(made.operands, made.results, attrs)


def truncating(a, b):
    return a / b if a.dtype.kind in "fc" else (a - np.fmod(a, b)) // b


def softmax(x):
    exponentials = np.exp(x - x.max(-1, keepdims=True, initial=-np.inf))
    return exponentials / exponentials.sum(-1, keepdims=True)


def ranked(least, kinds="biufc"):
    """Skips tensors with fewer axes, and other kinds of element."""
    return lambda build: lambda d: build(d, d()) if d.rank >= least and d.kind in kinds else None


def reducer(function, kinds="iuf"):
    def build(d, x):
        if x.size == 0 and function in (np.max, np.min, np.mean):
            return None
        axes = tuple(range(0, d.rank, 2))
        x = d.small(1, 3) if function is np.prod and d.kind == "f" else x
        return case([x, ints(axes)], np.asarray(function(x, axes)).astype(d.dtype))

    return ranked(1, kinds)(build)


def arg_reducer(function):
    def build(d, x):
        return case([x, ints([0])], function(x, 0).astype(np.int32), attrs='output_type = "i32"')

    return ranked(1, "biuf")(build)


def pad(d, x, value):
    amounts = [(axis % 2, 1) for axis in range(d.rank)]
    fill = {} if value is None else {"constant_values": value}
    return case([x, ints(amounts), *fill.values()], np.pad(x, amounts, **fill))


def dilate(d, x):
    value, y = d(()), np.zeros((2 * d.shape[0] - 1, *d.shape[1:]), d.dtype)
    y[...], y[::2] = value, x
    return case([x, ints([2] + [1] * (d.rank - 1)), value], y)


def update_slice(d, x):
    update, y = d((1, *d.shape[1:])), x.copy()
    y[-1:] = update
    return case([x, update, np.int32([99] + [-1] * (d.rank - 1))], y)


def scatter(d, x):
    y = np.zeros((4, *d.shape[1:]), d.dtype)
    y[[3, 1, 0][: len(x)]] = x
    return case([np.int32([[3], [1], [0]][: len(x)]), x, ints(y.shape)], y)


def top_k(d, x):
    if d.shape[-1] < 2:
        return None
    order = x.shape[-1] - 1 - np.argsort(x[..., ::-1], -1, kind="stable")[..., ::-1][..., :2]
    return case([x, ints(2)], np.take_along_axis(x, order, -1), order.astype(np.int32))


def matmul(d, x):
    other = d((*d.other[:-2], 5, d.shape[-1]))
    return case([x, other], x @ other.swapaxes(-1, -2), attrs="adj_y = true")


def fully_connected(d, x):
    weights, bias = d((5, d.shape[-1])), d((5,))
    return case([x, Constant(weights), Constant(bias)], x @ weights.T + bias, attrs="keep_num_dims = true")


def windows(x, size):
    return np.lib.stride_tricks.sliding_window_view(x, (size,) * (x.ndim - 2), range(1, x.ndim - 1))


def windowed(rank):
    """For ops of one rank, on an input with room for their windows."""

    def wrap(build):
        fits = lambda d: d.rank in (2, rank) and d.kind == "f"  # noqa: E731
        return lambda d: build(d, d((2, *[5] * (rank - 2), 4))) if fits(d) and all(d.shape) else None

    return wrap


STRIDES = "padding = VALID, stride_h = 2, stride_w = 1"
WINDOW = f"{STRIDES}, dilation_h_factor = 1, dilation_w_factor = 1"


def conv(d, x):
    w, b = d((6, 2, 2, 4)), d((6,))
    return case(
        [x, Constant(w), Constant(b)], np.einsum("nyxchw,ohwc->nyxo", windows(x, 2), w)[:, ::2] + b, attrs=WINDOW
    )


def depthwise(d, x):
    w, b = d((1, 2, 2, 4)), d((4,))
    y = np.einsum("nyxchw,hwc->nyxc", windows(x, 2), w[0])[:, ::2] + b
    return case([x, Constant(w), Constant(b)], y, attrs=f"{WINDOW}, depth_multiplier = 1")


def conv_3d(d, x):
    w = d((2, 2, 2, 4, 3))
    y = np.einsum("nzyxcdhw,dhwco->nzyxo", windows(x, 2), w)[:, :, ::2]
    return case([x, Constant(w)], y, attrs=f"{WINDOW}, stride_d = 1, dilation_d_factor = 1")


def transpose_conv(d, x):
    w, y = d((3, 2, 2, 4)), np.zeros((2, 10, 6, 3), d.dtype)
    for h, v in np.ndindex(2, 2):
        y[:, h::2, v : v + 5] += x @ w[:, h, v].T
    return case([ints(y.shape), Constant(w), x], y, attrs=STRIDES)


def pool(function):
    attrs = f"{STRIDES}, filter_height = 2, filter_width = 2"
    return windowed(4)(lambda _, x: case([x], function(windows(x, 2), (-1, -2))[:, ::2], attrs=attrs))


def rfft(d, _):
    x = d((*d.shape[:-2], 4, 8))
    return case([x, ints([4, 8])], np.fft.rfft2(x).astype(np.complex64))


def select(d):
    condition, x, y = d.random.random(d.shape) < 0.5, d(d.other), d()
    return case([condition, x, y], np.where(condition, x, y))


def cast_to(element):
    def build(d):
        target = np.dtype(ELEMENTS[element])
        x = d()
        if d.kind in "fc" and target.kind in "iu":
            x = np.asarray(np.abs(x) if target.kind == "u" else x, d.dtype)
        if d.kind in "iu" and target == np.float16:
            x = d.small(0, 100)
        if target.kind == "b":
            x = np.where(d.random.random(d.shape) < 0.5, x, d.dtype.type(0))
        return case([x], (x if target.kind == "c" else x.real).astype(target))

    return build


def bitcast_to(element):
    def build(d):
        target = np.dtype(ELEMENTS[element])
        if "b" in (d.kind, target.kind) or d.element == "bf16":
            return None
        parts = (d.dtype.itemsize // target.itemsize,) if d.dtype.itemsize > target.itemsize else ()
        whole = (target.itemsize // d.dtype.itemsize,) if d.dtype.itemsize < target.itemsize else ()
        # These bytes are no NaN in any type.
        raw = d.random.integers(1, 0x70, math.prod(d.shape + whole) * d.dtype.itemsize, np.uint8)
        return case([raw.view(d.dtype).reshape(d.shape + whole)], raw.view(target).reshape(d.shape + parts))

    return build


def shift(d, shape):
    return d.small(0, 8 * d.dtype.itemsize, shape)


def gelu(x):
    return x * (1 + np.vectorize(math.erf, otypes=[float])(x / math.sqrt(2))) / 2


def arange(d):
    if d.kind not in "iuf" or d.rank != 2:
        return None
    return case([d.dtype.type(n) for n in (2, 11, 3)], np.arange(2, 11, 3, d.dtype))


def gather(index_type):
    indices = np.asarray([1, 0, 1], index_type)
    return ranked(1)(lambda _, x: case([x, indices], x[indices], attrs="axis = 0, batch_dims = 0"))


def gather_nd(index_type):
    return ranked(1)(lambda _, x: case([x, np.asarray([[1], [0]], index_type)], x[[1, 0]]))


def strided(d, x):
    bounds = [ints([0] * d.rank), ints(d.shape), ints([1] * (d.rank - 1) + [2])]
    return case([x, *bounds], x[..., ::2], attrs="begin_mask = 0, end_mask = 0, shrink_axis_mask = 0")


def resize(kind, corners, centres):
    def positions(size, wanted):
        scale = np.float32(size - corners) / np.float32(wanted - corners)
        return (np.arange(wanted, dtype=np.float32) + centres / 2) * scale

    def along(x, axis, wanted):
        at, last = positions(x.shape[axis], wanted), x.shape[axis] - 1
        if kind == "nearest":
            return x.take(np.minimum(np.floor(at + corners / 2), last).astype(int), axis)
        return np.apply_along_axis(lambda row: np.interp(at - centres / 2, range(last + 1), row), axis, x)

    def build(d):
        if d.rank != 2 or not all(d.shape) or d.kind not in ("iuf" if kind == "nearest" else "f"):
            return None
        x, attrs = d((2, 4, 7, 3)), f"align_corners = {corners}, half_pixel_centers = {centres}".lower()
        return case([x, ints([11, 5])], along(along(x, 1, 11), 2, 5).astype(d.dtype), attrs=attrs)

    return build


def blocks(to_space):
    def build(d):
        deep = d((2, 3, 4, 2, 2, 5))
        pair = [deep.reshape(2, 3, 4, 20), deep.swapaxes(2, 3).reshape(2, 6, 8, 5)][:: 1 if to_space else -1]
        return case(pair[:1], pair[1], attrs="block_size = 2") if d.shape == MATRIX else None

    return build


def mirror_pad(mode):
    def build(d, x):
        amounts = [(axis % 2, 1) for axis in range(d.rank)]
        return case([x, ints(amounts)], np.pad(x, amounts, mode), attrs=f"mode = {mode.upper()}") if x.size else None

    return ranked(1)(build)


def split(d, _):
    x = d((*d.shape[:-1], 6))
    return case([ints(d.rank - 1), x], *np.split(x, 3, -1), attrs="num_splits = 3")


def l2_normalization(_, x):
    x[0] *= 1e-8 if x.dtype == np.float32 else 1
    return case([x], x / np.maximum(np.linalg.norm(x, axis=-1, keepdims=True), 1e-6))


RESIZES = {"": (False, False), "/corners": (True, False), "/centres": (False, True)}

# What follows a slash only tells variants of one operator apart.
OPERATORS = {
    "add": binary(np.add),
    "sub": binary(np.subtract),
    "mul": binary(np.multiply),
    "add/same": binary(np.add, rhs=Data.__call__),
    "sub/same": binary(np.subtract, rhs=Data.__call__),
    "mul/same": binary(np.multiply, rhs=Data.__call__),
    "div": binary(truncating, rhs=lambda d: d.nonzero(d.other)),
    "floor_div": binary(np.floor_divide, "iuf", lambda d: d.nonzero(d.other)),
    "floor_mod": binary(np.mod, "iuf", lambda d: d.nonzero(d.other)),
    "pow": binary(np.power, "iuf", lambda d: d.small(0, 5, d.other), lambda d: d.small(0, 4)),
    "squared_difference": binary(lambda a, b: (a - b) * (a - b), "iuf"),
    "atan2": binary(np.arctan2, "f"),
    "atan2/same": binary(np.arctan2, "f", Data.__call__),
    "maximum": binary(np.maximum, "biuf"),
    "minimum": binary(np.minimum, "biuf"),
    "equal": comparison(np.equal),
    "not_equal": comparison(np.not_equal),
    "less": comparison(np.less),
    "less_equal": comparison(np.less_equal),
    "greater": comparison(np.greater),
    "greater_equal": comparison(np.greater_equal),
    "logical_and": binary(np.logical_and, "b"),
    "logical_or": binary(np.logical_or, "b"),
    "logical_not": unary(np.logical_not, "b"),
    "bitwise_xor": binary(np.bitwise_xor, "biu"),
    "right_shift": binary(np.right_shift, "iu", lambda d: shift(d, d.other)),
    "stablehlo_and": binary(np.bitwise_and, "biu", Data.__call__),
    "stablehlo_and/broadcast": binary(np.bitwise_and, "biu"),
    "stablehlo_shift_left": binary(np.left_shift, "iu", lambda d: shift(d, d.shape)),
    "select_v2": select,
    "abs": unary(np.abs, "if"),
    "neg": unary(np.negative, "if"),
    "sign": unary(np.sign, "if"),
    "square": unary(np.square, "iuf"),
    "ceil": unary(np.ceil),
    "floor": unary(np.floor),
    "round": unary(np.round),
    "cos": unary(np.cos),
    "sin": unary(np.sin),
    "exp": unary(np.exp),
    "tanh": unary(np.tanh),
    "log": unary(np.log, operand=Data.positive),
    "sqrt": unary(np.sqrt, operand=Data.positive),
    "rsqrt": unary(lambda x: 1 / np.sqrt(x), operand=Data.positive),
    "logistic": unary(lambda x: 1 / (1 + np.exp(-x))),
    "gelu": unary(gelu),
    "hard_swish": unary(lambda x: x * np.clip(x + 3, 0, 6) / 6),
    "leaky_relu": with_attrs(unary(lambda x: np.where(x > 0, x, x / 4)), "alpha = 0.25"),
    "relu": unary(lambda x: np.maximum(x, 0)),
    "relu6": unary(lambda x: np.clip(x, 0, 6)),
    "relu_0_to_1": unary(lambda x: np.clip(x, 0, 1)),
    "relu_n1_to_1": unary(lambda x: np.clip(x, -1, 1)),
    "real": unary(np.real, "c"),
    "imag": unary(np.imag, "c"),
    "complex_abs": unary(np.abs, "c"),
    "softmax": ranked(1, "f")(lambda _, x: case([x], softmax(x), attrs="beta = 1.0")),
    "log_softmax": ranked(1, "f")(lambda _, x: case([x], np.log(softmax(x)))),
    "sum": reducer(np.sum),
    "mean": reducer(np.mean, "f"),
    "reduce_prod": reducer(np.prod),
    "reduce_max": reducer(np.max),
    "reduce_min": reducer(np.min),
    "reduce_any": reducer(np.any, "b"),
    "reduce_all": reducer(np.all, "b"),
    "arg_max": arg_reducer(np.argmax),
    "arg_min": arg_reducer(np.argmin),
    "cumsum": ranked(1, "iuf")(lambda d, x: case([x, ints(0)], x.cumsum(0, d.dtype))),
    "topk_v2": ranked(1, "iuf")(top_k),
    "range": arange,
    "batch_matmul": ranked(2, "iuf")(matmul),
    "fully_connected": ranked(1, "f")(fully_connected),
    "conv_2d": windowed(4)(conv),
    "depthwise_conv_2d": windowed(4)(depthwise),
    "transpose_conv": windowed(4)(transpose_conv),
    "conv_3d": windowed(5)(conv_3d),
    "average_pool_2d": pool(np.mean),
    "max_pool_2d": pool(np.max),
    "rfft2d": ranked(2, "f")(rfft),
    "shape": ranked(1)(lambda d, x: case([x], np.int32(d.shape), attrs='out_type = "i32"')),
    "reshape": ranked(0)(lambda d, x: case([x, ints(d.shape[::-1])], x.reshape(d.shape[::-1]))),
    "transpose": ranked(1)(lambda d, x: case([x, ints(range(d.rank)[::-1])], x.T)),
    "broadcast_to": lambda d: case([x := d(d.other), ints(d.shape)], np.broadcast_to(x, d.shape)),
    "fill": lambda d: case([ints(d.shape), x := d(())], np.full(d.shape, x)),
    "concatenation": ranked(1)(lambda d, x: case([x, y := d()], np.concatenate([x, y]), attrs="axis = 0")),
    "reverse_v2": ranked(1)(lambda _, x: case([x, ints([0])], x[::-1])),
    "slice": ranked(1)(lambda d, x: case([x, ints([1] + [0] * (d.rank - 1)), ints(x[1:].shape)], x[1:])),
    "strided_slice": ranked(1)(strided),
    "pad": ranked(1)(lambda d, x: pad(d, x, None)),
    "padv2": ranked(1)(lambda d, x: pad(d, x, d(()))),
    "dilate": ranked(1)(dilate),
    "gather": gather(np.int32),
    "gather/i64": gather(np.int64),
    "gather_nd": gather_nd(np.int32),
    "gather_nd/i64": gather_nd(np.int64),
    "scatter_nd": ranked(1)(scatter),
    "dynamic_update_slice": ranked(1)(update_slice),
    "elu": unary(lambda x: np.where(x > 0, x, np.expm1(x))),
    "prelu": binary(lambda x, slope: np.where(x < 0, x * slope, x), "f"),
    "l2_normalization": ranked(1, "f")(l2_normalization),
    "embedding_lookup": ranked(2)(lambda _, x: case([np.int32([1, 0, 1]), x], x[[1, 0, 1]])),
    "depth_to_space": blocks(True),
    "space_to_depth": blocks(False),
    "mirror_pad": mirror_pad("reflect"),
    "mirror_pad/symmetric": mirror_pad("symmetric"),
    "split": ranked(1)(split),
    "split_v": ranked(1)(lambda _, x: case([x, ints([1, -1]), ints(0)], x[:1], x[1:], attrs="num_splits = 2")),
    **{f"resize_bilinear{name}": resize("bilinear", *flags) for name, flags in RESIZES.items()},
    **{f"resize_nearest_neighbor{name}": resize("nearest", *flags) for name, flags in RESIZES.items()},
    **{f"cast/{element}": cast_to(element) for element in ELEMENTS},
    **{f"bitcast/{element}": bitcast_to(element) for element in ELEMENTS},
}

TYPES = [*ELEMENTS, "bf16"]
MATRIX = (3, 8)
EMPTY = (3, 0)
SHAPES = [(), (3,), *((2, 3, 2, 3, 2, 2, 2, 2, 2)[:rank] for rank in range(3, 10))]
