"""From the characters that were heard to a label's text."""

import re
import unicodedata

from recognition.text.priors import Prior

_RELATION = r"(?:[<>!:+*=-] ?=|< ?-(?! ?\d)|< ?>|[<>=≤≥≠←→∈])"
_LOOSE = re.compile(r" (?=[,;?)\]])|(?<=[(\[¿√]) |(?<=\+) (?=\+)| (?=\+ ?\+)| (?=\^)|(?<=\^) ")
_RELATED = re.compile(rf"(?<=[\w)\]]) ?({_RELATION}) ?(?=[\w(\[{{\"'√∅-])")
_OPERATED = re.compile(r"(?<=[\w)\]]) ?([-+*/%×÷]) ?(?=[\w(√])")
_IN_LIST = re.compile(r"(?<=\W) | (?=\W)")
_IN_NAME = re.compile(r"(?<![A-Za-z]{2}) | (?![A-Za-z]{2})")
_ROOT = re.compile(r"√(?:(?=\()|(\w+(?:\.\d+)?))")
SPELT_GREEK = {
    "Δ": "delta",
    "π": "pi",
    "θ": "theta",
    "α": "alpha",
    "β": "beta",
    "φ": "phi",
    "λ": "lambda",
    "ε": "epsilon",
}
_LONE_GREEK = re.compile(rf"(?<![^\W\d])[{''.join(SPELT_GREEK)}](?![^\W\d])")


def typeset(text: str, prior: Prior) -> str:
    """Even spacing, since the gaps that a hand leaves round signs mean nothing, and signs as the role spells them."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if prior.prose:
        text, relations = _RELATED.subn(lambda found: f" {found[1].replace(' ', '')} ", _LOOSE.sub("", text))
        text = _OPERATED.sub(lambda found: f" {found[1]} " if relations or " " in found[0] else found[0], text)
    else:
        # A name keeps a space only between two words. A transition's symbols may be listed with spaces alone.
        text = (_IN_LIST if prior.lists else _IN_NAME).sub("", text)
    if prior.code and not text.isascii():
        text = _ROOT.sub(lambda root: _spaced(root, f"sqrt({root[1]})" if root[1] else "sqrt"), text)
        text = _LONE_GREEK.sub(lambda letter: SPELT_GREEK[letter[0]], text)
    return respelt(text, prior)


def _spaced(found: re.Match[str], name: str) -> str:
    """Apart from a letter before it, with which it would make one name."""
    return " " * found.string[: found.start()][-1:].isalpha() + name


def respelt(text: str, prior: Prior) -> str:
    for written, typed in prior.spellings.items():
        if written in text:
            text = text.replace(written, typed)
    return text
