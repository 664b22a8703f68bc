"""Loops, branches and calls, whose bodies use values from outside."""

from .elementwise import arithmetic
from .graph import NUMBERS, array


def changed(g, x):
    """Something of the type of `x` that does not grow much when it is repeated."""
    if g.depth < 2 and g.chance(0.15):
        return g.rng.choice([looped, branched])(g, x)
    if x.rank and g.chance(0.3):
        x = g.op("reverse", x, attrs=f"dimensions = {array(g.some_axes(x.rank))}")
    x = g.op(g.rng.choice(["add", "subtract", "multiply", "maximum"]), x, g.like(x))
    return g.op("tanh", x) if x.elem.startswith("f") else x


def looped(g, x):
    types, limit = [("i32", ()), (x.elem, x.shape)], g.weight("i32", [], (0, 4))

    def body(index, state):
        state = changed(g, state)
        if x.rank and x.is_static and g.chance(0.4):
            sizes, starts = [1, *x.shape[1:]], [index] + [g.constant("i32", 0)] * (x.rank - 1)
            row = g.op("dynamic_slice", x, *starts, shape=sizes, attrs=f"slice_sizes = {array(sizes)}")
            state = g.op("dynamic_update_slice", state, row, *starts)
        return [g.op("add", index, 1), state]

    regions = [g.region(types, lambda index, _: [g.compare("LT", index, limit)]), g.region(types, body)]
    return g.ops("while", [g.constant("i32", 0), x], types, regions=regions)[1]


def branched(g, x):
    name, selector = ("if", g.input("i1", [])) if g.chance(0.5) else ("case", g.input("i32", [], (-1, 3)))
    count = 2 if name == "if" else g.rng.randint(1, 3)
    regions = [g.region([], lambda: [x if g.chance(0.2) else changed(g, x)]) for _ in range(count)]
    return g.op(name, selector, elem=x.elem, shape=x.shape, regions=regions)


def loop(g):
    g.keep(looped(g, g.pick(NUMBERS, dynamic=True)))


def branch(g):
    g.keep(branched(g, g.pick(NUMBERS, dynamic=True)))


def call(g):
    x = g.pick(NUMBERS)
    params, body, returned = g.block(
        [(x.elem, x.shape)] * 2, lambda a, b: [g.op("subtract", g.op("multiply", a, 2), b)]
    )
    name = f"@f{len(g.functions)}"
    g.functions.append((name, f"func.func private {name}({params}) -> {x.type} {{\n{body}    return {returned}\n}}\n"))
    for _ in range(g.rng.randint(1, 2)):
        op, attrs = g.rng.choice([("func.call", "callee"), ("composite", 'name = "test.op", decomposition')])
        x = g.op(op, x, g.like(x), attrs=f"{attrs} = {name}")
    g.keep(g.op("optimization_barrier", x) if g.chance(0.3) else x)
    arithmetic(g)


MOVES = [loop, branch, call]
