"""Errors, limits, traces and checks."""

import pytest

from recognition import InkError, run
from recognition.domains.flowchart.program import checking, machine, running
from tests.programs.charts import SUM, chart, straight


def forever(first, again):
    return chart(["(start", f"[{first}", "<true", again, "(end"], [(0, 1), (1, 2), (2, 3, "yes"), (3, 2), (2, 4)])


@pytest.mark.parametrize(
    "first, again, message",
    [
        ("x = 0", "[x = 1 / x", "divides by zero"),
        ("x = 2", "[x = x * x", "too large"),
        ("x = 9", "[x = x ^ x ^ x", "too large"),
        ("x = 2.0", "[x = x * x", "too large"),
        ("x = 'a'", "[x = x + x", "more than 10,000 characters"),
        ("x = 'a'", "[x = x * 2", "needs a number, and has the text “a”"),
        ("x = [1]", "[x = x[1]", "uses item 1 of x"),
        ("x = [1]", "[x[0] = x; print x", "nested more than two deep"),
        ("x = 0", "[x++; A[x] = 10 ^ 3000", "more memory than the limit"),
        ("x = 0", "~x", "prints more than the limit"),
    ],
)
def test_an_error_points_at_its_node(first, again, message):
    answer = run(forever(first, again), {"input": [], "trace": {"until": []}})
    assert (answer["state"], answer["problem"]["symbols"]) == ("error", ["sn3"])
    assert message in answer["problem"]["message"]


def test_a_run_past_its_step_limit_has_no_answer_yet(monkeypatch):
    monkeypatch.setattr(machine, "MAX_STEPS", 1000)
    with pytest.raises(InkError, match="no answer yet after 1,000 steps"):
        run(forever("x = 0", "[x++"), {"input": []})


def test_endless_recursion_meets_its_limit():
    with pytest.raises(InkError, match="nests more than 100 calls"):
        run(chart(["(f(n)", "(return f(n + 1)"]), {"input": ["1"]})


def test_a_trace_waits_for_input_and_then_has_every_step():
    result = chart(*SUM)
    waiting = run(result, {"input": [], "trace": {"until": []}})
    assert (waiting["state"], waiting["problem"]) == ("waiting", {"message": "n", "symbols": ["sn1"]})
    done = run(result, {"input": ["2"], "trace": {}})
    assert [row["node"] for row in done["rows"]] == [f"sn{k}" for k in (0, 1, 2, 3, 4, 3, 4, 3, 5, 6, 6)]
    assert done["rows"][-1]["variables"] == {"n": "2", "s": "3", "i": "3"}


def test_a_trace_stops_at_a_breakpoint_and_has_only_the_rows_near_it():
    answer = run(chart(*SUM), {"input": ["5000"], "trace": {"step": 2000, "until": ["sn4"]}})
    row = answer["rows"][answer["step"] - answer["first"]]
    assert (answer["state"], answer["step"], row["node"], row["variables"]["i"]) == ("paused", 2000, "sn4", "999")
    assert len(answer["rows"]) == running.ROWS_BEFORE + running.ROWS_AFTER + 1


def test_a_seed_fixes_the_random_numbers():
    result = straight("~random(1, 1000000)")
    first, again, other = (run(result, {"input": [], "seed": seed})["output"] for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("output, verdict", [("15.0", "right"), ("14", "wrong")])
def test_a_check_gives_the_run_that_differs(output, verdict):
    [diagram] = chart(*SUM)["diagrams"]
    runs = [{"input": ["1"], "output": ["1"]}, {"input": [5], "output": [output]}]
    found = checking.check(diagram, {"runs": runs}, [diagram])
    assert (found["verdict"], found.get("witness")) == (verdict, ["5"] if verdict == "wrong" else None)


def test_a_chart_with_two_starts_still_lists_its_other_obstacles():
    """Else a reading that cuts a chart in two would seem to mend them all."""
    result = chart(["[", "<", "[x = 1"], [(0, 2), (1, 2)])
    assert [each["message"] for each in run(result, {"input": [], "trace": {"step": 0}})["obstacles"]] == [
        "The chart could start at more than one place.",
        "The empty box needs a label.",
        "The empty diamond needs a label.",
        "The empty diamond has 1 exit, and needs two.",
    ]
