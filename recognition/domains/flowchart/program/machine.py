"""Running a program. Each tree is first turned into closures, which is several times quicker than walking it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

from recognition.domains.flowchart.program import values
from recognition.domains.flowchart.program.linking import Program
from recognition.domains.flowchart.program.steps import Routine, Step, called, obstacle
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
from recognition.domains.flowchart.program.values import Fault, Value
from recognition.ink.document import Problem

MAX_STEPS = 2_000_000
MAX_CALLS = 100
"""Calls within calls."""
MAX_HELD = 2_000_000
"""Cells of all arrays. A long string or number takes one more for every 16 bytes."""
MAX_LINES, MAX_OUTPUT = 10_000, 1_000_000
"""Printed lines, and their characters."""

Variables = dict[str, Value]
Code = Callable[[Variables], Value]
State = Literal["done", "waiting", "error", "limit", "paused"]
_RESULT = ""
"""The variable that holds what a routine returns. No label can name it."""


class Halt(Exception):
    def __init__(self, state: State, problem: Problem | None = None) -> None:
        self.state, self.problem = state, problem


@dataclass(frozen=True)
class Outcome:
    """`problem` says why it stopped, or what input it waits for, and at which node."""

    state: State
    output: list[str]
    steps: int
    variables: Variables
    problem: Problem | None = None


class Machine:
    """One run. `watch` is called before each step, and may raise `Halt`."""

    def __init__(
        self, program: Program, lines: Sequence[str], seed: int, watch: Callable[["Machine"], None] | None = None
    ) -> None:
        self.program, self.lines, self.dice, self.watch = program, lines, Random(seed), watch
        self.output: list[str] = []
        self.reads: list[tuple[int, str]] = []
        """For each line of input that was taken, how many lines were printed before it, and its prompt."""
        self.steps = self.depth = self.held = self.printed = 0
        self.step = program.main.steps[0]
        self.variables: Variables = {}
        self.code = {
            step: ([self._statement(each) for each in step.statements], self._value(step.test) if step.test else None)
            for routine in program.routines
            for step in routine.steps
        }

    def run(self) -> Outcome:
        main = self.program.main
        try:
            for name in main.parameters:
                self.variables[name] = self._read(name)
            if (result := self._routine(main, self.variables)) is not None:
                self._write(result)
            halt = Halt("done")
        except Halt as raised:
            halt = raised
        except Fault as fault:
            halt = self._error(str(fault))
        except ZeroDivisionError:
            halt = self._error("divides by zero.")
        except OverflowError:
            halt = self._error(f"makes a number that is too large. A whole one may have {values.MAX_DIGITS:,} digits.")
        except RecursionError:
            halt = self._error("nests calls too deeply.")
        return Outcome(halt.state, self.output, self.steps, self.variables, halt.problem)

    def _error(self, complaint: str) -> Halt:
        return Halt("error", obstacle(self.step.node, complaint))

    def _routine(self, routine: Routine, variables: Variables) -> Value:
        step: Step | None = routine.steps[0]
        while step:
            self.step, self.variables = step, variables
            if self.steps == MAX_STEPS:
                message = (
                    f"There is no answer yet after {MAX_STEPS:,} steps. It may loop for ever at {called(step.node)}."
                )
                raise Halt("limit", {"message": message, "symbols": [step.node["id"]]})
            if self.watch:
                self.watch(self)
            self.steps += 1
            statements, test = self.code[step]
            for statement in statements:
                statement(variables)
                if _RESULT in variables:
                    return variables.pop(_RESULT)
            step = step.next if test is None or self._holds(test(variables)) else step.otherwise
        return None

    @staticmethod
    def _holds(value: Value) -> bool:
        return value if type(value) is bool else bool(values.number(value))

    def _statement(self, statement: Statement) -> Code:
        match statement:
            case Assign((target,), (value,)):
                store, compute = self._store(target), self._value(value)
                return lambda variables: store(variables, compute(variables))
            case Assign(targets, given):
                stores, all_values = [self._store(target) for target in targets], self._values(given)
                return lambda v: [store(v, value) for store, value in zip(stores, all_values(v), strict=True)]
            case Read(target, prompt):
                store = self._store(target)
                return lambda variables: store(variables, self._read(prompt or target.name))
            case Write(shown):
                all_values = self._values(shown)
                return lambda variables: self._write(*all_values(variables))
            case Return(value):
                compute = self._value(value) if value else lambda _: None
                return lambda variables: variables.__setitem__(_RESULT, compute(variables))
        return self._call(statement, needed=False)

    def _read(self, prompt: str) -> Value:
        if len(self.reads) == len(self.lines):
            raise Halt("waiting", {"message": prompt, "symbols": [self.step.node["id"]]})
        self.reads.append((len(self.output), prompt))
        return values.typed_in(self.lines[len(self.reads) - 1])

    def _write(self, *shown: Value) -> None:
        line = values.joined(*shown, between=" ")
        self.printed += len(line)
        if len(self.output) == MAX_LINES or self.printed > MAX_OUTPUT:
            raise Fault(f"prints more than the limit of {MAX_LINES:,} lines or {MAX_OUTPUT:,} characters.")
        self.output.append(line)

    def _hold(self, cells: int) -> None:
        self.held += cells
        if self.held > MAX_HELD:
            raise Fault(f"needs more memory than the limit of {MAX_HELD:,} cells.")

    def _store(self, place: Place) -> Callable[[Variables, Value], None]:
        name, indices = place.name, self._values(place.indices)
        if not place.indices:
            return lambda variables, value: variables.__setitem__(name, value)

        def store(variables: Variables, value: Value) -> None:
            *outer, last = map(values.whole, indices(variables))
            array = variables.setdefault(name, {})
            for index in outer:
                array = array.setdefault(index, {}) if type(array) is dict else _cell(name, array, index)
            if type(array) is str:
                raise Fault(f"changes a letter of {name}, and a text cannot be changed.")
            is_new = type(array) is dict and last not in array
            self._hold(_cells(value) - (0 if is_new else _cells(_cell(name, array, last))))
            array[last] = value

        return store

    def _values(self, expressions: Sequence[Expression]) -> Callable[[Variables], list[Value]]:
        parts = [self._value(expression) for expression in expressions]
        return lambda variables: [part(variables) for part in parts]

    def _value(self, expression: Expression) -> Code:
        match expression:
            case Constant(value):
                return lambda _: value
            case Place():
                return self._load(expression)
            case Array(items):
                all_values = self._values(items)
                return lambda variables: self._array(all_values(variables))
            case Operation(sign, operands):
                return _operation(sign, *(self._value(operand) for operand in operands))
        return self._call(expression, needed=True)

    def _array(self, items: list[Value]) -> list[Value]:
        self._hold(sum(map(_cells, items)))
        return items

    def _load(self, place: Place) -> Code:
        name, indices = place.name, [self._value(index) for index in place.indices]

        def load(variables: Variables) -> Value:
            if name not in variables:
                raise Fault(f"uses {name} before it has a value.")
            value = variables[name]
            for index in indices:
                value = _cell(name, value, values.whole(index(variables)))
            return value

        return load

    def _call(self, call: Call, needed: bool) -> Code:
        arguments = self._values(call.arguments)
        if not (routine := self.program.callees.get(call.name.casefold())):
            function = values.FUNCTIONS[call.name][0] or self._random
            return lambda variables: function(*arguments(variables))

        def run(variables: Variables) -> Value:
            given, step = dict(zip(routine.parameters, arguments(variables), strict=True)), self.step
            if self.depth == MAX_CALLS:
                raise Fault(f"nests more than {MAX_CALLS} calls, which is the limit.")
            self.depth += 1
            result = self._routine(routine, given)
            self.depth, self.step, self.variables = self.depth - 1, step, variables
            if needed and result is None:
                raise Fault(f"needs a value from {call.name}, which returned none.")
            return result

        return run

    def _random(self, *bounds: Value) -> Value:
        if not bounds:
            return self.dice.random()
        low, high = (0, values.whole(bounds[0]) - 1) if len(bounds) == 1 else map(values.whole, bounds)
        if low > high:
            raise Fault("asks for a random number from an empty range.")
        return self.dice.randint(low, high)


def _operation(sign: str, left: Code, right: Code | None = None) -> Code:
    truth = values.truth
    if right is None:
        return (lambda v: not truth(left(v))) if sign == "not" else (lambda v: -values.number(left(v)))
    if sign == "and":
        return lambda v: truth(left(v)) and truth(right(v))
    if sign == "or":
        return lambda v: truth(left(v)) or truth(right(v))
    operate = values.OPERATORS[sign]
    return lambda v: operate(left(v), right(v))


def _cell(name: str, array: Value, index: int) -> Value:
    if not isinstance(array, list | dict | str):
        raise Fault(f"uses {name} as an array, and it is {values.described(array)}.")
    if index not in (array if isinstance(array, dict) else range(len(array))):
        where = "" if isinstance(array, dict) else f" Its {len(array)} items are numbered from 0."
        raise Fault(f"uses item {values.described(index)} of {name}, which has none there.{where}")
    return array[index]


def _cells(value: Value) -> int:
    return 1 + (len(value) if type(value) is str else value.bit_length() // 8 if type(value) is int else 0) // 16
