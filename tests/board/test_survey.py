"""What is kept from an earlier sight of a page saves work, and changes no answer."""

import numpy as np
import pytest

from recognition import recognize
from recognition.board import survey
from recognition.board.features import key_of
from recognition.board.survey import Surveyor
from recognition.ink.geometry import points_of
from recognition.model import shipped_model
from recognition.sketrack.recogniser import Recogniser
from recognition.training.board.writing import paragraph
from tests.board.pages import column, drawing, named, strokes_of, writer

PIECES = {name: drawing(name) for name in ("automaton", "flowchart", "circuit")}
PAGE = column(**PIECES, **{"n" * n: strokes_of(paragraph(writer(n))) for n in range(1, 7)}, gap=120)
LINES = [points_of(stroke) for stroke in PAGE]
EDITS = {
    "one more": (LINES[:-1], LINES),
    "erased": (LINES, LINES[:20] + LINES[23:]),
    "the first erased": (LINES, LINES[1:]),
    "put back": (LINES[:50] + LINES[51:], LINES),
    "moved": (LINES, [line + 300 * (10 < row < 30) for row, line in enumerate(LINES)]),
    "reordered": (LINES, LINES[:5] + LINES[30:] + LINES[5:30]),
}


def seen(surveyor, lines):
    return surveyor.survey(lines, [*map(key_of, lines)], np.zeros(len(lines), dtype=bool))


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_page_is_surveyed_as_at_first_sight(edit, monkeypatch):
    (before, after), network = EDITS[edit], shipped_model().surveyor.network
    afresh, surveyor, sampled, sample = seen(Surveyor(network), after), Surveyor(network), [], survey.sample
    seen(surveyor, before)
    monkeypatch.setattr(survey, "sample", lambda lines: sampled.extend(lines) or sample(lines))
    assert seen(surveyor, after).strokes == pytest.approx(afresh.strokes, abs=1e-3)
    assert len(sampled) < 20


@pytest.mark.parametrize("name", [*PIECES, "nnn"])
def test_one_more_stroke_studies_its_diagram_alone_and_gives_what_starting_afresh_gives(name, monkeypatch):
    last = named(PAGE, name)[-1]
    page = sorted(PAGE, key=lambda stroke: stroke["id"] == last)
    shipped_model().forget()
    before = recognize({"strokes": page[:-1]})
    studied, study = [], Recogniser.study
    monkeypatch.setattr(Recogniser, "study", lambda self, ink, *rest: studied.append(ink) or study(self, ink, *rest))
    grown = recognize({"strokes": [*before["strokes"], page[-1]]}, reuse=True)
    assert {stroke["id"].rstrip("0123456789") for ink in studied for stroke in ink} <= {name} & set(PIECES)
    shipped_model().forget()
    keys = ("id", "kind", "strokes", "source", "target", "owner", "text")
    symbols = [[[*map(s.get, keys)] for s in result["symbols"]] for result in (grown, recognize({"strokes": page}))]
    assert symbols[0] == symbols[1]
