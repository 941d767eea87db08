"""The notations. Each package describes one; the pipeline knows them only through `DOMAINS`."""

from recognition.domains import automaton, circuit, flowchart
from recognition.domains.base import Json, Kind, Notation

DOMAINS: dict[str, Notation] = {module.NOTATION.name: module.NOTATION for module in (flowchart, automaton, circuit)}


def describe() -> dict[str, Json]:
    """Each notation's kinds and meanings as JSON, so that the browser need name none of them."""
    return {
        name: {
            "title": notation.title,
            "kinds": [_described(kind) for kind in notation.table],
            "meanings": [{"name": m.name, "title": m.title, "panel": m.panel} for m in notation.meanings.values()],
        }
        for name, notation in DOMAINS.items()
    }


def _described(kind: Kind) -> Json:
    lines = kind.outline(kind.size) if kind.family == "node" else []
    return {
        "name": kind.name,
        "title": kind.title,
        "family": kind.family,
        "tone": kind.tone,
        "size": [kind.size.real, kind.size.imag],
        "outline": "".join("M" + "L".join(f"{p.real:.1f} {p.imag:.1f}" for p in line) for line in lines),
        "pins": [{"name": pin.name, "at": [pin.at.real, pin.at.imag], "output": pin.output} for pin in kind.pins],
        "labelled": kind.role is not None,
        "sourceless": kind.sourceless,
    }
