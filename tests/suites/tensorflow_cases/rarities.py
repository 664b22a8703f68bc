"""Old versions of ops, and ops that TensorFlow's own Python functions seldom write."""

import numpy as np
import tensorflow as tf
from control import compiled
from draw import case, raw
from tensorflow.compiler.tf2xla.python import xla
from tensorflow.compiler.xla import xla_data_pb2
from tensorflow.python.ops import list_ops


def renamed(built, name, **attributes):
    """The op of `built` as `name`, which TensorFlow no longer runs. `attributes` are added to its own."""

    def edit(graph):
        node = next(node for node in graph.node if node.name == built.op.name)
        node.op = name
        for key, value in attributes.items():
            node.attr[key].i = value
        del node.input[-1]

    return {"model": built, "expected": built, "edit": edit}


@case()
def top_k_by_attribute(d):
    k = d.int(1, 4)
    return renamed(tf.nn.top_k(d.floats([2, 5]), k).values, "TopK", k=k)


@case("CheckNumericsV2", "DebugGradientIdentity", "Print", "PrintV2", "ControlTrigger")
def debugging(d, name):
    x = d.floats(d.shape())
    if name in ("PrintV2", "ControlTrigger"):
        with tf.control_dependencies([raw(name, "") if name == "PrintV2" else raw(name)]):
            return -x
    return -raw(name, x, *{"CheckNumericsV2": ["not finite"], "Print": [[0]]}.get(name, []))


@case()
def old_versions(d):
    x, channel = d.floats([2, 3, 3, 4]), [d.normal(4) for _ in range(3)]
    return (
        raw("BiasAddV1", x, channel[0]),
        raw("FusedBatchNormV2", x, *channel, np.abs(d.normal(4)), is_training=False).y,
        raw("Reverse", x, [d.flag() for _ in range(4)]),
        raw("BatchMatMulV3", x, x, Tout=tf.float32, adj_y=True),
        raw("ConjugateTranspose", x, d.rng.permutation(4)),
        x + raw("Empty", [4], tf.float32, init=True),
    )


@case()
def any_rank_convolution(d):
    rank = d.int(2, 3)
    x, w = d.floats([2, *d.ints(rank, 5, 7), 3]), d.normal(*d.ints(rank, 1, 3), 3, 4)
    strides, padding = [1, *[d.int(1, 2)] * rank, 1], d.pick("SAME", "VALID")
    expected = tf.nn.convolution(x, w, strides, padding)
    return {"model": raw("Conv", x, w, strides, padding), "expected": expected}


@case("V1", "V2")
def old_diagonals(d, version):
    x, row = d.floats([2, 3, 3]), d.floats([2, 3])
    if version == "V1":
        return raw("MatrixDiag", row), raw("MatrixDiagPart", x), raw("MatrixSetDiag", x, row)
    k = d.int(-1, 1)
    return (
        raw("MatrixDiagV2", row, k, -1, -1, 0.5),
        raw("MatrixDiagPartV2", x, k, 0.5),
        raw("MatrixSetDiagV2", x, row[:, abs(k) :], k),
    )


@case("FFT2D", "FFT3D", "IFFT", "IFFT3D", "IRFFT2D", "IRFFT3D", "RFFT3D")
def more_fourier(d, name):
    real, imaginary = d.floats([2, 2, 4, 8]), d.floats([2, 2, 4, 8])
    lengths = [[2, 4, 8][-int(name[-2]) :]] if "RFFT" in name else []
    if name.startswith("IRFFT"):
        return raw(name, raw(name[1:], real, *lengths), *lengths)
    y = raw(name, real if lengths else tf.complex(real, imaginary), *lengths)
    return tf.math.real(y), tf.math.imag(y)


@case("NextAfter", "Polygamma", "Zeta")
def special(d, name):
    first = float(d.int(1, 3)) if name == "Polygamma" else d.uniform([2, 3], 2, 4)
    return raw(name, first, d.uniform([2, 3], 1, 3))


@case()
def quantize_with_bits(d):
    return raw("QuantizeAndDequantizeV3", d.floats([2, 5]), -1.0, 1.0, 8, narrow_range=d.flag())


@case()
def list_as_stack(d):
    x = d.floats([2, 3])
    items = list_ops.empty_tensor_list(tf.shape(x), tf.float32)
    for factor in range(1, d.int(3, 4)):
        items = list_ops.tensor_list_push_back(items, x * factor)
    items, last = list_ops.tensor_list_pop_back(items, tf.float32)
    items = list_ops.tensor_list_scatter(-x[None], [0], input_handle=items)
    sizes = list_ops.tensor_list_length(items), list_ops.tensor_list_element_shape(items, tf.int32)
    return list_ops.tensor_list_stack(items, tf.float32), last, *sizes


@case()
def array_size(d):
    array = raw("TensorArrayV3", d.int(2, 4), tf.float32)
    flow = raw("TensorArrayWriteV3", array.handle, 1, d.floats([2]), array.flow)
    size, item = (
        raw("TensorArraySizeV3", array.handle, flow),
        raw("TensorArrayReadV3", array.handle, 1, flow, tf.float32),
    )
    with tf.control_dependencies([size, item]), tf.control_dependencies([raw("TensorArrayCloseV3", array.handle)]):
        return item * tf.cast(size, tf.float32)


@case()
def xla_products(d):
    dot = xla_data_pb2.DotDimensionNumbers(lhs_contracting_dimensions=[1], rhs_contracting_dimensions=[1])

    def multiply(x):
        (x,) = xla.optimization_barrier(xla.sharding(x))
        return xla.dot_general(x, x, dot, use_v2=True), xla.gen_xla_ops.xla_einsum(x, x, "ab,ac->bc")

    return compiled(multiply, d.floats([3, 4]))
