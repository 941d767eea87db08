"""What every type of machine shares: states, arrows and the lines of labels, before a type makes sense of them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from recognition.domains.automaton.alphabet import EMPTY, lines_of
from recognition.domains.automaton.model import STATES, Rule, Setting, State
from recognition.domains.base import Grammar, Role
from recognition.domains.graph import labels_by_owner, problem, text_of
from recognition.ink.corrections import setting
from recognition.ink.document import Document, Problem, Symbol

START_WORDS = {"start", "begin", "init", "initial", "reset"}
_EMPTY_SET = set("∅ØøφϕΦ⌀")
_SHOWN = 30
"""Characters of a user's text in a message."""


@dataclass(frozen=True)
class Line:
    """What one line of a label says. `cost` is in nats: how unusual a way this is to write it."""

    rules: tuple[Rule, ...]
    cost: float = 0.0
    style: str = ""
    """An unusual way of writing that a writer keeps to, so that it is paid for once a diagram."""


@dataclass
class Move:
    """One rule of one label."""

    arrow: Symbol
    label: Symbol
    rule: Rule


@dataclass(frozen=True)
class Dialect:
    """How one type of machine reads a drawing."""

    name: str
    parse: Callable[[str], Line | None]
    advice: str
    """Says how to write a label, after one that does not parse."""
    finish: Callable[["Draft"], None]
    """Settles what depends on the whole diagram, and adds the type's own keys and problems."""
    strangeness: Callable[["Draft"], float]
    """Nats against this type, from the diagram as a whole."""
    grammars: Mapping[Role, Grammar]
    name_cost: Callable[[str], float] = lambda text: 4.0 * ("/" in text or "|" in text) + 1.5 * ("\n" in text)
    """Nats against a state with this text. An output, after a slash or on a line of its own, suggests Moore."""


