"""Ops that take positions as values, some of them out of range, and random bits."""

from dataclasses import dataclass

from .graph import ANY, FLOATS, array

RANKS = range(1, 5)


def index_type(g):
    return g.rng.choice(["i32"] * 5 + ["i64", "i8", "ui8", "ui32"])


def positions(g, elem, shape, size):
    span = (0, min(size, 99) - 1) if g.chance(0.4) else (0 if elem.startswith("u") else -2, min(size, 99) + 1)
    return g.input(elem, shape, span) if g.chance(0.6) else g.weight(elem, shape, span)


def dynamic_slice(g):
    x, elem = g.pick(ranks=RANKS), index_type(g)
    sizes, starts = [g.rng.randint(1, size) for size in x.shape], [positions(g, elem, [], size) for size in x.shape]
    if g.chance(0.5):
        g.keep(g.op("dynamic_slice", x, *starts, shape=sizes, attrs=f"slice_sizes = {array(sizes)}"))
    else:
        g.keep(g.op("dynamic_update_slice", x, g.weight(x.elem, sizes), *starts))


@dataclass
class Windows:
    """The dimension numbers that gather and scatter share, in the order of their attributes."""

    numbers: list
    indices: object
    sizes: list
    shape: list

    def attribute(self, kind, names):
        fields = ", ".join(f"{name} = {value}" for name, value in zip(names.split(), self.numbers, strict=True))
        return f"#stablehlo.{kind}<{fields}>"


def windows(g, x):
    batching = [axis for axis in range(x.rank)[1:] if g.chance(0.15)]
    free = [axis for axis in range(x.rank) if axis not in batching]
    indexed = g.rng.sample(free, g.rng.choice([1, g.rng.randint(1, len(free))]))
    collapsed = [axis for axis in free if g.chance(0.7 if axis in indexed else 0.1)]
    sizes = [size if g.chance(0.6) else g.rng.randint(1, size) for size in x.shape]
    sizes = [1 if axis in batching + collapsed else size for axis, size in enumerate(sizes)]
    batch = g.shape(g.rng.randint(0, 2) + len(batching))
    paired = g.rng.sample(range(len(batch)), len(batching))
    for own, axis in zip(paired, batching, strict=True):
        batch[own] = x.shape[axis]
    vector = len(batch) if g.chance(0.7) else g.rng.randint(0, len(batch))
    implicit = vector == len(batch) and len(indexed) == 1 and g.chance(0.3)
    shape = batch[:vector] + [len(indexed)] * (not implicit) + batch[vector:]
    indices = positions(g, index_type(g), shape, min(x.shape[axis] for axis in indexed))
    window = [sizes[axis] for axis in free if axis not in collapsed]
    axes = range(len(batch) + len(window))
    places = sorted(g.rng.sample(axes, len(window))) if g.chance(0.5) else list(axes[len(batch) :])
    for place, size in zip(places, window, strict=True):
        batch.insert(place, size)
    return Windows(
        [places, collapsed, batching, [own + (own >= vector) for own in paired], indexed, vector], indices, sizes, batch
    )


def gather(g):
    x = g.pick(ranks=RANKS)
    w = windows(g, x)
    names = "offset_dims collapsed_slice_dims operand_batching_dims start_indices_batching_dims start_index_map"
    attrs = f"dimension_numbers = {w.attribute('gather', names + ' index_vector_dim')}, slice_sizes = {array(w.sizes)}"
    g.keep(g.op("gather", x, w.indices, shape=w.shape, attrs=attrs))


def scatter(g):
    x = g.pick(ANY, RANKS)
    w = windows(g, x)
    name = g.rng.choice(
        ["set", "set", "add", "add", "multiply", "maximum", "minimum"] + ["subtract"] * (x.elem in FLOATS)
    )
    body = g.region([(x.elem, ())] * 2, lambda _, new: [new]) if name == "set" else g.reducer(name, x.elem)
    names = "update_window_dims inserted_window_dims input_batching_dims scatter_indices_batching_dims"
    attrs = "scatter_dimension_numbers = " + w.attribute(
        "scatter", names + " scatter_dims_to_operand_dims index_vector_dim"
    )
    g.keep(g.op("scatter", x, w.indices, g.weight(x.elem, w.shape), attrs=attrs, regions=[body]))


def random_bits(g):
    shape, elem = g.shape(g.rng.randint(0, 3)), g.rng.choice(["ui32", "ui32", "ui8", "ui16"])
    attrs = f"rng_algorithm = #stablehlo<rng_algorithm {g.rng.choice(['DEFAULT', 'THREE_FRY', 'PHILOX'])}>"
    state = g.input("ui64", [2], (0, 2**62))
    for _ in range(g.rng.randint(1, 2)):
        state, bits = g.ops("rng_bit_generator", [state], [("ui64", [2]), (elem, shape)], attrs)
        g.keep(bits)


MOVES = [random_bits, dynamic_slice, gather, gather, scatter, scatter]
