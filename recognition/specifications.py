"""What can be said of a specification apart from any answer: what it asks for, whether it is sound, and its parts."""

from collections.abc import Callable
from math import prod
from typing import cast

from recognition.domains import DOMAINS
from recognition.domains.base import Json, Verdict
from recognition.domains.circuit.logic.specifications import table_in
from recognition.ink.document import Diagram, InkError, Placed
from recognition.model import Model
from recognition.pipeline import recognize

KEYS = {
    "automaton": (
        "regex",
        "accept",
        "reject",
        "runs",
        "diagram",
        "board",
        "alphabet",
        "length",
        "tapes",
        "constraints",
    ),
    "circuit": ("formula", "logic", "diagram", "board", "inputs", "constraints"),
    "flowchart": ("runs", "diagram", "board", "inputs"),
}
BROKEN_CONSTRAINT = 0.5
"""What is left of a share if a constraint is broken."""

_STATE: list[Placed] = [
    {"id": "q", "kind": "state", "box": [0, 0, 64, 64], "text": "q"},
    {"id": "in", "kind": "initial_arrow", "target": "q"},
]
_SMALLEST: dict[str, list[list[Placed]]] = {
    "automaton": [
        [*_STATE, {"id": "a", "kind": "arrow", "source": "q", "target": "q", "text": label}] for label in ("0", "0/0")
    ],
    "circuit": [[{"id": "g", "kind": "not", "box": [0, 0, 64, 48]}]],
    "flowchart": [[{"id": "s", "kind": "terminator", "box": [0, 0, 120, 56], "text": "start"}]],
}
"""Answers that make a meaning's `check` read all of a specification: for machines, one with output and one without."""


def notations_for(specification: object) -> list[str]:
    """Those whose diagrams can meet it. Raises `InkError` if it asks for nothing."""
    if not isinstance(specification, dict):
        raise InkError("A specification must be a JSON object.")
    drawn = specification.get("diagram")
    names = [
        name
        for name, notation in DOMAINS.items()
        if specification.keys() & notation.specified_by or (isinstance(drawn, dict) and drawn.get("domain") == name)
    ]
    if not names:
        keys = dict.fromkeys(key for notation in DOMAINS.values() for key in notation.specified_by)
        raise InkError(f"A specification needs one of {', '.join(keys)} or diagram.")
    return names


def vet(specification: Json, model: Model | None = None) -> str:
    """The one notation that it asks for. Raises `InkError` for any fault that marking would meet later.

    Runs are a flowchart's, unless a key such as `constraints` says that they are a machine's.
    """
    names = sorted(notations_for(specification), key=lambda name: name != "flowchart")
    name = min(names, key=lambda name: len(specification.keys() - KEYS[name]))
    if strange := sorted(specification.keys() - KEYS[name]):
        raise InkError(f"The specification has “{strange[0][:40]}”. It may have {', '.join(KEYS[name])}.")
    for placed in _SMALLEST[name]:
        [answer] = recognize({"domain": name, "strokes": [], "placed": placed}, model)["diagrams"]
        # A check stops reading at an answer of another type than the constraints ask for.
        for variant in (specification, {**specification, "constraints": {}}):
            _check(answer, variant, [answer])
    if "diagram" in specification:
        _vet_drawing(specification)
    return name


def _check(diagram: Diagram, specification: Json, board: list[Diagram]) -> Verdict:
    return DOMAINS[diagram["domain"]].meanings[diagram["type"]].check(diagram, specification, board)


def _vet_drawing(specification: Json) -> None:
    try:
        board = cast(list[Diagram], [specification["diagram"], *specification.get("board", [])])
        called = [each for each in board[1:] if "name" in each and each["domain"] == board[0]["domain"]]
        doubts = [item["message"] for each in (board[0], *called) for item in (*each["problems"], *each["questions"])]
        verdict = None if doubts else _check(board[0], specification, board)
    except (KeyError, TypeError, IndexError, AttributeError):
        raise InkError('"diagram" and "board" must be "diagrams" of a result, unchanged.') from None
    if verdict is None:
        raise InkError(f"The drawing to compare with must have no problem and no open question. {doubts[0]}")
    if verdict["verdict"] != "right":
        raise InkError(f"The drawing to compare with would not be marked right itself. {verdict['message']}")


def share_met(specification: Json, check: Callable[[Json], Verdict]) -> float | None:
    """How much of it one reading meets, or None if a part cannot be judged. docs/marking.md states the rule."""
    constraints = specification.get("constraints") or {}
    # A machine of another type is another answer, and not the right one with a flaw.
    kept = {key: value for key, value in constraints.items() if key == "type"}
    shares, met = [], None
    for parts in _parts(specification):
        verdicts = [check({**part, "constraints": kept})["verdict"] for part in parts]
        if "unsure" in verdicts:
            return None
        if "right" not in verdicts:
            return 0
        shares.append(verdicts.count("right") / len(parts))
        met = parts[verdicts.index("right")]
    keeps_to_them = met is not None and check({**met, "constraints": constraints})["verdict"] == "right"
    return prod(shares) * (1 if keeps_to_them else BROKEN_CONSTRAINT)


def _parts(specification: Json) -> list[list[Json]]:
    """Lists of parts. The shares of the lists are multiplied, so that accepting every word earns nothing."""
    lists = {key: specification[key] for key in ("accept", "reject", "runs") if specification.get(key)}
    rest = {key: value for key, value in specification.items() if key not in ("accept", "reject", "runs")}
    if specification.keys() & {"formula", "logic"}:
        table = table_in(specification)
        rows = range(1 << len(table.inputs))
        columns = {
            name: "".join(str(column >> row & 1) if cared >> row & 1 else "x" for row in rows)
            for name, (column, cared) in table.outputs.items()
        }
        return [[{"logic": {"inputs": list(table.inputs), "outputs": {n: column}}} for n, column in columns.items()]]
    if specification.keys() & {"regex", "diagram"} or not all(isinstance(items, list) for items in lists.values()):
        return [[specification]]
    return [[{**rest, key: [item]} for item in items] for key, items in lists.items()]
