"""What the pipeline knows about a kind of diagram.

A notation is what the network sees: its kinds of symbol. A meaning is what the labels say. A *sketch* is a document of
one diagram alone, with its strokes, symbols and corrections. In a sketch each placed symbol has a stand-in stroke, so
a meaning need not tell drawn from placed. Nothing here may change what it is given.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NotRequired, TypedDict

from recognition.domains.outlines import BOX
from recognition.ink.document import OTHER, TEXT, Diagram, Document, InkError, Meant, Problem, Question, Scene, Symbol
from recognition.ink.plane import Polyline

Role = Literal["statement", "terminal", "branch", "state", "transition", "port", "free"]
"""What a label is for, which sets the reader's prior and grammar."""
Aspect = Literal["kind", "grouping", "ends", "style", "owner", "reading", "unread", "type", "own"]
"""What a doubt is about. `unread`: a label says none of its readings. `own`: a meaning raises it itself."""
Json = dict[str, Any]
Board = Sequence[Diagram]
"""All the diagrams of a page."""


@dataclass(frozen=True)
class Pin:
    """Where a wire meets a placed symbol. `at` is in shares of its width and height, from the top left."""

    name: str
    at: complex
    output: bool = False


@dataclass(frozen=True)
class Kind:
    """A kind of symbol, and its facts. An arrow has a direction; a wire has none, and each stroke of it is a symbol."""

    name: str
    title: str
    family: Literal["node", "arrow", "wire"] = "node"
    tone: str = "blue"
    """Its colour, as the CSS variable `--tone-<tone>`."""
    outline: Callable[[complex], list[Polyline]] = BOX
    """Its lines at a size of width + i·height, from the top left. The first is its boundary.

    In a diagram of nodes and arrows it is an `Outline`, which also knows its form in each export.
    """
    size: complex = 120 + 56j
    """As it is first placed."""
    pins: tuple[Pin, ...] = ()
    role: Role | None = None
    """That of its labels, or None if SKETRACK gives it none."""
    sourceless: bool = False
    """Whether it is an arrow that comes from nowhere."""
    frame: bool = False
    """Whether it is drawn round other nodes."""
    learnt: bool = True
    """Whether training gives the network an output for it. If not, only a meaning or a user names it."""
    seen_as: str = OTHER
    """What a network that has no output for it takes it for."""


@dataclass(frozen=True)
class Grammar:
    """What one line of a label may say. The reader prefers such lines, and still reads clear writing as written."""

    pattern: str
    """A regular expression for the whole line, with its spaces removed."""
    parses: Callable[[str], bool] | None = None
    """For what no pattern can say."""


@dataclass(frozen=True)
class Interpretation:
    meant: Meant
    problems: Sequence[Problem] = ()
    symbols: Sequence[Symbol] | None = None
    """The sketch's symbols, in their order, if the meaning has seen some of them better."""
    doubts: Iterable[Question] = ()
    """Its own runners-up, read once. Each is asked only if another answer is plausible and changes the meaning."""
    questions: Sequence[Question] = ()
    """These are asked in any case."""
    oddity: float = 0.0
    """Nats against this reading, for what a person would notice although it is no problem."""
    strain: float = 0.0
    """More such nats, which the meaning's own `doubts` have counted already."""


class Verdict(TypedDict):
    """`request` is a run that shows the witness on the diagram. `share` is the partial credit, from 0 to 1."""

    verdict: Literal["right", "wrong", "unsure"]
    message: str
    witness: NotRequired[Any]
    request: NotRequired[Json]
    diagram: NotRequired[str]
    share: NotRequired[float]


def _cannot_run(diagram: Diagram, request: Json, board: Board) -> Json:
    raise InkError("This kind of diagram cannot be run.")


def _cannot_check(diagram: Diagram, specification: Json, board: Board) -> Verdict:
    return {"verdict": "unsure", "message": "This kind of diagram cannot be checked."}


