"""The usual forms of each machine's labels, for the reader to search under. Each type's parser takes a few more."""

from recognition.domains.base import Grammar, Role

_SYMBOL = "[a-z0-9A-Z#$ελ]"
_LIST = f"{_SYMBOL}(?:,{_SYMBOL})*"
_BITS = "[01]{2,4}"
_INPUT = f"(?:{_LIST}|{_BITS}(?:,{_BITS})*)"
_OUTPUT = f"(?:{_SYMBOL}|{_BITS})"
_TO = "(?:→|->)"
_STACKED = "[a-zA-Z0-9#$]"
_TAPE = "[a-zA-Z0-9#$⊔□_Δ]"

_ATOM = "(?:[A-Za-z][0-9]{0,2}'?|[0-9]{1,3})"
_NAME = rf"(?:{_ATOM}|[A-Za-z][a-z]{{1,9}}|[A-Z]{{2,4}}|∅|{_ATOM}(?:,{_ATOM})+|\{{{_ATOM}(?:,{_ATOM})*\}})"
_MEALY = f"{_INPUT}/{_OUTPUT}"
_TURING = f"{_TAPE}(?:,{_TAPE})*{_TO}(?:{_TAPE},)?[LRS]|{_TAPE}[,;/]{_TAPE},[LRS]|\\({_TAPE},{_TAPE},[LRS]\\)"


def _roles(transition: str, state: str = _NAME) -> dict[Role, Grammar]:
    return {"transition": Grammar(transition), "state": Grammar(state)}


FINITE = _roles(f"{_LIST}|{_SYMBOL}(?:/{_SYMBOL})+|Σ")
MEALY = _roles(f"{_MEALY}(?:,{_MEALY})*|{_SYMBOL},{_SYMBOL}")
MOORE = _roles(_INPUT, f"{_NAME}(?:/{_OUTPUT})?|{_OUTPUT}")
PUSHDOWN = _roles(rf"[a-z0-9#()ελ],(?:{_STACKED}|[Zz]0|[ελ(])(?:{_TO}|[;/])(?:(?:{_STACKED}|\(){{1,4}}|[ελ])")
TURING = _roles(_TURING, f"{_NAME}|q_?(?:acc|accept|rej|reject)")
