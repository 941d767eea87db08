"""A flowchart as pseudocode."""

from collections.abc import Iterator

from recognition.domains.doubt.wording import caution
from recognition.domains.flowchart.program.blocks import Block, If, Unstructured, While, blocks_of
from recognition.domains.flowchart.program.steps import Routine, Step
from recognition.domains.flowchart.program.tree import (
    Array,
    Assign,
    Call,
    Constant,
    Expression,
    Operation,
    Place,
    Read,
    Return,
    Statement,
    Write,
)
from recognition.formats.listing import ATOM, counted, exported_program, indented, infix
from recognition.ink.document import Document

_SIGNS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "%": "MOD", "//": "DIV", "**": "^"}


def write(result: Document) -> bytes:
    program = exported_program(result)
    heading = [f"// {warning}"] if (warning := caution(program.diagrams)) else []
    return ("\n\n".join([*heading, *("\n".join(_routine(routine)) for routine in program.routines)]) + "\n").encode()


def _routine(routine: Routine) -> list[str]:
    try:
        whole = blocks_of(routine)
        body = list(_block(whole, whole))
    except Unstructured:
        body = list(_jumps(routine))
    if routine.name:
        return [f"FUNCTION {routine.name}({', '.join(routine.parameters)})", *indented(body), "END FUNCTION"]
    return ["BEGIN", *indented(body), "END"]


def _jumps(routine: Routine) -> Iterator[str]:
    jumps: dict[Step | None, str] = {None: "RETURN"} | {step: f"GO TO {n}" for n, step in enumerate(routine.steps, 1)}
    for number, step in enumerate(routine.steps, 1):
        lines = [*map(_statement, step.statements), jumps[step.next]]
        if step.test:
            lines[-1] = f"IF {_spell(step.test)} THEN {jumps[step.next]} ELSE {jumps[step.otherwise]}"
        yield f"{number}: {'; '.join(lines)}"


def _block(block: Block, whole: Block) -> Iterator[str]:
    parts = enumerate(block)
    for place, part in parts:
        if (loop := counted(block, place, whole)) and loop[2].operator in ("<=", ">="):
            counter, start, test, step, body = loop
            yield f"FOR {counter.name} ← {_spell(start)} TO {_spell(test.operands[1])}" + f" STEP {step}" * (step != 1)
            yield from (*indented(_block(body, whole)), "END FOR")
            next(parts)
        elif isinstance(part, While):
            yield f"WHILE {_spell(part.test or Constant(True))} DO"
            yield from (*indented(_block(part.body, whole)), "END WHILE")
        elif isinstance(part, If):
            yield from (f"IF {_spell(part.test)} THEN", *indented(_block(part.then, whole)))
            if part.otherwise:
                yield from ("ELSE", *indented(_block(part.otherwise, whole)))
            yield "END IF"
        else:
            yield part.upper() if isinstance(part, str) else _statement(part)


def _statement(statement: Statement) -> str:
    match statement:
        case Assign(places, values):
            return f"{_listed(places)} ← {_listed(values)}"
        case Read(place):
            return f"INPUT {_spell(place)}"
        case Write(values):
            return f"OUTPUT {_listed(values)}"
        case Return(value):
            return f"RETURN {_spell(value)}" if value else "RETURN"
    return f"CALL {_spell(statement)}"


def _listed(expressions: tuple[Expression, ...]) -> str:
    return ", ".join(map(_spell, expressions))


def _spell(expression: Expression, least: int = 0) -> str:
    binding = ATOM
    match expression:
        case Constant(str(value)):
            text = f"'{value}'" if '"' in value else f'"{value}"'
        case Constant(value):
            text = str(value).upper()
        case Place(name, indices):
            text = name + f"[{_listed(indices)}]" * bool(indices)
        case Array(items):
            text = f"[{_listed(items)}]"
        case Operation(sign):
            text, binding = infix(expression, _SIGNS.get(sign, sign.upper()), _spell)
        case Call(name, arguments):
            text = f"{name}({_listed(arguments)})"
    return f"({text})" if binding < least else text
