"""JFLAP's files: what people wrote in it runs as it did there, and what is exported means the same."""

import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition import InkError, export, read, recognize, run
from recognition.domains.automaton.budget import Budget, OutOfSteps
from recognition.domains.automaton.comparing import compare
from recognition.domains.automaton.model import TITLES
from recognition.domains.automaton.placing import placed_machine
from recognition.domains.automaton.simulators import simulator
from tests.automata.machines import drawn, machines, words


def opened(data):
    [document] = read(data)
    return recognize(document)


def jff(type, *moves, more=""):
    """States 0 and 1, of which 1 is final. A move is its ends, then its fields as XML."""
    states = '<state id="0"><x>0</x><y>0</y><initial/></state><state id="1"><x>150</x><y>0</y><final/></state>'
    ways = "".join(f"<transition><from>{a}</from><to>{b}</to>{fields}</transition>" for a, b, fields in moves)
    return f"<structure><type>{type}</type><automaton>{states}{ways}{more}</automaton></structure>".encode()


def accepted(result, *listed):
    return [row["accepted"] for row in run(result, {"words": list(listed)})["results"]]


def test_students_files_give_jflaps_verdicts_or_say_why_not(corpus):
    with gzip.open(corpus / "exercises/jflap-test.jsonl.gz", "rt") as file:
        cases = [json.loads(line) for line in file]
    differing = []
    for case in cases:
        result = opened(case["jff"].encode())
        if result["problems"] or accepted(result, *case["accepted"]) != list(case["accepted"].values()):
            differing.append(case["id"])
            assert result["problems"] or "verdicts may differ" in " ".join(result["left_out"])
    assert len(differing) <= 0.02 * len(cases), differing


@pytest.mark.parametrize(
    "name, good, bad",
    [
        ("pushdown-1", "aabb", "aab"),
        ("pushdown-2", "abcc", "abc"),
        ("turing-1", "0011", "001"),
        ("turing-2", "abba", "ab"),
    ],
)
def test_real_files_run_and_come_back_unchanged(corpus, name, good, bad):
    result = opened((corpus / f"formats/jflap/{name}.jff").read_bytes())
    again = opened(export(result, "jflap"))
    assert result["diagrams"][0]["sure"] and accepted(result, good, bad) == [True, False]
    assert run(again, {"table": True}) == run(result, {"table": True})
    assert compare(again["automaton"], result["automaton"], length=5).equivalent


@settings(max_examples=50)
@given(st.sampled_from(list(TITLES)).flatmap(machines))
def test_an_export_means_the_same_under_jflaps_conventions(machine):
    result = recognize({"strokes": [], **placed_machine(machine)})
    again = opened(export(result, "jflap"))["automaton"]
    assert again["type"] == machine["type"]
    for word in words(result["automaton"]["alphabet"], 2):
        try:
            before = simulator(result["automaton"]).outcome(word, Budget("", 5000))
        except OutOfSteps:
            continue
        after = simulator(again).outcome(word, Budget(""))
        assert after.accepted == before.accepted and (machine["type"] == "turing" or after.output == before.output)


def test_a_marker_of_two_characters_becomes_jflaps_z():
    result = drawn([(0, "a,Z0/AZ0\na,A/AA", 0), (0, "b,A/ε", 1), (1, "b,A/ε", 1), (1, "ε,Z0/Z0", 2)], {2})
    assert b"<push>AZ</push>" in export(result, "jflap")
    assert accepted(opened(export(result, "jflap")), "aabb", "aab") == [True, False]


def test_a_bracket_is_written_as_a_range_of_one():
    data = export(drawn([(0, "[", 1), (1, "]", 2)], {2}), "jflap")
    assert b"<read>[[-[]</read>" in data and accepted(opened(data), "[]", "]") == [True, False]


@pytest.mark.parametrize(
    "data, good, bad, remark",
    [
        (jff("fa", (0, 1, "<read>[0-9]</read>")), "7", "a", None),
        (jff("fa", (0, 1, "<read>e</read>")), "e", "", None),
        (jff("fa", (0, 1, "<read>ab</read>")), "ab", "a", "a symbol at a time"),
        (jff("fa", (0, 1, "<read>coin</read>"), (1, 0, "<read>push</read>")), "coinpushcoin", "push", None),
        (jff("fa", (0, 1, "<read>a,b</read>")), "b", "ab", "as one string"),
        (jff("fa", (0, 1, "<read>λ</read>")), "λ", "", "ordinary symbol"),
        (jff("pda", (0, 1, "<read>ab</read><pop>Z</pop><push/>")), "ab", "b", "a symbol at a time"),
        (jff("turing", (0, 1, "<read>B</read><write/><move>S</move>")), "B", "", None),
        (jff("turing", (0, 1, "<read>!a</read><write>~</write><move>R</move>")), "", "a", "written out"),
        (jff("fa", (0, 1, "<read>a</read>"), more="<shading/>"), "a", "", "1 <shading> element"),
    ],
)
def test_jflaps_own_ways(data, good, bad, remark):
    result = opened(data)
    assert accepted(result, good, bad) == [True, False]
    assert remark in result["left_out"][0] if remark else "left_out" not in result


def test_a_note_stays_a_note():
    result = opened(jff("fa", (0, 1, "<read>a</read>"), more="<note><text>b</text><x>75</x><y>9</y></note>"))
    assert result["automaton"]["alphabet"] == ["a"] and "b" in [
        caption["text"] for caption in result["tidy"]["captions"]
    ]


def test_blocks_with_nothing_inside_are_states():
    data = jff("turing", (0, 1, "<read/><write/><move>S</move>"), more="<Machine0/>").replace(b"state", b"block")
    assert accepted(opened(data.replace(b"<initial/>", b"<tag>Machine0</tag><initial/>")), "") == [True]


@pytest.mark.parametrize(
    "data, message",
    [
        (jff("grammar"), "holds a grammar"),
        (jff("re"), "a regular expression"),
        (jff("abacus"), "the type “abacus”"),
        (jff("turing").replace(b"<automaton>", b"<tapes>2</tapes><automaton>"), "with 2 tapes"),
        (jff("turing", more='<block id="2"><tag>M</tag></block><M><state id="0"/></M>'), "building blocks"),
        (jff("turing", (0, 1, "<read>a,b}w</read><write>w</write><move>R</move>")), "variables"),
        (jff("turing", (0, 1, "<read>a</read><write>a</write><move>U</move>")), "must be L, R or S"),
        (jff("fa", (0, 7, "<read>a</read>")), "the state “7”"),
        (jff("fa", more='<state id="0"/>'), "an id of its own"),
        (jff("fa", (0, 1, "<read>[!-\U0002a000]</read>")), "limit is 20,000"),
        (b"<structure><type>fa</type></structure>", "no states"),
    ],
)
def test_anything_else_is_named(data, message):
    with pytest.raises(InkError, match=message):
        read(data)