@dataclass(frozen=True)
class Meaning:
    """One way to understand a notation. A new one is a module that makes one of these, and needs no training."""

    name: str
    title: str
    interpret: Callable[[Document], Interpretation]
    fit: Callable[[Document], float] = lambda sketch: 0.0
    """The log-likelihood of the sketch's labels under this meaning, up to a constant that its rivals share."""
    same: Callable[[Meant, Meant], bool] = lambda first, second: first == second
    """Whether two readings of one sketch mean the same."""
    run: Callable[[Diagram, Json, Board], Json] = _cannot_run
    """Answers a request, or raises `InkError`."""
    check: Callable[[Diagram, Json, Board], Verdict] = _cannot_check
    """Judges this one reading against a specification. Raises `InkError` if that is malformed."""
    grammars: Mapping[Role, Grammar] = field(default_factory=dict)
    panel: str | None = None
    """The module of static/js/run/ that runs it."""


@dataclass(frozen=True)
class Notation:
    """A family of diagrams that look alike. A new one needs training data."""

    name: str
    title: str
    table: tuple[Kind, ...]
    meanings: dict[str, Meaning]
    """By name. Of two that fit equally, the earlier is taken."""
    draw: Callable[[Document], Scene]
    """The tidy drawing of a sketch that also has the keys of what it means."""
    link: Callable[[list[Diagram]], list[Diagram]] = lambda diagrams: diagrams
    """A page's diagrams of this notation, once those that refer to each other by `name` have done so."""
    free_role: Role = "free"
    """That of a label with no owner."""
    loops: bool = False
    """Whether an arrow commonly returns to its own source."""
    plausible: Mapping[Aspect, float] = field(default_factory=dict)
    """The least probability at which a runner-up is worth a question, where it differs from the usual one."""
    specified_by: tuple[str, ...] = ()
    """The keys of a specification that ask for a diagram of this notation."""

    def add(self, meaning: Meaning) -> None:
        self.meanings[meaning.name] = meaning

    @cached_property
    def by_name(self) -> dict[str, Kind]:
        return {kind.name: kind for kind in self.table}

    @cached_property
    def learnt(self) -> "Notation":
        """With only the kinds that training teaches."""
        return self.only(self._names(lambda kind: kind.learnt))

    def only(self, names: Sequence[str]) -> "Notation":
        """With the kinds of these names, in their order. This is how a model's outputs are matched to it."""
        if (key := tuple(names)) not in self._narrowed:
            self._narrowed[key] = replace(self, table=tuple(self.by_name[name] for name in key if name in self.by_name))
        return self._narrowed[key]

    @cached_property
    def _narrowed(self) -> dict[tuple[str, ...], "Notation"]:
        return {}

    def seen_as(self, name: str, known: Sequence[str]) -> str:
        """The kind, of those that a network knows, that it takes this one for."""
        return name if name in known else self.seen_as(self.by_name[name].seen_as, known)

    def role(self, owner: Symbol | None) -> Role:
        kind = self.by_name.get(owner["kind"]) if owner else None
        return (kind and kind.role) or self.free_role

    def title_of(self, name: str) -> str:
        return kind.title if (kind := self.by_name.get(name)) else {TEXT: "Text", OTHER: "Note"}.get(name, name)

    def _names(self, wanted: Callable[[Kind], object]) -> tuple[str, ...]:
        return tuple(kind.name for kind in self.table if wanted(kind))

    @cached_property
    def nodes(self) -> tuple[str, ...]:
        return self._names(lambda kind: kind.family == "node")

    @cached_property
    def arrows(self) -> tuple[str, ...]:
        return self._names(lambda kind: kind.family == "arrow")

    @cached_property
    def wires(self) -> tuple[str, ...]:
        return self._names(lambda kind: kind.family == "wire")

    @cached_property
    def sourceless(self) -> tuple[str, ...]:
        return self._names(lambda kind: kind.sourceless)

    @cached_property
    def frames(self) -> tuple[str, ...]:
        return self._names(lambda kind: kind.frame)

    @cached_property
    def labelled(self) -> tuple[str, ...]:
        return self._names(lambda kind: kind.role)

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        return (*self.nodes, *self.arrows, *self.wires, TEXT, OTHER)
