"""Words and lists of words, as people type them."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from recognition.domains.automaton.alphabet import BLANK_SIGNS, EMPTY_NAMES, EMPTY_SIGNS, has_names
from recognition.domains.automaton.model import BLANK, Automaton, setting_of
from recognition.ink.document import InkError
from recognition.ink.validate import check_count

MAX_WORD = 1_000
"""Characters."""
MAX_WORDS = 1_000

Word = Sequence[str]


def typed(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InkError(f"{what} must be text.")
    check_count(len(value), MAX_WORD, "characters", what)
    if not "".join(value.split()).isprintable():
        raise InkError(f"{what} has an unprintable character.")
    return unicodedata.normalize("NFC", value)


def word_of(value: object, automaton: Automaton, what: str = "The word") -> list[str]:
    """The symbols of a text, or of a list of symbols. Spaces and commas only separate, unless they are symbols."""
    if isinstance(value, list) and all(type(symbol) in (str, int) for symbol in value):
        check_count(len(value), MAX_WORD, "symbols", what)
        typed("".join(map(str, value)), what)
        return [symbol for part in value for symbol in word_of(str(part), automaton, what)]
    text, alphabet = typed(value, what), set(automaton.get("tape_alphabet", automaton["alphabet"]))
    if text.strip() not in alphabet and _is_empty(text.strip(), automaton):
        return []
    if has_names(alphabet):
        return [symbol for part in text.replace(",", " ").split() for symbol in _run_together(part, alphabet)]
    symbols = [char for char in text if char in alphabet or not (char.isspace() or char in EMPTY_SIGNS + ",")]
    if automaton["type"] == "turing":
        blanks = {*BLANK_SIGNS, setting_of(automaton, "blank")} - alphabet
        return [BLANK if symbol in blanks else symbol for symbol in symbols]
    return symbols


def _is_empty(text: str, automaton: Automaton) -> bool:
    return text in EMPTY_NAMES or text == '""' or (text == "e" and setting_of(automaton, "e") == "empty")


def _run_together(text: str, alphabet: Collection[str]) -> list[str]:
    """`0110` is 01 and then 10, if the alphabet can spell it in only one way."""
    if text in alphabet:
        return [text]
    sizes = {len(symbol) for symbol in alphabet}
    ways: dict[int, list[list[str]]] = {0: [[]]}
    for end in range(1, len(text) + 1):
        starts = [end - size for size in sizes if size <= end and text[end - size : end] in alphabet]
        ways[end] = [[*way, text[start:end]] for start in starts for way in ways[start]][:2]
    return ways[len(text)][0] if len(ways[len(text)]) == 1 else [text]


def list_of(value: object, automaton: Automaton, what: str = "The words") -> list[tuple[list[str], str]]:
    """Each word, with a note if its line could also have been read as several."""
    if isinstance(value, str):
        lines = [line for line in value.splitlines() if line.strip()]
        check_count(len(lines), MAX_WORDS, "words", "The list")
        items: list[object] = [word for line in lines for word in _words_in(line, automaton)]
    elif isinstance(value, list):
        items = value
    else:
        raise InkError(f"{what} must be a list, or text with one word a line.")
    check_count(len(items), MAX_WORDS, "words", "The list")
    return [
        (word_of(item, automaton, f"Word {place}"), note_on(item, automaton) if isinstance(value, str) else "")
        for place, item in enumerate(items, 1)
    ]


def _separators(automaton: Automaton) -> str:
    return "".join(sign for sign in ",;" if sign not in automaton.get("tape_alphabet", automaton["alphabet"]))


def _words_in(line: str, automaton: Automaton) -> list[str]:
    """`01, 001` is two words. `0, 1` is one, spelt out."""
    if not (separators := _separators(automaton)):
        return [line]
    bare = line.strip()
    if bare[0] + bare[-1] == "{}" and "{" not in automaton["alphabet"]:
        bare = bare[1:-1]
    parts = [part.strip() for part in re.split(f"[{separators}]", bare) if part.strip()]
    check_count(len(parts), MAX_WORDS, "words", "The list")
    spelt_out = all(len(word_of(part, automaton)) == 1 for part in parts) and ";" not in bare and bare == line.strip()
    return [line] if spelt_out else parts


def note_on(text: object, automaton: Automaton) -> str:
    if not isinstance(text, str) or has_names(automaton["alphabet"]):
        return ""
    parts = [part for part in re.split(rf"[\s{_separators(automaton)}]", text) if part]
    return "Read as one word. For several, put each on a line of its own in the list." * (len(parts) > 1)


def joined(word: Word, alphabet: Collection[str] = ()) -> str:
    return (" " if has_names(alphabet) or has_names(word) else "").join(word)


def quoted(word: Word) -> str:
    text = joined(word)
    return f"“{text[:60]}{'…' * (len(text) > 60)}”" if word else "the empty word"
