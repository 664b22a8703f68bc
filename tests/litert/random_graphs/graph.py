"""A program under construction, as lines of MLIR text."""

import math
import random
import re
from dataclasses import dataclass, replace

import numpy as np
from harness import ELEMENTS, constant

SIGNED = ["i8", "i16", "i32", "i64"]
UNSIGNED = ["ui8", "ui16", "ui32"]
INTEGERS = SIGNED + UNSIGNED
FLOATS = ["f32", "f16"]
NUMBERS = FLOATS + INTEGERS
ANY = [*NUMBERS, "i1"]
MOST_ELEMENTS = 6000


class Batch(int):
    """The symbolic size, with the value that it has in this run."""

    def __format__(self, _):
        return "{b}"

    def __eq__(self, other):
        return isinstance(other, Batch)

    def __ne__(self, other):
        return not self == other

    __hash__ = int.__hash__


def type_text(elem, shape):
    return f"tensor<{''.join(f'{size}x' for size in shape)}{elem}>"


def array(values):
    return f"array<i64{': ' if len(values) else ''}{', '.join(map(str, values))}>"


@dataclass(frozen=True)
class Value:
    name: str
    elem: str
    shape: tuple

    @property
    def type(self):
        return type_text(self.elem, self.shape)

    @property
    def rank(self):
        return len(self.shape)

    @property
    def is_static(self):
        return not any(isinstance(size, Batch) for size in self.shape)


@dataclass(frozen=True)
class Statement:
    results: list
    text: str

    @property
    def names(self):
        return set(re.findall(r"%v\d+", self.text)) - {value.name for value in self.results}


@dataclass(frozen=True)
class Program:
    inputs: dict
    statements: list
    outputs: list
    functions: list
    options: tuple = ()

    def text(self):
        params = ", ".join(f"{value.name}: {value.type}" for value in self.inputs)
        names, types = (", ".join(getattr(value, part) for value in self.outputs) for part in ("name", "type"))
        body = "".join(f"  {statement.text}\n" for statement in self.statements)
        called = [text for name, text in self.functions if f"{name}(" in body or f"{name}}}" in body]
        return "".join([f"func.func @main({params}) -> ({types}) {{\n{body}  return {names} : {types}\n}}\n", *called])

    def pruned(self):
        """Without what the outputs do not need."""
        needed, kept = {value.name for value in self.outputs}, []
        for statement in reversed(self.statements):
            if any(value.name in needed and value not in self.inputs for value in statement.results):
                needed |= statement.names
                kept.append(statement)
        inputs = {value: data for value, data in self.inputs.items() if value.name in needed}
        return replace(self, inputs=inputs, statements=kept[::-1])


