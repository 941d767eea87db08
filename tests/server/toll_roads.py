"""A toy meaning over the automaton notation: arrows are roads, and their labels are tolls such as $12."""

import re

from recognition.domains import DOMAINS
from recognition.domains.base import Grammar, Interpretation, Meaning

TOLL = r"\$[0-9]+"


def tolls(sketch):
    return [int(symbol["text"][1:]) for symbol in sketch["symbols"] if re.fullmatch(TOLL, symbol.get("text", ""))]


DOMAINS["automaton"].add(
    Meaning(
        "tolls",
        "Toll roads",
        interpret=lambda sketch: Interpretation({"automaton": {"type": "tolls", "tolls": tolls(sketch)}}),
        fit=lambda sketch: 50.0 if tolls(sketch) else -50.0,
        run=lambda diagram, request, board: {"takings": request["cars"] * sum(diagram["automaton"]["tolls"])},
        grammars={"transition": Grammar(TOLL)},
    )
)
