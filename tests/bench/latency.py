"""Usage: latency.py INPUTS.npz MODEL.tflite...

Prints each model's operators and latency as JSON. The models take turns on one thread, and the least CPU time of each
counts, so that other load on the machine falls on all alike.
"""

import json
import sys
import time

import numpy as np
from ai_edge_litert.interpreter import Interpreter

ROUNDS, SECONDS = 10, 4


def load(path: str, inputs: str) -> Interpreter:
    model = Interpreter(path, num_threads=1)
    model.allocate_tensors()
    with np.load(inputs) as arrays:
        for index, port in enumerate(model.get_input_details()):
            model.set_tensor(port["index"], arrays[f"input_{index}"])
    return model


def milliseconds(model: Interpreter) -> float:
    start = time.thread_time()
    model.invoke()
    return 1000 * (time.thread_time() - start)


def operators(model: Interpreter) -> int:
    return sum(op["op_name"] != "DELEGATE" for op in model._get_ops_details())


def main(inputs: str, *paths: str) -> None:
    models = [load(path, inputs) for path in paths]
    rounds: list[list[float]] = []
    while len(rounds) < ROUNDS or np.sum(rounds) < 1000 * SECONDS:
        rounds.append([milliseconds(model) for model in models])
    least = np.min(rounds, axis=0)
    print(json.dumps([{"operators": operators(model), "ms": ms} for model, ms in zip(models, least, strict=True)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
