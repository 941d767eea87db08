"""What the lines of a drawing leave open, whatever its type: stray ink, missing heads and a missing start."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

import shapely

from recognition.domains.automaton.alphabet import EMPTY, lines_of
from recognition.domains.automaton.draft import Dialect, Draft, says_start, short
from recognition.domains.automaton.model import ARROWS, STATES
from recognition.domains.doubt.wording import answer, names_of, question
from recognition.domains.graph import box_of, problem, text_of
from recognition.ink.boxes import Rect
from recognition.ink.corrections import correction
from recognition.ink.document import OTHER, TEXT, Answer, Correction, Document, Problem, Question, Symbol

# Distances are in radii of the diagram's states.
NAME_REACH = 1.0
"""How far outside its circle a state's name may stand."""
LABEL_REACH = 1.5
"""How far from an arrow a label may stand."""
TOUCH = 0.5
"""Ink that comes this near a state or a label may be part of the machine."""
SMALL_RING = 0.62
"""An inner ring less than this share of the outer may be a name: ∅, Q or 0."""
OFFERED = 3
"""States offered as the start."""


class _Near:
    """Finds the nearest of some symbols."""

    def __init__(self, sketch: Document, symbols: list[Symbol]) -> None:
        self.sketch, self.symbols = sketch, symbols
        self.tree = shapely.STRtree([_shape(sketch, symbol) for symbol in symbols])

    def to(self, shape: shapely.Geometry, reach: float) -> Symbol | None:
        found = self.tree.query_nearest(shape, max_distance=max(reach, 1e-12))
        return self.symbols[min(found)] if len(found) else None


def _rect(sketch: Document, symbol: Symbol) -> Rect:
    return Rect(*(box_of(sketch, symbol) or (0, 0, 0, 0)))


def _shape(sketch: Document, symbol: Symbol) -> shapely.Geometry:
    if len(symbol.get("path", ())) > 1:
        return shapely.LineString(symbol["path"])
    return shapely.envelope(shapely.multipoints([(c.real, c.imag) for c in _rect(sketch, symbol).corners]))


def _span(rect: Rect) -> float:
    return max(rect.size.real, rect.size.imag)


def _radius(draft: Draft) -> float:
    return median([_span(_rect(draft.sketch, draft.symbols[state])) / 2 for state in draft.texts] or [0.0])


def _strays(draft: Draft) -> list[Symbol]:
    """Written labels that belong to nothing, though nobody has said so."""
    said = {name for c in draft.sketch.get("corrections", []) if c["type"] == "owner" for name in c["strokes"]}
    unowned = draft.labels.get(None, [])
    return [label for label in unowned if label["strokes"] and said.isdisjoint(names_of(draft.sketch, label))]


def _could_be_rule(draft: Draft, label: Symbol) -> bool:
    """Whether it parses, and reads only what the machine's transitions read."""
    known = {move.rule[0] for move in draft.moves} | {EMPTY, "e"}
    lines = [draft.dialect.parse(text) for text in lines_of(text_of(label))]
    return bool(lines) and all(line and all(len(rule) > 2 or rule[0] in known for rule in line.rules) for line in lines)


def with_strays_settled(sketch: Document, dialect: Dialect) -> tuple[list[Symbol], list[Question]]:
    """The symbols as a person would take them, and the questions that this raises.

    An arrow from nowhere that says "Start" is the start arrow, and a stray label belongs to a bare arrow or to a
    nameless state beside it.
    """
    draft = Draft(sketch, dialect)
    symbols, radius = dict(draft.symbols), _radius(draft)
    for arrow in draft.symbols.values():
        texts = [text_of(label) for label in draft.labels.get(arrow["id"], [])]
        if arrow["kind"] == "arrow" and "source" not in arrow and texts and all(map(says_start, texts)):
            symbols[arrow["id"]] = {**arrow, "kind": "initial_arrow"}
    named = {state for state in draft.texts if state in draft.labels}
    if strays := _strays(draft):
        bare = _Near(sketch, [arrow for arrow in draft.arrows if arrow["id"] not in draft.labels])
        nameless = _Near(sketch, [symbols[state] for state in draft.texts if state not in named])
        for label in strays:
            shape, text = _shape(sketch, label), text_of(label)
            if _could_be_rule(draft, label):
                owner = bare.to(shape, LABEL_REACH * radius)
            else:
                is_name = len(text.split()) == 1 and not says_start(text)
                owner = nameless.to(shape, NAME_REACH * radius) if is_name else None
            if owner and owner["id"] not in named:
                named.add(owner["id"])
                others = [other for other in label.get("other_owners", []) if other.get("owner") != owner["id"]]
                symbols[label["id"]] = {**label, "owner": owner["id"], "other_owners": others}
    questions = []
    if 2 * len(named & draft.texts.keys()) >= len(draft.texts):
        for state in (symbols[name] for name in draft.texts if name not in named):
            if asked := _ring_or_name(sketch, state):
                symbols[state["id"]] = {**state, "kind": "state", "alternatives": [], "confidence": 1.0}
                questions.append(asked)
    return list(symbols.values()), questions


