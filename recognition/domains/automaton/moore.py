"""Moore machines: each state has an output, after a slash or under its name."""

import re

from recognition.domains.automaton import grammars
from recognition.domains.automaton.alphabet import lines_of, or_empty, unshielded
from recognition.domains.automaton.draft import Dialect, Draft, Line, short
from recognition.domains.automaton.finite import parse_list
from recognition.domains.automaton.interpreting import meaning
from recognition.domains.automaton.mealy import WITH_FINALS, settle_inputs

NO_OUTPUT = 5.0
"""Nats against the type for each state with no output."""

_STATE = re.compile(r"(.*?)[\s_—–-]*[/|\n][\s/]*(?:\w+ ?= ?)?[\[(]?([^/|\n\[\]()]+)[\])]?|(.+?) ?\[(\w+)\]", re.DOTALL)
_BITS = re.compile(r"[01xX-]{2,}(?:, ?[01xX-]{2,})*")


def _parse(text: str) -> Line | None:
    if _BITS.fullmatch(text) and text != "0-1":
        return Line(tuple((bits.strip(),) for bits in text.split(",")))
    return parse_list(text)


def name_and_output(text: str) -> tuple[str, str] | None:
    found = _STATE.fullmatch("\n".join(lines_of(text)))
    if not found:
        return None
    name, output = found.group(1, 2) if found[2] else found.group(3, 4)
    return unshielded(" ".join(name.split())), unshielded(or_empty("".join(output.split())))


def _finish(draft: Draft) -> None:
    draft.settle_e()
    settle_inputs(draft)
    for state in draft.states:
        if parts := name_and_output(draft.texts[state["id"]]):
            state["name"], state["output"] = parts
        else:
            called = short(state["name"])
            message = f"{called or 'This state'} has no output. Write it after the name, as in {called or 'A'}/0."
            draft.faults.append((message, [draft.symbols[state["id"]]]))


def _strangeness(draft: Draft) -> float:
    # A low subscript can pass for a second line: q over 0, q over 1.
    names = [parts[0] for text in draft.texts.values() if (parts := name_and_output(text)) and parts[0]]
    slashes = any(line.style for line in draft.lines)
    return 0.5 + WITH_FINALS * draft.has_finals + 2.0 * (len(names) - len(set(names))) + 4.0 * slashes


def _name_cost(text: str) -> float:
    return 0.0 if name_and_output(text) else NO_OUTPUT


MEANING = meaning(Dialect("moore", _parse, "Write its inputs.", _finish, _strangeness, grammars.MOORE, _name_cost))
