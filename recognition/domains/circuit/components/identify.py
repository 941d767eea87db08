"""Which component a box, a multiplexer or an unusual triangle is, from what the tracer finds round it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from recognition.domains.circuit.components import unsupported, writing
from recognition.domains.circuit.components.catalogue import BLOCK, COMPONENTS, MULTIPLEXER
from recognition.domains.circuit.components.component import Component
from recognition.domains.circuit.components.matching import Evidence, Match, barred, name_on, ranked, towards
from recognition.domains.circuit.components.sighting import Lead, Sighting
from recognition.domains.circuit.netlist import FAMILY, Block, BlockLead, Side
from recognition.domains.doubt.wording import answer, names_of, question
from recognition.domains.graph import box_of
from recognition.ink.boxes import Rect
from recognition.ink.corrections import correction
from recognition.ink.document import Answer, Document, Question, Symbol

__all__ = ["Identity", "Lead", "Side", "Sighting", "identify"]

UNKNOWN = "This block is not known. Pick its kind and pins on its card, or give it the name of another circuit."
SAME_LEAD = 0.12
"""How far along its side a wire may be from where the user picked a pin."""
NEGLIGIBLE = 0.02
_OUTPUT_NAMES = re.compile(r"(out|o|y|z|f|q|s|sum|c[o0](ut)?|carry)\d*")


@dataclass(frozen=True)
class Identity:
    unwired: Block
    """Its entry in the netlist, but for the nets."""
    doubts: Sequence[Question] = ()
    questions: Sequence[Question] = ()

    @property
    def kind(self) -> str:
        return self.unwired["kind"]

    @property
    def drives(self) -> list[bool]:
        """For each lead, whether it is an output."""
        return [lead["output"] for lead in self.unwired["leads"]]

    @property
    def labels(self) -> list[str]:
        """The ids of the labels that are its own, and so name no wire."""
        return self.unwired["labels"]

    def block(self, nets: Sequence[str]) -> Block:
        leads = zip(self.unwired["leads"], nets, strict=True)
        return {**self.unwired, "leads": [{**lead, "net": net} for lead, net in leads]}


def identify(sighting: Sighting, sketch: Document) -> Identity:
    symbol, box = sighting.symbol, Rect.around(np.concatenate(sighting.ink).tolist())
    picks = _picks(sighting)
    inside = [label for label in sighting.captions if _within(label, box, symbol, sketch)]
    inside.sort(key=lambda label: _reading_place(label, sketch))
    picked = [pick.get("pin") or lead.pin for pick, lead in zip(picks, sighting.leads, strict=True)]
    evidence = Evidence(sighting, picked, inside, symbol["kind"] == MULTIPLEXER)
    components, settled = _candidates(symbol)
    matches = ranked(evidence, components)
    best = matches[0] if matches and (settled or matches[0].cost < 0) else None

    own = [lead.label for lead in sighting.leads if lead.label and lead.label_inside] + inside
    facing = best.facing if best else _flow(sighting)
    pins = best.pins if best else picked
    component = best.component if best else None
    block: Block = {
        "symbol": symbol["id"],
        "kind": component.name if component else BLOCK if symbol["kind"] == MULTIPLEXER else symbol["kind"],
        "leads": [_lead(*each, component, facing) for each in zip(sighting.leads, pins, picks, strict=True)],
        "choices": [{"pin": t.name, "output": t.output} for t in component.terminals] if component else [],
        "captions": [] if settled else _captions(sighting, inside, component),
        "labels": [label["id"] for label in own + _titles(sighting, inside, component)],
        "fault": _fault(sighting, best),
        "box": list(box),
        "facing": facing,
    }
    if best is None or not sighting.leads:
        return Identity(block)
    asked = _question(sighting, sketch, matches, settled)
    if best.guessed:
        return Identity(block, questions=[asked])
    return Identity(block, doubts=[asked] if len(asked["answers"]) > 1 else [])


def _candidates(symbol: Symbol) -> tuple[list[Component], bool]:
    """What it may be, and whether it must be one of those."""
    kind, details = symbol["kind"], symbol.get("details", {})
    if kind in FAMILY or (kind in (BLOCK, MULTIPLEXER) and (details.get("unknown") or details.get("circuit"))):
        return [], False
    if kind == MULTIPLEXER and symbol.get("corrected"):
        return [component for component in COMPONENTS.values() if component.taper], True
    return (list(COMPONENTS.values()), False) if kind in (BLOCK, MULTIPLEXER) else ([COMPONENTS[kind]], True)


def _picks(sighting: Sighting) -> list[dict[str, Any]]:
    """What the `pins` detail says of each lead. It knows them by their places, which outlast other wires' changes."""
    given = sighting.symbol.get("details", {}).get("pins")
    picks: list[dict[str, Any]] = [{} for _ in sighting.leads]
    offers = [
        (abs(lead.along - pick["along"]), mine, theirs)
        for theirs, pick in enumerate(given if isinstance(given, list) else [])
        if isinstance(pick, dict)
        and isinstance(pick.get("along"), int | float)
        and isinstance(pick.get("pin", ""), str)
        for mine, lead in enumerate(sighting.leads)
        if lead.side == pick.get("side")
    ]
    taken: set[int] = set()
    for gap, mine, theirs in sorted(offers):
        if gap < SAME_LEAD and not picks[mine] and theirs not in taken:
            picks[mine] = sighting.symbol["details"]["pins"][theirs]
            taken.add(theirs)
    return picks


