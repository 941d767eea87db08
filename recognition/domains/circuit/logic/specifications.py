"""Reads a specification's formulas and truth tables, and its constraints."""

import re
from dataclasses import dataclass

from recognition.domains.base import Json
from recognition.domains.circuit.logic import evaluation, formula
from recognition.domains.circuit.logic.comparing import MOST_INPUTS, Table
from recognition.domains.circuit.netlist import BLOCKS, DRAWN_GATES
from recognition.ink.document import InkError

MOST_OUTPUTS = 64
UNNAMED = "the output"


@dataclass(frozen=True)
class Constraints:
    only: list[str] | None
    max_gates: int | None


def constraints_of(specification: Json) -> Constraints:
    given = specification.get("constraints") or {}
    if not isinstance(given, dict) or not set(given) <= {"only", "max_gates"}:
        raise InkError('The "constraints" of a circuit are an object with any of only, max_gates.')
    only, most, kinds = given.get("only"), given.get("max_gates"), (*DRAWN_GATES, *BLOCKS[1:])
    if only is not None and not (isinstance(only, list) and only and all(str(k).lower() in kinds for k in only)):
        raise InkError(f'The constraint "only" must list some of {", ".join(kinds)}.')
    if most is not None and (type(most) is not int or most < 0):
        raise InkError('The constraint "max_gates" must be a whole number.')
    return Constraints(only and [kind.lower() for kind in only], most)


def table_in(specification: Json) -> Table:
    if "logic" in specification:
        return _from_logic(specification["logic"])
    return _from_formulas(specification["formula"], specification.get("inputs"))


def _names(given: object, what: str) -> list[str]:
    if not isinstance(given, list) or not all(isinstance(name, str) and name for name in given):
        raise InkError(f"{what} must be a list of names.")
    if len(set(given)) < len(given) or len(given) > MOST_INPUTS:
        raise InkError(f"{what} must be at most {MOST_INPUTS} different names.")
    return given


def _from_logic(logic: object) -> Table:
    if not isinstance(logic, dict) or not isinstance(outputs := logic.get("outputs"), dict) or not outputs:
        raise InkError('"logic" must have "inputs" and "outputs", such as ["a", "b"] and {"y": "0110"}.')
    inputs = _names(logic.get("inputs"), 'The "inputs" of "logic"')
    if len(outputs) > MOST_OUTPUTS:
        raise InkError(f"A specification may have at most {MOST_OUTPUTS} outputs.")
    columns = {}
    for name, digits in outputs.items():
        if not isinstance(digits, str) or not re.fullmatch(rf"[01xX\-]{{{1 << len(inputs)}}}", digits):
            raise InkError(f"The column of {name[:40]} must be {1 << len(inputs)} of 0, 1, and x where either will do.")
        columns[name] = (
            int(re.sub("[^1]", "0", digits[::-1]), 2),
            int(re.sub(r"\D", "0", digits[::-1].replace("0", "1")), 2),
        )
    return Table(inputs, columns)


def _from_formulas(text: object, inputs: object) -> Table:
    if not isinstance(text, str) or len(text) > formula.LONGEST * 4:
        raise InkError(f'"formula" must be text of at most {formula.LONGEST * 4:,} characters.')
    # A comma parts two formulas, but not the arguments of F(A, B).
    lines = [line for line in re.split(r"[;\n]|,(?![\w\s,]*\))", text) if line.strip()] or [""]
    sides = [formula.sides(line) for line in lines]
    names = _names(formula.names_in([right for _, right in sides]) if inputs is None else inputs, "The inputs")
    if len(sides) > MOST_OUTPUTS or len({name for name, _ in sides}) < len(sides):
        raise InkError(f"Give each formula an output of its own, as in S = A ^ B; C = AB. There may be {MOST_OUTPUTS}.")
    columns, ones = evaluation.columns(len(names))
    given = dict(zip(names, columns, strict=True))
    return Table(
        names, {name or UNNAMED: (formula.parse(right, names).column(given, ones), ones) for name, right in sides}
    )
