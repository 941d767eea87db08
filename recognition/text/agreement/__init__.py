"""Deciding a drawing's lines together: a reading gains when it agrees with the other labels.

In each step a line hears the opinions of all the others and never its own, so the order of labels does not matter.
"""

from collections.abc import Callable, Sequence

from recognition.domains.base import Role
from recognition.text.agreement.names import share_names
from recognition.text.agreement.sizes import share_size
from recognition.text.agreement.symbols import share_alphabet
from recognition.text.agreement.types import share_type
from recognition.text.agreement.variables import share_variables
from recognition.text.agreement.vocabulary import with_vocabulary
from recognition.text.language import Language
from recognition.text.line import Line

_STEPS: dict[tuple[Role, ...], Callable[[list[Line]], list[Line]]] = {
    ("transition",): share_alphabet,
    ("state",): share_names,
    ("port",): share_names,
    ("statement", "terminal", "branch", "free"): share_variables,
}


def agree(lines: list[Line], languages: Callable[[Role], Language], vocabulary: Sequence[str] = ()) -> list[Line]:
    """The lines, with their guesses scored and ranked again."""
    count = len(lines)
    lines = with_vocabulary(share_size(share_type(lines, languages)), vocabulary)
    for roles, step in _STEPS.items():
        if places := [place for place, line in enumerate(lines) if line.role in roles and line.guesses]:
            for place, line in zip(places, step([lines[place] for place in places]), strict=True):
                lines[place] = line
    return lines[:count]
