import gzip
import json

import pytest

from annotation.campaigns import organising
from annotation.campaigns.models import Campaign
from annotation.review import datasets, sources
from annotation.review.claims import Claims, contradictions
from annotation.review.findings import truth_of
from annotation.review.models import Dataset, Run
from recognition.ink.validate import clean
from tests.campaigns.cast import Organiser, elbow, lines
from tests.clients import box, edit
from tests.review.conftest import accepted, called, change, decide, fresh, person, report, sent, sketch, submit, voted


def downloaded(who, dataset, name="training"):
    content = who.get(f"/review/datasets/{dataset.pk}/{name}.jsonl.gz").content
    return [clean(json.loads(line)) for line in gzip.decompress(content).splitlines()]


def test_a_dataset_holds_the_accepted_cases_and_is_split_by_writer(ann, case, tom):
    assert "nothing to freeze" in submit(tom, "/review/datasets/")
    people = [ann, ann, person("bo"), person("cy")]
    cases = [accepted(who, tom, left) for left, who in enumerate(people, 1)]
    assert "is frozen" in submit(tom, "/review/datasets/")
    training, held_out = (downloaded(tom, Dataset.objects.get(), name) for name in ("training", "held-out"))
    assert [document["id"] for document in training + held_out] == [each.name for each in cases]
    assert [document["writer"] for document in held_out] == [cases[-1].writer]
    assert training[0]["symbols"][0]["kind"] == "connection"
    assert "already holds exactly this" in submit(tom, "/review/datasets/")


def test_ink_that_is_trained_on_is_not_also_held_out(ann, tom):
    for who in (ann, person("bo"), person("cy")):
        accepted(who, tom)
    assert datasets.documents_of(datasets.freeze([], tom.user), "held-out") == []


def test_a_withdrawn_case_is_in_no_later_dataset_and_is_never_trained_on(ann, tom):
    kept, withdrawn = accepted(ann, tom), accepted(ann, tom, 9)
    before = datasets.freeze([], tom.user)
    ann.delete(f"/api/cases/{withdrawn.pk}")
    assert [document["id"] for document in downloaded(tom, datasets.freeze([], tom.user))] == [kept.name]
    assert len(downloaded(tom, before) + downloaded(tom, before, "held-out")) == 2
    assert "has since been withdrawn" in submit(tom, f"/review/datasets/{before.pk}/train/", effort="quick")
    assert not Run.objects.exists()
    assert "is deleted" in submit(tom, f"/review/datasets/{before.pk}/delete/")


def test_campaign_results_join_under_their_cases_writer(case, tom, campaign):
    decide(tom, case, "send", campaign=str(campaign.pk))
    organising.overrule(campaign.tasks.get(), tom.user, {"kind": "decision"})
    submit(tom, "/review/datasets/", campaigns=[campaign.pk])
    dataset = Dataset.objects.get()
    [document] = downloaded(tom, dataset)
    assert (document["writer"], [symbol["kind"] for symbol in document["symbols"]]) == (case.writer, ["decision"])
    assert list(dataset.cases.all()) == [case]


def kinds_of_a(dataset):
    """Every kind that the dataset gives the box at the origin."""
    documents = [each for side in ("training", "held-out") for each in datasets.documents_of(dataset, side)]
    return [symbol["kind"] for each in documents for symbol in each["symbols"] if symbol["strokes"] == [0]]


def test_of_two_accepted_cases_of_one_ink_the_later_decision_is_the_truth(ann, tom):
    first, second = (report(ann, sketch(ann, called(kind))) for kind in ("connection", "decision"))
    for case in (second, first):
        decide(tom, case, "accept")
    assert "1 left out, since another label" in submit(tom, "/review/datasets/")
    assert kinds_of_a(Dataset.objects.get()) == ["connection"]


