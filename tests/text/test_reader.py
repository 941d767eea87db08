"""The shipped reader."""

import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.ink.cache import Cache
from recognition.text.priors import PRIORS
from recognition.text.reader import Reader
from recognition.text.trace import trace
from recognition.training.corpus import load
from recognition.training.text.evaluate import figures, outcomes, plain
from tests.text.conftest import write
from tests.text.test_ink import inks, moved


@pytest.mark.parametrize("tool", ["pen", "mouse"])
@pytest.mark.parametrize(
    ("role", "text"),
    [
        ("statement", "i = i + 1"),
        ("statement", "x <= 0?"),
        ("statement", "T[i]"),
        ("statement", "read the\nnext number"),
        ("branch", "yes"),
        ("state", "q0"),
        ("state", "{q1,q2}"),
        ("transition", "0,1"),
        ("transition", "a,b"),
        ("transition", "ε"),
        ("transition", "λ"),
        ("port", "Cin"),
    ],
)
def test_labels_are_read(read, role, text, tool):
    assert read(write(text, tool=tool), role).lower() == text.lower()


def test_a_subscript_stays_in_its_name(read):
    assert read(write("q") + moved(write("2", height=11), 13, 14), "state") == "q2"


def test_a_bar_over_a_port_is_a_prime(read):
    assert read([*write("A"), np.array([[-9.0, -15], [9, -15.5]])], "port") == "A'"


def test_a_fraction_reads_as_a_division(read):
    ink = [*moved(write("a + b"), 0, -17), np.array([[-45.0, 0], [45, 1]]), *moved(write("2"), 0, 17)]
    assert plain(read(ink, "statement")) == "(a+b)/2"


def test_dots_and_bars_may_come_last(read):
    ink = write("limit it")
    assert read(sorted(ink, key=lambda stroke: np.ptp(stroke[:, 1]) < 5)) == "limit it"


def test_a_line_longer_than_a_window_is_read_whole(read):
    text = "read the next number and add one more before you go back to the start of the sheet"
    assert plain(read(write(text))) == plain(text)


def test_a_line_reads_the_same_in_any_company(reader):
    paths = [trace(write(text)) for text in ("a", "some more words here", "b", "start", "x = 10") * 3]
    for path, together in zip(paths[:5], reader.log_probabilities(paths), strict=False):
        assert np.exp(together) == pytest.approx(np.exp(reader.log_probabilities([path])[0]), abs=1e-3)


def test_the_network_reads_as_it_was_trained_to(reader):
    path = trace(write("x = 10"))
    [served] = reader.log_probabilities([path])
    training = Reader(copy.deepcopy(reader.network), reader.words)
    training.network.train()
    assert np.exp(training.log_probabilities([path])[0]) == pytest.approx(np.exp(served), abs=1e-4)


def test_only_changed_lines_reach_the_network(reader, monkeypatch):
    seen, run = [], reader.log_probabilities
    monkeypatch.setattr(reader, "log_probabilities", lambda paths: seen.append(len(paths)) or run(paths))
    cache, start, stop = Cache(100), write("start"), write("stop")
    first = reader.read([start, stop], ["free", "free"], cache)
    assert reader.read([start, stop], ["free", "free"], cache) == first
    reader.read([moved(start, 300, 40), stop], ["free", "statement"], cache)
    reader.read([start, stop + moved(write("now"), 0, 34)], ["free", "free"], cache)
    assert seen == [2, 1]


@given(inks, st.sampled_from(list(PRIORS)))
def test_any_ink_gets_ranked_readings(reader, ink, role):
    [readings] = reader.read([ink], [role], Cache(10))
    confidences = [reading["confidence"] for reading in readings]
    assert readings[0]["text"]
    assert confidences == sorted(confidences, reverse=True)
    assert 0 <= sum(confidences) <= 1.005


@pytest.mark.parametrize("lines", [80, 300])
def test_a_label_longer_than_a_document_may_hold_is_left_unread(read, lines):
    line = write("read the next")
    assert read([stroke for row in range(lines) for stroke in moved(line, 0, 40 * row)]) == "?"


def test_a_drawing_may_have_no_labels(reader):
    assert reader.read([], [], Cache(10)) == []


@pytest.mark.parametrize(
    ("name", "characters", "labels", "gap"),
    [
        ("handwriting/words-test", 95.4, 85.5, 3),
        ("handwriting/characters-test", 86, 86.5, 3),
        ("handwriting/formulas-test", 97.5, 81.5, 9),
        ("flowcharts/fca-test", 93, 82, 5),
    ],
)
def test_real_writers_are_read_with_honest_confidence(reader, corpus, name, characters, labels, gap):
    found = figures(outcomes(reader, load(name, corpus)))
    assert found["characters_right"] >= characters
    assert found["labels_right"] >= labels
    assert found["calibration_error"] <= gap
