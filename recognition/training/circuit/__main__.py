"""python -m recognition.training.circuit: train the link network on the corpus, but for the writers set aside."""

import argparse
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from safetensors.numpy import save_file
from tqdm import tqdm

from recognition.training.circuit import sources
from recognition.training.circuit.examples import Examples, examples_of
from recognition.training.circuit.network import fit
from recognition.training.corpus import set_aside


def examples(known: list[sources.Known], rng: Generator) -> Examples:
    copies = [one for one in known for _ in range(one.copies)]
    return Examples.joined(
        [examples_of(one.sketch, one.circuit, rng.random(), rng) for one in tqdm(copies, disable=None)]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the shipped one is recognition/weights/links.safetensors")
    parser.add_argument("--composed", type=int, default=400, help="circuits, besides the real ones")
    parser.add_argument("--steps", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)
    rng = np.random.default_rng(options.seed)
    known = list(sources.composed(options.composed, rng))
    for name in sources.COPIES:
        known += sources.real(name, [document for document in sources.recognised(name) if not set_aside(document)])
    weights = fit(examples(known, rng), options.steps, rng)
    save_file({name: weight.astype(np.float16) for name, weight in weights.items()}, options.out)


if __name__ == "__main__":
    main()
