"""Products, and the patterns that rules recognize, each with near misses that they must leave alone."""

import math

from .elementwise import arithmetic, bounded, positive
from .graph import FLOATS, array
from .movement import pad, padded, reshape, transpose
from .reductions import slide, window_attrs

PRODUCTS = ["f32", "f32", "f16", "i32", "i8"]


def convolution(g):
    x = g.pick(PRODUCTS, [4, 4, 3, 5], dynamic=True, where=lambda x: g.batch not in x.shape[1:] or x.is_static)
    rank, space = x.rank, [str(axis) for axis in range(x.rank - 2)]
    usual = [["b", *space, "f"], ["b", "f", *space]]
    source = g.rng.choice(usual) if g.chance(0.85) or not x.is_static else g.rng.sample(usual[0], rank)
    target = source if g.chance(0.85) else g.rng.sample(source, rank)
    kernel = g.rng.choice([[*space, "i", "o"], ["o", "i", *space], g.rng.sample([*space, "i", "o"], rank)])
    if x.is_static and g.chance(0.15):
        margins = [(g.rng.randint(0, 2), g.rng.randint(0, 2), 0) if name in space else (0, 0, 0) for name in source]
        x = padded(g, x, g.constant(x.elem, g.rng.choice([0, 0, 1])), margins)
    size = dict(zip(source, x.shape, strict=True))
    groups = g.rng.choice([1, 1, size["f"], *(n for n in (2, 3) if size["f"] % n == 0)])
    batches = int(size["b"]) if groups == 1 and x.is_static and g.chance(0.1) else 1
    slides = [slide(g, size[axis]) for axis in space]
    outputs = groups * batches * g.rng.choice([1, 1, 2, 3] if groups > 1 else [1, 2, 3, 4, 5])
    extent = {"i": size["f"] // groups, "o": outputs} | {
        axis: each.size for axis, each in zip(space, slides, strict=True)
    }
    size = {axis: each.output(size[axis]) for axis, each in zip(space, slides, strict=True)} | {
        "f": outputs,
        "b": 1 if batches > 1 else size["b"],
    }
    numbers = "[{}]x[{}]->[{}]".format(*map(", ".join, (source, kernel, target)))
    attrs = window_attrs(slides, [None, "window_strides", "lhs_dilation", "rhs_dilation"])
    attrs += f", dimension_numbers = #stablehlo.conv<{numbers}>"
    attrs += f", feature_group_count = {groups} : i64, batch_group_count = {batches} : i64"
    attrs += f", window_reversal = array<i1: {', '.join(str(g.chance(0.1)).lower() for _ in space)}>"
    filter_ = g.weight(x.elem, [extent[name] for name in kernel])
    result = g.op("convolution", x, filter_, shape=[size[name] for name in target], attrs=attrs)
    g.keep(dressed(g, result, target.index("f")))


def wide_layer(g):
    """Enough channels and pixels for the kernels to take their main paths."""
    g.keep(g.input("f32", [1, g.rng.randint(5, 13), g.rng.randint(5, 13), g.rng.choice([16, 33])]))
    g.rng.choice([convolution, dot])(g)


def dressed(g, x, axis):
    """With the scales, shifts and activations that follow a layer, now and then on another axis."""
    while x.rank and x.elem in FLOATS and g.chance(0.55):
        axis = axis if g.chance(0.85) else g.rng.randrange(x.rank)
        name, term = (
            g.rng.choice(["add", "add", "multiply", "subtract", "divide", "relu"]),
            g.weight(x.elem, [x.shape[axis]]),
        )
        term = g.broadcast(positive(g, term) if name == "divide" else term, x.shape, [axis])
        if g.chance(0.1):
            g.keep(x)
        x = (
            activated(g, x)
            if name == "relu"
            else g.op(name, *([x, term] if name == "divide" else g.rng.sample([x, term], 2)))
        )
    return x


def dot(g):
    x = g.pick(PRODUCTS, range(6), dynamic=True)
    axes = list(range(x.rank)) if g.chance(0.6) else g.order(x.rank)
    contracted = [axes.pop() for _ in range(min(x.rank, g.rng.choice([1, 1, 1, 1, 0, 2])))]
    batch = axes[: g.rng.choice([0, 0, 1, 2])]
    sizes = [x.shape[axis] for axis in batch + contracted] + g.shape(g.rng.choice([1, 1, 1, 0, 2]))
    places = list(range(len(sizes))) if g.chance(0.5) else g.order(len(sizes))
    other = g.weight(x.elem, [sizes[places.index(axis)] for axis in range(len(sizes))])
    paired = len(batch + contracted)
    sides = [(x, batch, contracted), (other, places[: len(batch)], places[len(batch) : paired])]
    sides = sides if g.chance(0.8) else sides[::-1]
    shape = [x.shape[axis] for axis in batch] + [
        n for v, b, c in sides for axis, n in enumerate(v.shape) if axis not in b + c
    ]
    numbers = [
        f"{side}_{kind}_dimensions = {each[part]}"
        for part, kind in ((1, "batching"), (2, "contracting"))
        for side, each in zip(("lhs", "rhs"), sides, strict=True)
    ]
    elem = {"i8": "i32", "f16": "f32"}.get(x.elem) if g.chance(0.5) else None
    attrs = f"dot_dimension_numbers = #stablehlo.dot<{', '.join(numbers)}>"
    result = g.op("dot_general", sides[0][0], sides[1][0], elem=elem, shape=shape, attrs=attrs)
    g.keep(dressed(g, result, result.rank - 1))