def _within(label: Symbol, box: Rect, owner: Symbol, sketch: Document) -> bool:
    place = box_of(sketch, label)
    return box.distance(Rect(*place).centre) == 0 if place else label.get("owner") == owner["id"]


def _reading_place(label: Symbol, sketch: Document) -> float:
    centre = Rect(*(box_of(sketch, label) or (0, 0, 0, 0))).centre
    return centre.real + 2 * centre.imag


def _captions(sighting: Sighting, inside: list[Symbol], component: Component | None) -> list[str]:
    if isinstance(chosen := sighting.symbol.get("details", {}).get("circuit"), str) and chosen:
        return [chosen]
    whole = [" ".join(label.get("text", "") for label in inside)] if len(inside) > 1 else []
    labels = inside + [label for label in sighting.captions if label not in inside]
    texts = dict.fromkeys(whole + [text for label in labels for text, p in writing.texts(label) if p > 0.05])
    # On a known component, a single letter is a pin's name.
    return [text for text in texts if not component or len(writing.plain(text)) > 1]


def _titles(sighting: Sighting, inside: list[Symbol], component: Component | None) -> list[Symbol]:
    """The captions beside it that say what it is."""
    beside = [label for label in sighting.captions if label not in inside and len(label.get("text", "")) > 1]
    return [label for label in beside if component and writing.chance_of(component.caption, writing.readings(label))]


def _flow(sighting: Sighting) -> Side:
    """Where the outputs of an unknown block are likeliest to be."""
    sides = [lead.side for lead in sighting.leads]
    downwards = "bottom" in sides and sides.count("top") > max(sides.count("left"), sides.count("right"))
    return "bottom" if downwards else towards(sighting.facing)


def _lead(lead: Lead, pin: str | None, pick: dict[str, Any], component: Component | None, facing: Side) -> BlockLead:
    label = lead.label.get("text", "") if lead.label and lead.label_inside else ""
    inverted = barred(lead)
    if component and pin:
        output = component.by_name[pin].output
        inverted &= not component.by_name[pin].inverse
    elif isinstance(pick.get("output"), bool):
        output = pick["output"]
    elif lead.driven is not None:
        output = not lead.driven
    else:
        named = lead.side != "left" and bool(_OUTPUT_NAMES.fullmatch(writing.plain(label)))
        output = named or (lead.side == facing and "in" not in label.casefold()) or "out" in label.casefold()
    return {
        "net": "",
        "side": lead.side,
        "along": round(lead.along, 3),
        "at": [lead.place.real, lead.place.imag],
        "pin": pin,
        "output": output,
        "inverted": pick["inverted"] if isinstance(pick.get("inverted"), bool) else inverted,
        "bubble": lead.bubble,
        "wedge": lead.wedge,
        "label": label,
        "name": name.get("text", "") if (name := name_on(lead)) else "",
        "picked": bool(pick.get("pin")),
    }


