"""A chart with those on the board that it calls or carries on in, and the obstacles that only the whole shows."""

from collections import Counter
from dataclasses import dataclass

from recognition.domains.base import Board
from recognition.domains.flowchart.chart import Chart, chart_of
from recognition.domains.flowchart.program import words
from recognition.domains.flowchart.program.steps import Routine, obstacle, reachable, routine_of
from recognition.domains.flowchart.program.tree import Call, Place, Read, names_used, targets, walk
from recognition.domains.flowchart.program.values import FUNCTIONS
from recognition.ink.document import Diagram, InkError, Problem
from recognition.ink.validate import check_count

MAX_NODES = 500
"""In a chart that is run."""


@dataclass(frozen=True)
class Program:
    """`callees` are by their names in lower case. `diagrams` are all that it rests on."""

    main: Routine
    callees: dict[str, Routine]
    diagrams: list[Diagram]
    obstacles: list[Problem]

    @property
    def routines(self) -> list[Routine]:
        return list(dict.fromkeys([*self.callees.values(), self.main]))

    def sound(self, purpose: str) -> "Program":
        """Itself, unless it has an obstacle. `purpose` ends "cannot be ..."."""
        if self.obstacles:
            more = f" ({len(self.obstacles) - 1} more to fix.)" * (len(self.obstacles) > 1)
            raise InkError(f"The flowchart cannot be {purpose} yet. {self.obstacles[0]['message']}{more}")
        return self


def program_of(diagram: Diagram, board: Board) -> Program:
    check_count(len(chart_of(diagram)["nodes"]), MAX_NODES, "shapes", "The flowchart to run")
    charts = [
        d for d in board if "program" in d and d["id"] != diagram["id"] and len(chart_of(d)["nodes"]) <= MAX_NODES
    ]
    charts.insert(0, diagram)
    parts = {each["id"]: _with_continuations(each, charts) for each in charts}
    routines = {name: routine_of(_merged(own)) for name, own in parts.items()}
    named: dict[str, list[str]] = {}
    for each in charts:
        routine = routines[each["id"]]
        if name := routine.name or _title(each):
            routine.name = name
            named.setdefault(name.casefold(), []).append(each["id"])

    obstacles: list[Problem] = []
    callees: dict[str, Routine] = {}

    def calls_of(name: str) -> list[str]:
        found = []
        for step in routines[name].steps:
            for call in (part for part in walk(step.trees) if isinstance(part, Call)):
                rivals = named.get(call.name.casefold(), [])
                if complaint := _misfit(call, [routines[rival] for rival in rivals]):
                    obstacles.append(obstacle(step.node, complaint))
                elif rivals:
                    callees[call.name.casefold()] = routines[rivals[0]]
                    found.append(rivals[0])
        return found

    used = reachable([diagram["id"]], calls_of)
    diagrams = list({each["id"]: each for name in used for each in parts[name]}.values())
    own = [item for name in used for item in (*routines[name].obstacles, *variable_obstacles(routines[name]))]
    problems = [problem for each in diagrams for problem in each["problems"]]
    shown = {name for problem in problems for name in problem["symbols"]}
    own = [item for item in own if shown.isdisjoint(item["symbols"])]
    return Program(routines[diagram["id"]], callees, diagrams, problems + own + obstacles)


def _title(diagram: Diagram) -> str | None:
    name = diagram.get("name", "").strip()
    return name if name.isidentifier() else None


def _letters(diagram: Diagram, onward: bool) -> set[str]:
    """Of its connectors that an arrow leaves, or of the others."""
    chart = chart_of(diagram)
    left = {arrow.get("source") for arrow in chart["arrows"]}
    connectors = (node for node in chart["nodes"] if node["kind"] == "connection" and (node["id"] in left) == onward)
    return {words.plain(node["text"]) for node in connectors} - {""} - words.START - words.END


def _with_continuations(diagram: Diagram, charts: list[Diagram]) -> list[Diagram]:
    """A connector may lead on in ink that stands apart, and so is a diagram of its own."""
    by_id = {each["id"]: each for each in charts}

    def continuations(name: str) -> list[str]:
        wanted = _letters(by_id[name], onward=False) - _letters(by_id[name], onward=True)
        return [each["id"] for each in charts if wanted and wanted & _letters(each, onward=True)]

    return [by_id[name] for name in reachable([diagram["id"]], continuations)]


def _merged(diagrams: list[Diagram]) -> Chart:
    charts = [chart_of(diagram) for diagram in diagrams]
    return {"nodes": [n for c in charts for n in c["nodes"]], "arrows": [a for c in charts for a in c["arrows"]]}


def _misfit(call: Call, rivals: list[Routine]) -> str | None:
    if len(rivals) > 1:
        return f"calls {call.name}, and {len(rivals)} charts have that name."
    if not rivals and call.name not in FUNCTIONS:
        return f"calls {call.name}, and no chart on the board starts with that name."
    counts = [len(rivals[0].parameters)] if rivals else FUNCTIONS[call.name][1]
    if len(call.arguments) not in counts:
        return f"gives {call.name} {len(call.arguments)} values, and it takes {' or '.join(map(str, counts[:3]))}."
    return None


def variable_obstacles(routine: Routine) -> list[Problem]:
    if routine.unparsed:
        return []  # A label that does not parse may well set or use any of them.
    given, found = given_variables(routine), []
    for step in routine.steps:
        for name in dict.fromkeys(name for name in names_used(step.trees) if name not in given):
            found.append(obstacle(step.node, f"uses {name}, which is never given a value."))
        for read in (each for each in step.statements if isinstance(each, Read) and each.implied):
            later = reachable(step.successors, lambda other: other.successors)
            if not any(read.target.name in names_used(other.trees) for other in later):
                found.append(obstacle(step.node, "may be input or output. Write “input” or “print” before it."))
    return found


def given_variables(routine: Routine) -> set[str]:
    return {*routine.parameters, *(place.name for step in routine.steps for place in targets(step.trees))}


def variable_counts(routine: Routine) -> Counter[str]:
    """How often each is named. A misread name is as a rule named once."""
    counts = Counter(routine.parameters)
    for step in routine.steps:
        counts.update(part.name for part in walk(step.trees) if isinstance(part, Place))
    return counts
