"""Random strings of the kinds that label diagrams.

They teach the network what may stand beside what, and keep it from expecting English everywhere.
In a string, SUBSCRIPT lowers the rest of its word, POWER raises the next character, and OVERBAR
puts a bar over all that is before it.
"""

import random
import string

from recognition.text.words import read_levels

SUBSCRIPT, POWER, OVERBAR = "↓", "↑", "‾"
REAL_WORD = "□"
"""Stands for any word that the writer really wrote."""

COMPARISONS = ["<", ">", "<", ">", "=", "==", "<=", ">=", "!=", "≤", "≥", "≠", "<>"]
ASSIGNMENTS = ["="] * 12 + [":=", "←", "←", "+=", "-=", "*="]
OPERATORS = ["+"] * 6 + ["-"] * 5 + ["*", "*", "*", "/", "/", "/", "×", "%", "^", ".", "&", "|"]
COMMON = (
    "start stop begin end yes no true false read write print input output return if else while for do and or not "
    "sum count max min total done set get mod next open close valid empty"
)
PORTS = "in out clk en sel sum carry reset set cin cout vcc gnd"


class Strings:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.levels = read_levels()

    def any(self) -> str:
        makers = [self.phrase, self.statement, self.state, self.transition, self.port, self.jumble, self.number]
        return self.rng.choices(makers, [22, 36, 9, 10, 9, 10, 4])[0]()

    def word(self) -> str:
        rng = self.rng
        if rng.random() < 0.5:
            return REAL_WORD
        word = rng.choice(COMMON.split() if rng.random() < 0.2 else rng.choice(self.levels[:3]))
        return rng.choices([word, word.capitalize(), word.upper()], [6, 2, 2])[0]

    def letter(self) -> str:
        return self.rng.choice(self.rng.choice([string.ascii_lowercase, string.ascii_uppercase, "ijknxyabcm"]))

    def number(self) -> str:
        rng = self.rng
        if rng.random() < 0.55:
            return rng.choice("00011112")
        digits = "".join(rng.choices(string.digits, k=rng.choice([1, 1, 1, 2, 2, 3, 4])))
        return rng.choices([digits, f"-{digits}", f"{digits}.{rng.randrange(100)}", f"{digits}0"], [12, 1, 1, 2])[0]

    def name(self) -> str:
        rng, chance = self.rng, self.rng.random()
        if chance < 0.68:
            return self.letter()
        if chance < 0.78:
            return self.letter() + rng.choice(["", SUBSCRIPT]) + rng.choice("0123456789ijkn")
        return self.word() if chance < 0.95 else self.word() + "_" + rng.choice([self.word, self.letter])()

    def term(self, depth: int) -> str:
        rng, chance = self.rng, self.rng.random()
        if chance < 0.33:
            return self.number()
        if chance < 0.36:
            return self.letter() + POWER + rng.choice("22223n")
        if chance < 0.39:
            return rng.choice("23456789") + self.letter().lower()
        if chance < 0.75 or depth > 1:
            return self.name()
        inner = self.expression(depth + 1, "")
        if chance < 0.87:
            return f"{self.name()}[{inner}]"
        if rng.random() < 0.25:
            inner += rng.choice([",", ", "]) + self.term(2)
        return f"{self.name() if chance < 0.96 else ''}({inner})"

    def expression(self, depth: int, space: str) -> str:
        text = self.term(depth)
        while self.rng.random() < 0.38 and len(text) < 12:
            text += space + self.rng.choice(OPERATORS) + space + self.term(depth + 1)
        return text

    def statement(self) -> str:
        rng, chance = self.rng, self.rng.random()
        space = rng.choice(["", " "])
        right = self.expression(0, rng.choice(["", space]))
        if chance < 0.45:
            return self.term(0) + space + rng.choice(ASSIGNMENTS) + space + right + rng.choice([""] * 12 + [";"])
        if chance < 0.78:
            return self.term(0) + space + rng.choice(COMPARISONS) + space + right + rng.choice(["", "", "?", " ?"])
        if chance < 0.83:
            return self.name() + rng.choice(["++", "++", "--", "!", "=", "<", ">"])
        return right if chance < 0.88 else f"{self.word()} {right}"

    def phrase(self) -> str:
        rng = self.rng
        makers = rng.choices([self.word, self.name, self.number], [10, 2, 1], k=rng.choice([0, 1, 1, 2, 2, 3]))
        text = self.word() + "".join(rng.choice([" "] * 14 + [", ", ",", ": ", "-", "/"]) + make() for make in makers)
        if rng.random() < 0.05:
            quote = rng.choice(['""', "''", "()"])
            text = f"{self.word()} {quote[0]}{self.word()}{quote[1]}"
        return text + rng.choice([""] * 14 + ["?", "?", " ?", ".", "!", ":"])

    def state(self) -> str:
        rng = self.rng
        head = rng.choice("qqqqqqsSpQzr") if rng.random() < 0.8 else self.letter()
        lowered = rng.choice(["", SUBSCRIPT, SUBSCRIPT])
        tails = [rng.choice("0011223344556789"), str(rng.randrange(10, 30)), rng.choice("fabe")]
        if rng.random() < 0.8:
            return head + lowered + rng.choices(tails, [14, 1, 1])[0] + rng.choice([""] * 30 + ["'"])
        members = [head + lowered + digit for digit in rng.sample(string.digits, rng.randint(1, 3))]
        text = rng.choice([",", ",", ", "]).join(
            rng.choice([members, members, rng.sample("ABCD0123pqrs", len(members))])
        )
        return rng.choice(["{" + text + "}", "{" + text + "}", text])

    def transition(self) -> str:
        rng = self.rng
        symbols = rng.choice(["01", "01", "ab", "ab", "abc", "abcd", "xyz", string.digits, string.ascii_lowercase])
        chosen = sorted(rng.sample(symbols, min(len(symbols), rng.choice([1, 2, 2, 2, 3]))))
        if rng.random() < 0.25:
            chosen[rng.randrange(len(chosen))] = rng.choice("εελ")
        return rng.choice([","] * 8 + [", "] * 4 + ["/", "|", "+", ""]).join(chosen)

    def port(self) -> str:
        rng = self.rng
        if rng.random() < 0.25:
            name = rng.choice(PORTS.split())
            name = rng.choice([name, name.upper(), name.capitalize()]) + rng.choice(["", "", "", *"012"])
        else:
            tail = rng.choice(["", "", "", "in", "out", *"001122334567", self.letter().lower()])
            name = self.letter() + (rng.choice(["", SUBSCRIPT, SUBSCRIPT]) + tail if tail else "")
        return name + rng.choice([""] * 8 + ["'", OVERBAR, OVERBAR, OVERBAR])

    def jumble(self) -> str:
        characters = string.ascii_letters + string.digits * 2 + string.punctuation + "ελ"
        return "".join(self.rng.choices(characters, k=self.rng.randint(2, 8)))