def _fault(sighting: Sighting, best: Match | None) -> str | None:
    kind = sighting.symbol["kind"]
    if kind in FAMILY:
        return unsupported.TRI_STATE
    if best is None and kind not in (BLOCK, MULTIPLEXER):
        return f"These wires do not fit the pins of {_a(COMPONENTS[kind])}. Pick its kind and pins on its card."
    if best is None:
        return UNKNOWN if sighting.leads else None
    needed = [t.name for t in best.component.terminals if not (t.output or t.optional or t.edge)]
    if lacking := [name for name in needed if name not in best.pins]:
        return f"This {_title(best.component)} has a floating input: nothing is wired to {', '.join(lacking)}."
    return None


def _title(component: Component) -> str:
    title = component.title
    return title[0].lower() + title[1:] if title[1].islower() else title


def _a(component: Component) -> str:
    return f"{'an' if re.match('SR|AND|OR|XOR|8', component.title) else 'a'} {_title(component)}"


def _question(sighting: Sighting, sketch: Document, matches: list[Match], settled: bool) -> Question:
    names, best = names_of(sketch, sighting.symbol), matches[0]
    # When a label was not understood, the readings that it would have told apart are all worth offering.
    sharpness = 0.5 if best.guessed else 1.0
    weights = [math.exp(sharpness * (best.cost - match.cost)) for match in matches]
    unknown = 0.0 if settled else math.exp(sharpness * best.cost)
    total = sum(weights) + unknown

    def reading(match: Match, chance: float, unbarred: Sequence[Lead] = ()) -> Answer:
        leads = list(zip(sighting.leads, match.pins, strict=True))
        pins = [
            {"side": lead.side, "along": round(lead.along, 3), "pin": pin}
            | ({"inverted": False} if lead in unbarred else {})
            for lead, pin in leads
        ]
        return answer(
            f"{match.component.title}: {_layout(leads)}{', with no bar' * bool(unbarred)}",
            chance,
            correction("symbol", names, kind=match.component.name),
            correction("detail", names, name="pins", value=pins),
        )

    first, *others = [
        reading(match, weight / total)
        for match, weight in list(zip(matches, weights, strict=True))[:4]
        if weight > NEGLIGIBLE * total or match is best
    ]
    if unknown > NEGLIGIBLE * total or (best.guessed and not settled):
        others.append(
            answer("Something else", unknown / total, correction("detail", names, name="unknown", value=True))
        )
    # Nobody inverts a data input with a bar, so that is more likely a stroke of the wedge or of the letter.
    pairs = zip(sighting.leads, best.pins, strict=True)
    if odd := [lead for lead, pin in pairs if lead.overbar and not lead.bubble and pin in ("D", "T", "J", "K")]:
        others.append(reading(best, weights[0] / total, odd))
    others.sort(key=lambda other: -other["confidence"])
    return question(sketch, f"Is this {_a(best.component)} with these pins?", [sighting.symbol], [first, *others])


def _layout(leads: list[tuple[Lead, str]]) -> str:
    """Such as "J, clk, K left; Q right"."""
    sides: dict[Side, list[str]] = {}
    for lead, pin in sorted(leads, key=lambda pair: pair[0].along):
        sides.setdefault(lead.side, []).append(pin)
    return "; ".join(f"{', '.join(sides[side])} {side}" for side in ("left", "top", "bottom", "right") if side in sides)