def test_two_campaigns_that_disagree_teach_nothing_of_that_ink(ann, case, tom, campaign):
    rival = Campaign.objects.create(owner=tom.user, title="Again", kind="symbol", status="open")
    for each, kind in ((campaign, "decision"), (rival, "data")):
        sent(tom, case, each)
        voted(each, {"kind": kind})
    assert kinds_of_a(datasets.freeze([campaign], tom.user)) == ["decision"]
    assert "nothing to freeze" in submit(tom, "/review/datasets/", campaigns=[campaign.pk, rival.pk])


def test_a_drawing_that_only_grew_contradicts_nothing():
    def document(count, *groups):
        symbols = [{"id": str(strokes), "kind": kind, "strokes": strokes} for kind, strokes in groups]
        return Claims.of({"strokes": [box(place) for place in range(count)], "symbols": symbols})

    ring, rings = document(1, ("state", [0])), document(2, ("final_state", [0, 1]))
    assert contradictions([ring, rings, document(2, ("state", [0]), ("state", [1]))]) == {(1, 2)}


@pytest.mark.parametrize(
    ("action", "body", "said"),
    [
        ("reject", {}, "rejected"),
        ("reopen", {}, "corrected or decided anew"),
        ("save", {"draft": {"domain": "flowchart", "corrections": []}}, "corrected or decided anew"),
    ],
)
def test_a_dataset_whose_case_changed_is_not_trained_on(ann, tom, action, body, said):
    case = accepted(ann, tom)
    dataset = datasets.freeze([], tom.user)
    decide(tom, case, action, **body)
    assert f"{case} has since been {said}" in submit(tom, f"/review/datasets/{dataset.pk}/train/", effort="quick")
    assert not Run.objects.exists()
    decide(tom, fresh(case), "accept")
    assert not sources.outdated(datasets.freeze([], tom.user).sources)


def test_a_dataset_with_the_votes_of_somebody_excluded_since_is_not_trained_on(tom):
    organiser = Organiser(tom.user, voters=1)
    organiser.upload({"ink.jsonl": lines({"strokes": [elbow(n)]} for n in range(2))})
    organiser.set(status="open")
    organiser.people(1)[0].finish()
    dataset = datasets.freeze(list(Campaign.objects.all()), tom.user)
    organiser.upload({"more.jsonl": lines([{"strokes": [elbow(9)]}])})
    organiser.people(1)[0].finish()
    organiser.stand(2, "excluded")
    assert not sources.outdated(dataset.sources)
    organiser.stand(1, "excluded")
    assert "Results of “Elbows” have since" in submit(tom, f"/review/datasets/{dataset.pk}/train/", effort="quick")


def test_with_one_writer_whole_drawings_are_held_out(ann, tom):
    first = accepted(ann, tom)
    datasets.freeze([], tom.user)
    assert "cannot be promoted" in tom.get("/review/datasets/").text
    second = accepted(ann, tom, 9)
    change(first.drawing, ann, edit("move", strokes=["a", "b"], dx=5, dy=5))
    moved = report(ann, first.drawing)
    decide(tom, moved, "accept")
    dataset = datasets.freeze([], tom.user)
    sides = [[document["id"] for document in downloaded(tom, dataset, name)] for name in ("training", "held-out")]
    assert sides == [[first.name, moved.name], [second.name]]


def test_what_nobody_checked_is_not_taken_for_truth():
    analysis = {"corners": [0.5], "tangents": [], "primitives": [{"kind": "line", "start": 0, "end": 1}]}
    truth = truth_of(
        {
            "domain": "flowchart",
            "strokes": [{"id": name, "x": [0], "y": [0], **analysis} for name in "ab"],
            "corrections": [{"type": "corners", "strokes": ["b"]}],
            "symbols": [
                {"id": "sure", "kind": "text", "strokes": [0], "text": "yes"},
                {"id": "unsure", "kind": "text", "strokes": [1], "text": "n0", "doubtful": True},
            ],
        }
    )
    assert ["corners" in stroke for stroke in truth["strokes"]] == [False, True]
    assert [symbol.get("text") for symbol in truth["symbols"]] == ["yes", None]
