"""The characters that the network tells apart."""

import unicodedata

ASCII = "".join(map(chr, range(32, 127)))
FIRST_ALPHABET = ASCII + "ελ"
"""That of a network whose file names none."""
ACUTE, GRAVE, CIRCUMFLEX, TILDE, DIAERESIS, CEDILLA = ACCENTS = tuple("\u0301\u0300\u0302\u0303\u0308\u0327")
"""Each follows its letter as a class of its own, so that one learnt on é is known on ú."""
SIGNS = "≤≥≠←→×÷⊔□∈∅√¬⊕¿"
GREEK = "ελΣΔφθπαβ"
ALPHABET = "".join(dict.fromkeys(FIRST_ALPHABET + GREEK + SIGNS + "".join(ACCENTS)))
CLASSES = {character: index for index, character in enumerate(ALPHABET, 1)}
"""Class 0 is CTC's blank."""

ZONES: dict[str, tuple[float, float]] = {
    character: zone
    for characters, zone in {
        ALPHABET: (0, 1.65),
        "acemnorsuvwxzεπα": (0, 1),
        "bdhkl": (0, 1.75),
        "it": (0, 1.5),
        "f": (-0.25, 1.7),
        "gpqy": (-0.75, 1),
        "j": (-0.7, 1.45),
        "βφ": (-0.5, 1.5),
        "()[]{}|/\\Σ√": (-0.25, 1.8),
        "+<>≤≥≠÷∈⊕": (0.15, 1.25),
        "*×←→": (0.35, 1.2),
        "-=~": (0.2, 1.15),
        "¬": (0.5, 1.1),
        "⊔": (-0.05, 0.8),
        "□": (0, 1.25),
        "¿": (-0.4, 1.3),
        "_": (-0.65, 0.5),
        ".": (-0.02, 0.16),
        ",": (-0.4, 0.2),
        ":": (0.05, 1),
        ";": (-0.4, 1),
        "'\"`^": (1.25, 1.85),
    }.items()
    for character in characters
}
"""Where a character's bottom and top usually are, above the baseline, when a small letter is 1 high."""
FLAT = "-=~_."
"""Their height says nothing, so their zone is that of their longer side."""


def spelt_out(text: str) -> str:
    """`text` as the network spells it, with each accent after its letter."""
    return "".join(c if c in ALPHABET else unicodedata.normalize("NFD", c) for c in text)
