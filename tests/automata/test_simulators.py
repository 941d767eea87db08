"""Each simulator against one that follows the definitions with no cleverness, and what a run shows."""

from itertools import pairwise

import pytest
from hypothesis import given, settings

from recognition import run
from recognition.domains.automaton.budget import Budget, OutOfSteps
from recognition.domains.automaton.model import moves_of
from recognition.domains.automaton.simulators import simulator
from tests.automata.machines import BALANCED, INCREMENT, LOOPS_ON_B, TWO_ONES, TWO_ONES_MOORE, drawn, machines, words

WORDS = words("ab", 3)


def parts(machine):
    moves = [(way["source"], *rule, way["target"]) for way, rule in moves_of(machine)]
    return moves, *([state["id"] for state in machine["states"] if state[key]] for key in ("initial", "final"))


def outcome(machine, word, limit=10**6):
    return simulator(machine).outcome(word, Budget("", limit))


def everything_from(starts, after):
    seen, fresh = set(), set(starts)
    while fresh:
        seen |= fresh
        fresh = {following for each in fresh for following in after(*each)} - seen
    return seen


@given(machines("finite"))
def test_a_finite_automaton_accepts_where_some_path_does(machine):
    moves, initial, finals = parts(machine)

    def after(state, rest):
        return [(to, rest[len(read) :]) for at, read, to in moves if at == state and rest.startswith(read)]

    arrows = {way["id"]: way for way in machine["transitions"]}
    for word in WORDS:
        reached = everything_from([(state, word) for state in initial], after)
        accepted = any((state, "") in reached for state in finals)
        assert outcome(machine, word).accepted == accepted
        steps = simulator(machine).trace(word, 0, Budget(""))["steps"]
        assert [set(s["states"]) for s in steps] == [
            {q for q, r in reached if r == word[n:]} for n in range(len(word) + 1)
        ]
        if accepted:
            path = [arrows[arrow] for step in steps for arrow in step["path"]["arrows"]]
            assert all(first["target"] == second["source"] for first, second in pairwise(path))
            assert steps[-1]["path"]["state"] in finals and (not path or path[0]["source"] in initial)


@given(machines("mealy") | machines("moore"))
def test_a_machine_with_output_gives_what_its_table_says(machine):
    moves, outputs = parts(machine)[0], {state["id"]: state.get("output", "") for state in machine["states"]}
    for word in WORDS:
        state, output, finished = "p", outputs["p"], True
        for letter in word:
            if not (finished := any(fits := [move for move in moves if move[:2] == (state, letter)])):
                break
            state = fits[0][-1]
            output += outputs[state] or fits[0][2]
        found = outcome(machine, word)
        assert ("".join(found.output), found.accepted) == (output, finished)


@settings(max_examples=120)
@given(machines("pushdown"))
def test_a_pushdown_automaton_accepts_where_some_run_does(machine):
    moves, _, finals = parts(machine)

    def after(state, rest, stack):
        return [
            (to, rest[len(read) :], push + stack[len(pop) :])
            for at, read, pop, push, to in moves
            if at == state and rest.startswith(read) and stack.startswith(pop)
        ]

    def accepts(state, rest, stack):
        return (
            not rest
            and {"final": state in finals, "empty": not stack, "both": state in finals and not stack}[
                machine["acceptance"]
            ]
        )

    for word in WORDS[:11]:
        start = "p", word, machine["bottom"]
        # No search can show that a run does not exist, so an acceptance is checked by replaying its path.
        if outcome(machine, word).accepted:
            followed = [step["branches"][0] for step in simulator(machine).trace(word, 0, Budget(""))["steps"]]
            path = [(each["state"], word[each["position"] :], "".join(each["stack"])) for each in followed]
            assert path[0] == start and accepts(*path[-1])
            assert all(second in after(*first) for first, second in pairwise(path))
        else:
            reached = everything_from([start], lambda *each: after(*each) if len(each[2]) < 6 else [])
            assert not any(accepts(*each) for each in reached)


