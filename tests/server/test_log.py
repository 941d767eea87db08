import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from recognition import InkError
from sketchweb.drawings import log
from sketchweb.drawings.edits import clean_edit
from sketchweb.drawings.models import Drawing
from tests.clients import add, box, edit


def commit(drawing, *changes):
    log.append(drawing.pk, drawing.owner_id, [clean_edit(change) for change in changes])
    drawing.refresh_from_db()
    return log.fold(drawing.pk, drawing.revision).document()


def dots(count):
    return [{"id": f"d{n}", "x": [n], "y": [0]} for n in range(count)]


def test_undoing_a_move_and_an_erasure_gives_the_exact_ink_in_its_old_place(drawing):
    first, second = {"id": "a", "x": [0.1], "y": [0.7], "pressure": [0.5]}, box(stroke_id="b")
    commit(drawing, add(first, second), edit("move", strokes=["a"], dx=0.2, dy=1e6))
    assert commit(drawing, edit("erase", strokes=["a", "unknown"]))["strokes"] == [second]
    undone = commit(drawing, edit("restore", strokes=["a"]), edit("move", strokes=["a"], dx=-0.2, dy=-1e6))
    assert undone["strokes"] == [first, second]
    assert drawing.stroke_count == 2


def test_a_correction_said_again_goes_to_the_end_and_can_be_taken_back(drawing):
    one, two = ({"id": name, "type": "symbol", "strokes": ["a"], "kind": "data"} for name in "12")
    said = [edit("correct", correction=correction) for correction in (one, two, one)]
    assert commit(drawing, *said)["corrections"] == [two, one]
    assert commit(drawing, edit("uncorrect", correction="1"))["corrections"] == [two]


def test_a_client_cannot_supply_a_strokes_primitives(drawing):
    assert commit(drawing, add(box(stroke_id="a") | {"primitives": "mine"}))["strokes"] == [box(stroke_id="a")]


def test_a_stroke_id_is_used_once_and_a_refused_batch_leaves_nothing(drawing):
    commit(drawing, add(box(stroke_id="a")), edit("erase", strokes=["a"]))
    with pytest.raises(InkError, match="already has a stroke with the id a"):
        commit(drawing, add(box(stroke_id="b")), add(box(stroke_id="a")))
    assert commit(drawing)["strokes"] == []
    assert (drawing.revision, drawing.strokes.count()) == (2, 1)


def test_the_limit_on_strokes_counts_those_that_show(drawing):
    commit(drawing, add(*dots(10_000)))
    with pytest.raises(InkError, match="10,001 strokes; the limit is 10,000"):
        commit(drawing, add(box()))
    commit(drawing, edit("erase", strokes=["d0"]), add(box()))
    with pytest.raises(InkError, match="the limit is 10,000"):
        commit(drawing, edit("restore", strokes=["d0"]))


def test_a_full_history_says_how_to_go_on_and_that_works(drawing, api, monkeypatch):
    monkeypatch.setattr(log, "MAX_EDITS", 2)
    ink = commit(drawing, add(box()), add(box(300)))
    with pytest.raises(InkError, match="Duplicate it"):
        commit(drawing, add(box()))
    copy = Drawing.objects.get(pk=api.post(f"/api/drawings/{drawing.pk}/duplicate").json()["id"])
    assert commit(copy, add(box()))["strokes"][:2] == ink["strokes"]


def test_an_edit_reads_no_more_of_a_large_drawing_than_of_a_small_one(drawing):
    commit(drawing, add(*dots(500)))
    with CaptureQueriesContext(connection) as queries:
        log.append(drawing.pk, drawing.owner_id, [clean_edit(add(box()))])
    for query in queries:
        if query["sql"].startswith("SELECT"):
            plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {query['sql']}").fetchall())
            assert "key=?" in plan or "(id=?)" in plan, plan


def test_the_log_outlives_an_authors_account(drawing, bob):
    drawing.links.create(role="edit").members.create(user=bob)
    log.append(drawing.pk, bob.pk, [clean_edit(add(box()))])
    bob.delete()
    [entry] = json.loads(log.edits_message(*log.edits_since(drawing.pk, 0)))["edits"]
    assert (entry["author"], len(entry["strokes"])) == (None, 1)
