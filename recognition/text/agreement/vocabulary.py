"""What a diagram is expected to say: the alphabet, ports or variables that an exercise names."""

from collections.abc import Sequence

from recognition.domains.base import Role
from recognition.text.alphabet import CLASSES
from recognition.text.line import Line

EXPECTED_PORT, REACH = 3.0, 12.0
"""Nats for a port that bears an expected name, and the nats past which that cannot save one."""
VOTES = 2
"""An expected symbol or variable counts as this many labels, so that it is not taken for one that was seen once."""
_VOTING: tuple[Role, ...] = ("transition", "statement")


def with_vocabulary(lines: list[Line], vocabulary: Sequence[str]) -> list[Line]:
    """The lines, and after them more that only vote."""
    if not vocabulary:
        return lines
    spellable = [word for word in vocabulary if set(word) <= CLASSES.keys()]

    def expected(port: Line) -> Line:
        bar = "'" * port.guesses[0].text.endswith("'")
        port = port.widened([word + bar for word in spellable], REACH)
        return port.rescored(lambda text: EXPECTED_PORT * (text.rstrip("'") in vocabulary))

    roles = {line.role for line in lines}
    voters = [Line.typed(role, word) for role in _VOTING if role in roles for word in vocabulary]
    return [expected(line) if line.role == "port" and line.guesses else line for line in lines] + voters * VOTES
