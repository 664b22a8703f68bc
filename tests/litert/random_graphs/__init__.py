"""Seeded random StableHLO programs, valid by construction and free of NaN as far as that is easy."""

from dataclasses import replace

from . import control, elementwise, images, indexing, layers, movement, reductions
from .graph import Graph

MOVES = [move for module in (control, elementwise, indexing, layers, movement, reductions) for move in module.MOVES]


LAYOUT_MOVES = [
    *[movement.transpose, movement.reshape] * 3,
    *[movement.broadcast, movement.slice_, movement.slice_, movement.concatenate, movement.pad, movement.reverse],
    *[elementwise.arithmetic, elementwise.arithmetic, elementwise.choice, reductions.reduce, reductions.cumulative],
    *[layers.dot, layers.dot, layers.convolution, layers.activation, layers.softmax, layers.normalization],
]
# From this seed on, graphs are long and full of ops that a layout passes through.
FIRST_LAYOUT_SEED = 1_000_000
# From this one on, they begin with a block of an image model.
FIRST_IMAGE_SEED = 2_000_000


def generate(seed):
    graph = Graph(seed)
    if seed >= FIRST_LAYOUT_SEED:
        graph.favourite = "f32"
        if seed >= FIRST_IMAGE_SEED:
            graph.rng.choice(images.MOVES)(graph)
        for _ in range(graph.rng.randint(0, 2) if seed >= FIRST_IMAGE_SEED else graph.rng.randint(6, 24)):
            graph.rng.choice(LAYOUT_MOVES)(graph)
        return replace(graph.finish(), options=("--target", "gpu" if seed % 2 else "cpu"))
    # A few kinds of move per graph, so that they meet each other and themselves.
    moves = graph.rng.sample(MOVES, graph.rng.randint(2, 6)) + graph.rng.sample(layers.COMPANIONS, 2)
    for _ in range(graph.rng.randint(2, 10)):
        graph.rng.choice(moves)(graph)
    return graph.finish()
