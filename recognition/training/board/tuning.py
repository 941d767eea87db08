"""Teaching the splitter some reviewed pages, while it goes on splitting other pages as it did."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator

from recognition.board.network import BoardNetwork
from recognition.ink.document import Document
from recognition.training.adapt.tuning import Losses, Recipe, Report, drift, frozen, tune
from recognition.training.board.pages import compose_page, jostled
from recognition.training.board.pieces import Piece, page_pieces
from recognition.training.board.stock import make_stock
from recognition.training.board.train import batch_of, example_of, losses_of

SPLITTER = Recipe(steps=150, rate=3e-4, hold=0.5)
CASE_STROKES, REPLAY_STROKES = 250, 350
"""The least in a step."""
MOST_STROKES = 600
"""Of a larger page, a step sees this many strokes round one."""
REPLAY_STOCK = 100


def adapt_splitter(
    network: BoardNetwork, truths: Sequence[Document], recipe: Recipe = SPLITTER, report: Report = lambda *_: None
) -> None:
    """Train in place on documents whose `diagrams` and `symbols` are the truth.

    A surveyor that holds the network must `forget` afterwards.
    """
    rng, teacher = np.random.default_rng(recipe.seed), frozen(network)
    pages, stock = page_pieces(truths), make_stock(REPLAY_STOCK, rng)
    cases = (example_of(jostled(_excerpt(pages[rng.integers(len(pages))], rng), rng)) for _ in range(10**9))
    replay = (example_of(compose_page(stock, rng)) for _ in range(10**9))

    def losses() -> Losses:
        taught = torch.stack(list(losses_of(network, batch_of(cases, CASE_STROKES)).values())).sum()
        batch = batch_of(replay, REPLAY_STROKES)
        new, old = (each(batch["strokes"], batch["near"], batch["pairs"].float()) for each in (network, teacher))
        return taught, drift(new[0], old[0]) + drift(new[1], old[1])

    tune(network, losses, recipe, report)


def _excerpt(page: Piece, rng: Generator) -> Piece:
    middles = page.samples.mean(axis=1)
    return page.rows(np.sort(np.argsort(abs(middles - middles[rng.integers(len(page))]))[:MOST_STROKES]))
