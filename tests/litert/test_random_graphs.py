"""Random graphs give the same results as source, as converted by stepdown's account, and in LiteRT.

For a long run, which writes each finding shrunk to FOLDER:

    STEPDOWN=target/release/stepdown python tests/litert/test_random_graphs.py FOLDER --count 20000
"""

import argparse
import multiprocessing
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from random_graphs import FIRST_IMAGE_SEED, FIRST_LAYOUT_SEED, generate
from random_graphs.judge import HARMLESS, judge, save, shrink

BATCH = 50


@pytest.mark.parametrize(
    "first", [*range(0, 300, BATCH), FIRST_LAYOUT_SEED, FIRST_LAYOUT_SEED + BATCH, FIRST_IMAGE_SEED]
)
def test_random_graphs(first, tmp_path):
    outcomes = {seed: judge(generate(seed), tmp_path) for seed in range(first, first + BATCH)}
    assert {seed: outcome for seed, outcome in outcomes.items() if outcome.kind not in HARMLESS} == {}
    assert sum(outcome.kind == "pass" for outcome in outcomes.values()) >= 0.85 * BATCH


def try_seed(seed):
    with tempfile.TemporaryDirectory() as folder:
        return seed, judge(generate(seed), Path(folder))


def write_finding(seed, outcome, folder):
    with tempfile.TemporaryDirectory() as scratch:
        program, outcome = shrink(generate(seed), outcome, Path(scratch))
    path = folder / f"{outcome.kind}-{seed}.mlir"
    path.write_text(
        "".join(f"// {line}\n" for line in [" ".join(program.options), *outcome.detail.split("\n")]) + program.text()
    )
    save(path.with_suffix(".npz"), program.inputs.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--examples", type=int, default=2, help="findings to write for each message")
    parser.add_argument("--also", nargs="*", default=[], choices=HARMLESS, help="harmless outcomes to write too")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    kinds, signatures = Counter(), Counter()
    with multiprocessing.get_context("fork").Pool(args.jobs) as pool:
        for seed, outcome in pool.imap_unordered(try_seed, range(args.first, args.first + args.count), 8):
            kinds[outcome.kind] += 1
            signature = outcome.kind if outcome.kind in ("pass", "rounding", "nan") else outcome.signature
            signatures[signature] += 1
            # Wrong numbers have no message to tell their causes apart.
            room = args.examples * (10 if signature == outcome.kind else 1)
            if (outcome.kind not in HARMLESS or outcome.kind in args.also) and signatures[signature] <= room:
                print(f"seed {seed}: {signature}", flush=True)
                write_finding(seed, outcome, args.folder)
    for signature, count in signatures.most_common():
        print(f"{count:6} {signature}")
    print(dict(kinds))
    sys.exit(any(kind not in HARMLESS for kind in kinds))


if __name__ == "__main__":
    main()
