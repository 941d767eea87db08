"""Choosing a drawing's domain from its strokes' votes."""

HEAD_START = 2.5
"""Log-odds in favour of the first domain, so that a lone square is a process and not a circuit's pin."""


def elect(votes: dict[str, float]) -> str:
    """`votes` are the sums of the strokes' log-probabilities."""
    first = next(iter(votes))
    return max(votes, key=lambda name: votes[name] + HEAD_START * (name == first))
