"""Elementwise ops, reductions and products."""

import numpy as np
import tensorflow as tf
from draw import case, raw

ANY = "Abs Asinh Atan BesselI1e Ceil Cos Cosh Erf Erfc Exp Expm1 Floor Inv IsFinite IsInf IsNan Neg Reciprocal Rint"
ACTIVATIONS = "Elu LogSoftmax Relu Relu6 Selu Softmax Softplus Softsign Round Sigmoid Sign Sin Sinh Square Tanh"
SAME = "CheckNumerics DeepCopy GuaranteeConst Identity OnesLike PreventGradient Snapshot StopGradient ZerosLike"


@case(*ANY.split(), *ACTIVATIONS.split(), *SAME.split())
def unary(d, name):
    return raw(name, d.floats(d.shape()) * 3, **({"message": ""} if name == "CheckNumerics" else {}))


@case("Acos", "Asin", "Atanh", "Digamma", "Erfinv", "Lgamma", "Log", "Log1p", "Ndtri", "Rsqrt", "Sqrt", "Tan")
def below_one(d, name):
    return raw(name, d.uniform(d.shape(), 0.05, 0.95))


@case()
def other_unary(d):
    x = d.integers(d.shape(), -99, 99)
    y = d.uniform(d.shape(), 1.1, 9)
    leaky = raw("LeakyRelu", y - 5, alpha=d.pick(0.2, 0.01, 1.5))
    return raw("Invert", x), raw("PopulationCount", x), ~(x > 0), tf.acosh(y), leaky, tf.ensure_shape(y, y.shape)


@case(
    "Add",
    "AddV2",
    "Atan2",
    "Div",
    "FloorDiv",
    "FloorMod",
    "Maximum",
    "Minimum",
    "Mod",
    "Mul",
    "RealDiv",
    "SquaredDifference",
    "Sub",
)
def binary(d, name):
    shape = d.shape()
    return raw(name, d.floats(shape) * 4, d.floats(d.partner(shape), fixed=True))


@case("DivNoNan", "MulNoNan", "Xdivy", "Xlog1py", "Xlogy", "Pow", "TruncateDiv")
def with_zeros(d, name):
    shape = d.shape()
    x, y = (tf.cast(d.integers(shape, 0, 2), tf.float32) * 1.3 for _ in range(2))
    return raw(name, x, y if name.endswith("Nan") else y + 0.5)


@case(
    "BitwiseAnd",
    "BitwiseOr",
    "BitwiseXor",
    "Div",
    "FloorDiv",
    "FloorMod",
    "LeftShift",
    "RightShift",
    "TruncateDiv",
    "TruncateMod",
)
def integer(d, name):
    shape, dtype = d.shape(), d.pick(np.int32, np.int64) if "Shift" not in name else np.int32
    return raw(name, d.integers(shape, -50, 50, dtype), d.integers(shape, -5, 20, dtype) * 2 + 1)


@case("Equal", "Greater", "GreaterEqual", "Less", "LessEqual", "NotEqual")
def compare(d, name):
    shape = d.shape()
    return raw(name, d.integers(shape, 0, 2), d.integers(d.partner(shape), 0, 2, fixed=True))


@case("Equal", "NotEqual")
def incompatible(d, name):
    return raw(name, d.floats([2, 3]), d.floats([2, d.pick(3, 4)]), incompatible_shape_error=False)


@case()
def logic(d):
    shape = [3, *d.shape(1, 2)]
    x, y = d.floats(shape), d.floats(shape)
    rows = raw("Select", tf.reduce_sum(x, list(range(1, len(shape)))) > 0, x, y)
    near = raw("ApproximateEqual", x, y, tolerance=0.7)
    return (
        (x > 0) & (y > 0),
        (x > 0) | near,
        rows,
        tf.where(y > 0, x, 1.0),
        raw("ClipByValue", x, -0.5, 0.3),
        tf.add_n([x, y, x]),
    )


@case()
def bias(d):
    layout = d.pick("NHWC", "NCHW")
    shape = d.shape(3 if layout == "NCHW" else 2, 5)
    return raw("BiasAdd", d.floats(shape), d.normal(shape[1 if layout == "NCHW" else -1]), data_format=layout)