def near(g, number):
    """A constant of a pattern, or now and then another."""
    return number if g.chance(0.9) else number * g.rng.choice([1.02, 2])


def activated(g, x):
    def gate():
        return g.op("divide", 1, g.op("add", g.op("exponential", g.op("negate", bounded(g, x, -9, 30))), near(g, 1)))

    def gelu_tanh():
        cube = g.op("multiply", g.op("multiply", x, x), x) if g.chance(0.5) else g.op("power", x, 3)
        inner = g.op("multiply", g.op("add", x, g.op("multiply", cube, near(g, 0.044715))), math.sqrt(2 / math.pi))
        return g.op("multiply", x, g.op("multiply", g.op("add", g.op("tanh", inner), 1), near(g, 0.5)))

    forms = [
        lambda: g.op("maximum", x, 0),
        lambda: g.op("maximum", 0, x),
        lambda: bounded(g, x, *g.rng.choice([(0, 6), (-1, 1), (0, 1), (0, 5), (-1, 6)])),
        lambda: g.op("maximum", g.op("minimum", x, near(g, 6)), 0),
        lambda: g.select(
            g.compare(g.rng.choice(["GE", "GT", "LT"]), x, 0), x, g.op("multiply", x, g.rng.choice([0.1, 2]))
        ),
        lambda: g.op("maximum", x, g.op("multiply", x, g.rng.choice([0.1, 2, -1]))),
        lambda: g.op("divide", g.op("multiply", x, bounded(g, g.op("add", x, near(g, 3)), 0, 6)), near(g, 6)),
        lambda: g.op(
            "multiply",
            g.op("multiply", x, 0.5),
            g.op("add", g.op("chlo.erf", g.op("divide", x, near(g, 2**0.5))), near(g, 1)),
        ),
        lambda: g.op(
            "multiply", g.op("multiply", x, 0.5), g.op("chlo.erfc", g.op("multiply", x, near(g, -(0.5**0.5))))
        ),
        lambda: g.op("multiply", x, gate()),
        gate,
        gelu_tanh,
    ]
    return g.rng.choice(forms)()


def activation(g):
    g.keep(activated(g, g.pick(["f32"], dynamic=True)))


def softmax(g):
    x = g.pick(FLOATS, range(1, 6), dynamic=True)
    axes = [x.rank - 1] if g.chance(0.6) else g.some_axes(x.rank)
    if g.chance(0.2):
        x = g.select(g.compare("LE", g.iota("i32", x.shape, axes[0]), 1), x, g.full(x, -math.inf))
    shifted = g.op("subtract", x, g.across("maximum", x, axes if g.chance(0.9) else range(x.rank)))
    powers = g.op("exponential", shifted)
    total = g.across("add", powers, axes if g.chance(0.9) else g.some_axes(x.rank))
    g.keep(
        g.op("divide", powers, total)
        if g.chance(0.6)
        else g.op("maximum", g.op("subtract", shifted, g.op("log", total)), -50)
    )


def normalization(g):
    x = g.pick(["f32"], range(1, 6))
    axis, axes = g.rng.randrange(x.rank), g.some_axes(x.rank)
    if g.chance(0.4):
        scale, offset, mean, variance = (g.weight("f32", [x.shape[axis]]) for _ in range(4))
        attrs = f"epsilon = 1.0e-3 : f32, feature_index = {axis} : i64"
        g.keep(g.op("batch_norm_inference", x, scale, offset, mean, positive(g, variance), attrs=attrs))
        return
    count = math.prod(x.shape[axis] for axis in axes)
    centred = g.op("subtract", x, g.op("divide", g.across("add", x, axes), near(g, count)))
    variance = g.op("add", g.op("divide", g.across("add", g.op("multiply", centred, centred), axes), count), 1e-2)
    normal = (
        g.op("multiply", centred, g.op("rsqrt", variance))
        if g.chance(0.5)
        else g.op("divide", centred, g.op("sqrt", variance))
    )
    g.keep(dressed(g, normal, axis))


def spectrum(g):
    x = g.pick(["f32"], range(1, 4))
    lengths = x.shape[-g.rng.randint(1, min(2, x.rank)) :]
    attrs = f"fft_type = #stablehlo<fft_type {{}}>, fft_length = {array(lengths)}"
    bins = g.op("fft", x, elem="complex<f32>", shape=(*x.shape[:-1], x.shape[-1] // 2 + 1), attrs=attrs.format("RFFT"))
    back = g.chance(0.3)
    g.keep(
        g.op("fft", bins, elem="f32", shape=x.shape, attrs=attrs.format("IRFFT"))
        if back
        else g.op("abs", bins, elem="f32")
    )


MOVES = [wide_layer, convolution, convolution, convolution, dot, dot, dot, activation, softmax, normalization, spectrum]
# What stands between the layers of real models.
COMPANIONS = [arithmetic, transpose, transpose, reshape, pad, activation]
