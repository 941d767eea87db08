"""What is written on the machines of a theory course: rules on their arrows, and the rarer names of states."""

from dataclasses import replace

import numpy as np

from recognition.training.compose.chance import pick, weighted
from recognition.training.compose.hand import SUBSCRIPT
from recognition.training.compose.machines import Machine

_FORMS = {
    "mealy": ("{read}/{bit}", "{read}/{bit}", "{read}{bit}/{bit}", "{read},{bit}", "{read} / {bit}"),
    "pushdown": ("{maybe},{pop}→{push}", "{maybe}, {pop} → {push}", "{maybe},{pop};{push}", "{maybe},{pop}/{push}"),
    "turing": (
        "{cell}→{mark},{move}",
        "{cell}→{move}",
        "{cell};{mark},{move}",
        "({cell},{mark},{move})",
        "{cell}/{mark},{move}",
    ),
}
_RING_LIKE = "∅∅φφQQDCG"
"""Names that could be taken for a final state's inner ring."""


def _rule(form: str, letters: str, rng: np.random.Generator) -> str:
    empty, blank = pick(rng, "εεελe"), pick(rng, "⊔⊔□B_")
    stack = [*letters, empty, empty, "$", "Z", "X", "A"]
    choices = {
        "read": letters,
        "bit": "01",
        "maybe": letters + empty,
        "pop": stack,
        "push": [*stack, letters[0] + "Z", "AA"],
        "cell": letters + "x#" + blank,
        "mark": letters + "xY" + blank,
        "move": "LRRS",
    }
    return form.format(**{name: pick(rng, options) for name, options in choices.items()})


def _name(name: str, scheme: str, rng: np.random.Generator) -> str:
    members = [
        f"{pick(rng, 'qqqp')}{SUBSCRIPT * int(rng.integers(2))}{rng.integers(6)}" for _ in range(rng.integers(1, 4))
    ]
    match scheme:
        case "moore":
            return f"{name or 'A'}/{pick(rng, '01')}"
        case "moore below":
            return f"{name or 'A'}\n{pick(rng, ['0', '1', '01', '[1]'])}"
        case "subsets":
            return pick(rng, ("%s", "%s", "[%s]", "(%s)", "{%s}")) % pick(rng, (",", "", " ")).join(members)
        case "some" | "none":
            # A nought is a name only among other numbers. Alone it is an inner ring.
            return name * (scheme == "some" and name != "0" and rng.random() < 0.4)
    return name


def relabelled(machine: Machine, rng: np.random.Generator) -> Machine:
    """The same states and arrows as a machine of any type, with no start arrow, one or several."""
    kind = weighted(rng, {"finite": 12, "mealy": 1.2, "pushdown": 1.6, "turing": 1.6})
    letters = weighted(rng, {"01": 5, "ab": 4, "abc": 1})
    transitions = machine.transitions
    if kind != "finite":
        form, rows = pick(rng, _FORMS[kind]), {1: 6, 2: 2, 3: 0.7}
        transitions = {
            pair: "\n".join(_rule(form, letters, rng) for _ in range(weighted(rng, rows))) for pair in transitions
        }
    elif rng.random() < 0.7:
        labels = {**dict.fromkeys(letters, 4.0), "e": 1.5, "ε": 0.5, ",".join(letters): 1.5, "/".join(letters): 0.4}
        labels[f"e,{letters[1]}"] = 0.3
        transitions = {pair: weighted(rng, labels) for pair in transitions}
    scheme = weighted(rng, {"kept": 8, "moore": 1, "moore below": 1, "subsets": 3, "some": 3, "none": 4})
    starts = weighted(rng, {"one": 7, "none": 2, "several": 1})
    states = [
        replace(
            state,
            name=pick(rng, _RING_LIKE) if scheme != "none" and rng.random() < 0.1 else _name(state.name, scheme, rng),
            initial=starts != "none" and (state.initial or (starts == "several" and rng.random() < 0.35)),
        )
        for state in machine.states
    ]
    return Machine(states, transitions)
