import gzip
import json

from hypothesis import given
from hypothesis import strategies as st

from annotation.campaigns import organising
from annotation.review import datasets
from annotation.review.findings import truth_of
from annotation.review.models import Dataset, Run
from recognition.ink.validate import clean
from tests.review.conftest import accepted, decide, person, submit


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
    assert len(downloaded(tom, before)) == 2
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


@given(st.lists(st.sampled_from("abcdefgh"), min_size=1, max_size=40), st.sets(st.sampled_from("abcdefgh")))
def test_held_out_writers_are_unseen_and_leave_some_to_train_on(writers, learnt):
    held = datasets.held_out_writers(writers, learnt)
    assert held < set(writers)
    assert held.isdisjoint(learnt)
    assert bool(held) == (len(set(writers)) >= 3 and not learnt.issuperset(writers))


def test_a_writer_who_was_held_out_is_learnt_from_once_others_come():
    assert datasets.held_out_writers(list("abcde"), set()) == {"e"}
    assert datasets.held_out_writers(list("abcdef"), set("abcd")) == {"f"}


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
