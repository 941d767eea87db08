"""A routine's steps as nested `if`, `while` and `for` blocks, for the exports that are text."""

from dataclasses import dataclass, replace
from typing import Literal

from recognition.domains.flowchart.program.steps import Routine, Step, reachable
from recognition.domains.flowchart.program.tree import Count, Expression, Operation, Return, Statement

Jump = Literal["break", "continue"]

COPIES = 3
"""Steps may be written out this many times over, on average, to avoid a jump."""
MAX_NESTING = 18
"""Python compiles no more than 20 loops in each other."""


@dataclass(frozen=True)
class If:
    test: Expression
    then: "Block"
    otherwise: "Block" = ()


@dataclass(frozen=True)
class While:
    """With no test it runs until a `break`. One that a hexagon made has its `count`, which is also written out."""

    test: Expression | None
    body: "Block"
    count: Count | None = None


Block = tuple[Statement | If | While | Jump, ...]


class Unstructured(Exception):
    """No nesting of blocks says what the arrows do."""


@dataclass(frozen=True)
class _Loop:
    head: Step
    exit: Step | None
    outer: frozenset[Step]


def blocks_of(routine: Routine) -> Block:
    """Raises `Unstructured`."""
    return _without_last(_Structurer(routine).sequence(routine.steps[0], None, None, 0), Return())


class _Structurer:
    """Any choice of where branches meet and loops exit is right, since code is copied until it gets there."""

    def __init__(self, routine: Routine) -> None:
        self.budget = COPIES * len(routine.steps) + 10
        order = _reverse_postorder(routine.steps[0])
        self.rank = {step: place for place, step in enumerate(order)}
        self.before: dict[Step, list[Step]] = {step: [] for step in order}
        for step in order:
            for following in step.successors:
                self.before[following].append(step)

    def _latches(self, head: Step) -> list[Step]:
        return [step for step in self.before[head] if self.rank[step] >= self.rank[head]]

    def _exit(self, head: Step) -> Step | None:
        def earlier(step: Step) -> list[Step]:
            return [] if step is head else [other for other in self.before[step] if self.rank[other] >= self.rank[head]]

        inside = dict.fromkeys([head, *reachable(self._latches(head), earlier)])
        return next((after for step in inside for after in step.successors if after not in inside), None)

    def _meeting(self, branch: Step, loop: _Loop | None) -> Step | None:
        """The first step that every way on from both branches passes or, with none, that some way from each does."""

        def onward(step: Step) -> list[Step]:
            ahead = (after for after in step.successors if self.rank[after] > self.rank[step])
            return [after for after in ahead if not (loop and after is loop.exit)]

        if len(sides := onward(branch)) < 2:
            return None
        first, second = (set(reachable([side], onward)) for side in sides)
        passed: dict[Step, set[Step]] = {}
        for step in sorted(first | second, key=self.rank.__getitem__, reverse=True):
            passed[step] = {step} | set.intersection(*([passed[after] for after in onward(step)] or [set()]))
        shared = passed[sides[0]] & passed[sides[1]] or first & second
        return min(shared, key=self.rank.__getitem__, default=None)

    def sequence(
        self, step: Step | None, until: Step | None, loop: _Loop | None, depth: int, head: bool = False
    ) -> Block:
        """From `step` on. It runs out at `until`, and ends with a jump wherever else it ends."""
        found: Block = ()
        while step:
            self.budget -= 1
            if not head:
                if step is until:
                    return found
                if loop and step in (loop.head, loop.exit):
                    return (*found, "continue" if step is loop.head else "break")
            if self.budget < 0 or depth > MAX_NESTING or (loop and step in loop.outer):
                raise Unstructured
            if not head and self._latches(step):
                inner = _Loop(step, self._exit(step), loop.outer | {loop.head} if loop else frozenset())
                found += (_loop(self.sequence(step, None, inner, depth + 1, head=True), step.count),)
                if not inner.exit:
                    return found
                step = inner.exit
            elif step.test:
                meeting = self._meeting(step, loop)
                sides = (self.sequence(side, meeting or until, loop, depth + 1) for side in (step.next, step.otherwise))
                found += _branch(step.test, *sides)
                if not meeting:
                    return found
                step = meeting
            else:
                for statement in step.statements:
                    found += (statement,)
                    if isinstance(statement, Return):
                        return found
                step = step.next
            head = False
        return (*found, Return())


def _reverse_postorder(start: Step) -> list[Step]:
    seen, order, path = {start}, [], [(start, iter(start.successors[::-1]))]
    while path:
        if following := next((step for step in path[-1][1] if step not in seen), None):
            seen.add(following)
            path.append((following, iter(following.successors[::-1])))
        else:
            order.append(path.pop()[0])
    return order[::-1]


def negated(test: Expression) -> Expression:
    opposites = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
    if isinstance(test, Operation) and test.operator == "not":
        return test.operands[0]
    if isinstance(test, Operation) and test.operator in opposites:
        return replace(test, operator=opposites[test.operator])
    return Operation("not", (test,))


def _branch(test: Expression, then: Block, otherwise: Block) -> Block:
    if otherwise == ("break",) or not then:
        test, then, otherwise = negated(test), otherwise, then
    return (If(test, then), *otherwise) if then == ("break",) else (If(test, then, otherwise),)


def _loop(body: Block, count: Count | None) -> While:
    body = _without_last(body, "continue")
    match body:
        case (If(test, ("break",), ()), *rest):
            return While(negated(test), tuple(rest), count)
    return While(None, body)


def _without_last(block: Block, jump: Jump | Return) -> Block:
    """Without a jump to where it would go anyway."""
    match block:
        case (*rest, last) if last == jump:
            return _without_last(tuple(rest), jump)
        case (*rest, If(test, then, otherwise)):
            return (*rest, *_branch(test, _without_last(then, jump), _without_last(otherwise, jump)))
    return block
