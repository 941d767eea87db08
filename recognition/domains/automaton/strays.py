"""Ink and labels that belong to nothing, and may yet be part of the machine."""

from collections.abc import Iterator

from recognition.domains.automaton.alphabet import EMPTY, lines_of
from recognition.domains.automaton.draft import Dialect, Draft, says_start, short
from recognition.domains.automaton.model import STATES
from recognition.domains.automaton.nearness import Near, radius_of, rect_of, shape_of, span_of
from recognition.domains.doubt.wording import answer, names_of, question
from recognition.domains.graph import text_of
from recognition.ink.corrections import correction
from recognition.ink.document import OTHER, TEXT, Answer, Correction, Document, Question, Symbol

# Distances are in radii of the diagram's states.
NAME_REACH = 1.0
"""How far outside its circle a state's name may stand."""
LABEL_REACH = 1.5
"""How far from an arrow a label may stand."""
TOUCH = 0.5
"""Ink that comes this near a state or a label may be part of the machine."""


def stray_labels(draft: Draft) -> list[Symbol]:
    """Written labels that belong to nothing, though nobody has said so."""
    said = {name for c in draft.sketch.get("corrections", []) if c["type"] == "owner" for name in c["strokes"]}
    unowned = draft.labels.get(None, [])
    return [label for label in unowned if label["strokes"] and said.isdisjoint(names_of(draft.sketch, label))]


def could_be_rule(draft: Draft, label: Symbol) -> bool:
    """Whether it parses, and reads only what the machine's transitions read."""
    known = {move.rule[0] for move in draft.moves} | {EMPTY, "e"}
    lines = [draft.dialect.parse(text) for text in lines_of(text_of(label))]
    return bool(lines) and all(line and all(len(rule) > 2 or rule[0] in known for rule in line.rules) for line in lines)


def with_strays_settled(sketch: Document, dialect: Dialect) -> list[Symbol]:
    """The symbols as a person would take them.

    An arrow from nowhere that says "Start" is the start arrow, and a stray label belongs to a bare arrow or to a
    nameless state beside it.
    """
    draft = Draft(sketch, dialect)
    symbols, radius = dict(draft.symbols), radius_of(draft)
    for arrow in draft.symbols.values():
        texts = [text_of(label) for label in draft.labels.get(arrow["id"], [])]
        if arrow["kind"] == "arrow" and "source" not in arrow and texts and all(map(says_start, texts)):
            symbols[arrow["id"]] = {**arrow, "kind": "initial_arrow"}
    named = {state for state in draft.texts if state in draft.labels}
    if strays := stray_labels(draft):
        bare = Near(sketch, draft.bare)
        nameless = Near(sketch, [symbols[state] for state in draft.texts if state not in named])
        for label in strays:
            shape, text = shape_of(sketch, label), text_of(label)
            if could_be_rule(draft, label):
                owner = bare.to(shape, LABEL_REACH * radius)
            else:
                is_name = len(text.split()) == 1 and not says_start(text)
                owner = nameless.to(shape, NAME_REACH * radius) if is_name else None
            if owner and owner["id"] not in named:
                named.add(owner["id"])
                others = [other for other in label.get("other_owners", []) if other.get("owner") != owner["id"]]
                symbols[label["id"]] = {**label, "owner": owner["id"], "other_owners": others}
    return list(symbols.values())


def stray_ink(draft: Draft) -> Iterator[Question]:
    """A note holds nothing back. It is asked about only where it could be a part of the machine."""
    sketch, called, radius = draft.sketch, draft.called, radius_of(draft)
    labels = [label for label in stray_labels(draft) if could_be_rule(draft, label)]
    unknown = [s for s in draft.symbols.values() if s["kind"] == OTHER and s["strokes"] and not s.get("corrected")]
    if not labels and not unknown:
        return
    arrows, states = (
        Near(sketch, draft.arrows),
        Near(sketch, [s for s in draft.symbols.values() if s["kind"] in STATES]),
    )

    def on(arrow: Symbol, ink: Symbol, *before: Correction) -> Answer:
        said = correction("owner", names_of(sketch, ink), owner=names_of(sketch, arrow))
        return answer(f"On the arrow from {called[arrow['source']]} to {called[arrow['target']]}", 0.5, *before, said)

    for label in labels:
        if arrow := arrows.to(shape_of(sketch, label), 3 * LABEL_REACH * radius):
            note = answer("A note", 0.5, correction("owner", names_of(sketch, label), owner=[]))
            yield question(
                sketch, f"Is “{short(text_of(label))}” a note or a label?", [label], [note, on(arrow, label)]
            )
    for ink in unknown:
        names, shape, rect = names_of(sketch, ink), shape_of(sketch, ink), rect_of(sketch, ink)
        state, arrow = states.to(shape, TOUCH * radius), arrows.to(shape, LABEL_REACH / 2 * radius)
        inside = state is not None and abs(rect_of(sketch, state).centre - rect.centre) < TOUCH * radius
        if state and inside and span_of(rect) > radius and state["kind"] == "state":
            ringed = correction("symbol", names_of(sketch, state, ink), kind="final_state")
            other = answer("The ring of a final state", 0.5, ringed)
        elif state and not inside and span_of(rect) > radius:
            other = answer("An arrow", 0.5, correction("symbol", names, kind="arrow"))
        elif arrow and not inside and span_of(rect) > radius / 5:
            other = on(arrow, ink, correction("symbol", names, kind=TEXT))
        else:
            continue
        note = answer("A note", 0.5, correction("symbol", names, kind=OTHER))
        yield question(sketch, "Is this a note, or part of the machine?", [ink], [note, other])
