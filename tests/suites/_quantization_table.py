"""Prints the size, error and latency in LiteRT of every mode on the shared models, or on those named.

It takes minutes, so it is run by hand, with the lab's `jax` environment and $STEPDOWN and $STEPDOWN_LAB set.
"""

import sys
import tempfile
from pathlib import Path

from _quantization import MODELS, Run, convert, data, save

MODES = ("fp16", "weight-int8", "weight-int4", "dynamic", "int8", "int16x8")
FLOOR_DB = 10
CALIBRATED, HELD_OUT = 8, 8


def row(name, folder):
    calibration, held_out = (
        [x[:count] for x in stacks] for stacks, count in zip(data(name), (CALIBRATED, HELD_OUT), strict=True)
    )
    options = "--calibration", save(folder / "x.npz", calibration), "--floor-db", "off"
    convert(name, folder / "float.tflite", "--no-check")
    exact = Run.of(folder / "float.tflite", held_out)
    yield f"`{name}`"
    for mode in MODES:
        report = convert(name, folder / "q.tflite", "--quantize", mode, *options)
        # LiteRT's 16-bit kernels can take seconds for a sample.
        count = 2 if mode == "int16x8" else HELD_OUT
        ours = Run.of(folder / "q.tflite", [x[:count] for x in held_out])
        decibels = ours.decibels(Run([y[:count] for y in exact.outputs], 0, 0))
        is_stopped = any(output["decibels"] < FLOOR_DB for output in report["quantization"]["outputs"] if output)
        yield f"{ours.size / exact.size:.0%}, {decibels:.0f} dB{' †' * is_stopped}, {ours.seconds / exact.seconds:.1f}x"


def main():
    print(f"| Model | {' | '.join(f'`{mode}`' for mode in MODES)} |\n{'|---' * (len(MODES) + 1)}|")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or sorted(path.name for path in MODELS.iterdir()):
            print(f"| {' | '.join(row(name, Path(folder)))} |", flush=True)


if __name__ == "__main__":
    main()
