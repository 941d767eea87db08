"""Lines as the network might have heard them. A character is a string, or a dict of choices with their chances."""

from dataclasses import replace

import numpy as np

from recognition.text.alphabet import CLASSES
from recognition.text.language import Language
from recognition.text.lattice import Lattice
from recognition.text.line import Line
from recognition.text.priors import PRIORS
from recognition.text.words import Words, read_levels

WORDS = Words(read_levels())
CIRCLE = {"o": 0.5, "O": 0.3, "0": 0.2}


def heard(characters):
    chances = np.full((2 * len(characters), len(CLASSES) + 1), 1e-8, dtype=np.float32)
    chances[1::2, 0] = 1
    for place, choices in enumerate(characters):
        for character, chance in ({choices: 1.0} if isinstance(choices, str) else choices).items():
            chances[2 * place, CLASSES.get(character, 0)] = chance
    return Lattice.of(np.log(chances))


def line(role, characters, grammars=(), height=0.0):
    return replace(Line.read(role, heard(characters), Language(PRIORS[role], WORDS, grammars)), height=height)
