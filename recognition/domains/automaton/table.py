"""A machine's transition table, as textbooks set it."""

from collections import defaultdict

from recognition.domains.automaton.model import BLANK, Automaton, Rule, moves_of, names_by_id
from recognition.domains.base import Json
from recognition.ink.validate import check_count

MOST_CELLS = 50_000


def table_of(automaton: Automaton) -> Json:
    """A row for each state, and a column for each thing that a move can depend on."""
    type, names = automaton["type"], names_by_id(automaton)
    cells: defaultdict[tuple[str, Rule], dict[str, None]] = defaultdict(dict)

    def shown(symbol: str) -> str:
        return "⊔" if symbol == BLANK and type == "turing" else symbol or "ε"

    for way, rule in moves_of(automaton):
        split = 2 if type == "pushdown" else 1
        entry = ("/" if type == "mealy" else ", ").join([names[way["target"]], *map(shown, rule[split:])])
        cells[way["source"], rule[:split]][entry] = None
    columns = sorted({key for _, key in cells}, key=lambda key: [(symbol in ("", BLANK), symbol) for symbol in key])
    check_count(len(columns) * len(names), MOST_CELLS, "cells", "The table")
    return {
        "columns": [", ".join(map(shown, key)) for key in columns],
        "rows": [
            {**state, "cells": [list(cells.get((state["id"], key), ())) for key in columns]}
            for state in automaton["states"]
        ],
    }
