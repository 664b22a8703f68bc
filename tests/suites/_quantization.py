"""Calibration and held-out data for the shared models, and the error of a quantized file in LiteRT."""

import json
import os
import random
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from huggingface_hub import hf_hub_download

MODELS = Path(os.environ["STEPDOWN_LAB"]) / "models"
FORTUNES = Path("/usr/share/games/fortunes")
VOCABULARIES = {
    "minilm": "sentence-transformers/all-MiniLM-L6-v2",
    "torch_distilbert_sst2": "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
}


def sentences():
    """Short English texts from Debian's `fortunes`, in a fixed order."""
    files = sorted(path for path in FORTUNES.iterdir() if not path.suffix and "art" not in path.name)
    texts = {" ".join(text.split()) for path in files for text in path.read_text("latin-1").split("\n%\n")}
    plain = sorted(text for text in texts if 30 < len(text) < 300 and re.fullmatch(r"[\w ,.'?!;-]+", text, re.ASCII))
    return random.Random(0).sample(plain, 264)


def word_pieces(text, vocabulary, length):
    pieces = ["[CLS]"]
    for word in re.findall(r"[a-z0-9]+|\S", text.lower()):
        while word.strip("#"):
            piece = next(word[:end] for end in range(len(word), 0, -1) if word[:end] in vocabulary)
            pieces.append(piece)
            word = "##" + word[len(piece) :]
    ids = [vocabulary[piece] for piece in [*pieces[: length - 1], "[SEP]"]]
    return np.pad([ids, [1] * len(ids)], ((0, 0), (0, length - len(ids))))


def photos(which, shape):
    """ResNet-18's crops at another size, with channels first or last."""
    x = np.load(MODELS / f"torch_resnet18/{which}.npz")["input_0"]
    channels, size = (shape[1], shape[2]) if shape[1] in (1, 3) else (shape[3], shape[2])
    picked = np.linspace(0, 223, size).round().astype(int)
    x = x[:, :channels, picked][..., picked]
    return x if shape[1] in (1, 3) else x.transpose(0, 2, 3, 1)


def data(name):
    """Calibration and held-out samples: for each input, a stack along a new first axis."""
    with np.load(MODELS / name / "io.npz") as io:
        given = [io[f"input_{i}"] for i in range(sum(key.startswith("input") for key in io))]
    shape = given[0].shape
    if name in VOCABULARIES:
        words = Path(hf_hub_download(VOCABULARIES[name], "vocab.txt")).read_text().split("\n")
        vocabulary = {word: index for index, word in enumerate(words)}
        both = np.stack([word_pieces(text, vocabulary, shape[1]) for text in sentences()], 1)[:, :, None]
        return list(both[:, :64].astype(np.int32)), list(both[:, 64:].astype(np.int32))
    if len(given) == 1 and len(shape) == 4:
        return [[np.repeat(photos(which, shape)[:, None], shape[0], 1)] for which in ("calibration", "eval")]
    # Without real data: the model's one example, shifted along its last axis.
    stacks = [np.stack([np.roll(x, shift * (i == 0), -1) for shift in range(8)]) for i, x in enumerate(given)]
    return [x[::2] for x in stacks], [x[1::2] for x in stacks]


def save(path, stacks):
    np.savez(path, **{f"input_{i}": x for i, x in enumerate(stacks)})
    return path


def convert(name, out, *options):
    """The report."""
    source = next(
        path for file in ("model.mlirbc", "saved_model", "frozen.pb") if (path := MODELS / name / file).exists()
    )
    report = out.with_suffix(".json")
    command = [os.environ["STEPDOWN"], "convert", source, "-o", out, "--report", report, *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(report.read_text())


def convert_with_google(name, out, calibration):
    """Into int8. Gives the seconds that it took."""
    peer = Path(os.environ.get("STEPDOWN_SHARED", Path(__file__).parents[3] / "shared")) / "peers/google_convert.py"
    command = [MODELS.parent / "venv/quantizer/bin/python", peer, MODELS / name / "model.mlirbc", out]
    done = subprocess.run(
        [*command, "--quantize", "int8", "--calibration", calibration], capture_output=True, check=True
    )
    return json.loads(done.stdout.splitlines()[-1])["convert_seconds"]


@dataclass
class Run:
    """What a file gives on some samples: for each output a row per sample, and its quickest run."""

    outputs: list
    seconds: float
    size: int

    @staticmethod
    def of(path, stacks):
        runtime = Interpreter(str(path), num_threads=1)
        for slot, stack in zip(runtime.get_input_details(), stacks, strict=True):
            runtime.resize_tensor_input(slot["index"], stack.shape[1:])
        runtime.allocate_tensors()
        rows, seconds = [], np.inf
        for sample in zip(*stacks, strict=True):
            for slot, x in zip(runtime.get_input_details(), sample, strict=True):
                scale, zero = slot["quantization"]
                runtime.set_tensor(
                    slot["index"], np.clip(np.round(x / scale) + zero, -128, 127).astype("i1") if scale else x
                )
            start = time.process_time()
            runtime.invoke()
            seconds = min(seconds, time.process_time() - start)
            slots = [
                (runtime.get_tensor(slot["index"]), *slot["quantization"]) for slot in runtime.get_output_details()
            ]
            rows.append([((y.astype(float) - zero) * (scale or 1)).ravel() for y, scale, zero in slots])
        return Run([np.stack(output) for output in zip(*rows, strict=True)], seconds, path.stat().st_size)

    def decibels(self, exact):
        """The signal-to-noise ratio of the worst output."""
        pairs = zip(self.outputs, exact.outputs, strict=True)
        return min(10 * np.log10((x**2).sum() / max(((x - y) ** 2).sum(), 1e-30)) for y, x in pairs)

    def cosine(self, exact):
        """The least of any output on any sample."""
        pairs = zip(self.outputs, exact.outputs, strict=True)
        return min(((x * y).sum(1) / np.linalg.norm(x, axis=1) / np.linalg.norm(y, axis=1)).min() for y, x in pairs)

    def agreement(self, exact):
        return (self.outputs[0].argmax(1) == exact.outputs[0].argmax(1)).mean()
