"""Placed symbols and pens, from the log to the exports."""

import json
import runpy

import pytest
from django.core.management import call_command

from recognition import InkError
from recognition.domains import DOMAINS, describe
from recognition.formats import EXPORTS, exports_for
from recognition.formats.thumbnail import thumbnail
from tests.clients import add, box, edit
from tests.processes import ROOT
from tests.server.test_api import imported
from tests.server.test_log import commit, dots

pytestmark = pytest.mark.usefixtures("inline_jobs")


def machine(prefix="", left=0, letter="a"):
    """It accepts one letter."""
    first, last = f"{prefix}p", f"{prefix}q"
    return [
        {"id": first, "kind": "state", "box": [left, 0, left + 60, 60], "text": "p"},
        {"id": last, "kind": "final_state", "box": [left + 200, 0, left + 260, 60], "text": "q"},
        {"id": f"{prefix}in", "kind": "initial_arrow", "target": first},
        {"id": f"{prefix}go", "kind": "arrow", "source": first, "target": last, "text": letter},
    ]


def long_machine(prefix, left, letter, more=50):
    """`machine`, with a tail of states that accept nothing."""
    placed, last = machine(prefix, left, letter), f"{prefix}q"
    for n in range(1, more + 1):
        name = f"{prefix}t{n}"
        placed += [
            {"id": name, "kind": "state", "box": [left + 200, 120 * n, left + 260, 120 * n + 60], "text": f"t{n}"},
            {"id": f"{name}in", "kind": "arrow", "source": last, "target": name, "text": "c"},
        ]
        last = name
    return placed


def verdict(api, path, word, **more):
    response = api.post(f"{path}/run", {"word": word, **more})
    assert response.status_code == 200, response.content
    return response.json()["accepted"]


def test_placed_symbols_are_moved_resized_erased_and_restored(drawing):
    node, wire = (
        {"id": "n", "kind": "process", "box": [0, 0, 9, 9]},
        {"id": "w", "kind": "wire", "path": [[0, 0], [5, 5]]},
    )
    commit(drawing, edit("add", placed=[node, wire]), edit("move", strokes=["n", "w"], dx=10, dy=1))
    commit(drawing, edit("resize", strokes=["n"], box=[10, 1, 50, 30]), edit("resize", strokes=["w"], box=[0, 0, 1, 1]))
    assert commit(drawing, edit("move", strokes=["n"], dx=-10, dy=0), edit("erase", strokes=["w"]))["placed"] == [
        node | {"box": [0, 1, 40, 30]}
    ]
    assert commit(drawing, edit("restore", strokes=["w"]))["placed"][1] == wire | {"path": [[10, 1], [15, 6]]}


def test_a_bent_stroke_keeps_its_id_is_analysed_afresh_and_is_undone_exactly(api, drawing):
    path, line = f"/api/drawings/{drawing.pk}", {"id": "a", "x": [n * 10.1 for n in range(21)], "y": [0.1] * 21}
    peak = [100.7 - 10 * abs(n - 10) for n in range(21)]
    bends = [edit("bend", strokes=["a"], dx=[0] * 21, dy=peak), edit("bend", strokes=["a"], dx=[1], dy=[1])]
    api.post(f"{path}/edits", {"edits": [add(line), *bends]})
    [bent] = api.get(f"{path}/export/json").json()["strokes"]
    assert (bent["x"], max(bent["y"]), len(bent["corners"])) == (line["x"], 0.1 + 100.7, 1)
    assert list(json.loads(drawing.result.body)["refits"]) == ["a"]
    assert commit(drawing, edit("bend", strokes=["a"], dx=[0] * 21, dy=[-y for y in peak]))["strokes"] == [line]


def test_an_amend_sets_and_removes_fields_unless_that_leaves_no_place(drawing):
    arrow = {"id": "w", "kind": "arrow", "source": "a", "path": [[0, 0]]}
    commit(drawing, edit("add", placed=[arrow]), edit("bend", strokes=["w"], dx=[1], dy=[2]))
    changes = [{"source": None}, {"source": None, "target": "b", "dashed": True}]
    assert commit(drawing, edit("amend", strokes=["w"], fields=changes[0]))["placed"] == [arrow | {"path": [[1, 2]]}]
    assert commit(drawing, edit("amend", strokes=["w"], fields=changes[1]))["placed"] == [
        {"id": "w", "kind": "arrow", "path": [[1, 2]], "target": "b", "dashed": True}
    ]


def test_moves_stop_at_the_edge_so_that_the_drawing_can_still_be_copied_and_read_back(api, drawing):
    path, names = f"/api/drawings/{drawing.pk}", ["a", "p"]
    far = [edit("move", strokes=names, dx=1e12, dy=-1e12) for _ in range(2)]
    api.post(f"{path}/edits", {"edits": [edit("add", strokes=[box(stroke_id="a")], placed=machine()[:1]), *far]})
    assert api.post(f"{path}/duplicate").status_code == 201
    [stroke] = api.get(f"{imported(api, api.get(f'{path}/export/json').content)}/export/json").json()["strokes"]
    assert (min(stroke["x"]), max(stroke["x"])) == (1e12 - 160, 1e12)
    back = [edit("move", strokes=names, dx=-1e12, dy=1e12) for _ in range(2)]
    assert commit(drawing, *back)["strokes"] == [box(stroke_id="a")]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (edit("add"), "strokes must be a list"),
        (edit("add", placed=[{"id": "n", "kind": "process"}]), "has no place"),
        (edit("add", placed=[{"id": "a b", "kind": "process", "box": [0, 0, 1, 1]}]), "id must be"),
        (edit("add", placed=[{"id": "d0", "kind": "process", "box": [0, 0, 1, 1]}]), "already has"),
        (edit("add", placed=[{"id": "n", "kind": "process", "box": [0, 0, 1, 1]}]), "limit is 10,000"),
        (add(box() | {"pen": {"colour": "red"}}), "must be a colour"),
        (edit("resize", strokes=["a", "b"], box=[0, 0, 1, 1]), "exactly one"),
        (edit("resize", strokes=["a"]), "4 numbers"),
        (edit("bend", strokes=["a"], dx=[0], dy=3), "dy must be a list"),
        (edit("amend", strokes=["a"], fields={"text": "x"}), "some of kind"),
        (edit("amend", strokes=["a"], fields={"kind": None}), 'no "kind"'),
    ],
    ids=range(11),
)
def test_a_bad_placed_symbol_or_pen_is_refused_with_the_cause(drawing, change, cause):
    commit(drawing, add(*dots(10_000 if "limit" in cause else 1)))
    with pytest.raises(InkError, match=cause):
        commit(drawing, change)