def _ring_or_name(sketch: Document, state: Symbol) -> Question | None:
    """Among named states, a nameless double circle with a small inner ring is more likely one called ∅ or Q."""
    if state["kind"] != "final_state" or state.get("corrected") or len(state["strokes"]) < 2:
        return None
    spans = {row: _span(_rect(sketch, {"id": "", "kind": OTHER, "strokes": [row]})) for row in state["strokes"]}
    outer, *inner = sorted(spans, key=lambda row: -spans[row])
    within: Symbol = {"id": "", "kind": TEXT, "strokes": inner}
    if _span(_rect(sketch, within)) >= SMALL_RING * spans[outer]:
        return None
    circle, name = names_of(sketch, {**within, "strokes": [outer]}), names_of(sketch, within)
    as_name = correction("symbol", circle, kind="state"), correction("symbol", name, kind=TEXT)
    answers = [
        answer("A name", 0.6, *as_name, correction("owner", name, owner=circle)),
        answer("A final state", 0.4, correction("symbol", names_of(sketch, state), kind="final_state")),
    ]
    return question(sketch, "Is this a name, or the ring of a final state?", [state], answers)


def loose_ends(draft: Draft) -> list[Problem]:
    names, found = {state["id"]: short(state["name"]) for state in draft.states}, []
    for arrow in (symbol for symbol in draft.symbols.values() if symbol["kind"] in ARROWS):
        source, target = names.get(arrow.get("source", "")), names.get(arrow.get("target", ""))
        path = arrow.get("path") or [None]  # type: ignore[list-item]
        if target is None and source is None:
            found.append(problem(draft.sketch, "This arrow joins nothing.", [arrow]))
        elif target is None:
            found.append(problem(draft.sketch, f"The arrow from {source} points at nothing.", [arrow], path[-1]))
        elif source is None and arrow["kind"] == "arrow":
            found.append(problem(draft.sketch, f"The arrow to {target} comes from nothing.", [arrow], path[0]))
    return found


def questions_about(draft: Draft) -> list[Question]:
    return [*_start(draft), *_directions(draft), *_start_arrows(draft), *_stray_ink(draft)]


def _called(draft: Draft) -> dict[str, str]:
    return {state["id"]: short(state["name"]) for state in draft.states}


def _start(draft: Draft) -> Iterator[Question]:
    """No state is initial until the user says so, but the likely ones are a tap away."""
    if not draft.states or any(state["initial"] for state in draft.states):
        return
    sketch, called = draft.sketch, _called(draft)
    states = [draft.symbols[name] for name in called]
    entered = {arrow["target"] for arrow in draft.arrows if arrow["source"] != arrow["target"]}
    left = {arrow["source"] for arrow in draft.arrows if arrow["source"] != arrow["target"]}
    weights = Counter({name: 1.0 + 4 * (name in left - entered) for name in called})
    weights[min(states, key=lambda state: _rect(sketch, state).left)["id"]] += 3
    weights[min(states, key=lambda state: state["strokes"])["id"]] += 2
    weights.update({name: 3 for name, text in called.items() if text.lower() in ("q0", "s0", "s", "a")})
    near = _Near(sketch, states)
    for label in (symbol for symbol in draft.symbols.values() if says_start(text_of(symbol))):
        if state := near.to(_shape(sketch, label), 3 * _radius(draft)):
            weights[state["id"]] += 20
    likely, total = weights.most_common(OFFERED), sum(weights.values())
    answers = [answer("Not chosen yet", 0.0)]
    for name, weight in likely:
        said = correction("detail", names_of(sketch, draft.symbols[name]), name="initial", value=True)
        answers.append(answer(f"Start at {called[name]}", weight / total, said))
    yield question(sketch, "There is no start arrow. Where does it start?", [draft.symbols[likely[0][0]]], answers)


def directed(draft: Draft, arrow: Symbol, source: str, target: str) -> Correction:
    ends = {key: names_of(draft.sketch, draft.symbols[end]) for key, end in (("source", source), ("target", target))}
    return correction("ends", names_of(draft.sketch, arrow), **ends)


