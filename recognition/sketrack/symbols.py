"""What was found, as the document's symbols, each with its runners-up."""

from typing import Any

import numpy as np

from recognition.ink.corrections import Group
from recognition.ink.document import Box, OtherStyle, Symbol
from recognition.ink.geometry import Points, bounds, cut
from recognition.ink.plane import to_points
from recognition.sketrack.calibration import Aspect, Calibration
from recognition.sketrack.choices import Finding
from recognition.sketrack.maxsum import Hypothesis
from recognition.sketrack.neighbours import frame
from recognition.sketrack.spans import Pieces

NEGLIGIBLE = 0.005
"""Other ends, owners and styles that are less likely than this are not listed."""


def write_symbols(
    findings: list[Finding], pieces: Pieces, lines: list[Points], ids: list[str], calibration: Calibration
) -> list[Symbol]:
    """One for each finding. A symbol is named after its first stroke, so the name lasts."""
    origin, unit = frame(pieces.samples)
    decimals = int(np.clip(3 - np.floor(np.log10(unit)), 0, 300))
    holders = _holders([finding.symbol for finding in findings], pieces) if len(pieces.spans) > len(lines) else None
    points, starts = np.concatenate(lines), np.cumsum([0, *map(len, lines[:-1])])
    boxes = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)]).tolist()
    symbols: dict[Group, Symbol] = {}
    for found in (finding.symbol for finding in findings):
        symbol = _whole(found, boxes, ids) if holders is None else _in_parts(found, pieces, holders, lines, ids)
        symbols[found.strokes] = symbol
        if found.course:
            symbol["path"] = (to_points(found.course.shaft) * unit + origin).round(decimals).tolist()
    names = {group: symbol["id"] for group, symbol in symbols.items()}
    return [symbols[finding.symbol.strokes] | _decisions(finding, names, calibration) for finding in findings]


def _whole(found: Hypothesis, boxes: list[Box], ids: list[str]) -> Symbol:
    lefts, tops, rights, bottoms = zip(*(boxes[stroke] for stroke in found.strokes), strict=True)
    box = [min(lefts), min(tops), max(rights), max(bottoms)]
    return {"id": f"s{ids[found.strokes[0]]}", "kind": found.kind, "strokes": list(found.strokes), "box": box}


def _in_parts(
    found: Hypothesis, pieces: Pieces, holders: dict[int, Group], lines: list[Points], ids: list[str]
) -> Symbol:
    """In a drawing with a stroke that was cut."""
    spans = [pieces.spans[row] for row in found.strokes]
    strokes = sorted({span["stroke"] for span in spans if holders[span["stroke"]] == found.strokes})
    parts = [span for span in spans if span["end"] - span["start"] < 1]
    parts = [span for span in parts if sum(other["stroke"] == span["stroke"] for other in parts) == 1]
    ink = (cut(lines[s["stroke"]], s["start"], s["end"]) if s in parts else lines[s["stroke"]] for s in spans)
    name = f"s{ids[strokes[0]]}" if strokes else f"p{ids[spans[0]['stroke']]}"
    symbol: Symbol = {"id": name, "kind": found.kind, "strokes": strokes, "box": bounds(ink)}
    return {**symbol, "spans": parts} if parts else symbol


def _decisions(finding: Finding, names: dict[Group, str], calibration: Calibration) -> Any:
    """Its links and style, and the runners-up.

    The confidence, the other kinds, and the other ends or owners add up to the chance that its strokes are one symbol.
    """

    def named(**links: Group | None) -> dict[str, Any]:
        return {key: names[group] for key, group in links.items() if group}

    def weighed(aspect: Aspect) -> list[tuple[Any, float]]:
        choice = finding.choices.get(aspect)
        return list(zip(choice.options, calibration.chances(aspect, choice), strict=True)) if choice else [(None, 1.0)]

    def listed(others: list[tuple[Any, float]]) -> list[tuple[Any, float]]:
        return sorted(((option, round(chance, 3)) for option, chance in others), key=lambda other: -other[1])

    keys = named(source=finding.ends[0], target=finding.ends[1], owner=finding.owner)
    (_, confidence), *kinds = weighed("kind")
    keys["alternatives"] = [{"kind": kind, "confidence": chance} for kind, chance in listed(kinds)]
    if "heads" in finding.choices:
        styles: list[OtherStyle] = [
            {"heads": heads, "dashed": dashed, "confidence": chance}
            for (heads, dashed), chance in listed(
                [((heads, dashed), a * b) for heads, a in weighed("heads") for dashed, b in weighed("dashed")]
            )
        ]
        keys |= {"heads": styles[0]["heads"], "dashed": styles[0]["dashed"]}
        keys["other_styles"] = [style for style in styles[1:] if style["confidence"] >= NEGLIGIBLE]
    (_, taken), *others = weighed("ends" if "ends" in finding.choices else "owner")
    if keys.get("heads", 1) != 1 and all(finding.ends):
        # Such a line has no direction to be wrong about.
        taken += sum(chance for ends, chance in others if ends == finding.ends[::-1])
        others = [(ends, chance) for ends, chance in others if ends != finding.ends[::-1]]
    others = listed([(option, confidence * chance) for option, chance in others if confidence * chance >= NEGLIGIBLE])
    if "ends" in finding.choices:
        keys["other_ends"] = [{**named(source=a, target=b), "confidence": chance} for (a, b), chance in others]
    else:
        keys["other_owners"] = [{**named(owner=owner), "confidence": chance} for owner, chance in others]
    confidence *= taken * weighed("node")[0][1] * weighed("arrow")[0][1] * weighed("label")[0][1]
    keys |= {"confidence": round(confidence, 3), "doubtful": False}
    return {key: value for key, value in keys.items() if value != [] or key == "alternatives"}


def _holders(everything: list[Hypothesis], pieces: Pieces) -> dict[int, Group]:
    """A cut stroke is listed by the symbol with most of it, unless the other is a node with no stroke besides."""
    claims: dict[int, tuple[bool, float, Group]] = {}
    for found in everything:
        spans = [pieces.spans[row] for row in found.strokes]
        needy = found.is_node and all(span["end"] - span["start"] < 1 for span in spans)
        for span in spans:
            claim = (needy, span["end"] - span["start"], found.strokes)
            claims[span["stroke"]] = max(claim, claims.get(span["stroke"], claim))
    return {stroke: claim[2] for stroke, claim in claims.items()}
