"""Marking a page: nobody loses marks for a misreading."""

import gzip
import io
import json

import pytest
from django.core.management import CommandError, call_command

from recognition import InkError, export, mark, read, recognize
from recognition.training.corpus import load
from recognition.training.meaning.pages import bare
from tests.circuits.parts import built
from tests.formats import boards
from tests.programs.charts import SUM, chart

ENDS_IN_B = {"regex": "(a|b)*b"}


def machine(*more, **changes):
    placed = [{**symbol, **changes.get(symbol["id"].replace("-", ""), {})} for symbol in boards.machine()["placed"]]
    return recognize({"strokes": [], "placed": [*placed, *more]})


def test_a_wrong_answer_gets_its_shortest_counterexample():
    assert mark(machine(), ENDS_IN_B)["verdict"] == "right"
    verdict = mark(machine(qp={"text": "b"}, qq={"text": "a"}), ENDS_IN_B)
    assert (verdict["verdict"], verdict["request"]) == ("wrong", {"word": "ba"})


def test_it_is_unsure_if_another_answer_to_a_question_makes_it_right():
    either_way = machine(qp={"source": "p", "target": "q", "heads": 0})
    assert either_way["diagrams"][0]["questions"]
    assert mark(either_way, ENDS_IN_B)["verdict"] == "unsure"
    assert mark(either_way, {"regex": "bbb"})["verdict"] == "wrong"


def test_of_a_right_and_a_wrong_diagram_one_must_be_named():
    lone = boards.node("z", "final_state", 2000, 0, "z", (64, 64))
    page = machine(lone, {"id": "in2", "kind": "initial_arrow", "target": "z"}, boards.arrow("z", "z", text="a"))
    apart = {"id": "c", "type": "diagram", "strokes": ["z", "in2", "z-z"], "apart": ["p", "q"]}
    page = recognize({"strokes": [], "placed": page["placed"], "corrections": [apart]})
    assert mark(page, ENDS_IN_B)["verdict"] == "unsure"
    assert [mark(page, ENDS_IN_B, each["id"])["verdict"] for each in page["diagrams"]] == ["right", "wrong"]


def test_no_such_diagram_is_wrong_unless_there_is_ink_that_might_be_one():
    assert mark(chart(*SUM), ENDS_IN_B)["verdict"] == "wrong"
    assert (
        mark(recognize({"strokes": [{"x": [0, 9], "y": [0, 0]}], "domain": "circuit"}), ENDS_IN_B)["verdict"]
        == "unsure"
    )


@pytest.mark.parametrize("test, verdict", [("<i <= n?", "right"), ("<i < n?", "wrong")])
def test_a_program_is_compared_with_the_teacher_s_own(test, verdict):
    answer = chart([test if node.startswith("<") else node for node in SUM[0]], SUM[1])
    assert mark(answer, {"diagram": chart(*SUM)["diagrams"][0]})["verdict"] == verdict


@pytest.mark.parametrize("specification", [[], {}, {"regexp": "a"}, {"regex": "(a"}])
def test_a_malformed_specification_is_an_error_and_no_verdict(specification):
    with pytest.raises(InkError):
        mark(machine(), specification)


def test_the_command_gives_one_line_a_file_in_order(tmp_path):
    files = {"right.drawio": export(machine(), "drawio"), "photo.jpg": b"\xff\xd8\xff", "missing": None}
    files["wrong.jff"] = export(machine(qq={"text": "a"}), "jflap")
    for name, data in {**files, "spec.json": json.dumps(ENDS_IN_B).encode("utf-8-sig")}.items():
        if data:
            (tmp_path / name).write_bytes(data)
    paths, printed = [str(tmp_path / name) for name in files], io.StringIO()
    call_command("mark", tmp_path / "spec.json", *paths, stdout=printed)
    lines = [json.loads(line) for line in printed.getvalue().splitlines()]
    assert [line["file"] for line in lines] == paths and all(line["message"] for line in lines)
    assert [line["verdict"] for line in lines] == ["right", "unsure", "unsure", "wrong"]
    with pytest.raises(CommandError, match=r"right\.drawio: .*not valid JSON"):
        call_command("mark", *paths)


def test_students_jflap_files_get_the_verdict_that_jflap_implies(corpus):
    with gzip.open(corpus / "exercises/jflap-test.jsonl.gz") as lines:
        files = [json.loads(line) for line in lines]
    differing = []
    for file in files:
        words = {key: [w for w, yes in file["key"].items() if yes == (key == "accept")] for key in ("accept", "reject")}
        verdict = mark(recognize(read(file["jff"].encode())[0]), words)
        if verdict["verdict"] != ("right" if file["accepted"] == file["key"] else "wrong"):
            differing.append((file["id"], verdict["message"]))
    assert len(differing) <= 0.02 * len(files), differing


def test_real_homework_is_never_marked_against_what_was_drawn(corpus):
    own, changed = [], []
    for page in load("pages/homework-test", corpus):
        if len(page["truth"]) == 1:
            result, logic = recognize(bare(page)), {key: page["truth"][0][key] for key in ("inputs", "outputs")}
            own.append((mark(result, {"logic": logic})["verdict"], page["id"]))
            name, table = next(iter(logic["outputs"].items()))
            outputs = {**logic["outputs"], name: table[:-1] + "10"[int(table[-1])]}
            changed.append(mark(result, {"logic": {**logic, "outputs": outputs}})["verdict"])
    verdicts = [verdict for verdict, _ in own]
    print({each: (verdicts.count(each), changed.count(each)) for each in ("right", "unsure", "wrong")})
    assert [name for verdict, name in own if verdict == "wrong"] == [] and "right" not in changed
    assert verdicts.count("right") >= 0.7 * len(own)


@pytest.mark.parametrize(
    "specification, share",
    [
        ({"accept": ["b", "ab", "a", "ba"], "reject": ["", "bb"]}, 0.25),
        ({"accept": ["a"], "reject": ["", "aa"]}, 0),
        ({**ENDS_IN_B, "constraints": {"max_states": 1}}, 0.5),
        ({**ENDS_IN_B, "constraints": {"type": "pushdown"}}, 0),
        ({"regex": "a*b"}, 0),
    ],
)
def test_partial_credit_multiplies_the_lists_shares_and_halves_for_a_constraint(specification, share):
    verdict = mark(machine(), specification, partial=True)
    assert (verdict["verdict"], verdict["share"]) == ("wrong", share)


def test_each_run_and_each_output_earns_its_share():
    runs = [{"input": [n], "output": [total]} for n, total in [(1, 1), (2, 3), (3, 6), (4, 11)]]
    assert mark(chart(*SUM), {"runs": runs}, partial=True)["share"] == 0.75
    gates = {name: (name, {"A": "A", "B": "B"}) for name in ("or", "and")}
    half_adder = built("AB", gates, {"S": "or", "C": "and"})
    assert mark(half_adder, {"formula": "S = A ^ B; C = A & B"}, partial=True)["share"] == 0.5


def test_it_is_unsure_if_another_reading_earns_more():
    either_way = machine(qp={"source": "p", "target": "q", "heads": 0})
    specification = {"accept": ["b", "bab", "c"]}
    assert mark(either_way, specification)["verdict"] == "wrong"
    assert mark(either_way, specification, partial=True)["verdict"] == "unsure"
