"""The labels of whole machines and circuits, set in one writer's real characters, on which to try the agreement."""

import random
import string

from recognition.domains.base import Role
from recognition.ink.geometry import Points
from recognition.training.text.compose import compose
from recognition.training.text.hands import Hand, Hands
from recognition.training.text.strings import CAPTIONS, LEVEL, OVERBAR, SUBSCRIPT

Label = tuple[Role, str, list[Points]]


def machine(hands: Hands, rng: random.Random) -> list[Label]:
    kind = rng.choices(["finite", "mealy", "moore", "pushdown", "turing"], [6, 1, 1, 1, 1])[0]
    inputs = rng.choices(["01", "ab", "abc", "012", "xy", rng.sample(string.ascii_lowercase, 4)], [8, 8, 2, 1, 1, 1])[0]
    empty, blank, arrow = rng.choice("εεελe"), rng.choice("⊔⊔□B"), rng.choice("→→→;/")
    stack = [*rng.choice([inputs, "A", "X"]), empty, empty, rng.choice(["$", "$", "Z", f"Z{SUBSCRIPT}0{LEVEL}"])]
    tape = [*inputs, *rng.choice(["", "x", "XY"]), blank]

    def transition() -> str:
        if kind == "mealy":
            return f"{rng.choice(inputs)}/{rng.choice('01')}"
        if kind == "pushdown":
            pushed = rng.choice(stack) + rng.choice(["", "", "", stack[0]])
            return f"{rng.choice([*inputs, empty])},{rng.choice(stack)}{arrow}{pushed}"
        if kind == "turing":
            return f"{rng.choice(tape)}{arrow}{rng.choice(tape)},{rng.choice('LR')}"
        return empty if rng.random() < 0.08 else ",".join(sorted(rng.sample(inputs, rng.choice([1, 1, 1, 2]))))

    count, stem = rng.randint(2, 6), rng.choice(["q", "q", "q", "s", "S"]) + rng.choice(["", SUBSCRIPT, SUBSCRIPT])
    numbered = [f"{stem}{number}{LEVEL}" for number in range(count)]
    names = rng.choices([numbered, list("ABCDEF"[:count]), list("123456"[:count])], [6, 3, 1])[0]
    states: list[tuple[Role, str]] = [("state", name + f"/{rng.choice('01')}" * (kind == "moore")) for name in names]
    return _written(states + [("transition", transition()) for _ in range(rng.randint(count, 2 * count))], hands, rng)


def circuit(hands: Hands, rng: random.Random) -> list[Label]:
    stem = rng.choice("ADIQSXabx") + SUBSCRIPT
    series = [f"{stem}{number}" for number in range(4)]
    inputs = rng.choice([list("ABCD"), list("abcd"), list("xyzw"), list("XYZ"), series, ["A", "B", f"C{SUBSCRIPT}in"]])
    names = inputs[: rng.randint(2, 4)] + rng.sample(["F", "Y", "Z", "S", "Q", "f", "out", "Cout"], rng.randint(1, 2))
    names += [name + OVERBAR for name in inputs if rng.random() < 0.15]
    if rng.random() < 0.3:
        names += rng.sample(["D", "Q", "Q" + OVERBAR, "clk", "CLK", "J", "K", "T", *CAPTIONS.split()], 4)
    return _written([("port", name) for name in names], hands, rng)


def _written(templates: list[tuple[Role, str]], hands: Hands, rng: random.Random) -> list[Label]:
    hand: Hand = rng.choice(hands.printers)
    labels = [(role, *compose(template, hands, rng, hand)) for role, template in templates]
    # People keep a label's size less well than a letter's within it.
    sizes = [rng.lognormvariate(0, 0.17) for _ in labels]
    return [
        (role, text, [stroke * size for stroke in strokes])
        for (role, text, strokes), size in zip(labels, sizes, strict=True)
        if strokes
    ]