@settings(max_examples=100)
@given(machines("turing"))
def test_a_turing_machine_ends_as_its_branches_do(machine):
    moves, _, finals = parts(machine)

    def after(state, tape, head):
        for at, read, write, move, to in moves:
            if (at, read) == (state, tape[head]) and not (state in finals and machine["acceptance"] == "enter"):
                moved = head + "LSR".index(move) - 1
                yield to, tape[:head] + write + tape[head + 1 :], max(moved, 8 * (machine["tape"] == "one-way"))

    for word in WORDS[:9]:
        level, steps = (
            {("p", "_" * 8 + word + "_" * 9, 8)},
            simulator(machine).trace(word, 0, Budget("", 5000))["steps"],
        )
        for count in range(8):
            assert count >= len(steps) > 3 or set(steps[count]["states"]) == {state for state, _, _ in level}
            following = {each for branch in level for each in after(*branch)}
            ends = {
                tape.strip("_") for state, tape, head in level if state in finals and not any(after(state, tape, head))
            }
            if ends or not following:
                found = outcome(machine, word)
                assert (found.accepted, found.moves) == (bool(ends), count)
                assert "".join(found.output) in (ends or {tape.strip("_") for _, tape, _ in level})
                break
            level = following
        else:
            with pytest.raises(OutOfSteps):
                outcome(machine, word, limit=7)


def test_a_pushdown_run_shows_the_stack_and_the_other_branches():
    answer = run(drawn(*BALANCED), {"word": "0011"})
    stacks = ["".join(step["branches"][0]["stack"]) for step in answer["steps"]]
    assert answer["accepted"] and stacks == ["", "$", "0$", "00$", "00$", "0$", "$", ""]
    assert len(answer["steps"][2]["branches"]) == 2 and all("path" in step for step in answer["steps"])
    assert run(drawn(*BALANCED), {"word": "011"})["message"] == "Rejected at symbol 3. No branch can read “1” there."


def test_a_left_recursive_grammar_gets_a_verdict():
    result = drawn([(0, "ε,ε→E$", 1), (1, "ε,E→E+a\nε,E→a\na,a→ε\n+,+→ε", 1), (1, "ε,$→ε", 2)], {2})
    rows = run(result, {"words": ["a+" * 60 + "a", "a+" * 60]})["results"]
    assert [row["accepted"] for row in rows] == [True, False]


def test_outputs_step_by_step():
    assert run(drawn(*TWO_ONES), {"word": "0111"})["output"] == list("0011")
    assert [step["output"] for step in run(drawn(*TWO_ONES_MOORE), {"word": "11"})["steps"]] == ["0", "0", "1"]


def test_inputs_of_several_bits_may_be_run_together():
    adder = drawn([(0, "00/0\n01,10/1", 0), (0, "11/0", 1), (1, "00/1", 0), (1, "01,10/0\n11/1", 1)])
    assert [run(adder, {"word": word})["output"] for word in ("11 01 00", "110100", ["11", "01", "00"])] == [
        list("001")
    ] * 3


def test_a_turing_run_shows_its_tape():
    answer = run(drawn(*INCREMENT), {"word": "11"})
    assert (answer["accepted"], answer["output"], answer["moves"]) == (True, list("100"), 6)
    assert answer["steps"][3]["branches"] == [{"state": "s2", "position": 1, "tape": ["1", "1"], "head": 1}]


def test_a_long_run_comes_in_windows_that_fit_together():
    result, word = drawn(*INCREMENT), "1" * 200
    first, later, last = (run(result, {"word": word, "from": start}) for start in (0, 250, 402))
    assert (first["more"], later["more"], later["first"]) == (True, False, 250)
    assert first["steps"][250:] == later["steps"][:50] and last["steps"] == later["steps"][-1:]


def test_a_run_past_the_limit_has_no_answer_yet_and_spares_the_other_words():
    answer = run(drawn(*LOOPS_ON_B), {"word": "ab"})
    assert answer["accepted"] is None and answer["message"].startswith("No answer yet") and answer["more"]
    assert [row["accepted"] for row in run(drawn(*LOOPS_ON_B), {"words": "b\naa"})["results"]] == [None, True]
