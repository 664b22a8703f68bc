"""Shapes, slices, gathers and scatters."""

import numpy as np
import tensorflow as tf
from draw import case, raw


@case()
def shapes(d):
    x = d.floats(d.shape(2))
    sizes = tf.shape(x, d.pick(tf.int32, tf.int64))
    facts = (
        sizes,
        raw("Size", x),
        raw("Rank", x),
        *raw("ShapeN", [x, x[0]]),
        sizes // 2,
        sizes % 3,
        tf.reduce_prod(sizes),
    )
    return *facts, tf.reshape(x, [sizes[0], -1]), tf.fill(tf.concat([sizes[:1], [3]], 0), x[(0,) * len(x.shape)])


@case()
def reshape(d):
    shape = d.shape(2)
    x, rank = d.floats(shape), len(shape)
    wide = tf.expand_dims(x, axis := d.axis(rank + 1))
    moved = (
        tf.transpose(x, d.rng.permutation(rank)),
        tf.reverse(x, np.int32(d.axes(rank))),
        tf.tile(x, d.ints(rank, 1, 3)),
    )
    spread = tf.broadcast_to(x, tf.broadcast_dynamic_shape(tf.shape(x), [2] + [1] * rank))
    return wide, tf.squeeze(wide * 2, axis), *moved, spread, tf.roll(x, d.ints(2, -7, 7), [0, -1])


@case()
def join(d):
    shape = [2, 6, *d.shape(0, 2)]
    x, y, rank = d.floats(shape), d.floats(shape), len(shape)
    joined = (
        tf.concat([x, y, x], d.axis(rank)),
        raw("Concat", d.int(0, rank - 1), [x, y]),
        tf.stack([x, y], d.axis(rank + 1)),
    )
    return *joined, *tf.unstack(x, axis=1), *tf.split(x, d.pick(2, 3), 1), *tf.split(y, [1, -1, 2], 1 - rank)


@case("0", "1", "2", "3")
def strided_slice(d, _):
    shape = d.ints(d.int(1, 4), 3, 6)

    def bound():
        return d.pick(None, d.int(-7, 7))

    index = [d.int(-3, 2) if d.int(0, 3) == 0 else slice(bound(), bound(), d.pick(1, 1, 2, -1, -2)) for _ in shape]
    cut = d.int(0, len(index))
    index[cut : cut + d.int(0, 2)] = d.pick([...], [None, ...], [..., None])
    y = d.floats(shape)[tuple(index)]
    return tf.concat([tf.reshape(y, [-1]), [1.0]], 0), tf.shape(y)


@case()
def slice_by_data(d):
    x, at = d.floats([6, 5]), d.integers([], 0, 2)
    step = d.pick(1, 2, -1)
    return (
        x[:, at - 2],
        x[: at + 1],
        x[at + 2 :: step, 1:],
        tf.slice(x, [at, 1], [3, -1]),
        tf.slice(x, [1, at], [2, -1]),
    )


@case()
def slice_update(d):
    return raw("TensorStridedSliceUpdate", d.floats([3, 6]), [0, d.int(0, 1)], [3, 6], [1, 2], d.floats([3, 3]))


@case("CONSTANT", "REFLECT", "SYMMETRIC")
def pad(d, mode):
    shape = d.ints(d.int(1, 4), 3, 5)
    return tf.pad(d.floats(shape), [d.ints(2, 0, 2) for _ in shape], mode, d.pick(0, 1.5) if mode == "CONSTANT" else 0)


@case()
def blocks(d):
    size, block, edges = d.int(2, 3), d.ints(2, 1, 3), d.ints(2, 0, 1)
    x = d.floats([2, 6, 6, size * size * 2])
    paddings = [[edge, step - edge] for edge, step in zip(edges, block, strict=True)]
    batched = tf.space_to_batch(x, block, paddings)
    old = raw(
        "BatchToSpace", raw("SpaceToBatch", x, [[1, 1], [0, 2]], block_size=2) * 2, [[0, 1], [1, 0]], block_size=2
    )
    return (
        tf.nn.depth_to_space(x, size),
        tf.nn.space_to_depth(x, size),
        batched,
        tf.batch_to_space(batched + 1, block, paddings),
        old,
    )