class Graph:
    def __init__(self, seed):
        self.rng, self.numpy = random.Random(seed), np.random.default_rng(seed)
        self.inputs, self.statements, self.functions = {}, [], []
        # What later moves may build on.
        self.pool = []
        self.count = 0
        self.batch = Batch(self.rng.randint(1, 4)) if self.chance(0.12) else None
        self.favourite = self.rng.choice(["f32"] * 12 + ANY)
        self.depth = 0

    def chance(self, probability):
        return self.rng.random() < probability

    def finish(self):
        used = set().union(*(statement.names for statement in self.statements))
        outputs = [value for value in self.pool if value.name not in used or self.chance(0.05)]
        return Program(self.inputs, self.statements, outputs or self.pool[-1:], self.functions)

    def fresh(self, elem, shape):
        self.count += 1
        return Value(f"%v{self.count}", elem, tuple(shape))

    def shape(self, rank=None):
        rank = self.rng.choice([0, 1, 1, 2, 2, 2, 3, 3, 4, 4, 4, 5, 6]) if rank is None else rank
        # Equal sizes let a swapped axis pass type inference.
        sizes = self.rng.choice([[3], [2, 4], [1, 2, 3], [1, 2, 3, 4, 5, 6, 8]]) if rank < 5 else [1, 2, 3]
        return [self.rng.choice(sizes) for _ in range(rank)]

    def data(self, elem, shape, span=None):
        dtype = np.dtype(ELEMENTS[elem])
        if span or elem == "i1":
            return np.asarray(self.numpy.integers(*(span or (0, 1)), shape, endpoint=True)).astype(dtype)
        if elem in INTEGERS:
            limits = np.iinfo(dtype)
            span = (limits.min, limits.max) if self.chance(0.25) else (max(limits.min, -9), 9)
            return np.asarray(self.numpy.integers(*span, shape, dtype, endpoint=True))
        values = np.asarray(self.numpy.normal(0, self.rng.choice([0.5, 1, 3]), shape))
        return np.asarray(np.round(values * 2) / 2 + 0.0 if self.chance(0.3) else values).astype(dtype)

    def input(self, elem, shape, span=None):
        value = self.fresh(elem, shape)
        self.inputs[value] = self.data(elem, [int(size) for size in shape], span)
        return value

    def constant(self, elem, data):
        data = np.asarray(data).astype(ELEMENTS[elem])
        value = self.fresh(elem, data.shape)
        self.statements.append(Statement([value], f"{value.name} = {constant(data)}"))
        return value

    def weight(self, elem, shape, span=None):
        if self.chance(0.2) or Batch(0) in shape:
            return self.input(elem, shape, span)
        return self.constant(elem, self.data(elem, shape, span))

    def pick(self, elems=ANY, ranks=range(7), dynamic=False, where=lambda _: True):
        """An earlier value, most often the last, or else a new input."""
        fits = [v for v in self.pool if v.elem in elems and v.rank in ranks and (dynamic or v.is_static) and where(v)]
        if fits and self.chance(0.92):
            return fits[-1] if self.chance(0.7) else self.rng.choice(fits)
        while True:
            shape = self.shape(self.rng.choice(ranks) if len(ranks) < 5 else None)
            if dynamic and shape and self.batch is not None:
                shape[0] = self.batch
            elem = self.favourite if self.favourite in elems else self.rng.choice([elems[0], *elems])
            if len(shape) in ranks and where(Value("", elem, tuple(shape))):
                return self.input(elem, shape)

    def like(self, x, elem=None):
        """A second operand for `x`: an earlier value, a new one, or one that is broadcast."""
        elem = elem or x.elem
        same = [value for value in self.pool if (value.elem, value.shape) == (elem, x.shape)]
        if same and self.chance(0.4):
            return self.rng.choice(same)
        if self.chance(0.25):
            return self.input(elem, x.shape)
        axes = [axis for axis in range(x.rank) if self.chance(0.4)] if self.chance(0.5) else [*range(x.rank)][-1:]
        return self.broadcast(self.weight(elem, [x.shape[axis] for axis in axes]), x.shape, axes)

    def keep(self, *values):
        self.pool += [value for value in values if 0 < math.prod(value.shape) <= MOST_ELEMENTS]
        if not self.pool:
            self.pool.append(self.input("f32", [2]))

    def ops(self, name, operands, types, attrs="", regions=()):
        results = [self.fresh(*each) for each in types]
        text = f'"{name if "." in name else f"stablehlo.{name}"}"({", ".join(x.name for x in operands)})'
        text += f" ({', '.join(regions)})" * bool(regions) + f" {{{attrs}}}" * bool(attrs)
        text += f" : ({', '.join(x.type for x in operands)}) -> ({', '.join(x.type for x in results)})"
        self.statements.append(Statement(results, f"{', '.join(x.name for x in results)} = {text}"))
        return results

    def op(self, name, *operands, elem=None, shape=None, attrs="", regions=()):
        """Numbers among the operands are broadcast. The result is like the first value unless told otherwise."""
        first = next((x for x in operands if isinstance(x, Value)), None)
        operands = [x if isinstance(x, Value) else self.full(first, x) for x in operands]
        return self.ops(
            name, operands, [(elem or first.elem, first.shape if shape is None else shape)], attrs, regions
        )[0]

    def block(self, types, build):
        """Parameters, body and results of a region. `build` may use outer values."""
        params = [self.fresh(*each) for each in types]
        outer, pool, self.statements = self.statements, list(self.pool), []
        self.depth += 1
        results = build(*params)
        self.depth -= 1
        body, self.statements, self.pool = "".join(f"    {s.text}\n" for s in self.statements), outer, pool
        returned = f"{', '.join(x.name for x in results)} : {', '.join(x.type for x in results)}"
        return ", ".join(f"{x.name}: {x.type}" for x in params), body, returned

    def region(self, types, build):
        params, body, returned = self.block(types, build)
        return f"{{\n  ^bb0({params}):\n{body}    stablehlo.return {returned}\n  }}"

    def reducer(self, name, elem):
        return self.region([(elem, ())] * 2, lambda a, b: [self.op(name, a, b)])

    def broadcast(self, x, shape, axes):
        return self.op("broadcast_in_dim", x, shape=shape, attrs=f"broadcast_dimensions = {array(axes)}")

    def full(self, x, number):
        return self.broadcast(self.constant(x.elem, number), x.shape, [])

    def transpose(self, x, order):
        return self.op("transpose", x, shape=[x.shape[axis] for axis in order], attrs=f"permutation = {array(order)}")

    def compare(self, direction, a, b, more=""):
        attrs = f"comparison_direction = #stablehlo<comparison_direction {direction}>{more}"
        return self.op("compare", a, b, elem="i1", attrs=attrs)

    def select(self, pred, a, b):
        return self.op("select", pred, a, b, elem=a.elem, shape=a.shape)

    def iota(self, elem, shape, axis):
        return self.op("iota", elem=elem, shape=shape, attrs=f"iota_dimension = {axis} : i64")

    def neutral(self, name, elem):
        dtype = ELEMENTS[elem]
        low, high = (-np.inf, np.inf) if elem in FLOATS else (0, 1)
        if elem in INTEGERS:
            low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        return self.constant(
            elem,
            {
                "multiply": 1,
                "maximum": low,
                "minimum": high,
                "and": ~np.zeros((), dtype) if elem not in FLOATS else 0,
            }.get(name, 0),
        )

    def reduce(self, name, x, axes, initial=None):
        shape = [size for axis, size in enumerate(x.shape) if axis not in axes]
        initial, attrs = initial or self.neutral(name, x.elem), f"dimensions = {array(axes)}"
        return self.op("reduce", x, initial, shape=shape, attrs=attrs, regions=[self.reducer(name, x.elem)])

    def across(self, name, x, axes):
        """A reduction that is broadcast back, in one step or through unit axes as JAX does."""
        kept = [axis for axis in range(x.rank) if axis not in axes]
        total = self.reduce(name, x, axes)
        if self.chance(0.5):
            return self.broadcast(total, x.shape, kept)
        units = [size if axis in kept else 1 for axis, size in enumerate(x.shape)]
        return self.broadcast(self.broadcast(total, units, kept), x.shape, range(x.rank))

    def order(self, rank):
        return self.rng.sample(range(rank), rank)

    def some_axes(self, rank):
        return sorted(self.rng.sample(range(rank), self.rng.randint(min(rank, 1), rank)))
