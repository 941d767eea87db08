"""Marking a flowchart against runs that a teacher gave, or against those of the teacher's own chart."""

import random
from typing import cast

from recognition.domains.base import Board, Json, Verdict
from recognition.domains.flowchart.program import values
from recognition.domains.flowchart.program.linking import Program, program_of
from recognition.domains.flowchart.program.machine import Machine
from recognition.domains.flowchart.program.running import failure_of, lines_of
from recognition.ink.document import Diagram, InkError
from recognition.ink.validate import check_count

MAX_RUNS = 100
"""In a specification."""
TRIALS, LARGEST_TRIED, LONGEST_TRIAL = 12, 12, 15
"""With no "inputs", a teacher's chart is given this many lists of whole numbers from 0 to the largest."""


def check(diagram: Diagram, specification: Json, board: Board) -> Verdict:
    """docs/flowcharts.md has the specifications."""
    runs = specification["runs"] if "runs" in specification else _runs_of(specification)
    if runs is None:
        return {
            "verdict": "wrong",
            "message": "This is a flowchart, and the exercise asks for another kind of diagram.",
        }
    if not isinstance(runs, list) or not runs or not all(isinstance(each, dict) and "output" in each for each in runs):
        raise InkError('"runs" must be a list of runs, each with its "input" and "output".')
    check_count(len(runs), MAX_RUNS, "runs", "The specification")
    cases = [(lines_of(each.get("input", []), '"input"'), lines_of(each["output"], '"output"')) for each in runs]
    program = program_of(diagram, board)
    if program.obstacles:
        return {"verdict": "unsure", "message": f"It cannot be run yet. {program.obstacles[0]['message']}"}
    for lines, wanted in sorted(cases, key=lambda case: sum(map(len, case[0]))):
        outcome = Machine(program, lines, 0).run()
        if outcome.state == "done" and list(map(_compared, outcome.output)) == list(map(_compared, wanted)):
            continue
        found = failure_of(outcome) or f"It prints {_listed(outcome.output)}, and should print {_listed(wanted)}."
        return {
            "verdict": "unsure" if outcome.state == "limit" else "wrong",
            "message": f"On the input {_listed(lines)}: {found}" if lines else found,
            "witness": lines,
            "request": {"input": lines},
        }
    return {"verdict": "right", "message": f"It prints the right thing in {len(cases)} of {len(cases)} runs."}


def _compared(line: str) -> str:
    """Case and spaces are beyond handwriting, and 4.0 is 4."""
    return "".join(values.text(values.typed_in(line)).casefold().split())


def _listed(lines: list[str]) -> str:
    return ", ".join(f"“{line[:30]}”" for line in lines[:6]) + ", …" * (len(lines) > 6) or "nothing"


def _runs_of(specification: Json) -> list[Json] | None:
    """What the chart in "diagram" prints. "board" has the charts that it calls."""
    given = specification.get("diagram")
    if not isinstance(given, dict) or "program" not in given:
        return None
    try:
        program = program_of(chart := cast(Diagram, given), [chart, *specification.get("board", [])]).sound(
            "used as a specification"
        )
    except (KeyError, TypeError, AttributeError):
        raise InkError('"diagram" must be one of the "diagrams" of a result, unchanged.') from None
    if (inputs := specification.get("inputs")) is None:
        inputs = [list(lines) for lines in dict.fromkeys(tuple(_trial(program, seed)) for seed in range(TRIALS))]
    elif not isinstance(inputs, list):
        raise InkError('"inputs" must be a list, with the lines of each run.')
    check_count(len(inputs), MAX_RUNS, "runs", "The specification")
    outcomes = [(lines, Machine(program, lines, 0).run()) for lines in (lines_of(i, '"inputs"') for i in inputs)]
    if not (runs := [{"input": lines, "output": each.output} for lines, each in outcomes if each.state == "done"]):
        raise InkError('The chart in "diagram" finished on no input. Give it "inputs".')
    return runs


def _trial(program: Program, seed: int) -> list[str]:
    """As many numbers as the chart asks for. The last is 0, which ends most loops that read."""
    chance, lines = random.Random(seed), list[str]()
    while len(lines) < LONGEST_TRIAL and Machine(program, lines, 0).run().state == "waiting":
        lines.append("0" if len(lines) == LONGEST_TRIAL - 1 else str(chance.randint(0, LARGEST_TRIED)))
    return lines
