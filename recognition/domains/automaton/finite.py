"""Finite automata: a label is a list of symbols."""

import re
from functools import lru_cache

from recognition.domains.automaton import grammars
from recognition.domains.automaton.alphabet import ANY, EMPTY, NAME, listed, unshielded
from recognition.domains.automaton.draft import Dialect, Draft, Line, Move, short
from recognition.domains.automaton.interpreting import meaning
from recognition.domains.automaton.model import Rule

_SLASHED = re.compile(r"[^/,;](?:/[^/,;])+")
_FOREIGN = re.compile(r".[→/]|[→/].|,.*;|;.*,")
"""The separators of other machines' rules."""


@lru_cache(4096)
def parse_list(text: str) -> Line | None:
    """Costs what would be odd in a list and usual in a rule: a repeat, a falling order, two separators, a move."""
    joined = "".join(text.split())
    slashed = _SLASHED.fullmatch(joined)
    if not slashed and _FOREIGN.search(joined):
        return None
    if not (symbols := listed(joined.replace("/", ",") if slashed else text)):
        return None
    cost = 5.0 * min(len(symbols) - len(set(symbols)), 2) + 1.0 * (
        len(symbols) == 2 and symbols[0] > symbols[1] != EMPTY
    )
    cost += 5.0 * (len(symbols) == 3 and symbols[2] in ("L", "R", "S") and not symbols[0].isupper())
    cost += 3.0 * (len(symbols) > 2 and "," in joined and any(sign in joined.strip("+|") for sign in "+|"))
    # Three items with an ε among them are the usual shape of a pushdown rule.
    cost += 2.0 * (len(symbols) == 3 and EMPTY in symbols)
    cost += sum(0.0 if len(symbol) < 2 else 2.0 if symbol.isalnum() else 7.0 for symbol in symbols)
    return Line(tuple((symbol,) for symbol in dict.fromkeys(symbols)), cost, "slash" if slashed else "")


def expand_any(draft: Draft) -> None:
    """Σ stands for each symbol that the drawing reads."""
    alphabet = sorted({move.rule[0] for move in draft.moves} - {EMPTY, ANY})
    if not alphabet:
        draft.refuse(lambda rule: "“Σ” {arrow} stands for no symbol yet. Write the symbols." if rule[0] else None)
    draft.rewrite(lambda rule: [(symbol, *rule[1:]) for symbol in alphabet] if rule[0] == ANY else [rule])


def _finish(draft: Draft) -> None:
    draft.settle_e()
    # Names such as `coin` make an alphabet of their own. Among single characters, `ab` may have lost its comma.
    plain = any(len(move.rule[0]) == 1 and move.rule[0] != ANY for move in draft.moves)

    def unclear(rule: Rule) -> str | None:
        if len(rule[0]) < 2 or (not plain and NAME.fullmatch(unshielded(rule[0]))):
            return None
        return f"“{short(unshielded(rule[0]))}” is not one symbol. Separate the symbols {{arrow}} with commas."

    draft.refuse(unclear)
    expand_any(draft)
    # Where there are choices anyway, a bare arrow most likely reads nothing. It stays a problem until the user says so.
    reads = [(source, move.rule[0]) for source, move, _ in draft.ways()]
    if len(set(reads)) < len(reads) or any(symbol == EMPTY for _, symbol in reads):
        draft.moves += [Move(arrow, arrow, (EMPTY,)) for arrow in draft.bare if arrow["source"] != arrow["target"]]


def _strangeness(draft: Draft) -> float:
    """Pairs such as `0,1` and `0/1` are lists in an acceptor that also has single symbols, and else may be rules."""
    singles = any(len(line.rules) == 1 and not line.cost for line in draft.lines)
    slashes = any(line.style for line in draft.lines)
    if singles or not draft.lines:
        return (1.5 if draft.has_finals else 5.0) * slashes
    mixed = len({move.rule[0].isdigit() for move in draft.moves if move.rule[0] not in (EMPTY, "e")}) > 1
    return 4.5 * slashes + 2.0 * (not draft.has_finals) + 2.0 * mixed


MEANING = meaning(Dialect("finite", parse_list, "Write its symbols, or ε.", _finish, _strangeness, grammars.FINITE))
