"""What is recognised only so that it can be named, and never gives a table."""

import re

TRI_STATE = "This looks like a tri-state gate, which is not supported. Use a multiplexer instead."
BUS = "This is a bus, which is not supported. Draw one wire for each bit."

_RANGE = re.compile(r".*[\[(<]\s*\d+\s*(:|\.\.|-|downto)\s*\d+\s*[\])>]|[^\W\d]\w*?\s*\d+\s*(:|\.\.)\s*\d+")


def names_a_bus(name: str) -> bool:
    """Such as A[3:0] or D7:0."""
    return bool(_RANGE.fullmatch(name))
