"""A label as LaTeX maths that needs no package. Whatever the label holds, it stays text."""

import re
import unicodedata

_SIGNS = {
    **{char: f"\\{char}" for char in "{}%&#$_"},
    "\\": r"\backslash ",
    "^": r"\mbox{\^{}}",
    "~": r"{\sim}",
    '"': r'\mbox{\tt"}',
    "`": r"\mbox{`}",
    "'": r"{}'",
    "′": r"{}'",
    " ": r"\ ",
    "\t": r"\ ",
    **dict.fromkeys("εϵɛ", r"\varepsilon "),
    **dict.fromkeys("∅Ø", r"\emptyset "),
    "∪": r"\cup ",
    "→": r"\to ",
    "←": r"\leftarrow ",
    **dict.fromkeys("⊔␣", r"{\sqcup}"),
    **dict.fromkeys("□☐▢", r"\mbox{\fboxsep=0pt\fbox{\phantom{x}}}"),
    "⊥": r"\bot ",
    "⊢": r"{\vdash}",
    "∈": r"{\in}",
    "≤": r"\leq ",
    "≥": r"\geq ",
    "≠": r"\neq ",
    "…": r"\ldots ",
    "–": "-",
    "λ": r"\lambda ",
    "Λ": r"\Lambda ",
    "ß": r"\mbox{\ss}",
}
_GREEK = "αβγδζηθικμνξπρστυφχψωΓΔΘΞΠΣΥΦΨΩ"
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_PART = re.compile(
    r"(?<![A-Za-z_])(?P<letter>[A-Za-z])(?:_?(?P<digits>[0-9]+)|_(?P<word>[A-Za-z0-9]+)|_\{(?P<braced>[A-Za-z0-9,]+)\})"
    r"|(?P<name>[A-Za-z]{3,})|.",
)


def maths(line: str) -> str:
    """`q0` and `q_0` become q with a subscript, and three letters or more in a row are a word."""
    line = re.sub(", +", ",", unicodedata.normalize("NFC", line).translate(_LOWERED))
    return f"${_PART.sub(_part, line.strip())}$" if line.strip() else "{}"


def _part(found: re.Match[str]) -> str:
    if found["letter"]:
        index = found["digits"] or found["word"] or found["braced"]
        return f"{found['letter']}_{index}" if len(index) == 1 else f"{found['letter']}_{{{index}}}"
    return rf"\mathrm{{{found['name']}}}" if found["name"] else _sign(found[0])


def _sign(char: str) -> str:
    if char in _SIGNS:
        return _SIGNS[char]
    if char in _GREEK:
        name = unicodedata.name(char).split()[-1]
        return f"\\{name.title() if char.isupper() else name.lower()} "
    if char.isascii() and char.isprintable():
        return char
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\mbox{{\{_ACCENTS[marks[0]]}{{{base}}}}}"
    # pdflatex stops at a character that it has no glyph for.
    return rf"\mbox{{[U+{ord(char):04X}]}}"