@dataclass
class Draft:
    """A machine under construction. A dialect's `finish` may change it; the sketch is never changed."""

    sketch: Document
    dialect: Dialect
    states: list[State] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)
    """What is written in each state."""
    arrows: list[Symbol] = field(default_factory=list)
    """Those that join two states."""
    moves: list[Move] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    faults: list[tuple[str, list[Symbol]]] = field(default_factory=list)
    """Problems, with {arrow} where the message names the last of the symbols."""
    settings: list[Setting] = field(default_factory=list)
    unsettled: dict[str, float] = field(default_factory=dict)
    """The settings that were guessed, each with the chance that another value is meant."""
    keys: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.symbols = {symbol["id"]: symbol for symbol in self.sketch.get("symbols", [])}
        self.labels = labels_by_owner(self.sketch)
        self._find_states()
        for arrow in self.symbols.values():
            if arrow["kind"] == "arrow" and arrow.get("source") in self.texts and arrow.get("target") in self.texts:
                self.arrows.append(arrow)
                self._read(arrow)

    def _find_states(self) -> None:
        drawn = [symbol for symbol in self.symbols.values() if symbol["kind"] in STATES]
        initial = {s.get("target") for s in self.symbols.values() if s["kind"] == "initial_arrow"} - {None}
        # A tap stands in for the start arrow only until one is drawn.
        initial = initial or {s["id"] for s in drawn if s.get("details", {}).get("initial") is True}
        for symbol in drawn:
            name, texts = (
                symbol["id"],
                [text for label in self.labels.get(symbol["id"], []) if (text := text_of(label))],
            )
            self.texts[name] = "\n".join([text for text in texts if not says_start(text)] or texts)
            shown = " ".join(self.texts[name].split())
            shown = "∅" if shown in _EMPTY_SET else shown
            final = symbol["kind"] == "final_state"
            self.states.append({"id": name, "name": shown, "initial": name in initial, "final": final})

    def _read(self, arrow: Symbol) -> None:
        if arrow["id"] not in self.labels:
            self.faults.append((f"The transition {{arrow}} has no label. {self.dialect.advice}", [arrow]))
        for label in self.labels.get(arrow["id"], []):
            if not (texts := lines_of(text_of(label))):
                self.faults.append(("The label of the transition {arrow} is unread. Type it.", [label, arrow]))
            for text in texts:
                if line := self.dialect.parse(text):
                    self.lines.append(line)
                    self.moves += [Move(arrow, label, rule) for rule in line.rules]
                else:
                    message = f"“{short(text_of(label))}” cannot be the label {{arrow}}. {self.dialect.advice}"
                    self.faults.append((message, [label, arrow]))
                    break

    @property
    def has_finals(self) -> bool:
        return any(state["final"] for state in self.states)

    @property
    def called(self) -> dict[str, str]:
        """Each state's name, for a message."""
        return {state["id"]: short(state["name"]) for state in self.states}

    @property
    def bare(self) -> list[Symbol]:
        """The arrows with no label."""
        return [arrow for arrow in self.arrows if arrow["id"] not in self.labels]

    def ways(self) -> Iterator[tuple[str, Move, str]]:
        """Each move with its source and target, and twice if its arrow runs both ways."""
        for move in self.moves:
            for source, target in ends_of(move.arrow):
                yield source, move, target

    def refuse(self, wrong: Callable[[Rule], str | None]) -> None:
        """Drops each move against which `wrong` has a message, and makes that a problem."""
        judged = [(move, wrong(move.rule)) for move in self.moves]
        self.moves = [move for move, message in judged if not message]
        once = {move.label["id"]: (message, [move.label, move.arrow]) for move, message in judged[::-1] if message}
        self.faults += list(once.values())[::-1]

    def rewrite(self, rules: Callable[[Rule], list[Rule]]) -> None:
        self.moves = [Move(move.arrow, move.label, rule) for move in self.moves for rule in rules(move.rule)]

    def choose(self, name: str, title: str, options: dict[str, str], usual: str, doubt: float = 0.0) -> str:
        """The value of a setting: the user's, or else the `usual` one, which is wrong with the chance `doubt`."""
        given = setting(self.sketch, name)
        chosen = isinstance(given, str) and given in options
        value: str = given if chosen else usual
        if doubt and not chosen:
            self.unsettled[name] = doubt
        self.settings.append(
            {
                "name": name,
                "title": title,
                "value": value,
                "options": [{"value": v, "title": t} for v, t in options.items()],
            }
        )
        return value

    def settle_e(self) -> None:
        """Many write ε as `e`. It is the letter where the alphabet runs up to it."""
        written = {part for move in self.moves for part in move.rule}
        if "e" not in written:
            return
        # Among letters from all over the alphabet it may well be spelling a word.
        spelling = any(len(symbol) == 1 and "f" <= symbol <= "w" for symbol in written)
        options = {"empty": "The empty word, ε", "letter": "The letter e"}
        usual, doubt = ("letter", 0.0) if "d" in written else ("empty", 0.4 * spelling)
        if self.choose("e", "What does “e” stand for?", options, usual, doubt) == "empty":
            self.rewrite(lambda rule: [tuple(EMPTY if part == "e" else part for part in rule)])

    def problems(self) -> list[Problem]:
        names = self.called
        found = []
        for message, symbols in self.faults:
            last = symbols[-1]
            way = f"from {names.get(last.get('source', ''))} to {names.get(last.get('target', ''))}"
            head, mark, tail = message.rpartition("{arrow}")
            found.append(problem(self.sketch, head + way * bool(mark) + tail, symbols))
        return found


def ends_of(arrow: Symbol) -> list[tuple[str, str]]:
    ends = arrow["source"], arrow["target"]
    both = arrow.get("details", {}).get("both_ways") is True and ends[0] != ends[1]
    return [ends, (ends[1], ends[0])] if both else [ends]


def says_start(text: str) -> bool:
    return text.strip(" .:").lower() in START_WORDS


def short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _SHOWN else text[: _SHOWN - 1] + "…"


def several(line: str, one: Callable[[str], Line | None]) -> Line | None:
    """A line as one rule, whatever its spaces, or else as several side by side."""
    joined = "".join(line.split())
    if whole := one(joined.rstrip(",;") or joined):
        return whole
    for parts in (
        line.split(),
        joined.split(";"),
        joined.split("|"),
        line.split(", "),
        joined.replace("),(", ")(").replace(")(", ") (").split(),
    ):
        found = [one("".join(part.split()).strip(",;")) for part in parts if part.strip(",;| ")]
        if len(parts) > 1 and found and all(found):
            lines = [each for each in found if each]
            return Line(
                tuple(rule for each in lines for rule in each.rules), sum(each.cost for each in lines), lines[0].style
            )
    return None
