"""Small models with the builtins and options that only other converters write.

Each entry of CASES is an operator, its options and its operands. LiteRT says what the results are.
"""

import numpy as np
from harness import constant, type_of
from lite_cases import Constant

RANDOM = np.random.default_rng(0)
NONE = None


class State:
    """A variable tensor."""

    def __init__(self, *shape):
        self.array = np.zeros(shape, np.float32)


def x(*shape):
    return np.asarray(RANDOM.normal(size=shape), np.float32)


def w(*shape):
    return Constant(x(*shape) / np.float32(2))


def ints(*values):
    return Constant(np.int32(values))


def one(value, dtype=np.int32):
    return Constant(np.asarray(value, dtype))


def gates(coupled=False, peephole=False, projected=False):
    """The 17 weights of an LSTM from 3 features to 4 cells."""
    outputs = 2 if projected else 4
    each = lambda make, count=4: [NONE if coupled else make()] + [make() for _ in range(count - 1)]  # noqa: E731
    peepholes = each(lambda: w(4), 3) if peephole else [NONE] * 3
    projection = [w(2, 4), w(2)] if projected else [NONE] * 2
    return [*each(lambda: w(4, 3)), *each(lambda: w(4, outputs)), *peepholes, *each(lambda: w(4)), *projection]


def boxes():
    corners = np.abs(x(12, 2)) / 2
    return [np.hstack([corners, corners + 1]), x(12), one(5), one(0.4, np.float32), one(-0.5, np.float32)]


TANH, F32, I32 = "fused_activation_function = TANH", ["f32"], ["i32"]
WINDOW = "stride_h = 2, stride_w = 1, filter_height = 3, filter_width = 2"
SEGMENTS = [x(5, 2), np.int32([2, 0, -1, 2, 0]), one(4)]
RANGES = [x(3, 4, 5), ints(0, 1, -1), ints(0, 3, 0), ints(1, 1, -2)]

