"""Cases of whole pages: several diagrams, notes and placed symbols."""

import json

import pytest

from annotation.campaigns.models import Campaign, Ink
from annotation.review import datasets
from annotation.review.models import Case, Evidence
from recognition.model import shipped_model
from recognition.training.adapt import bundle
from recognition.training.adapt.compare import errors_in
from sketchweb.drawings import library
from tests.campaigns.cast import Organiser, ok
from tests.clients import add, box, edit, new_id
from tests.review.conftest import called, change, decide, fresh, report, sent, voted


def said(type, *strokes, **fields):
    return {"id": new_id(), "type": type, "strokes": list(strokes), **fields}


def drawing_of(who, additions, *corrections):
    drawing = library.create(who.user)
    change(drawing, who, additions, *(edit("correct", correction=each) for each in corrections))
    return drawing


@pytest.fixture
def page(ann):
    """A note, a flowchart of a connection beside much hatching, and an automaton of a final state."""
    hatching = [{"id": f"h{n}", "x": [300 + n, 340 + n], "y": [0, 80]} for n in range(200)]
    names = [stroke["id"] for stroke in hatching]
    corrections = [
        said("note", "n"),
        said("symbol", *names, kind="other"),
        said("diagram", "a", *names, domain="flowchart", apart=["b"]),
        said("diagram", "b", domain="automaton", apart=["a"]),
        called("connection", "a"),
        called("final_state", "b"),
    ]
    ink = add(box(0, 3000, "n"), box(0, 0, "a"), box(3000, 0, "b"), *hatching)
    return report(ann, drawing_of(ann, ink, *corrections))


def summary(documents):
    return [
        (each["domain"], [(s["kind"], s["strokes"]) for s in each["symbols"] if s["kind"] != "other"])
        for each in documents
    ]


def test_each_diagram_is_a_training_document_and_notes_are_none(page, tom):
    config = tom.get(page.get_absolute_url()).context["config"]
    draft = {"domain": config["asked"], "corrections": config["result"]["corrections"]}
    assert draft["domain"] == "auto"
    ok(decide(tom, page, "accept", draft=draft))
    whole, *documents = datasets.documents_of(datasets.freeze([], tom.user), "training")
    assert [each["domain"] for each in whole["diagrams"]] == ["flowchart", "automaton"]
    assert summary(documents) == [("flowchart", [("connection", [0])]), ("automaton", [("final_state", [0])])]
    assert [each["strokes"][0]["x"][0] for each in documents] == [0, 3000]
    assert {(each.domain, each.kind) for each in page.findings.all()} >= {
        ("flowchart", "connection"),
        ("automaton", "final_state"),
    }
    for domain, found in (("flowchart", [page]), ("automaton", [page]), ("circuit", [])):
        assert list(tom.get(f"/review/?status=any&domain={domain}").context["page"]) == found


def test_voters_choose_among_the_kinds_of_each_symbols_own_diagram(page, tom, campaign):
    sent(tom, page, campaign)
    voted(campaign, lambda task: {"kind": "state" if "state" in task["choices"] else "decision"})
    answers = {
        each["strokes"][0]: each["correction"]["kind"]
        for each in tom.get(fresh(page).get_absolute_url()).context["crowd"]
    }
    assert answers.items() >= {"a": "decision", "b": "state"}.items()


def test_an_uploaded_result_is_asked_about_diagram_by_diagram_under_the_canvass_titles(page, tom):
    organiser, result = Organiser(tom.user, kind="symbol", access="anyone"), page.evidence.current()
    ok(organiser.upload({"page.json": json.dumps(result).encode()}))
    assert [(ink.domain, len(ink.strokes)) for ink in Ink.objects.order_by("pk")] == [
        ("flowchart", 201),
        ("automaton", 1),
    ]
    flowchart, automaton = (organiser.get(f"/tasks/{organiser.tasks()[n]['id']}")["question"] for n in (0, -1))
    assert (flowchart["titles"]["data"], automaton["titles"]["initial_arrow"]) == ("Input or output", "Start arrow")
    organiser.put(0, "ruling", {"kind": "terminator"})
    assert "Start or end" in tom.get(Campaign.objects.get().tasks.first().get_absolute_url()).text
    refused = organiser.upload({"odd.json": json.dumps(result | {"diagrams": [{"domain": "x"}]}).encode()})
    assert refused.status_code == 400 and "diagrams" in refused.json()["detail"]


def test_the_corrections_of_a_page_stay_with_its_case_but_no_typed_name(ann, rita):
    kept = [
        said("diagram", "a", "b", domain="circuit"),
        said("note", "n"),
        said("junction", "a", "b", positions=[0.1, 0.2], joined=False),
        said("detail", "a", name="heads", value=2),
        said("setting", "a", name="type", value="logic"),
    ]
    typed = [said("setting", "a", name="name", value="secret"), said("detail", "a", name="title", value=["secret"])]
    case = report(ann, drawing_of(ann, add(box(0, 0, "a"), box(9, 9, "b"), box(0, 900, "n")), *kept, *typed))
    assert [{**each, "lapsed": None} for each in case.evidence.corrected["corrections"]] == [
        {**each, "lapsed": None} for each in kept
    ]
    assert "secret" not in json.dumps(list(Evidence.objects.values()))
    assert "whether wires join" in rita.get(case.get_absolute_url()).text


def test_a_correction_that_changes_no_symbol_is_shared_too(ann):
    ann.put("/api/sharing", {"sharing": True})
    drawing = drawing_of(ann, add(box(0, 0, "a"), box(0, 200, "b")), said("detail", "a", name="dashed", value=True))
    change(drawing, ann, edit("domain", domain="flowchart"))
    assert ann.post(f"/api/drawings/{drawing.pk}/share-corrections").status_code == 201
    assert not Case.objects.get().findings.exclude(stage="").exists()


def test_placed_symbols_come_along_without_their_words_and_can_be_trained_beside(ann, tom, tmp_path, monkeypatch):
    placed = [
        {"id": "0", "kind": "process", "box": [0, 200, 160, 280], "text": "secret", "details": {"name": "secret"}},
        {"id": "link", "kind": "arrow", "source": "a", "target": "0"},
        {"id": "gone", "kind": "data", "box": [0, 400, 160, 480]},
    ]
    drawing = drawing_of(ann, edit("add", strokes=[box(0, 0, "a")], placed=placed), called("connection"))
    change(drawing, ann, edit("erase", strokes=["gone"]))
    case = report(ann, drawing)
    held = json.dumps(list(Evidence.objects.values()))
    assert "secret" not in held and "gone" not in held
    ok(decide(tom, case, "accept", draft={"domain": "flowchart", "corrections": [called("connection")]}))
    [document] = datasets.documents_of(datasets.freeze([], tom.user), "training")
    assert summary([document]) == [("flowchart", [("connection", [0])])]
    assert document["placed"][1] == {"id": "p1", "kind": "arrow", "source": "0", "target": "p0"}
    assert [error.kind for error in errors_in(document, shipped_model())[1]] == ["connection"]
    monkeypatch.setattr(bundle, "MSVM_GENERATED", 1)
    assert bundle.adapt([document], None, tmp_path, effort=0.003) == ["Symbols"]
