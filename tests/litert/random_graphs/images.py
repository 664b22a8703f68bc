"""Blocks of image models that rules take apart as wholes, at sizes for which that pays."""

from .graph import array
from .layers import dressed
from .movement import joined, sliced


def convolved(g, x, outputs, size=(1, 1), groups=1, stride=1, dilation=1, pads=((0, 0), (0, 0))):
    """Of an NCHW image."""
    extents = [(n - 1) * dilation + 1 for n in size]
    space = [(n + sum(pad) - extent) // stride + 1 for n, pad, extent in zip(x.shape[2:], pads, extents, strict=True)]
    shape = [outputs, x.shape[1] // groups, *size]
    filter_ = g.constant("f32", g.data("f32", shape) / (shape[1] * size[0] * size[1]) ** 0.5)
    attrs = (
        f"window_strides = {array([stride] * 2)}, rhs_dilation = {array([dilation] * 2)}, "
        f"padding = dense<{[list(pad) for pad in pads]}> : tensor<2x2xi64>, "
        "dimension_numbers = #stablehlo.conv<[b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1]>, "
        f"feature_group_count = {groups} : i64, batch_group_count = 1 : i64"
    )
    return g.op("convolution", x, filter_, shape=[x.shape[0], outputs, *space], attrs=attrs)


def layer(g, x, outputs):
    return dressed(g, convolved(g, x, outputs), 1)


def image(g, channels, height, width):
    return layer(g, g.input("f32", [g.rng.randint(1, 2), 3, height, width]), channels)


def shuffled_units(g):
    def channels(x, part):
        return sliced(g, x, [part if axis == 1 else range(size) for axis, size in enumerate(x.shape)])

    groups = g.rng.choice([2, 2, 3])
    count = groups * g.rng.randint(2, 7)
    x = image(g, count, 3, 4)
    for _ in range(g.rng.randint(1, 7)):
        cut = count // 2 if g.chance(0.8) else g.rng.randint(1, count - 1)
        parts = [channels(x, range(cut)), layer(g, channels(x, range(cut, count)), count - cut)]
        grouped = g.op(
            "reshape",
            joined(g, parts if g.chance(0.8) else parts[::-1], 1),
            shape=[x.shape[0], groups, count // groups, 3, 4],
        )
        x = g.op("reshape", g.transpose(grouped, [0, 2, 1, 3, 4]), shape=x.shape)
        if g.chance(0.2):
            x = dressed(g, convolved(g, x, count, (3, 3), count, pads=[(1, 1)] * 2) if g.chance(0.5) else x, 1)
    g.keep(layer(g, x, 4) if g.chance(0.8) else g.reduce("add", x, [2, 3]))


def large_depthwise(g):
    size = g.rng.choice([(7, 7), (9, 9), (6, 6), (5, 7), (8, 4), (1, 31), (28, 1)])
    stride, dilation = g.rng.choice([1, 1, 2, 3]), g.rng.choice([1, 1, 2])
    space, pads = [], []
    for extent in ((n - 1) * dilation + 1 for n in size):
        length = g.rng.randint(8, 9) * stride - g.rng.randrange(stride)
        total = max((-(-length // stride) - 1) * stride + extent - length, 0)
        space.append(length)
        pads.append((total // 2, total - total // 2) if g.chance(0.7) else (extent - 1, 0))
    x = g.input("f32", [1, 64, *space])
    g.keep(dressed(g, convolved(g, x, 64, size, 64, stride, dilation, pads), 1))


def enlarged_layer(g):
    def enlarged(x):
        batch, count = x.shape[:2]
        return g.op("reshape", g.broadcast(x, [batch, count, 2, 2, 3, 2], [0, 1, 2, 4]), shape=[batch, count, 4, 6])

    small = image(g, 32, 2, 3)
    parts = [enlarged(layer(g, small, 33)), enlarged(small), g.input("f32", [small.shape[0], 5, 4, 6])]
    g.keep(layer(g, joined(g, g.rng.sample(parts, g.rng.randint(1, 3)), 1), 6))


MOVES = [shuffled_units, shuffled_units, large_depthwise, enlarged_layer]