# The name, the options, the operands, and the element type of each result.
CASES = {
    "pack": ("axis = -2, values_count = 3", [x(2, 3), x(2, 3), w(2, 3)], F32),
    "unpack": ("axis = 1, num = 3", [x(2, 3, 4)], F32 * 3),
    "squeeze": ("squeeze_dims = [-2]", [x(1, 3, 1, 2)], F32),
    "squeeze/all": ("", [x(1, 3, 1, 2)], F32),
    "expand_dims": ("", [x(2, 3), one(-2)], F32),
    "tile": ("", [x(2, 3, 1), ints(2, 1, 3)], F32),
    "select": ("", [x(3) > 0, x(3, 3), x(3, 3)], F32),
    "select/whole": ("", [x(2, 3) > 0, x(2, 3), x(2, 3)], F32),
    "add_n": ("", [x(2, 3), x(2, 3), x(2, 3)], F32),
    "zeros_like": ("", [x(2, 3)], F32),
    "rank": ("", [x(2, 3)], I32),
    "broadcast_args": ("", [ints(2, 1, 3), ints(4, 1)], I32),
    "space_to_batch_nd": ("", [x(2, 5, 4, 3), ints(2, 3), ints((1, 0), (0, 2))], F32),
    "space_to_batch_nd/1d": ("", [x(2, 5, 3), ints(3), ints((1, 0))], F32),
    "batch_to_space_nd": ("", [x(12, 3, 2, 2), ints(2, 3), ints((1, 0), (0, 2))], F32),
    "one_hot": ("axis = 1", [np.int32([[0, 3], [-1, 2]]), one(3), one(5, np.float32), one(-1, np.float32)], F32),
    "reverse_sequence": ("seq_dim = 0, batch_dim = 1", [x(4, 3, 2), np.int32([2, 4, 1])], F32),
    "matrix_diag": ("", [x(2, 3)], F32),
    "matrix_set_diag": ("", [x(2, 4, 3), x(2, 3)], F32),
    "matrix_set_diag/wide": ("", [x(2, 5), x(2)], F32),
    "strided_slice/ellipsis": ("ellipsis_mask = 1, end_mask = 4, begin_mask = 0, shrink_axis_mask = 2", RANGES, F32),
    "strided_slice/new": ("new_axis_mask = 2, end_mask = 1, begin_mask = 0, shrink_axis_mask = 0", RANGES, F32),
    "strided_slice/both": ("ellipsis_mask = 1, new_axis_mask = 2, end_mask = 4", RANGES, F32),
    "strided_slice/offset": ("offset = true", [x(5, 4), ints(1, 2), ints(3, 1), ints(1, 1)], F32),
    "where": ("", [x(2, 3, 2) > 0], ["i64"]),
    "unique": ('idx_out_type = "i32"', [np.float32([3, 1, 3, 0, 1])], F32 + I32),
    "bucketize": ("boundaries = [-0.5, 0.0, 1.0]", [np.float32([-1, -0.5, 0.25, 1, 7])], I32),
    "sparse_to_dense": ("", [np.int32([[0, 1], [2, 0]]), ints(3, 2), x(2), one(7, np.float32)], F32),
    "segment_sum": ("", [x(4, 2), np.int32([0, 0, 1, 2])], F32),
    "unsorted_segment_sum": ("", SEGMENTS, F32),
    "unsorted_segment_prod": ("", SEGMENTS, F32),
    "unsorted_segment_max": ("", SEGMENTS, F32),
    "unsorted_segment_min": ("", SEGMENTS, F32),
    "non_max_suppression_v4": ("", boxes(), I32 * 2),
    "non_max_suppression_v5": ("", [*boxes(), one(0, np.float32)], I32 + F32 + I32),
    "l2_pool_2d": (f"padding = SAME, {WINDOW}", [x(1, 6, 5, 2)], F32),
    "local_response_normalization": ("radius = 2, bias = 1.5, alpha = 0.5, beta = 0.75", [x(1, 2, 2, 7)], F32),
    "fake_quant": ("min = -1.1, max = 2.0, num_bits = 4", [x(4, 5)], F32),
    "conv_3d_transpose": (
        "padding = SAME, stride_d = 1, stride_h = 2, stride_w = 3",
        [ints(1, 2, 4, 6, 3), w(2, 3, 2, 3, 2), x(1, 2, 2, 2, 2), w(3)],
        F32,
    ),
    "lstm": (TANH, [x(2, 3), *gates(peephole=True), State(2, 4), State(2, 4)], F32),
    "unidirectional_sequence_lstm": (
        f"{TANH}, time_major = false, cell_clip = 0.5",
        [x(2, 5, 3), *gates(), State(2, 4), State(2, 4), *[NONE] * 4],
        F32,
    ),
    "unidirectional_sequence_lstm/all": (
        f"{TANH}, time_major = true, proj_clip = 0.3",
        [x(5, 2, 3), *gates(True, True, True), State(2, 2), State(2, 4), NONE, w(4), w(4), w(4)],
        F32,
    ),
    # With merged outputs, LiteRT gives results that vary from run to run for any batch but the first.
    "bidirectional_sequence_lstm": (
        f"{TANH}, time_major = false, merge_outputs = true",
        [x(1, 5, 3), *gates(), *gates(peephole=True), *(State(1, 4) for _ in range(4)), *[NONE] * 9],
        F32,
    ),
    "rnn": (TANH, [x(2, 3), w(4, 3), w(4, 4), w(4), State(2, 4)], F32),
    "unidirectional_sequence_rnn": (
        "fused_activation_function = RELU, time_major = false",
        [x(2, 5, 3), w(4, 3), w(4, 4), w(4), State(2, 4)],
        F32,
    ),
    "svdf": ("rank = 2, fused_activation_function = RELU", [x(2, 3), w(6, 3), w(6, 4), w(3), State(2, 24)], F32),
}


def module(operators, params, lines, types):
    """Text as it is saved from a .tflite with these operators. It returns %y0, %y1 and so on."""
    listed = ", ".join(f"{name.upper()} = 1" for name in operators)
    results = ", ".join(f"%y{index}" for index in range(len(types)))
    body = "\n".join([*lines, f"return {results} : {', '.join(types)}"])
    function = f"func.func @main({', '.join(params)}) -> ({', '.join(types)}) {{\n{body}\n}}"
    return f"module attributes {{tfl.operators = {{{listed}}}}} {{\n{function}\n}}"


def model(name, types):
    """The text and the inputs of a case whose results have these types."""
    options, operands, _ = CASES[name]
    params, lines, operator = [], [], name.split("/")[0]
    for index, operand in enumerate(operands):
        if isinstance(operand, np.ndarray):
            params.append(f"%x{index}: {type_of(operand)}")
        elif isinstance(operand, State):
            lines.append(f"%x{index} = tfl.variable : {type_of(operand.array)}")
        else:
            lines.append(f"%x{index} = {constant(operand.array) if operand else 'tfl.no_value : none'}")
    results = ", ".join(f"%y{index}" for index in range(len(types)))
    arguments = ", ".join(f"%x{index}" for index in range(len(operands)))
    lines.append(f"{results} = tfl.{operator} {arguments} {{{options}}} : {', '.join(types)}")
    return module([operator], params, lines, types), [x for x in operands if isinstance(x, np.ndarray)]
