"""Runner-up kinds and facings, tried where the circuit has faults. One that mends enough of them is taken."""

import math
from dataclasses import dataclass

from scipy.special import expit

from recognition.domains.circuit.components.catalogue import BLOCK
from recognition.domains.circuit.netlist import BUBBLE, DRAWN_GATES, WIRE
from recognition.domains.circuit.trace.captions import gate_word
from recognition.domains.circuit.trace.facing import FACINGS
from recognition.domains.circuit.trace.gate_kinds import UNLISTED, chance_of, reweigh
from recognition.domains.circuit.trace.layout import measure
from recognition.domains.circuit.trace.reading import Traced, read
from recognition.domains.circuit.trace.shapes import weighed
from recognition.domains.doubt.wording import answer, names_of, question
from recognition.ink.corrections import correction
from recognition.ink.document import OTHER, Document, Question, Symbol

PROBLEM = 1.5
"""Nats for each problem, on top of the faults behind it."""
UNKNOWN = 3.0
"""More nats for one that is about unknown ink, which no fault counts."""
UNKNOWN_IS_WIRE = 0.15
"""The least chance that unknown ink on a wire is more wire."""
LONG_SHOT, STILL_OPEN = 0.12, 0.55
"""A runner-up less likely than the first may be taken, but is then no surer than the second, so it is asked about."""
MOST_TRIES = 4
MOST_STROKES, MOST_PROBLEMS = 400, 4
"""Of a drawing in which runners-up are tried, since each try traces it again."""


@dataclass(frozen=True)
class Revision:
    """A symbol as another kind or facing another way. `nats` are against that, by its own ink."""

    nats: float
    symbol: str
    kind: str | None = None
    facing: str | None = None

    def applied(self, symbols: list[Symbol], share: float) -> list[Symbol]:
        revised = [symbol.copy() if symbol["id"] == self.symbol else symbol for symbol in symbols]
        for symbol in (symbol for symbol in revised if symbol["id"] == self.symbol):
            if self.kind:
                reweigh(symbol, self.kind, share)
            else:
                symbol["details"] = {**symbol.get("details", {}), "facing": self.facing}
        return revised


def looked_over(sketch: Document) -> tuple[Traced, list[Question]]:
    """The best reading, and doubts about which way its gates face."""
    symbols = weighed(measure(sketch))
    traced, doubts, settled = read({**sketch, "symbols": symbols}), [], set()
    worth_it = len(sketch["strokes"]) <= MOST_STROKES and len(_troubles(traced)) <= MOST_PROBLEMS
    for revision in _revisions(traced) if worth_it else ():
        if revision.symbol in settled or revision.nats >= _cost(traced):
            continue
        other = read({**sketch, "symbols": revision.applied(symbols, 1.0)})
        share = float(expit(_cost(traced) - _cost(other) - revision.nats))
        if len(_troubles(other)) >= len(_troubles(traced)):
            continue
        if revision.nats > -math.log(LONG_SHOT):
            share = min(share, STILL_OPEN)
        if revision.facing:
            doubts.append(_facing_doubt(traced, revision, share))
        if share > 0.5:
            symbols = revision.applied(symbols, share)
            traced = read({**sketch, "symbols": symbols})
            settled.add(revision.symbol)
    return traced, doubts


def _troubles(traced: Traced) -> list[list[str]]:
    """The symbols of each problem, those of blocks included."""
    blocks = [[block["symbol"]] for block in traced.wiring.blocks if block["fault"]]
    return [problem["symbols"] for problem in traced.wiring.problems] + blocks


def _cost(traced: Traced) -> float:
    kinds = (traced.layout.symbols[names[0]]["kind"] for names in _troubles(traced))
    return traced.way.cost + sum(PROBLEM + UNKNOWN * (kind in (OTHER, BLOCK)) for kind in kinds)


def _revisions(traced: Traced) -> list[Revision]:
    """Of the symbols that a problem is about, the likeliest first."""
    layout, found = traced.layout, []
    sightings = {block.sighting.symbol["id"]: block.sighting for block in layout.blocks}
    gates = {part.symbol["id"]: part for part in layout.parts}
    for name in dict.fromkeys(name for names in _troubles(traced) for name in names):
        symbol = layout.symbols[name]
        if name in gates and (turned := gates[name].other_facing):
            found.append(Revision(turned[1], name, facing=turned[0]))
        if symbol.get("corrected"):
            continue
        chances = {other["kind"]: other["confidence"] for other in symbol.get("alternatives", [])}
        own = max(chance_of(symbol, symbol["kind"]), UNLISTED)
        if symbol["kind"] == OTHER and "confidence" in symbol:
            chances[WIRE] = max(chances.get(WIRE, 0), UNKNOWN_IS_WIRE)
        if symbol["kind"] == BLOCK and (seen := sightings.get(name)):
            # A square-shouldered gate looks like a box, and then its name may say what it is.
            labels = [*seen.captions, *(lead.label for lead in seen.leads if lead.label)]
            chances |= {kind: chance / 2 for kind, chance in map(gate_word, labels) if kind}
        found += [
            Revision(math.log(own / chance), name, kind)
            for kind, chance in chances.items()
            if chance >= UNLISTED and kind in (*DRAWN_GATES, BUBBLE, WIRE)
        ]
    return sorted(found, key=lambda revision: revision.nats)[:MOST_TRIES]


def _facing_doubt(traced: Traced, revision: Revision, share: float) -> Question:
    layout = traced.layout
    symbol, facing = (
        layout.symbols[revision.symbol],
        next(p.facing for p in layout.parts if p.symbol["id"] == revision.symbol),
    )
    present = max(FACINGS, key=lambda name: (facing / FACINGS[name]).real)
    ways = sorted([(1 - share, present), (share, revision.facing or "")], reverse=True)
    names = names_of(layout.sketch, symbol)
    answers = [answer(way.title(), p, correction("detail", names, name="facing", value=way)) for p, way in ways]
    return question(layout.sketch, "Which way does this gate face?", [symbol], answers)
