"""Holds the accuracy and size of real int8 models, measured in LiteRT on data outside the calibration set."""

import sys
import tempfile
from pathlib import Path

from _quantization import Run, convert, convert_with_google, data, save


def runs(name, folder, *options):
    """The float model's, the quantized one's, and the held-out samples."""
    calibration, held_out = data(name)
    convert(name, folder / "float.tflite", "--no-check")
    convert(
        name,
        folder / "int8.tflite",
        "--quantize",
        "int8",
        "--calibration",
        save(folder / "x.npz", calibration),
        *options,
    )
    return Run.of(folder / "float.tflite", held_out), Run.of(folder / "int8.tflite", held_out), held_out


def ahead_of_google(name, folder):
    exact, ours, held_out = runs(name, folder, "--aim-db", "off", "--floor-db", "off")
    convert_with_google(name, folder / "google.tflite", folder / "x.npz")
    theirs = Run.of(folder / "google.tflite", held_out)
    for who, run in (("stepdown", ours), ("Google", theirs)):
        print(f"{name}, {who}: {run.decibels(exact):.2f} dB, {run.size} bytes, {1e3 * run.seconds:.1f} ms")
    return ours.decibels(exact) >= theirs.decibels(exact) + 3 and ours.size <= 1.01 * theirs.size


def keeps(name, folder, holds):
    exact, ours, _ = runs(name, folder)
    figures = f"{ours.decibels(exact):.1f} dB, least cosine {ours.cosine(exact):.4f}, {ours.agreement(exact):.1%} agree"
    print(f"{name}: {figures}, {ours.size / exact.size:.1%} of the size")
    return holds(ours, exact) and ours.size <= 0.3 * exact.size


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        passed = [
            ahead_of_google(name, folder) for name in ("torch_resnet18", "torch_resnet50", "torch_mobilenet_v3_small")
        ]
        passed.append(keeps("minilm", folder, lambda ours, exact: ours.cosine(exact) >= 0.99))
        passed.append(
            keeps(
                "torch_distilbert_sst2",
                folder,
                lambda ours, exact: ours.decibels(exact) >= 20 and ours.agreement(exact) >= 0.98,
            )
        )
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
