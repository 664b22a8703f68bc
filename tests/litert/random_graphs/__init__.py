"""Seeded random StableHLO programs, valid by construction and free of NaN as far as that is easy."""

from . import control, elementwise, indexing, layers, movement, reductions
from .graph import Graph

MOVES = [move for module in (control, elementwise, indexing, layers, movement, reductions) for move in module.MOVES]


def generate(seed):
    graph = Graph(seed)
    # A few kinds of move per graph, so that they meet each other and themselves.
    moves = graph.rng.sample(MOVES, graph.rng.randint(2, 6)) + graph.rng.sample(layers.COMPANIONS, 2)
    for _ in range(graph.rng.randint(2, 10)):
        graph.rng.choice(moves)(graph)
    return graph.finish()
