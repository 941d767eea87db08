"""The inner ring of a final state looks like the names 0, O, Q and ∅. The other states' names tell them apart."""

from recognition.domains.automaton.model import STATES
from recognition.domains.automaton.nearness import rect_of, span_of
from recognition.domains.doubt.wording import answer, names_of, question
from recognition.domains.graph import labels_by_owner, text_of
from recognition.ink.corrections import correction
from recognition.ink.document import TEXT, Answer, Document, Question, Symbol

SMALL_RING = 0.62
"""Inner ink that spans less than this share of its state may be a name."""
_ROUND_SIGNS = ("0", "o", "O", "°")


def with_rings_settled(sketch: Document) -> tuple[list[Symbol], list[Question]]:
    """The symbols as a person would take them, and the questions that this raises. A ring joins its state."""
    symbols = {symbol["id"]: symbol for symbol in sketch["symbols"]}
    labels = labels_by_owner(sketch)
    states = [symbol for symbol in symbols.values() if symbol["kind"] in STATES]
    rings = {s["id"]: labels[s["id"]][0] for s in states if _holds_a_ring(s, labels.get(s["id"], []))}
    names = [text_of(label) for s in states if s["id"] not in rings for label in labels.get(s["id"], [])]
    named = sum(state["id"] in labels and state["id"] not in rings for state in states)
    # Among 1, 2 and 3, one 0 is a name. Two of them cannot both be.
    counting = len(rings) == 1 and any(name.isdigit() for name in names)
    questions = []
    for state in (state for state in states if not state.get("corrected")):
        if (ring := rings.get(state["id"])) and not counting and len(states) > 1:
            symbols[state["id"]] = {**state, "kind": "final_state", "alternatives": [], "confidence": 1.0}
            symbols[state["id"]]["strokes"] = sorted(state["strokes"] + ring["strokes"])
            del symbols[ring["id"]]
            if names:
                questions.append(_asked(sketch, state, state["strokes"], ring["strokes"], is_name=False))
        elif state["kind"] == "final_state" and state["id"] not in labels and 2 * named >= len(states):
            outer, *inner = sorted(state["strokes"], key=lambda row: -_span(sketch, [row])) or [0]
            if inner and _span(sketch, inner) < SMALL_RING * _span(sketch, [outer]):
                # ∅ and Q have a second stroke, which a ring has not.
                if is_name := len(inner) > 1:
                    symbols[state["id"]] = {**state, "kind": "state", "alternatives": [], "confidence": 1.0}
                questions.append(_asked(sketch, state, [outer], inner, is_name))
    return list(symbols.values()), questions


def _holds_a_ring(state: Symbol, labels: list[Symbol]) -> bool:
    """Whether all that it says is one round stroke, of which the user has said nothing."""
    if state["kind"] != "state" or not state["strokes"] or len(labels) != 1 or labels[0].get("corrected"):
        return False
    return len(labels[0]["strokes"]) == 1 and "readings" in labels[0] and text_of(labels[0]) in _ROUND_SIGNS


def _ink(rows: list[int]) -> Symbol:
    return {"id": "", "kind": TEXT, "strokes": rows}


def _span(sketch: Document, rows: list[int]) -> float:
    return span_of(rect_of(sketch, _ink(rows)))


def _asked(sketch: Document, state: Symbol, outer: list[int], inner: list[int], is_name: bool) -> Question:
    circle, within = names_of(sketch, _ink(outer)), names_of(sketch, _ink(inner))
    as_name = correction("symbol", circle, kind="state"), correction("symbol", within, kind=TEXT)
    answers: list[Answer] = [
        answer("A final state", 0.4 if is_name else 0.6, correction("symbol", circle + within, kind="final_state")),
        answer("A name", 0.6 if is_name else 0.4, *as_name, correction("owner", within, owner=circle)),
    ]
    return question(
        sketch, "Is this a name, or the ring of a final state?", [state], answers[::-1] if is_name else answers
    )
