"""A flowchart as a Python program. Only its tree is written out, so no label's text becomes code."""

import keyword
import re
from collections.abc import Iterator
from itertools import takewhile

from recognition.domains.doubt.wording import caution
from recognition.domains.flowchart.program.blocks import Block, If, Unstructured, While, blocks_of
from recognition.domains.flowchart.program.expressions import BINDING, is_text
from recognition.domains.flowchart.program.linking import Program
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
    targets,
    walk,
)
from recognition.formats.listing import ATOM, counted, exported_program, indented, infix
from recognition.ink.document import Document

_HELPERS = {
    "read": '''def read(line=None):
    """A line of input, as a number, a truth value or a list if it looks like one."""
    line = (input() if line is None else line).strip()
    if re.fullmatch(r"[-+]?[0-9]+(\\.[0-9]+)?", line):
        return float(line) if "." in line else int(line)
    if line.startswith("[") and line.endswith("]"):
        return [read(item.strip("[] ")) for item in line[1:-1].split(",") if item.strip()]
    return {"true": True, "false": False}.get(line.lower(), line)''',
    "text": '''def text(value):
    """A value as the flowchart prints it: 4, and not 4.0."""
    if isinstance(value, dict):
        value = [value[index] for index in sorted(value)]
    if isinstance(value, list):
        return "[" + ", ".join(map(text, value)) + "]"
    if isinstance(value, float):
        return f"{value + 0.0:.12g}"
    return str(value).lower() if isinstance(value, bool) else str(value)''',
}
_IMPORTS = {"math": "import math", "random": "import random", "read": "import re"}
_IMPORTS["defaultdict"] = "from collections import defaultdict"
_FUNCTIONS = {"length": "len", "sqrt": "math.sqrt", "floor": "math.floor", "ceil": "math.ceil"}
_BUILT_IN = "abs bool dict float input int isinstance len list map max min print range re sorted str"
_TAKEN = {*keyword.kwlist, *_HELPERS, *_IMPORTS, *_BUILT_IN.split(), "main", "next_step", "__debug__", "__name__"}


def write(result: Document) -> bytes:
    program = exported_program(result)
    writer = _Writer(program)
    parts = ["\n".join(writer.function(routine)) for routine in program.routines]
    ending = "\n".join(['if __name__ == "__main__":', *indented(writer.entry())])
    parts += [source for name, source in _HELPERS.items() if name in writer.needs]
    heading = [f"# {warning}"] if (warning := caution(program.diagrams)) else []
    heading += [line for name, line in _IMPORTS.items() if name in writer.needs]
    return ("\n\n\n".join(filter(None, ["\n".join(heading), *parts, ending])) + "\n").encode()


def _is_decimal(part: object) -> bool:
    match part:
        case Constant(float()) | Operation("/" | "**") | Call("sqrt") | Call("random", ()):
            return True
    return False


