"""What the cases are made with. A case is a function of a `Draw` that builds TensorFlow ops and returns outputs."""

import numpy as np
import tensorflow as tf

CASES = {}


def case(*variants):
    """Registers a case, once for each variant, which is passed after the draw."""

    def register(build):
        for variant in variants or [None]:
            name = build.__name__ if variant is None else f"{build.__name__}.{variant}"
            CASES[name] = build if variant is None else lambda d, variant=variant: build(d, variant)
        return build

    return register


def raw(name, *operands, **attributes):
    """The op `name`, with its operands by position."""
    op = getattr(tf.raw_ops, name)
    return op(**dict(zip(op.__wrapped__.__code__.co_varnames, operands, strict=False)), **attributes)


class Draw:
    """Random attributes and inputs. With `dynamic`, the first axis of each input is left open."""

    def __init__(self, seed, dynamic):
        self.rng, self.dynamic, self.feeds = np.random.default_rng(seed), dynamic, {}

    def int(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def ints(self, count, low, high):
        return [self.int(low, high) for _ in range(count)]

    def flag(self):
        return bool(self.int(0, 1))

    def pick(self, *choices):
        return choices[self.int(0, len(choices) - 1)]

    def shape(self, low=1, high=4):
        return self.ints(self.int(low, high), 1, 5)

    def axis(self, rank):
        return self.int(-rank, rank - 1)

    def axes(self, rank):
        return [axis - rank * self.flag() for axis in range(rank) if self.flag()]

    def normal(self, *shape):
        return self.rng.standard_normal(shape).astype(np.float32)

    def input(self, array, fixed=False):
        array = np.asarray(array)
        is_open = self.dynamic and array.ndim > 0 and not fixed
        shape = [None, *array.shape[1:]] if is_open else array.shape
        placeholder = tf.compat.v1.placeholder(array.dtype, shape, f"input_{len(self.feeds)}")
        self.feeds[placeholder] = array
        return placeholder

    def floats(self, shape, fixed=False):
        return self.input(self.normal(*shape), fixed)

    def uniform(self, shape, low, high, fixed=False):
        return self.input(self.rng.uniform(low, high, shape).astype(np.float32), fixed)

    def integers(self, shape, low, high, dtype=np.int32, fixed=False):
        return self.input(self.rng.integers(low, high + 1, shape).astype(dtype), fixed)

    def partner(self, shape):
        """A shape that broadcasts to `shape`."""
        return [self.pick(size, 1) for size in shape][self.int(0, len(shape)) :]
