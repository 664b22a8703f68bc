"""Loops, branches and lists in both versions, and XLA's ops."""

import contextlib

import numpy as np
import tensorflow as tf
from draw import case
from tensorflow.compiler.tf2xla.python import xla
from tensorflow.compiler.xla import xla_data_pb2

VERSIONS = "v1", "v2"


@contextlib.contextmanager
def control_flow(version):
    if version == "v1":
        tf.compat.v1.disable_control_flow_v2()
    try:
        yield
    finally:
        tf.compat.v1.enable_control_flow_v2()


@case(*VERSIONS)
def branch(d, version):
    x, w = d.floats([2, 3]), d.normal(3, 3)
    with control_flow(version):
        is_high = tf.reduce_sum(x) > 0
        y, z = tf.cond(is_high, lambda: (x @ w, 1.0), lambda: (tf.cond(x[0, 0] > 0, lambda: x + 1, lambda: -x), 2.0))
        training = tf.compat.v1.placeholder_with_default(False, [])
        y = tf.cond(training, lambda: tf.nn.dropout(y, 0.5), lambda: y * 3)
        chosen = tf.switch_case(d.integers([], -1, 3), [lambda: x * 2, lambda: tf.abs(y), lambda: x - y])
        return tf.cond(is_high, lambda: y + z, lambda: y), chosen


@case(*VERSIONS)
def nested_loops(d, version):
    x, count, w = d.floats([2, 3]), d.integers([], 0, 4), d.normal(3, 3)

    def outer(i, y):
        _, inner = tf.while_loop(lambda j, _: j < i, lambda j, z: (j + 1, tf.tanh(z @ w + x)), (0, y))
        return i + 1, tf.cond(i % 2 > 0, lambda: inner * 0.5, lambda: inner + x)

    with control_flow(version):
        return tf.while_loop(lambda i, _: i < count, outer, (0, x))


@case(*VERSIONS)
def scans(d, version):
    x = d.floats([4, 2, 3])
    with control_flow(version):
        totals = tf.scan(lambda total, row: tf.tanh(total + row), x, reverse=d.flag())
        mapped = tf.map_fn(lambda rows: tf.map_fn(lambda row: row[:2] * 2, rows), x)
        return totals, mapped, tf.foldl(lambda a, b: a * b, x)


@case(*VERSIONS)
def arrays(d, version):
    x = d.floats([3, 2], fixed=True)
    with control_flow(version):
        array = tf.TensorArray(tf.float32, 3, clear_after_read=False).unstack(x)
        other = tf.TensorArray(tf.float32, 2, clear_after_read=False).write(1, x).write(0, x * 2)
        return array.read(d.integers([], 0, 2)), array.gather([2, 0]), array.size(), other.stack(), other.concat()


@case(*VERSIONS)
def assertions(d, version):
    x = d.uniform([2, 3], 1, 2)
    with control_flow(version), tf.control_dependencies([tf.debugging.assert_positive(x, "must be positive")]):
        return x * 2


@case()
def calls(d):
    double = tf.function(lambda x: (x * 2, tf.nn.top_k(x, 2).indices))
    return tf.function(lambda x: double(double(x)[0] + 1))(d.floats([2, 3]))


def compiled(build, *operands):
    return tf.function(build, jit_compile=True)(*operands)


@case("v1", "v2")
def xla_convolution(d, version):
    numbers = xla_data_pb2.ConvolutionDimensionNumbers(
        input_feature_dimension=1,
        input_spatial_dimensions=[2, 3],
        output_feature_dimension=3,
        output_spatial_dimensions=[1, 2],
        kernel_input_feature_dimension=2,
        kernel_output_feature_dimension=3,
        kernel_spatial_dimensions=[0, 1],
    )
    groups = d.pick(1, 2)
    w, window = (
        d.normal(2, 3, 4 // groups, 4),
        [d.ints(2, 1, 2), [d.ints(2, -1, 2), d.ints(2, 0, 2)], d.ints(2, 1, 2), d.ints(2, 1, 2)],
    )
    return compiled(lambda x: xla.conv(x, w, *window, numbers, groups, use_v2=version == "v2"), d.floats([2, 4, 7, 7]))


@case("maximum", "add")
def xla_window(d, name):
    scalar = tf.TensorSpec([], tf.float32)
    reducer = tf.function(lambda a, b: getattr(tf, name)(a, b)).get_concrete_function(scalar, scalar)
    start, window = -np.inf if name == "maximum" else 0.0, [[1, *d.ints(2, 1, most)] for most in (3, 2, 1, 2)]
    padding = [[0, 0], d.ints(2, 0, 1), d.ints(2, 0, 1)]

    def reduce(x):
        return xla.reduce_window(x, start, reducer, *window, padding), xla.reduce(
            x, start, reducer=reducer, dimensions_to_reduce=[1]
        )

    return compiled(reduce, d.floats([2, 6, 7]))


@case()
def xla_movement(d):
    dot = xla_data_pb2.DotDimensionNumbers(
        lhs_contracting_dimensions=[2],
        rhs_contracting_dimensions=[2],
        lhs_batch_dimensions=[0],
        rhs_batch_dimensions=[0],
    )
    rows = xla_data_pb2.GatherDimensionNumbers(
        offset_dims=[1, 2], collapsed_slice_dims=[1], start_index_map=[1], index_vector_dim=1
    )
    amounts = [[0, *d.ints(2, low, 2)] for low in (-1, -1, 0)]

    def move(x, at):
        part = xla.dynamic_slice(x, [0, at, 1], [1, 2, 2])
        gathered = xla.gather(x, [[at], [0]], rows, [2, 1, 3])
        return (
            xla.dot_general(x, x, dot),
            xla.pad(x, 0.5, *amounts),
            xla.dynamic_update_slice(x, -part, [1, 0, at]),
            gathered,
        )

    return compiled(move, d.floats([2, 4, 5], fixed=True), d.integers([], -1, 5))