class _Writer:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.needs: set[str] = set()
        parts = list(walk(tuple(step.trees for routine in program.routines for step in routine.steps)))
        self.has_decimals = any(map(_is_decimal, parts))
        variables = [part.name for part in parts if isinstance(part, Place)]
        variables += [name for routine in program.routines for name in routine.parameters]
        taken = _TAKEN | set(variables)
        self.names = {name: self._fresh(name, taken) if name in _TAKEN else name for name in dict.fromkeys(variables)}
        self.functions = {r: self._fresh(r.name, taken) if r.name else "main" for r in program.routines}

    @staticmethod
    def _fresh(name: str, taken: set[str]) -> str:
        while name in taken:
            name += "_"
        taken.add(name)
        return name

    def _using(self, name: str) -> str:
        self.needs.add(name.partition(".")[0])
        return name

    def entry(self) -> list[str]:
        main = self.program.main
        call = f"{self.functions[main]}({', '.join(self._using('read') + '()' for _ in main.parameters)})"
        if any(isinstance(part, Return) and part.value for step in main.steps for part in step.statements):
            return [f"if (result := {call}) is not None:", f"    print({self._using('text')}(result))"]
        return [call]

    def function(self, routine: Routine) -> list[str]:
        try:
            whole = blocks_of(routine)
            body = list(self._block(whole, whole))
        except Unstructured:
            body = list(self._jumps(routine))
        heading = f"def {self.functions[routine]}({', '.join(self.names[name] for name in routine.parameters)}):"
        return [heading, *indented([*self._empty_arrays(routine), *body] or ["pass"])]

    def _empty_arrays(self, routine: Routine) -> Iterator[str]:
        """An array that is filled cell by cell may begin at any index, so it is a dictionary."""
        opening = takewhile(lambda step: not step.test, routine.steps)
        first_set = {place.name: place for place in targets(tuple(step.trees for step in opening))[::-1]}
        given = {*routine.parameters, *(name for name, place in first_set.items() if not place.indices)}
        filled = [place for step in routine.steps for place in targets(step.trees) if place.indices]
        for name in dict.fromkeys(place.name for place in filled if place.name not in given):
            nested = any(len(place.indices) > 1 for place in filled if place.name == name)
            yield f"{self.names[name]} = " + (f"{self._using('defaultdict')}(dict)" if nested else "{}")

    def _jumps(self, routine: Routine) -> Iterator[str]:
        numbers: dict[Step | None, int] = {None: 0} | {step: n for n, step in enumerate(routine.steps, 1)}
        yield "# The arrows jump across loops, so this goes from step to step as the chart does."
        yield from ("next_step = 1", "while next_step:")
        for step in routine.steps:
            onward = f"{numbers[step.next]}"
            if step.test:
                onward += f" if {self.spell(step.test)} else {numbers[step.otherwise]}"
            yield f"    if next_step == {numbers[step]}:"
            yield from indented(indented([*map(self._statement, step.statements), f"next_step = {onward}"]))

    def _suite(self, block: Block, whole: Block) -> list[str]:
        return indented(list(self._block(block, whole)) or ["pass"])

    def _block(self, block: Block, whole: Block) -> Iterator[str]:
        parts = enumerate(block)
        for place, part in parts:
            if (loop := counted(block, place, whole)) and (limits := self._range(*loop[1:4])):
                yield from (f"for {self.names[loop[0].name]} in range({limits}):", *self._suite(loop[4], whole))
                next(parts)
            elif isinstance(part, While):
                yield from (f"while {self.spell(part.test or Constant(True))}:", *self._suite(part.body, whole))
            elif isinstance(part, If):
                yield from self._if("if", part, whole)
            else:
                yield part if isinstance(part, str) else self._statement(part)

    def _if(self, word: str, branch: If, whole: Block) -> Iterator[str]:
        yield from (f"{word} {self.spell(branch.test)}:", *self._suite(branch.then, whole))
        match branch.otherwise:
            case (If() as other,):
                yield from self._if("elif", other, whole)
            case (_, *_):
                yield from ("else:", *self._suite(branch.otherwise, whole))

    def _is_whole(self, expression: Expression) -> bool:
        match expression:
            case Constant(int()) | Call("length" | "int" | "floor" | "ceil"):
                return True
            case Operation("+" | "-" | "*" | "//" | "%", operands):
                return all(map(self._is_whole, operands))
        return not self.has_decimals

    def _range(self, start: Expression, test: Operation, step: int) -> str | None:
        end = test.operands[1]
        if not self._is_whole(start) or not self._is_whole(end):
            return None
        past = (test.operator == "<=") - (test.operator == ">=")
        match end:
            case Constant(int(value)):
                stop = str(value + past)
            case Operation("-", (left, Constant(1))) if past == 1:
                stop = self.spell(left)
            case _:
                stop = self.spell(Operation("+" if past > 0 else "-", (end, Constant(1))) if past else end)
        return f"{self.spell(start)}, {stop}" + f", {step}" * (step != 1)

    def _statement(self, statement: Statement) -> str:
        match statement:
            case Assign(places, values):
                return f"{self._listed(places)} = {self._listed(values)}"
            case Read(place):
                return f"{self.spell(place)} = {self._using('read')}()"
            case Write(values):
                return f"print({', '.join(map(self._as_text, values))})"
            case Return(value):
                return f"return {self.spell(value)}" if value else "return"
        return self.spell(statement)

    def _listed(self, expressions: tuple[Expression, ...]) -> str:
        return ", ".join(map(self.spell, expressions))

    def _as_text(self, expression: Expression) -> str:
        return self.spell(expression) if is_text(expression) else f"{self._using('text')}({self.spell(expression)})"

    def _whole(self, expression: Expression) -> str:
        return self.spell(expression) if self._is_whole(expression) else f"int({self.spell(expression)})"

    def spell(self, expression: Expression, least: int = 0) -> str:
        binding = ATOM
        match expression:
            case Constant(str(value)) if re.fullmatch(r'[^"\\]*', value) and value.isprintable():
                text = f'"{value}"'
            case Constant(value):
                text = repr(value)
            case Place(name, indices):
                text = self.names[name] + "".join(f"[{self._whole(index)}]" for index in indices)
            case Array(items):
                text = f"[{self._listed(items)}]"
            case Operation("&", operands):
                text, binding = " + ".join(map(self._as_text, operands)), BINDING["+"]
            case Operation(sign):
                text, binding = infix(expression, sign, self.spell)
            case Call():
                text = self._call(expression)
        return f"({text})" if binding < least else text

    def _call(self, call: Call) -> str:
        if routine := self.program.callees.get(call.name.casefold()):
            return f"{self.functions[routine]}({self._listed(call.arguments)})"
        if call.name == "random":
            name = self._using("random." + ("random", "randrange", "randint")[len(call.arguments)])
            return f"{name}({', '.join(map(self._whole, call.arguments))})"
        if call.name == "round":  # Python's own sends a half to the even side
            return f"{self._using('math.floor')}({self.spell(Operation('+', (call.arguments[0], Constant(0.5))))})"
        return f"{self._using(_FUNCTIONS.get(call.name, call.name))}({self._listed(call.arguments)})"
