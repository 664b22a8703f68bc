"""Reductions, windows and sorts."""

from dataclasses import astuple, dataclass

from .graph import FLOATS, INTEGERS, NUMBERS, array

SOME_RANK = range(1, 7)


def combiner(g, elem):
    names = ["add", "add", "maximum", "minimum", "multiply"][: 4 if elem == "f16" else 5]
    return g.rng.choice(["and", "or", "xor"] if elem == "i1" or elem in INTEGERS and g.chance(0.15) else names)


def tamed(g, x, name):
    """A long product would overflow."""
    return g.op("tanh", x) if name == "multiply" and x.elem in FLOATS else x


def reduce(g):
    x = g.pick(dynamic=True)
    name, axes = combiner(g, x.elem), g.some_axes(x.rank)
    total = g.reduce(name, tamed(g, x, name), axes, g.weight(x.elem, []) if g.chance(0.2) else None)
    if name == "add" and x.elem in FLOATS and axes and g.chance(0.5):
        total = g.op("divide", total, int(x.shape[axes[-1]]))
    g.keep(total)


def arg_extreme(g):
    """As JAX writes it, or with ties going to the last index."""
    x = g.pick(NUMBERS, SOME_RANK, dynamic=True)
    axis, direction, tie = g.rng.randrange(x.rank), g.rng.choice(["GT", "LT"]), g.rng.choice(["LT", "LT", "GT"])

    def body(a, i, b, j):
        wins = g.op("or", g.compare(direction, a, b), g.compare("NE", a, a))
        first = g.op("or", wins, g.op("and", g.compare("EQ", a, b), g.compare(tie, i, j)))
        return [g.select(wins, a, b), g.select(first, i, j)]

    initial = g.neutral("maximum" if direction == "GT" else "minimum", x.elem)
    operands = [x, g.iota("i32", x.shape, axis), initial, g.constant("i32", 0)]
    shape, region = x.shape[:axis] + x.shape[axis + 1 :], g.region([(x.elem, ()), ("i32", ())] * 2, body)
    results = g.ops("reduce", operands, [(x.elem, shape), ("i32", shape)], f"dimensions = {array([axis])}", [region])
    g.keep(*results[g.rng.randint(0, 1) :])


@dataclass
class Slide:
    size: int = 1
    stride: int = 1
    base: int = 1
    dilation: int = 1
    low: int = 0
    high: int = 0

    def output(self, length):
        if self == Slide():
            return length
        padded = (length - 1) * self.base + 1 + self.low + self.high
        return (padded - (self.size - 1) * self.dilation - 1) // self.stride + 1


