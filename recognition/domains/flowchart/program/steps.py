"""From a chart to a routine, and the obstacles that stop it being one."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from recognition.domains.flowchart.chart import Arrow, Chart, Node
from recognition.domains.flowchart.program import parsing, words
from recognition.domains.flowchart.program.expressions import SyntaxFault
from recognition.domains.flowchart.program.tree import Constant, Count, Expression, Return, Statement
from recognition.ink.document import Problem

T = TypeVar("T")

_BARE: dict[str, parsing.Bare] = {"data": "read", "document": "write", "subroutine": "call"}
_TITLES = {"process": "box", "decision": "diamond", "connection": "connector"}
_ENDS = ("terminator", "connection")


@dataclass(eq=False)
class Step:
    """It does its `statements`, and goes to `next` or, if its `test` fails, to `otherwise`. None is the end.

    A counting hexagon is three steps of one node, and its test has the `count`.
    """

    node: Node
    statements: tuple[Statement, ...] = ()
    test: Expression | None = None
    next: "Step | None" = None
    otherwise: "Step | None" = None
    count: Count | None = None

    @property
    def successors(self) -> list["Step"]:
        return [step for step in (self.next, self.otherwise) if step]

    @property
    def trees(self) -> tuple[object, ...]:
        return (*self.statements, self.test)


@dataclass(eq=False)
class Routine:
    """`steps` are those that can be reached, the start first."""

    name: str | None = None
    parameters: tuple[str, ...] = ()
    steps: list[Step] = field(default_factory=list)
    obstacles: list[Problem] = field(default_factory=list)
    unparsed: set[str] = field(default_factory=set)
    """The nodes whose labels do not parse. Each is one of the obstacles."""


def called(node: Node) -> str:
    text = " ".join(node["text"].split())
    return f"“{text[:30]}{'…' * (len(text) > 30)}”" if text else f"the empty {_TITLES.get(node['kind'], 'shape')}"


def obstacle(node: Node, complaint: str) -> Problem:
    name = called(node)
    return {"message": f"{name[0].upper()}{name[1:]} {complaint}", "symbols": [node["id"]]}


def reachable(starts: Iterable[T], following: Callable[[T], Iterable[T]]) -> list[T]:
    """In the order found, the starts first."""
    found = dict.fromkeys(starts)
    waiting = list(found)
    while waiting:
        new = [item for item in dict.fromkeys(following(waiting.pop())) if item not in found]
        found |= dict.fromkeys(new)
        waiting += new
    return list(found)


def routine_of(chart: Chart) -> Routine:
    return _Builder(chart).build()


class _Builder:
    def __init__(self, chart: Chart) -> None:
        self.nodes = {node["id"]: node for node in chart["nodes"] if node["kind"] != "group"}
        self.routine = Routine()
        self.exits: defaultdict[str, list[Arrow]] = defaultdict(list)
        for arrow in chart["arrows"]:
            if arrow.get("source") not in self.nodes or arrow.get("target") not in self.nodes:
                self.routine.obstacles.append(
                    {"message": "An arrow does not join two shapes.", "symbols": [arrow["id"]]}
                )
                continue
            if arrow["heads"] != 1:
                message = f"The line at {called(self.nodes[arrow['source']])} has no one direction. Give it one head."
                self.routine.obstacles.append({"message": message, "symbols": [arrow["id"]]})
            self.exits[arrow["source"]].append(arrow)
        self._join_connectors()
        self.steps = {name: Step(node) for name, node in self.nodes.items()}
        self.returns: dict[tuple[str, str], Step] = {}
        """Where an arrow from within a counting loop to its hexagon leads."""

    def complain(self, node: Node, complaint: str) -> None:
        self.routine.obstacles.append(obstacle(node, complaint))

    def targets(self, name: str) -> list[str]:
        return [arrow["target"] for arrow in self.exits[name]]

    def _join_connectors(self) -> None:
        lettered: defaultdict[str, list[Node]] = defaultdict(list)
        for node in self.nodes.values():
            if node["kind"] == "connection" and (letter := words.plain(node["text"])):
                lettered[letter].append(node)
        for letter, connectors in lettered.items():
            onward = [node["id"] for node in connectors if self.exits[node["id"]]]
            for node in connectors:
                if node["id"] in onward or letter in words.END:
                    continue
                if len(onward) == 1:
                    self.exits[node["id"]].append(
                        {"id": "", "target": onward[0], "text": "", "heads": 1, "dashed": False}
                    )
                else:
                    self.complain(node, f"is a connector, and {'several lead' if onward else 'none leads'} on from it.")

    def build(self) -> Routine:
        if not (starts := self._starts()):
            return self.routine
        start, firsts = starts[0], dict.fromkeys(node["id"] for node in starts)
        if start["kind"] in _ENDS and (heading := parsing.heading(start["text"])):
            self.routine.name, self.routine.parameters = heading
        live = reachable(firsts, self.targets)
        has_end = any(n["kind"] == "terminator" and not self.exits[name] for name, n in self.nodes.items())
        counting = [name for name in live if self.nodes[name]["kind"] == "preparation" and len(self.exits[name]) > 1]
        bodies = {name: self._count(self.nodes[name], start["id"]) for name in counting}
        for name in live:
            if name in bodies:
                self._branch(*bodies[name], words.AGAIN, words.DONE)
            else:
                self._step(self.nodes[name], name in firsts, has_end)
        for name in sorted(self.nodes.keys() - set(live)):
            self.complain(self.nodes[name], "cannot be reached from the start.")
        self.routine.steps = reachable([self.steps[start["id"]]], lambda step: step.successors)
        return self.routine

    def _starts(self) -> list[Node]:
        """If there is not just one, it is every candidate, so that this obstacle hides no other."""
        entered = {target for name in self.nodes for target in self.targets(name)}
        first = [node for name, node in self.nodes.items() if name not in entered]
        ends = [node for node in self.nodes.values() if node["kind"] in _ENDS]
        named = [node for node in ends if words.plain(node["text"]) in words.START]
        leading = [node for node in first if self.exits[node["id"]]]
        starts = named or [node for node in leading if node["kind"] == "terminator"] or leading or first
        if len(starts) != 1:
            message = "The chart could start at more than one place." if starts else "The chart has no start."
            self.routine.obstacles.append({"message": message, "symbols": [node["id"] for node in starts]})
        return starts or [*self.nodes.values()]

    def _parsed(self, node: Node, parse: Callable[[str], T]) -> T | None:
        try:
            return parse(node["text"])
        except SyntaxFault as fault:
            self.routine.unparsed.add(node["id"])
            self.complain(node, f"cannot be read as a program: {fault}." if node["text"] else "needs a label.")
            return None

    def _leads(self, source: str, arrow: Arrow) -> Step:
        return self.returns.get((source, arrow["target"])) or self.steps[arrow["target"]]

    def _step(self, node: Node, is_start: bool, has_end: bool) -> None:
        step, exits = self.steps[node["id"]], self.exits[node["id"]]
        if node["kind"] == "decision":
            step.test = self._parsed(node, parsing.test) or Constant(True)
            self._branch(step, None, words.YES, words.NO)
            return
        first_word = words.plain(next(iter(node["text"].replace("(", " ").split()), ""))
        only_marks = node["kind"] == "connection" or (node["kind"] == "terminator" and (is_start or not exits))
        if not node["text"] and node["kind"] not in _ENDS:
            self.complain(node, "needs a label.")
        elif not only_marks or first_word in words.RETURN | words.OUTPUT | words.INPUT:
            bare = _BARE.get(node["kind"], "declare")
            step.statements = self._parsed(node, lambda text: parsing.statements(text, bare)) or ()
        returns = any(isinstance(statement, Return) for statement in step.statements)
        if len(set(self.targets(node["id"]))) > 1:
            self.complain(node, f"has {len(exits)} exits. Only a decision may have more than one.")
        elif not exits and has_end and node["kind"] not in _ENDS and not returns:
            self.complain(node, "leads nowhere. Draw an arrow on from it.")
        step.next = self._leads(node["id"], exits[0]) if exits and not returns else None

    def _count(self, node: Node, start: str) -> tuple[Step, set[str]]:
        """The test, and the nodes of the loop's body."""
        name = node["id"]
        count = self._parsed(node, parsing.count)
        test = Step(node, test=count.test if count else Constant(True), count=count)
        self.steps[name].next, self.steps[name].statements = test, (count.start,) if count else ()
        advance = Step(node, (count.advance,) if count else (), next=test)
        before = set(reachable([start], lambda other: [] if other == name else self.targets(other))) - {name}
        after = reachable([name], lambda other: [t for t in self.targets(other) if t not in before])
        last = [other for other in after if name in self.targets(other)]
        self.returns |= {(other, name): advance for other in last}
        sources = defaultdict(list)
        for other in after[1:]:
            for target in self.targets(other):
                sources[target].append(other)
        return test, set(reachable(last, lambda other: [] if other == name else sources[other]))

    def _branch(self, step: Step, body: set[str] | None, yes: frozenset[str], no: frozenset[str]) -> None:
        node = step.node
        exits = self.exits[node["id"]]
        if len(exits) != 2:
            self.complain(node, f"has {len(exits)} exit{'s' * (len(exits) != 1)}, and needs two.")
            step.next = self._leads(node["id"], exits[0]) if exits else None
            return
        said = [words.plain(arrow["text"]) for arrow in exits]
        # Each exit votes for the first being the one taken when the test holds, or against.
        votes = {(word in yes) == (place == 0) for place, word in enumerate(said) if word in yes | no}
        if not votes and body is not None:
            votes = {(arrow["target"] in body) == (place == 0) for place, arrow in enumerate(exits)}
        if odd := [a["text"] for a, word in zip(exits, said, strict=True) if a["text"] and word not in yes | no]:
            self.complain(node, f"has an exit labelled “{odd[0][:20]}”. Write yes or no.")
        elif len(votes) != 1:
            self.complain(node, "needs one exit for yes and one for no.")
        taken, other = exits if True in votes else exits[::-1]
        step.next, step.otherwise = self._leads(node["id"], taken), self._leads(node["id"], other)
