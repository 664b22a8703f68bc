"""Elementwise ops, with operands kept inside their domains."""

from .graph import ANY, FLOATS, INTEGERS, NUMBERS, SIGNED

EVERYWHERE = [
    "abs",
    "negate",
    "sign",
    "floor",
    "ceil",
    "round_nearest_even",
    "round_nearest_afz",
    "tanh",
    "logistic",
    "cbrt",
    "chlo.erf",
    "chlo.erfc",
    "chlo.atan",
    "chlo.asinh",
    "chlo.square",
]
BOUNDED = ["exponential", "exponential_minus_one", "sine", "cosine", "chlo.sinh", "chlo.cosh"]
POSITIVE = ["log", "log_plus_one", "sqrt", "rsqrt", "chlo.lgamma", "chlo.digamma"]
BELOW_ONE = ["tan", "chlo.asin", "chlo.acos", "chlo.atanh", "chlo.erf_inv"]
DIRECTIONS = ["EQ", "NE", "LT", "LE", "GT", "GE"]


def positive(g, x):
    return g.op("add", g.op("abs", x), 0.5)


def bounded(g, x, low, high):
    return g.op("minimum", g.op("maximum", x, low), high)


def float_function(g):
    x, name = g.pick(FLOATS, dynamic=True), g.rng.choice(EVERYWHERE + BOUNDED + POSITIVE + BELOW_ONE)
    if name in BOUNDED + BELOW_ONE:
        x = bounded(g, x, -5, 4) if name in BOUNDED else bounded(g, x, -0.9, 0.95)
    g.keep(g.op(name, positive(g, x) if name in POSITIVE else x))


def arithmetic(g):
    x = g.pick(NUMBERS, dynamic=True)
    other = g.rng.choice([0, 1, 2, 3]) if g.chance(0.25) else g.like(x)
    name = g.rng.choice(["add", "add", "subtract", "multiply", "multiply", "maximum", "minimum"])
    g.keep(g.op(name, *g.rng.sample([x, other], 2)))


def division(g):
    x, name = g.pick(NUMBERS, dynamic=True), g.rng.choice(["divide", "divide", "remainder"])
    divisor = g.rng.choice([1, 2, 3, 7, 16] + [-1, -4] * (x.elem in FLOATS + SIGNED))
    if g.chance(0.5):
        divisor = g.like(x)
        if x.elem in FLOATS or g.chance(0.8):
            divisor = g.select(g.compare("EQ", divisor, 0), g.full(x, 3), divisor)
    g.keep(g.op(name, x, divisor))


def power(g):
    x = g.pick(NUMBERS, dynamic=True)
    if x.elem in INTEGERS:
        g.keep(g.op("power", x, g.rng.randint(0, 5) if g.chance(0.5) else g.input(x.elem, x.shape, (0, 6))))
    elif g.chance(0.3):
        g.keep(g.op("atan2", x, positive(g, g.like(x))) if g.chance(0.3) else g.op("power", x, g.rng.randint(0, 3)))
    else:
        exponent = g.rng.choice([0.5, -0.5, -1, 1.5, 2, None])
        g.keep(g.op("power", positive(g, x), exponent or g.op("tanh", g.like(x))))


def bits(g):
    x = g.pick(INTEGERS, dynamic=True)
    name = g.rng.choice(
        ["and", "or", "xor", "not", "popcnt", "count_leading_zeros", "shift", "shift", "shift", "negate", "abs", "sign"]
    )
    if name == "shift":
        amount = g.rng.choice([0, 1, 7, 8, 31, 32, 70]) if g.chance(0.4) else g.input(x.elem, x.shape, (-2, 66))
        g.keep(g.op(g.rng.choice(["shift_left", "shift_right_logical", "shift_right_arithmetic"]), x, amount))
    elif name in ("and", "or", "xor"):
        g.keep(g.op(name, x, g.like(x)))
    else:
        g.keep(g.op(name if x.elem in SIGNED or name not in ("abs", "sign") else "not", x))


def logic(g):
    x, name = (
        g.pick(["i1"], dynamic=True),
        g.rng.choice(["and", "or", "xor", "not", "add", "multiply", "maximum", "minimum"]),
    )
    g.keep(g.op(name, x) if name == "not" else g.op(name, x, g.like(x)))


def choice(g):
    x = g.pick(dynamic=True)
    other = g.like(x)
    pred = g.compare(g.rng.choice(DIRECTIONS), x, other) if g.chance(0.7) else g.like(x, "i1")
    if g.chance(0.1):
        pred = g.weight("i1", [])
    g.keep(pred if g.chance(0.2) else g.select(pred, *g.rng.sample([x, other, g.like(x)], 2)))


def clamp(g):
    x = g.pick(NUMBERS, dynamic=True)
    if g.chance(0.5):
        low, high = (g.constant(x.elem, bound) for bound in g.rng.choice([(0, 6), (0, 1), (1, 4), (5, 2)]))
    else:
        low, high = g.like(x), g.like(x)
    g.keep(g.op("clamp", low, x, high, shape=x.shape))


def convert(g):
    x = g.pick(dynamic=True)
    if x.elem == "f32" and g.chance(0.15):
        g.keep(g.op("reduce_precision", x, attrs="exponent_bits = 5 : i32, mantissa_bits = 6 : i32"))
    elif g.chance(0.1):
        narrow = g.op("convert", x, elem="bf16")
        g.keep(g.op("convert", g.op("multiply", narrow, narrow), elem="f32"))
    else:
        elem = g.rng.choice(["f32", "i32", *ANY])
        # A half float holds little, and an overflow leads to NaN further on.
        g.keep(g.op("convert", bounded(g, x, 0, 99) if elem == "f16" and x.elem != "i1" else x, elem=elem))


def bitcast(g):
    x = g.pick(INTEGERS, range(5), dynamic=True)
    width, elem = int(x.elem.lstrip("ui")), g.rng.choice(INTEGERS)
    if (parts := width // int(elem.lstrip("ui"))) >= 1:
        narrow = g.op("bitcast_convert", x, elem=elem, shape=x.shape + (parts,) * (parts > 1))
        x = narrow if g.chance(0.6) else g.op("bitcast_convert", g.op("not", narrow), elem=x.elem, shape=x.shape)
    g.keep(x)


def complex_numbers(g):
    x = g.pick(["f32"], dynamic=True)
    a, b = (g.op("complex", *pair, elem="complex<f32>") for pair in ((x, g.like(x)), (positive(g, x), g.like(x))))
    z = g.op(g.rng.choice(["add", "subtract", "multiply", "divide"]), a, b)
    g.keep(g.op(g.rng.choice(["real", "imag", "abs"]), z, elem="f32"))


MOVES = [float_function, float_function, arithmetic, arithmetic, division, power, bits, logic, choice, clamp]
MOVES += [convert, bitcast, complex_numbers]