def slide(g, length, dilated=True):
    while True:
        each = Slide(g.rng.randint(1, 4), g.rng.choice([1, 1, 2, 2, 3]))
        if dilated:
            each.base, each.dilation = (g.rng.choice([1] * 6 + [2, 2, 3]) for _ in range(2))
        same = max((-(-length // each.stride) - 1) * each.stride + (each.size - 1) * each.dilation + 1 - length, 0)
        uneven = g.rng.randint(-dilated, 3), g.rng.randint(-dilated, 3)
        each.low, each.high = g.rng.choice([(0, 0), (same // 2, same - same // 2), (each.size // 2,) * 2, uneven])
        if each.output(length) > 0:
            return each


def window_attrs(slides, names):
    lists = [
        f"{name} = {array(values)}"
        for name, values in zip(names, zip(*map(astuple, slides), strict=True), strict=False)
        if name
    ]
    return ", ".join([*lists, f"padding = dense<{[[s.low, s.high] for s in slides]}> : tensor<{len(slides)}x2xi64>"])


def windowed(g, name, x, slides):
    attrs = window_attrs(slides, ["window_dimensions", "window_strides", "base_dilations", "window_dilations"])
    shape = [each.output(length) for each, length in zip(slides, x.shape, strict=True)]
    return g.op(
        "reduce_window", x, g.neutral(name, x.elem), shape=shape, attrs=attrs, regions=[g.reducer(name, x.elem)]
    )


def reduce_window(g):
    x = g.pick(ranks=range(1, 6))
    name, axes = combiner(g, x.elem), g.some_axes(x.rank)[:3]
    slides = [slide(g, length) if axis in axes else Slide() for axis, length in enumerate(x.shape)]
    g.keep(windowed(g, name, tamed(g, x, name), slides))


def pool(g):
    x = g.pick(["f32"], [4], dynamic=True)
    axes, name = g.rng.choice([(1, 2), (2, 3)]), g.rng.choice(["maximum", "add"])
    slides = [slide(g, n, False) if axis in axes and n != g.batch else Slide() for axis, n in enumerate(x.shape)]
    for each in slides:
        each.low, each.high = min(each.low, each.size - 1), min(each.high, each.size - 1)
        each.high += max(0, each.size - each.low - each.high - 1) * (each.output(x.shape[slides.index(each)]) < 1)
    result = windowed(g, name, x, slides)
    if name == "add" and g.chance(0.8):
        count = slides[axes[0]].size * slides[axes[1]].size
        result = g.op("divide", result, count if g.chance(0.5) else windowed(g, name, g.full(x, 1), slides))
    g.keep(result)


def cumulative(g):
    x = g.pick(NUMBERS, SOME_RANK)
    axis, name = g.rng.randrange(x.rank), g.rng.choice(["add", "add", "maximum", "multiply"])
    slides = [Slide() for _ in x.shape]
    slides[axis] = Slide(x.shape[axis], **{g.rng.choice(["low", "high"]): x.shape[axis] - 1})
    g.keep(windowed(g, name, tamed(g, x, name), slides))


def select_and_scatter(g):
    x = g.pick(["f32", "i32"], range(1, 5))
    axes, direction = g.some_axes(x.rank)[:2], g.rng.choice(["GE", "GE", "LE"])
    slides = [slide(g, length, False) if axis in axes else Slide() for axis, length in enumerate(x.shape)]
    source = g.weight(x.elem, [each.output(length) for each, length in zip(slides, x.shape, strict=True)])
    regions = [g.region([(x.elem, ())] * 2, lambda a, b: [g.compare(direction, a, b)]), g.reducer("add", x.elem)]
    attrs = window_attrs(slides, ["window_dimensions", "window_strides"])
    g.keep(g.op("select_and_scatter", x, source, g.constant(x.elem, 0), attrs=attrs, regions=regions))


def sort(g):
    x = g.pick(NUMBERS, range(1, 5))
    axis, direction = g.rng.randrange(x.rank), g.rng.choice(["LT", "GT"])
    operands = [x, *g.rng.choice([[], [g.iota("i32", x.shape, axis)], [g.like(x, "i32")]])]

    def precedes(a, b, *more):
        first = g.compare(direction, a, b)
        if more and g.chance(0.3):
            first = g.op("or", first, g.op("and", g.compare("EQ", a, b), g.compare("LT", *more)))
        return [first]

    region = g.region([(each.elem, ()) for each in operands for _ in range(2)], precedes)
    attrs = f"dimension = {axis} : i64, is_stable = true"
    g.keep(*g.ops("sort", operands, [(each.elem, each.shape) for each in operands], attrs, [region]))


def top_k(g):
    x = g.pick(NUMBERS, range(1, 5))
    # The order of the two zeros is left open.
    x = g.op("add", x, 0.125) if x.elem in FLOATS else x
    shape = (*x.shape[:-1], g.rng.randint(1, x.shape[-1]))
    g.keep(*g.ops("chlo.top_k", [x], [(x.elem, shape), ("i32", shape)], f"k = {shape[-1]} : i64"))


MOVES = [reduce, reduce, arg_extreme, reduce_window, pool, pool, cumulative, select_and_scatter, sort, top_k]