def test_placed_symbols_and_pens_survive_import_duplicate_and_export_whatever_their_ids(api):
    note = box(0, 400, "a note") | {"pen": {"kind": "note", "colour": "#ff0000"}}
    first = imported(api, {"strokes": [note], "placed": machine("é ")})
    copy = f"/api/drawings/{api.post(f'{first}/duplicate').json()['id']}"
    again = imported(api, api.get(f"{copy}/export/json").content)
    for path in (first, copy, again):
        assert [verdict(api, path, word) for word in ("a", "aa")] == [True, False]
        result = api.get(f"{path}/export/json").json()
        assert (result["strokes"][0]["pen"], len(result["placed"])) == (note["pen"], 4)


def test_an_import_with_placed_symbols_alone_is_recognised_listed_pictured_and_exported(api):
    path = imported(api, {"strokes": [], "placed": machine(letter="z")})
    assert api.get("/api/drawings?q=z").json()["results"][0]["recognised_as"] == "automaton"
    assert b">z</text>" in api.get(f"{path}/thumbnail").content
    for format in exports_for("automaton"):
        assert api.get(f"{path}/export/{format.name}").status_code == 200, format.name
    assert b"<read>z</read>" in api.get(f"{path}/export/jflap").content


@pytest.mark.parametrize("format", ["jflap", "drawio", "excalidraw"])
def test_another_programs_file_of_shapes_is_imported_and_runs(api, format):
    file = api.get(f"{imported(api, {'strokes': [], 'placed': machine()})}/export/{format}").content
    path = imported(api, file, f"machine{EXPORTS[format].suffix}")
    assert [verdict(api, path, word) for word in ("a", "aa")] == [True, False]
    assert b">a</text>" in api.get(f"{path}/thumbnail").content


def test_the_api_and_the_command_line_name_a_diagram(api, tmp_path, capsysbinary):
    page = {"strokes": [], "placed": long_machine("1", 0, "a") + long_machine("2", 5000, "b")}
    path = imported(api, page)
    left, right = (each["id"] for each in sorted(api.get(f"{path}/export/json").json()["diagrams"], key=_left))
    assert [verdict(api, path, "b", diagram=name) for name in (left, right)] == [False, True]
    assert api.post(f"{path}/run?diagram={right}", {"word": "b"}).json()["accepted"]
    assert "Name one of them" in api.post(f"{path}/run", {"word": "b"}).json()["detail"]
    assert "no diagram 'x'" in api.get(f"{path}/export/jflap?diagram=x").json()["detail"]

    stored = api.get(f"{path}/export/jflap?diagram={right}").content
    assert (b"<read>a<" in stored, b"<read>b<" in stored) == (False, True)
    assert api.post(f"/api/recognize?to=jflap&diagram={right}", page).content == stored
    (tmp_path / "page.json").write_text(json.dumps(page))
    call_command("recognize", tmp_path / "page.json", to="jflap", diagram=right)
    assert capsysbinary.readouterr().out.strip() == stored.strip()


def _left(diagram):
    return diagram["box"][0]


def test_a_new_meaning_in_one_file_runs_through_the_api(api):
    runpy.run_path(ROOT / "tests" / "server" / "toll_roads.py")
    try:
        path = imported(api, {"strokes": [], "placed": machine(letter="$12")})
        assert [diagram["type"] for diagram in api.get(f"{path}/export/json").json()["diagrams"]] == ["tolls"]
        assert api.post(f"{path}/run", {"cars": 3}).json() == {"takings": 36}
        assert "tolls" in [meaning["name"] for meaning in describe()["automaton"]["meanings"]]
    finally:
        del DOMAINS["automaton"].meanings["tolls"]


def test_the_editor_is_given_the_table_of_kinds(client):
    assert client.get("/", follow=True).context["config"]["notations"] == describe()


def test_a_thumbnail_shows_placed_shapes_and_typed_labels_as_text():
    label = {"id": "c", "type": "label", "strokes": [], "at": [0, 200], "text": "<b>&"}
    picture = thumbnail({"strokes": [], "placed": machine(), "corrections": [label]}).decode()
    assert picture.count("M") == 5, "two states, the ring of one, and two arrows"
    assert all(f">{text}</text>" in picture for text in ("p", "q", "a", "&lt;b&gt;&amp;"))
    assert "</text>" in thumbnail({"strokes": [], "corrections": [label]}).decode()


@pytest.mark.parametrize(
    "strokes", [[], [{"x": [3], "y": [3]}], [{"x": list(range(20_000)), "y": [0, 900] * 10_000}] * 20]
)
def test_a_thumbnail_is_small_whatever_the_ink(strokes):
    assert len(thumbnail({"strokes": strokes})) < 200_000
