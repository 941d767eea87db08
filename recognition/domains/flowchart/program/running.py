"""Answering a request to run a flowchart."""

from collections.abc import Collection
from contextlib import suppress

from recognition.domains.base import Board, Json
from recognition.domains.doubt.wording import caution
from recognition.domains.flowchart.program import values
from recognition.domains.flowchart.program.linking import Program, program_of
from recognition.domains.flowchart.program.machine import MAX_STEPS, Halt, Machine, Outcome, Variables
from recognition.ink.document import Diagram, InkError
from recognition.ink.validate import MAX_TEXT, check_count

MAX_INPUTS = 10_000
ROWS_BEFORE, ROWS_AFTER = 100, 100
"""Of a trace, round the step that was asked for."""
SHOWN_VARIABLES, SHOWN_LETTERS = 40, 80


def run(diagram: Diagram, request: Json, board: Board) -> Json:
    """docs/flowcharts.md has the requests and their answers."""
    if "input" not in request:
        raise InkError('Give a flowchart its "input", as a list of lines.')
    lines, seed = lines_of(request["input"], '"input"'), request.get("seed", 0)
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


def lines_of(value: object, what: str) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(line, str | int | float) for line in value):
        raise InkError(f"{what} must be a list of lines of text.")
    check_count(len(value), MAX_INPUTS, "lines", what)
    lines = [line if isinstance(line, str) else values.text(line) for line in value]
    check_count(max(map(len, lines), default=0), MAX_TEXT, "characters", f"A line of {what}")
    return lines


def failure_of(outcome: Outcome) -> str:
    message = outcome.problem["message"] if outcome.problem else ""
    return f"The flowchart needs more input, for “{message[:40]}”." if outcome.state == "waiting" else message


def _output(outcome: Outcome) -> list[str]:
    if outcome.state != "done":
        raise InkError(failure_of(outcome))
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
