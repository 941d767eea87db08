"""What the lines of a drawing leave open, whatever its type: missing heads, missing labels and a missing start."""

from collections import Counter
from collections.abc import Iterator

import shapely
from scipy.cluster.hierarchy import DisjointSet

from recognition.domains.automaton.alphabet import EMPTY, spelled
from recognition.domains.automaton.draft import Draft, says_start
from recognition.domains.automaton.model import ARROWS
from recognition.domains.automaton.nearness import Near, radius_of, rect_of, shape_of
from recognition.domains.automaton.strays import LABEL_REACH, could_be_rule, stray_ink
from recognition.domains.doubt.wording import answer, names_of, question
from recognition.domains.graph import problem, text_of
from recognition.ink.corrections import correction, setting
from recognition.ink.document import OTHER, Correction, Problem, Question, Symbol

OFFERED = 3
"""States offered as the start, and symbols as a missing label."""


def loose_ends(draft: Draft) -> list[Problem]:
    names, found = draft.called, []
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
    return [
        *_start(draft),
        *_directions(draft),
        *_start_arrows(draft),
        *_two_machines(draft),
        *_bare_arrows(draft),
        *stray_ink(draft),
    ]


def _start(draft: Draft) -> Iterator[Question]:
    """No state is initial until the user says so, but the likely ones are a tap away."""
    if not draft.states or any(state["initial"] for state in draft.states):
        return
    sketch, called = draft.sketch, draft.called
    states = [draft.symbols[name] for name in called]
    entered = {arrow["target"] for arrow in draft.arrows if arrow["source"] != arrow["target"]}
    left = {arrow["source"] for arrow in draft.arrows if arrow["source"] != arrow["target"]}
    weights = Counter({name: 1.0 + 4 * (name in left - entered) for name in called})
    weights[min(states, key=lambda state: rect_of(sketch, state).left)["id"]] += 3
    weights[min(states, key=lambda state: state["strokes"])["id"]] += 2
    weights.update({name: 3 for name, text in called.items() if text.lower() in ("q0", "s0", "s", "a")})
    near = Near(sketch, states)
    for label in (symbol for symbol in draft.symbols.values() if says_start(text_of(symbol))):
        if state := near.to(shape_of(sketch, label), 3 * radius_of(draft)):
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
    called = draft.called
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
    sketch, called = draft.sketch, draft.called
    arrows = [s for s in draft.symbols.values() if s["kind"] == "initial_arrow" and s.get("target") in called]
    for arrow in (arrow for arrow in arrows if not arrow.get("corrected") and arrow["strokes"]):
        labelled = any(could_be_rule(draft, label) for label in draft.labels.get(arrow["id"], []))
        source = None
        if (labelled or len(arrows) > 1) and arrow.get("path"):
            others = Near(sketch, [draft.symbols[name] for name in called if name != arrow["target"]])
            source = others.to(shapely.Point(arrow["path"][0]), LABEL_REACH * radius_of(draft))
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


def _bare_arrows(draft: Draft) -> Iterator[Question]:
    """Some leave an ε-transition bare, and labels get lost. The answers are ε and what its state has no move for."""
    if draft.dialect.name != "finite" or not draft.lines:
        return
    reads = {(source, move.rule[0]) for source, move, _ in draft.ways()}
    alphabet, called = sorted({symbol for _, symbol in reads} - {EMPTY}), draft.called
    for arrow in draft.bare:
        source, target = arrow["source"], arrow["target"]
        lacking = [spelled(symbol) for symbol in alphabet if (source, symbol) not in reads][: OFFERED - 1]
        texts = ["ε", *lacking] if (source, EMPTY) in reads else [*lacking, *["ε"] * (source != target)]
        names = names_of(draft.sketch, arrow)
        if answers := [answer(text, 1 / len(texts), correction("label", names, text=text)) for text in texts]:
            message = f"What does the arrow from {called[source]} to {called[target]} read?"
            yield question(draft.sketch, message, [arrow], [answer("No label yet", 0.0), *answers])


def _two_machines(draft: Draft) -> Iterator[Question]:
    """Parts that no arrow joins, each with a start, are more often two answers than one automaton with two starts."""
    sketch, parts = draft.sketch, DisjointSet(draft.texts)
    for arrow in draft.arrows:
        parts.merge(arrow["source"], arrow["target"])
    starts = list({parts[state["id"]]: state["id"] for state in draft.states if state["initial"]}.values())
    if len(starts) < 2 or setting(sketch, "starts") == "several":
        return

    def is_first(symbol: Symbol) -> bool | None:
        holder = draft.symbols.get(symbol.get("owner", ""), symbol)
        state = holder.get("target", holder["id"])
        return parts.connected(state, starts[0]) if state in parts else None

    first, rest = (
        names_of(sketch, *(s for s in draft.symbols.values() if is_first(s) is side)) for side in (True, False)
    )
    as_one = correction("diagram", first + rest), correction("setting", first + rest, name="starts", value="several")
    answers = [
        answer("One, with several start arrows", 0.3, *as_one),
        answer("Two automata", 0.7, correction("diagram", first, apart=rest)),
    ]
    yield question(sketch, "Is this one automaton, or two?", [draft.symbols[starts[1]]], answers)
