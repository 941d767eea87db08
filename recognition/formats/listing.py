"""What the Python and the pseudocode of a flowchart share."""

from collections.abc import Callable, Iterable

from recognition.domains.flowchart.program.blocks import Block, If, While
from recognition.domains.flowchart.program.expressions import BINDING, COMPARISONS, NEGATION
from recognition.domains.flowchart.program.linking import Program, program_of
from recognition.domains.flowchart.program.tree import (
    Assign,
    Call,
    Constant,
    Expression,
    Operation,
    Place,
    names_used,
    targets,
    walk,
)
from recognition.ink.document import Document, InkError

ATOM = 10
"""The binding of what needs no brackets."""
_STEADY_FUNCTIONS = ("length", "int", "floor", "ceil", "abs", "min", "max")


def exported_program(result: Document) -> Program:
    if not result.get("diagrams"):
        raise InkError("This drawing has no flowchart yet.")
    return program_of(result["diagrams"][0], result["diagrams"]).sound("exported as a program")


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def infix(operation: Operation, sign: str, spell: Callable[[Expression, int], str]) -> tuple[str, int]:
    """Its text and binding. `spell` brackets an operand that binds less tightly than it is told."""
    operator = operation.operator
    if len(operation.operands) == 1:
        binding = BINDING["not"] if operator == "not" else NEGATION
        return sign + " " * sign.isalpha() + spell(operation.operands[0], binding + (operator == "-")), binding
    binding, (left, right) = BINDING[operator], operation.operands
    strict = operator in COMPARISONS or operator == "**"
    return f"{spell(left, binding + strict)} {sign} {spell(right, binding + (operator != '**'))}", binding


def counted(block: Block, place: int, whole: Block) -> tuple[Place, Expression, Operation, int, Block] | None:
    """The counter, start, test, step and body of a `for` that can stand for the part at `place` and the next."""
    match block[place : place + 2]:
        case (Assign((counter,), (start,)) as first, While(Operation(_, (tested, end)) as test, (*body, last), count)):
            if not count or (first, last, tested) != (count.start, count.advance, counter):
                return None
        case _:
            return None
    match count.advance.values:
        case (Operation("+" | "-" as sign, (moved, Constant(int(size)))),) if moved == counter and size > 0:
            step = size if sign == "+" else -size
        case _:
            return None
    changed = {target.name for target in targets(tuple(body))}
    calls = [part.name for part in walk(end) if isinstance(part, Call)]
    looks_inside = bool(calls) or any(isinstance(part, Place) and part.indices for part in walk(end))
    steady = (
        count.advance.targets == (counter,)
        and test.operator in (("<", "<=") if step > 0 else (">", ">="))
        and changed.isdisjoint([counter.name, *names_used(end)])
        and counter.name not in names_used(end)
        and set(calls) <= set(_STEADY_FUNCTIONS)
        and not (looks_inside and any(isinstance(part, Call) for part in walk(tuple(body))))
    )
    if steady and not _continues(tuple(body)) and not _used_outside(counter, whole):
        return counter, start, test, step, tuple(body)
    return None


def _continues(block: Block) -> bool:
    return any(
        part == "continue" or (isinstance(part, If) and _continues(part.then + part.otherwise)) for part in block
    )


def _used_outside(counter: Place, block: Block) -> bool:
    """Outside the loops that count with it. A `for` leaves it one step short of where the chart does."""

    def uses(part: object) -> bool:
        match part:
            case While(test, body, count):
                own = count is not None and count.start.targets == (counter,)
                return not own and (uses(test) or any(map(uses, body)))
            case If(test, then, otherwise):
                return uses(test) or any(map(uses, then + otherwise))
        return counter.name in names_used(part)

    return any(map(uses, block))
