"""The search's runners-up as questions, each about one link. Answering it lets the search settle the rest."""

from collections.abc import Iterator

from scipy.special import expit

from recognition.domains.circuit.netlist import BUBBLE
from recognition.domains.circuit.trace.choices import symbols_of
from recognition.domains.circuit.trace.junctions import junction
from recognition.domains.circuit.trace.layout import Layout
from recognition.domains.circuit.trace.links import Link
from recognition.domains.circuit.trace.search import RunnerUp, Way
from recognition.domains.doubt.wording import answer, question
from recognition.ink.document import Question

TEMPERATURE = 1.3
"""The search's nats are divided by this to give probabilities."""
AGAINST_THE_INK = 3.5
"""Nats. A link that the faults chose against this much evidence may hide a real mistake, so it is always asked."""
MOST_DOUBTS = 8
"""The likeliest are asked first, and the others once those are answered."""


def overruled_links(layout: Layout, way: Way) -> list[Question]:
    """To be asked in any case."""
    overruled = [RunnerUp(other.changes, 0.5) for other in way.overruled if other.dearer < -AGAINST_THE_INK]
    return [*{item["id"]: item for item in _questions(layout, overruled)}.values()]


def link_doubts(layout: Layout, way: Way) -> Iterator[Question]:
    """To be asked if they matter. A trial never looks at them, so they are worded only on demand."""
    yield from {item["id"]: item for item in reversed([*_questions(layout, way.runners_up)])}.values()


def _questions(layout: Layout, runners_up: list[RunnerUp]) -> Iterator[Question]:
    for other in runners_up[:MOST_DOUBTS]:
        links = [(new, False) for _, new in other.changes] + [(old, True) for old, _ in other.changes]
        for link, taken in links:
            if link.to != "nothing" and (
                found := _question(layout, link, taken, float(expit(-other.dearer / TEMPERATURE)))
            ):
                yield found
                break


def _question(layout: Layout, link: Link, taken: bool, chance: float) -> Question | None:
    """`chance` is that of the runner-up. A typed label has no stroke for a junction to name."""
    symbols, unit = [layout.symbols[name] for name in symbols_of(layout, link)], layout.frame.unit
    if not all(layout.inks[symbol["id"]] for symbol in symbols):
        return None
    sides = list(zip(symbols, (link.origin * unit, link.place * unit), strict=True))
    message, yes, no = _words(layout, link)
    answers = [
        answer(yes if joined else no, 1 - chance if joined == taken else chance, junction(layout.sketch, sides, joined))
        for joined in (taken, not taken)
    ]
    at = link.place if link.to == "wire" else link.origin
    return question(layout.sketch, message, symbols, answers, layout.frame.place(at))


def _words(layout: Layout, link: Link) -> tuple[str, str, str]:
    """The question, and the titles of its answers for joined and for apart."""
    this = "this wire" if link.node < len(layout.pieces) else "this gate’s output"
    if link.to == "wire":
        passes = link.end is None or ((link.place - link.origin) / layout.ends.headings[link.end]).real < 0
        return ("Joined or crossing?", "Joined", "Crossing") if passes else ("Joined or apart?", "Joined", "Apart")
    if link.to in ("name", "beside"):
        name = layout.tags[link.target].name or " ".join(layout.tags[link.target].written.split())
        return f"Is {f'“{name}”' if name else 'this'} the name of {this}?", "Yes", "No"
    kind = BUBBLE if link.via is not None else layout.symbols[layout.parts[link.target].symbol["id"]]["kind"]
    part = "the bubble" if kind == BUBBLE else f"the {kind.upper()} gate"
    return f"Does {this} {'go into' if link.to == 'input' else 'come from'} {part}?", "Yes", "No"
