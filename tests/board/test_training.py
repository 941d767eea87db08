"""Composing pages, learning from them, and floors on real ink."""

from dataclasses import replace

import numpy as np
import pytest

from recognition import InkError, load_model, recognize
from recognition.board.network import BoardNetwork
from recognition.board.survey import Surveyor
from recognition.model import BOARD_FILE, SHIPPED, bundle_files, shipped_model
from recognition.training.board import evaluate, figures
from recognition.training.board.pages import compose_page
from recognition.training.board.pieces import diagram_piece, page_piece
from recognition.training.board.stock import make_stock
from recognition.training.board.train import train_board
from recognition.training.board.tuning import SPLITTER, adapt_splitter
from recognition.training.corpus import load, set_aside
from recognition.training.metrics import Tally
from tests.board.pages import column, drawing, named, said, strokes_of, writer


@pytest.fixture(scope="module")
def stock():
    return make_stock(50, np.random.default_rng(0))


def test_composed_pages_are_split(stock):
    rng, tally = np.random.default_rng(0), Tally()
    for page in (compose_page(stock.all_drawn(), rng, 4) for _ in range(40)):
        evaluate.count(page, evaluate.split_of(page, shipped_model().surveyor), tally)
    assert tally.percent("strokes") > 97 and tally.percent("shapes") > 70


@pytest.mark.parametrize("name", ["flowcharts/fca-train", "circuits/homework-train"])
def test_real_diagrams_by_set_aside_writers_stay_whole_as_they_grow(corpus, name):
    drawings, tally = [*map(diagram_piece, filter(set_aside, load(name)))], Tally()
    for piece in drawings:
        evaluate.count(piece, evaluate.split_of(piece, shipped_model().surveyor), tally)
    for piece in drawings[:: len(drawings) // 3]:
        evaluate.replay(piece, shipped_model().surveyor, tally)
    assert tally.percent("strokes") > 99.7 and tally.percent("shapes") > 97
    assert sum(map(tally.percent, evaluate.UPSETS)) < 3


def test_training_from_scratch_learns_and_leaves_a_checkpoint(stock, tmp_path):
    network, losses = BoardNetwork([*shipped_model().surveyor.network.notations], 32, 32, 1), []
    train_board(network, stock, tmp_path / BOARD_FILE, lambda _, seen: losses.append(seen["joined"]), steps=30)
    assert np.mean(losses[-5:]) < np.mean(losses[:5])
    assert BoardNetwork.load(tmp_path / BOARD_FILE).config == network.config


def is_split_rightly(truth, surveyor):
    page, tally = page_piece(truth), Tally()
    evaluate.count(page, evaluate.split_of(page, surveyor), tally)
    return all(tally.percent(name) == 100 for name in ("strokes", "whole", "notation"))


def test_a_reviewers_correction_is_learnt_and_other_pages_keep_their_split():
    strokes = column(a=drawing("automaton"), t=strokes_of(figures.sequence(writer(1))), gap=200)
    corrections = said({"type": "diagram", "strokes": named(strokes, "t"), "domain": "flowchart"})
    truth = recognize({"strokes": strokes, "corrections": corrections})
    other = recognize({"strokes": column(c=drawing("circuit"), t=strokes_of(figures.table(writer(3))))})
    network = BoardNetwork.load(SHIPPED / BOARD_FILE)
    assert not is_split_rightly(truth, Surveyor(network))
    adapt_splitter(network, [truth], replace(SPLITTER, steps=40, rate=6e-4))
    assert is_split_rightly(truth, Surveyor(network)) and is_split_rightly(other, Surveyor(network))
    assert page_piece(truth).diagram.max() == 1


def test_pages_with_no_truth_are_refused():
    with pytest.raises(InkError, match="No drawing in the data"):
        adapt_splitter(BoardNetwork.load(SHIPPED / BOARD_FILE), [{"strokes": drawing("circuit")}])


def test_a_model_with_no_splitter_uses_the_shipped_one(tmp_path):
    for path in bundle_files():
        if path.name != BOARD_FILE:
            (tmp_path / path.name).symlink_to(path)
    assert len(recognize({"strokes": drawing("automaton")}, load_model(tmp_path))["diagrams"]) == 1
