"""Random things to write in diagrams."""

import textwrap
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from recognition.training.compose.chance import pick, weighted
from recognition.training.compose.hand import SUBSCRIPT

_VERBS = ("add", "check", "close", "copy", "find", "fix", "load", "mix", "open", "pay", "send", "sort", "wait", "wash")
_NOUNS = ("bill", "card", "door", "file", "key", "lamp", "list", "mail", "order", "page", "queue", "tea", "user", "job")
_FILLERS = ("the", "a", "all", "new", "to", "of", "if", "and", "each", "last", "then", "for")
_STATES = ("ok", "on", "off", "done", "empty", "full", "valid", "ready", "even", "odd", "idle", "dead")
_VARIABLES = ("a", "b", "i", "j", "k", "n", "x", "y", "N", "max", "total", "len")

BRANCHES = {
    ("yes", "no"): 4,
    ("Yes", "No"): 4,
    ("YES", "NO"): 1,
    ("Y", "N"): 2,
    ("T", "F"): 1,
    ("true", "false"): 1,
    ("1", "0"): 0.7,
    ("y", "n"): 0.7,
    ("", ""): 1,
}

ALPHABETS = {"01": 8, "ab": 8, "abc": 4, "012": 1, "xyz": 1, "abcd": 1, "0123456789": 0.7, ascii_lowercase: 1.3}


def prose(rng: np.random.Generator, words: int) -> str:
    rest = [pick(rng, _NOUNS if (words - place) % 2 else _FILLERS) for place in range(1, words)]
    return " ".join([pick(rng, _VERBS), *rest])


def wrapped(text: str, rng: np.random.Generator) -> str:
    return textwrap.fill(text, int(rng.integers(8, 24)), break_long_words=False)


def _term(rng: np.random.Generator) -> str:
    return pick(rng, _VARIABLES) if rng.random() < 0.5 else str(pick(rng, [0, 1, 1, 2, 10, rng.integers(100)]))


def statement(kind: str, first: bool, rng: np.random.Generator) -> str:
    """The label of a flowchart node. `first` says whether the chart starts there."""
    variable = pick(rng, _VARIABLES)
    if kind == "connection":
        return pick(rng, "ABC123") if rng.random() < 0.2 else ""
    if kind == "terminator":
        text = pick(rng, ("start", "begin", "go") if first else ("end", "stop", "done", "exit"))
    elif kind == "data":
        text = f"{pick(rng, ('read', 'get', 'ask', 'print', 'show', 'say'))} {pick(rng, _VARIABLES + _NOUNS)}"
    elif kind == "decision":
        if rng.random() < 0.6:
            return f"{variable}{pick(rng, ('<', '>', '=', '<=', '!='))}{_term(rng)}{pick(rng, ('', '?'))}"
        text = pick(rng, ("", pick(rng, _NOUNS) + pick(rng, " \n"))) + pick(rng, _STATES) + "?"
    elif rng.random() < 0.5:
        sums = [f"{variable}={_term(rng)}", f"{variable}={variable}{pick(rng, '+-*/')}{_term(rng)}"]
        return "\n".join(sums) if rng.random() < 0.25 else pick(rng, sums)
    else:
        text = wrapped(prose(rng, weighted(rng, {1: 3, 2: 5, 3: 2, 5: 0.8, 9: 0.4})), rng)
    return weighted(rng, {text: 5, text.capitalize(): 4, text.upper(): 1})


def state_names(count: int, rng: np.random.Generator) -> list[str]:
    scheme = weighted(rng, {"indexed": 9, "letters": 4, "numbers": 2.5, "sets": 1.5, "words": 1, "none": 1.5})
    stem = weighted(rng, {"q": 8, "s": 1.5, "S": 1.5, "Q": 0.7, "p": 0.5, "z": 0.3}) + SUBSCRIPT * (rng.random() < 0.7)
    start = int(rng.random() < 0.25)
    numbers = [str(start + place) for place in range(count)]
    if scheme == "indexed":
        return [stem + number for number in numbers]
    if scheme == "letters":
        letters = list(ascii_uppercase if rng.random() < 0.8 else ascii_lowercase)
        return letters[:count] if rng.random() < 0.5 else rng.permutation(letters)[:count].tolist()
    if scheme == "sets":
        prefix = pick(rng, (stem, ""))
        members = [prefix + number for number in "0123"]
        subsets = [[m for bit, m in enumerate(members) if mask >> bit & 1] for mask in rng.permutation(14) + 1]
        braces = "{%s}" if rng.random() < 0.75 else "%s"
        return [braces % ",".join(subset) for subset in subsets[:count]]
    if scheme == "words":
        return rng.permutation(_STATES if rng.random() < 0.6 else [f"{n:02b}" for n in range(12)])[:count].tolist()
    return numbers if scheme == "numbers" else [""] * count


def transition(letters: str, rng: np.random.Generator) -> str:
    form = weighted(rng, {"one": 14, "list": 4.5, "empty": 1.2, "other": 0.7})
    if form == "list":
        chosen = sorted(rng.permutation(list(letters))[: weighted(rng, {2: 4, 3: 1})])
        return weighted(rng, {",": 8, ", ": 2, "+": 0.6, "/": 0.4, "\n": 0.4}).join(chosen)
    if form == "other":
        return pick(rng, [pick(rng, _VERBS), pick(rng, letters) + pick(rng, letters), pick(rng, "+-#$")])
    return pick(rng, letters) if form == "one" else pick(rng, "εεελ")
