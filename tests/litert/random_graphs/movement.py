"""Ops that rearrange elements."""

import math

from .graph import NUMBERS, array

SOME_RANK = range(1, 7)


def transpose(g):
    x = g.pick(ranks=range(2, 7), dynamic=True)
    usual = x.rank == 4 and g.chance(0.5)
    g.keep(g.transpose(x, g.rng.choice([[0, 2, 3, 1], [0, 3, 1, 2]]) if usual else g.order(x.rank)))


def reshape(g):
    x = g.pick(dynamic=True, where=lambda x: x.is_static or g.batch not in x.shape[1:])
    shape = [] if x.is_static else [g.batch]
    rest = math.prod(x.shape[len(shape) :])
    if g.chance(0.3):
        shape = [size for size in x.shape if size != 1]
        shape.insert(g.rng.randint(0, len(shape)), 1)
    else:
        for _ in range(g.rng.randint(0, 4)):
            shape.append(g.rng.choice([size for size in range(1, 9) if rest % size == 0]))
            rest //= shape[-1]
        shape += [rest] * (rest > 1 or g.chance(0.3))
    g.keep(g.op("reshape", x, shape=shape))


def broadcast(g):
    x = g.pick(ranks=range(5), dynamic=True)
    shape = g.shape(x.rank + g.rng.randint(0, 2))
    axes = g.rng.sample(range(len(shape)), x.rank)
    axes = sorted(axes) if g.chance(0.7) else axes
    for axis, size in zip(axes, x.shape, strict=True):
        shape[axis] = shape[axis] if size == 1 else size
    g.keep(g.broadcast(x, shape, axes))


def sliced(g, x, ranges):
    starts, limits, strides = (array([getattr(each, part) for each in ranges]) for part in ("start", "stop", "step"))
    attrs = f"start_indices = {starts}, limit_indices = {limits}, strides = {strides}"
    return g.op("slice", x, shape=[len(each) for each in ranges], attrs=attrs)


def slice_(g):
    def part(size):
        start = g.rng.randrange(size)
        return range(start, g.rng.randint(start + 1, size), g.rng.choice([1, 1, 2, 3]))

    x = g.pick(ranks=SOME_RANK)
    g.keep(sliced(g, x, [part(size) if g.chance(0.5) else range(size) for size in x.shape]))


def joined(g, parts, axis):
    shape = list(parts[0].shape)
    shape[axis] = sum(part.shape[axis] for part in parts)
    return g.op("concatenate", *parts, shape=shape, attrs=f"dimension = {axis} : i64")


def concatenate(g):
    x = g.pick(ranks=SOME_RANK)
    axis = g.rng.randrange(x.rank)
    if g.chance(0.3):
        cut = g.rng.randint(0, x.shape[axis])
        halves = range(cut), range(cut, x.shape[axis])
        parts = [sliced(g, x, [half if own == axis else range(n) for own, n in enumerate(x.shape)]) for half in halves]
    else:
        parts = [x, *(g.like(x) for _ in range(g.rng.randint(0, 2)))]
    if x.elem == "f32" and g.chance(0.4):
        name = g.rng.choice(["tanh", "abs", "maximum", "multiply"])
        more = [[g.rng.choice([0, 0, 2])] * (name in ("maximum", "multiply")) for _ in parts]
        parts = [g.op(name, part, *rest) for part, rest in zip(parts, more, strict=True)]
    g.keep(joined(g, g.rng.sample(parts, len(parts)), axis))


def padded(g, x, value, margins):
    shape = [
        n if margin == (0, 0, 0) else n + (n - 1) * margin[2] + sum(margin[:2])
        for n, margin in zip(x.shape, margins, strict=True)
    ]
    low, high, interior = map(array, zip(*margins, strict=True))
    attrs = f"edge_padding_low = {low}, edge_padding_high = {high}, interior_padding = {interior}"
    return g.op("pad", x, value, shape=shape, attrs=attrs)


def pad(g):
    def margin(size):
        low = g.rng.randint(max(-2, 1 - size), 2)
        return low, g.rng.randint(max(-2, 1 - size - low), 2), g.rng.choice([0, 0, 0, 1, 2])

    x = g.pick(ranks=SOME_RANK, dynamic=True)
    margins = [margin(size) if size != g.batch and g.chance(0.5) else (0, 0, 0) for size in x.shape]
    g.keep(padded(g, x, g.constant(x.elem, 0) if g.chance(0.5) else g.weight(x.elem, []), margins))


def reverse(g):
    x = g.pick(ranks=SOME_RANK, dynamic=True)
    g.keep(g.op("reverse", x, attrs=f"dimensions = {array(g.some_axes(x.rank))}"))


def iota(g):
    x = g.pick(NUMBERS, SOME_RANK, dynamic=True, where=lambda x: max(x.shape) < 100)
    g.keep(g.op(g.rng.choice(["add", "multiply"]), x, g.iota(x.elem, x.shape, g.rng.randrange(x.rank))))


def through_nothing(g):
    """An empty tensor, from which only initial and padding values remain."""
    x = g.pick(NUMBERS, SOME_RANK)
    axis = g.rng.randrange(x.rank)
    empty = sliced(g, x, [range(0 if own == axis else size) for own, size in enumerate(x.shape)])
    empty = g.op("add", empty, empty) if g.chance(0.5) else empty
    if g.chance(0.5):
        g.keep(g.reduce("add", empty, [axis], g.weight(x.elem, [])))
    else:
        g.keep(padded(g, empty, g.weight(x.elem, []), [(2 * (own == axis), 0, 0) for own in range(x.rank)]))


MOVES = [through_nothing, transpose, transpose, reshape, reshape, broadcast, slice_, concatenate, pad, reverse, iota]