@case()
def generators(d):
    ids = d.integers(shape := d.shape(1, 3), -1, 4, d.pick(np.int32, np.int64))
    count = tf.shape(ids)[0]
    codes = tf.one_hot(ids, 4, 2.0, -1.0, d.pick(-1, d.int(0, len(shape))))
    ranges = tf.range(d.int(-2, 0), count * 3, d.int(1, 3)), tf.range(count, -1, -1), tf.range(0.5, 4.0, 0.7)
    return codes, *ranges, raw("LinSpace", d.floats([]), 3.0, d.int(1, 5)), tf.sequence_mask(ids, 5), tf.eye(count)


@case()
def ranges_by_data(d):
    lengths = d.integers([3], 1, 5)
    return tf.sequence_mask(lengths), tf.range(lengths[0], -1, -d.int(1, 2)), tf.range(0.0, d.uniform([], 1, 3), 0.5)


@case()
def diagonals(d):
    x, k = d.floats([2, *d.ints(2, 3, 5)]), d.int(-2, 2)
    part = tf.linalg.diag_part(x, k=k)
    band = tf.linalg.band_part(x, d.int(-1, 2), d.int(-1, 2))
    return band, part, tf.linalg.diag(part, k=k, padding_value=7), tf.linalg.set_diag(x, part * 2, k=k)


@case("0", "1")
def gather(d, _):
    shape = d.ints(d.int(1, 4), 2, 4)
    axis = d.int(0, len(shape) - 1)
    batch = d.int(0, axis)
    indices = d.integers([*shape[:batch], *d.shape(0, 2)], 0, shape[axis] - 1, d.pick(np.int32, np.int64))
    return raw("GatherV2", d.floats(shape), indices, axis - len(shape) * d.flag(), batch_dims=batch)


@case()
def gather_nd(d):
    x, batch = d.floats([3, 3, 4, 2]), d.int(0, 1)
    indices = d.integers([3, *d.shape(0, 2), d.int(1, 2)], 0, 2)
    reverse = tf.reverse_sequence(x, d.integers([3], 0, 3), *d.pick((1, 0), (2, 0), (0, 1)))
    return tf.gather_nd(x, indices, batch), raw("Gather", x, indices), reverse


@case("Update", "Add", "Sub", "Min", "Max")
def scatter(d, kind):
    depth, shape = d.int(1, 2), [4, 4, 3]
    indices = np.stack([d.rng.permutation(4)[:3] if kind == "Update" else d.ints(3, 0, 1) for _ in range(depth)], 1)
    indices, updates = d.input(np.int32(indices)), d.floats([3, *shape[depth:]])
    return raw(f"TensorScatter{kind}", d.floats(shape), indices, updates), tf.scatter_nd(indices, updates, shape)


@case("Sum", "Prod", "Min", "Max")
def segments(d, kind):
    shape = d.shape(1, 2)
    return raw(f"UnsortedSegment{kind}", d.floats([*shape, 2]), d.integers(shape, -1, 3), 5)


@case()
def counts(d):
    ids = d.integers([3, 6], 0, 6)
    dense = raw("DenseBincount", ids, 5, tf.zeros([0]), binary_output=d.flag())
    order = d.input(np.int32(d.rng.permutation(5)))
    sparse = raw("SparseToDense", order[:3, None], [6], d.floats([3]), 0.5, validate_indices=False)
    stitched = tf.dynamic_stitch([[2, 0], [[1, 3], [0, 4]]], [d.floats([2, 3], True), d.floats([2, 2, 3], True)])
    return dense, raw("Bincount", ids[0], 7, d.floats([6], True)), tf.math.invert_permutation(order), sparse, stitched


@case()
def search(d):
    edges, x = d.input(np.sort(d.rng.integers(0, 9, [2, 6]).astype(np.int32))), d.integers([2, 4], 0, 9)
    return tf.searchsorted(edges, x, d.pick("left", "right")), raw("Bucketize", x, boundaries=[1.0, 4.0, 4.5])


@case()
def selection(d):
    x, ids = d.floats([5, 3]), d.integers([9], 0, 4)
    kept = tf.boolean_mask(x, x[:, 0] >= tf.reduce_mean(x[:, 0]))
    filled = tf.pad(kept, [[0, 5 - tf.shape(kept)[0]], [0, 0]])
    return tf.where(x > -1), kept * 2, filled, *tf.unique(ids), *raw("ListDiff", ids, [1, 2])
