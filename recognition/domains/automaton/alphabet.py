"""From what is written on a transition, or typed as a word, to the symbols that it stands for."""

import re
import string
from collections.abc import Collection

EMPTY = ""
"""The symbol of a transition that reads nothing, as automata-lib and JFLAP spell it."""
EMPTY_SIGNS = "εϵɛλΛ"
ANY = "Σ"
_EMPTY_NAMES = {*EMPTY_SIGNS, "eps", "epsilon", "lambda", "\\epsilon", "\\varepsilon", "\\lambda"}
_NAME = re.compile(r"[^\W\d_]\w+")
_RANGE = re.compile(r"(.)(?:-|–|\.\.\.?|…)(.)")
_ALTERNATIVES = re.compile(r"[^+|∪]+(?:[+|∪][^+|∪]+)+")


def split_label(text: str) -> list[str]:
    """`a,b`, `a b`, `a+b`, `a|b`, `{a,b}`, `a-c` and one symbol a line are all lists."""
    text = text.strip()
    if len(text) > 2 and text[0] + text[-1] in ("{}", "[]") and text[1] != ",":
        text = text[1:-1]
    found: list[str] = []
    for item in [text] if len(text) == 1 else re.split(r"[,;\n]", text):
        joined = "".join(item.split())
        if _ALTERNATIVES.fullmatch(joined):
            found += re.split(r"[+|∪]", joined)
        elif (ends := _RANGE.fullmatch(joined)) and (between := char_range(ends[1], ends[2])):
            found += between
        else:
            found += item.split()
    return list(dict.fromkeys(EMPTY if symbol in _EMPTY_NAMES else symbol for symbol in found))


def char_range(first: str, last: str) -> str:
    """The letters or digits from one to the other, or nothing if they make no range."""
    for row in (string.digits, string.ascii_lowercase, string.ascii_uppercase):
        if first in row and last in row:
            return row[row.index(first) : row.index(last) + 1]
    return ""


def unclear(symbols: Collection[str]) -> set[str]:
    """Those of a drawing's symbols whose meaning would be a guess.

    Names such as `coin` and `push` make an alphabet of their own. Among single characters, `ab` may be a
    list that lost its comma or a sequence, and `0/1` belongs to a machine with output.
    """
    longer = {symbol for symbol in symbols if len(symbol) > 1}
    if any(len(symbol) == 1 and symbol != ANY for symbol in symbols):
        return longer
    return {symbol for symbol in longer if not _NAME.fullmatch(symbol)}


def has_names(alphabet: Collection[str]) -> bool:
    return any(len(symbol) > 1 for symbol in alphabet)


def split_word(word: str, alphabet: Collection[str]) -> list[str]:
    """Spaces mean nothing. Commas separate symbols, unless the comma is one itself."""
    if word.strip() in _EMPTY_NAMES:
        return []
    if has_names(alphabet):
        return word.replace(",", " ").split()
    ignored = EMPTY_SIGNS if "," in alphabet else EMPTY_SIGNS + ","
    return [char for char in word if not char.isspace() and char not in ignored]


def join_word(symbols: list[str], alphabet: Collection[str]) -> str:
    return (" " if has_names(alphabet) else "").join(symbols)