@case()
def cast(d):
    x = d.uniform(d.shape(), 0, 100)
    types = [tf.int32, tf.int64, tf.uint8, tf.bool, tf.int8, tf.float16]
    return *(tf.cast(x, dtype) for dtype in types), tf.bitcast(x, d.pick(tf.int32, tf.uint8))


@case()
def complex_numbers(d):
    shape = d.shape()
    z = tf.complex(d.floats(shape), d.floats(shape))
    return tf.abs(z), tf.math.angle(z), tf.math.real(z * z), tf.math.imag(tf.math.conj(z))


@case("Sum", "Mean", "Max", "Min", "Prod", "EuclideanNorm", "All", "Any")
def reduce(d, name):
    shape = d.shape()
    x = d.floats(shape) if name == "EuclideanNorm" or d.flag() else d.integers(shape, -3, 3)
    return raw(name, x > 0 if name in ("All", "Any") else x, np.int32(d.axes(len(shape))), keep_dims=d.flag())


@case("ArgMax", "ArgMin")
def arg(d, name):
    shape = d.shape()
    return raw(name, d.integers(shape, 0, 3), d.axis(len(shape)), output_type=d.pick(tf.int32, tf.int64))


@case("Cumsum", "Cumprod")
def running(d, name):
    shape = [2, *d.shape(1, 3)]
    return raw(name, d.floats(shape), d.int(1, len(shape) - 1), exclusive=d.flag(), reverse=d.flag())


@case()
def top_k(d):
    x = d.floats([3, 7])
    found = tf.math.in_top_k(d.integers([3], 0, 6), x, d.int(1, 5))
    return *tf.math.top_k(x, d.int(1, 7)), found, tf.argsort(x, d.int(0, 1)), tf.nn.l2_loss(x)


@case()
def matmul(d):
    (m, k, n), a, b = d.ints(3, 1, 6), d.flag(), d.flag()
    return raw(
        "MatMul", d.floats([k, m] if a else [m, k]), d.normal(*([n, k] if b else [k, n])), transpose_a=a, transpose_b=b
    )


@case("BatchMatMul", "BatchMatMulV2")
def batch_matmul(d, name):
    (m, k, n), a, b, batch = d.ints(3, 1, 6), d.flag(), d.flag(), d.shape(1, 2)
    right = [*(batch if name == "BatchMatMul" else d.partner(batch)), *([n, k] if b else [k, n])]
    return raw(name, d.floats([*batch, *([k, m] if a else [m, k])]), d.floats(right, fixed=True), adj_x=a, adj_y=b)


@case()
def einsum(d):
    equation = d.pick("abc,cde->abde", "aecd,abcd->acbe", "acbe,aecd->abcd", "...ij,jk->...ki", "ab->ba", "abb->a")
    sizes = dict(zip("abcdeijk.", d.ints(9, 2, 4), strict=True))
    terms = equation.split("->")[0].replace("...", ".").split(",")
    return raw("Einsum", [d.floats([sizes[letter] for letter in term]) for term in terms], equation=equation)


@case()
def tensordot(d):
    return tf.tensordot(d.floats([2, 3, 4]), d.normal(4, 3, 5), d.pick(1, [[1, 2], [1, 0]]))


@case("RFFT", "RFFT2D", "IRFFT", "FFT", "IFFT2D")
def fourier(d, name):
    x = d.floats([2, 4, 8])
    x = x if name.startswith("R") else tf.complex(x, d.floats([2, 4, 8]))
    lengths = (
        [[4, d.pick(4, 8) if name.startswith("R") else d.pick(8, 14)][-2 if "2D" in name else -1 :]]
        if "R" in name
        else []
    )
    y = raw(name, x, *lengths)
    return (tf.math.real(y), tf.math.imag(y)) if y.dtype.is_complex else y


@case()
def spectrogram(d):
    return tf.abs(tf.signal.stft(d.floats([2, 200]), d.pick(30, 32), d.pick(8, 15)))
