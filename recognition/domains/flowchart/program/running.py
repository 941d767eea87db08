"""Answering a request to run a flowchart, and checking one against runs that a teacher gave."""

from collections.abc import Collection
from contextlib import suppress

from recognition.domains.base import Board, Json, Verdict
from recognition.domains.doubt.wording import caution
from recognition.domains.flowchart.program import values
from recognition.domains.flowchart.program.linking import Program, program_of
from recognition.domains.flowchart.program.machine import MAX_STEPS, Halt, Machine, Outcome, Variables
from recognition.ink.document import Diagram, InkError
from recognition.ink.validate import MAX_TEXT, check_count

MAX_INPUTS = 10_000
MAX_RUNS = 100
"""In a specification."""
ROWS_BEFORE, ROWS_AFTER = 100, 100
"""Of a trace, round the step that was asked for."""
SHOWN_VARIABLES, SHOWN_LETTERS = 40, 80


def run(diagram: Diagram, request: Json, board: Board) -> Json:
    """docs/flowcharts.md has the requests and their answers."""
    if "input" not in request:
        raise InkError('Give a flowchart its "input", as a list of lines.')
    lines, seed = _lines(request["input"], '"input"'), request.get("seed", 0)
    if type(seed) is not int:
        raise InkError('"seed" must be a whole number.')
    program = program_of(diagram, board)
    if "trace" not in request:
        reply = {"output": _output(Machine(program.sound("run"), lines, seed).run())}
    elif program.obstacles:
        return {"obstacles": program.obstacles}
    else:
        reply = _traced(program, lines, seed, request["trace"])
    return {**reply, "caution": warning} if (warning := caution(program.diagrams)) else reply


def _lines(value: object, what: str) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(line, str | int | float) for line in value):
        raise InkError(f"{what} must be a list of lines of text.")
    check_count(len(value), MAX_INPUTS, "lines", what)
    lines = [line if isinstance(line, str) else values.text(line) for line in value]
    check_count(max(map(len, lines), default=0), MAX_TEXT, "characters", f"A line of {what}")
    return lines


def _failure(outcome: Outcome) -> str:
    message = outcome.problem["message"] if outcome.problem else ""
    return f"The flowchart needs more input, for “{message[:40]}”." if outcome.state == "waiting" else message


def _output(outcome: Outcome) -> list[str]:
    if outcome.state != "done":
        raise InkError(_failure(outcome))
    return outcome.output


def _shown(variables: Variables) -> dict[str, str]:
    def shown(value: values.Value) -> str:
        text = "[…]"
        with suppress(values.Fault):
            text = f'"{value}"' if isinstance(value, str) else values.text(value)
        return text[:SHOWN_LETTERS] + "…" * (len(text) > SHOWN_LETTERS)

    return {name: shown(value) for name, value in list(variables.items())[:SHOWN_VARIABLES]}


def _traced(program: Program, lines: list[str], seed: int, trace: object) -> Json:
    """A run is the same each time, so one finds the step and another records those round it."""
    step = trace.get("step", 0) if isinstance(trace, dict) else None
    breakpoints = trace.get("until") if isinstance(trace, dict) else None
    if type(step) is not int or not 0 <= step <= MAX_STEPS or not isinstance(breakpoints, list | None):
        raise InkError('"trace" must have a "step" from 0 up, and may have "until", a list of symbols.')
    if breakpoints is not None:
        step = _next_stop(program, lines, seed, step, set(map(str, breakpoints)))
    first, rows = max(step - ROWS_BEFORE, 0), []

    def row(machine: Machine) -> Json:
        counts = {"printed": len(machine.output), "read": len(machine.reads), "depth": machine.depth}
        return {"node": machine.step.node["id"], "variables": _shown(machine.variables), **counts}

    def record(machine: Machine) -> None:
        if machine.steps > step + ROWS_AFTER:
            raise Halt("paused")
        if machine.steps >= first:
            rows.append(row(machine))

    machine = Machine(program, lines, seed, record)
    outcome = machine.run()
    if outcome.state != "paused":
        first = min(first, outcome.steps)
        rows.append(row(machine))
    reply = {"state": outcome.state, "output": outcome.output, "first": first, "rows": rows}
    return {**reply, "step": min(step, first + len(rows) - 1), "problem": outcome.problem, "reads": machine.reads}


def _next_stop(program: Program, lines: list[str], seed: int, step: int, breakpoints: Collection[str]) -> int:
    def stop(machine: Machine) -> None:
        if machine.steps >= step and machine.step.node["id"] in breakpoints:
            raise Halt("paused")

    return Machine(program, lines, seed, stop if breakpoints else None).run().steps


def check(diagram: Diagram, specification: Json, board: Board) -> Verdict:
    runs = specification.get("runs")
    if runs is None:
        return {
            "verdict": "wrong",
            "message": "This is a flowchart, and the exercise asks for another kind of diagram.",
        }
    if not isinstance(runs, list) or not runs or not all(isinstance(each, dict) and "output" in each for each in runs):
        raise InkError('"runs" must be a list of runs, each with its "input" and "output".')
    check_count(len(runs), MAX_RUNS, "runs", "The specification")
    cases = [(_lines(each.get("input", []), '"input"'), _lines(each["output"], '"output"')) for each in runs]
    program = program_of(diagram, board)
    if program.obstacles:
        return {"verdict": "unsure", "message": f"It cannot be run yet. {program.obstacles[0]['message']}"}
    for lines, wanted in sorted(cases, key=lambda case: sum(map(len, case[0]))):
        outcome = Machine(program, lines, 0).run()
        if outcome.state == "done" and list(map(_compared, outcome.output)) == list(map(_compared, wanted)):
            continue
        found = _failure(outcome) or f"It prints {_listed(outcome.output)}, and should print {_listed(wanted)}."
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