def _directions(draft: Draft) -> Iterator[Question]:
    called = _called(draft)
    for arrow in draft.arrows:
        heads, ends = arrow.get("heads", 1), (arrow["source"], arrow["target"])
        if heads == 1 or ends[0] == ends[1] or arrow.get("details", {}).get("both_ways") is True:
            continue
        names = names_of(draft.sketch, arrow)
        one_head = correction("detail", names, name="heads", value=1)
        answers = [
            answer(f"From {called[a]} to {called[b]}", chance, directed(draft, arrow, a, b), one_head)
            for (a, b), chance in ((ends, 0.45), (ends[::-1], 0.35))
        ]
        answers.append(answer("Both ways", 0.2, correction("detail", names, name="both_ways", value=True)))
        what = "two heads" if heads else "no head"
        message = f"The line between {called[ends[0]]} and {called[ends[1]]} has {what}. Which way does it run?"
        yield question(draft.sketch, message, [arrow], answers)


def _start_arrows(draft: Draft) -> Iterator[Question]:
    """A transition that has lost its source looks like a start arrow, and several of those are allowed."""
    sketch, called = draft.sketch, _called(draft)
    arrows = [s for s in draft.symbols.values() if s["kind"] == "initial_arrow" and s.get("target") in called]
    for arrow in (arrow for arrow in arrows if not arrow.get("corrected") and arrow["strokes"]):
        labelled = any(_could_be_rule(draft, label) for label in draft.labels.get(arrow["id"], []))
        source = None
        if (labelled or len(arrows) > 1) and arrow.get("path"):
            others = _Near(sketch, [draft.symbols[name] for name in called if name != arrow["target"]])
            source = others.to(shapely.Point(arrow["path"][0]), LABEL_REACH * _radius(draft))
        if not (labelled or source or arrow.get("heads", 1) != 1):
            continue
        names, start = names_of(sketch, arrow), source["id"] if source else arrow["target"]
        as_move = correction("symbol", names, kind="arrow"), directed(draft, arrow, start, arrow["target"])
        answers = [
            answer("A start arrow", 0.5, correction("symbol", names, kind="initial_arrow")),
            answer(f"A transition from {called[start]}", 0.35, *as_move),
            answer("A note", 0.15, correction("symbol", names, kind=OTHER)),
        ]
        yield question(sketch, f"Does it start at {called[arrow['target']]}?", [arrow], answers)


def _stray_ink(draft: Draft) -> Iterator[Question]:
    """A note holds nothing back. It is asked about only where it could be a part of the machine."""
    sketch, called, radius = draft.sketch, _called(draft), _radius(draft)
    labels = [label for label in _strays(draft) if _could_be_rule(draft, label)]
    unknown = [s for s in draft.symbols.values() if s["kind"] == OTHER and s["strokes"] and not s.get("corrected")]
    if not labels and not unknown:
        return
    arrows, states = (
        _Near(sketch, draft.arrows),
        _Near(sketch, [s for s in draft.symbols.values() if s["kind"] in STATES]),
    )

    def on(arrow: Symbol, ink: Symbol, *before: Correction) -> Answer:
        said = correction("owner", names_of(sketch, ink), owner=names_of(sketch, arrow))
        return answer(f"On the arrow from {called[arrow['source']]} to {called[arrow['target']]}", 0.5, *before, said)

    for label in labels:
        if arrow := arrows.to(_shape(sketch, label), 3 * LABEL_REACH * radius):
            note = answer("A note", 0.5, correction("owner", names_of(sketch, label), owner=[]))
            yield question(
                sketch, f"Is “{short(text_of(label))}” a note or a label?", [label], [note, on(arrow, label)]
            )
    for ink in unknown:
        names, shape, rect = names_of(sketch, ink), _shape(sketch, ink), _rect(sketch, ink)
        state, arrow = states.to(shape, TOUCH * radius), arrows.to(shape, LABEL_REACH / 2 * radius)
        inside = state is not None and abs(_rect(sketch, state).centre - rect.centre) < TOUCH * radius
        if state and inside and _span(rect) > radius and state["kind"] == "state":
            ringed = correction("symbol", names_of(sketch, state, ink), kind="final_state")
            other = answer("The ring of a final state", 0.5, ringed)
        elif state and not inside and _span(rect) > radius:
            other = answer("An arrow", 0.5, correction("symbol", names, kind="arrow"))
        elif arrow and not inside and _span(rect) > radius / 5:
            other = on(arrow, ink, correction("symbol", names, kind=TEXT))
        else:
            continue
        note = answer("A note", 0.5, correction("symbol", names, kind=OTHER))
        yield question(sketch, "Is this a note, or part of the machine?", [ink], [note, other])
