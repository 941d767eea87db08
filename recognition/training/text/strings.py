"""Random strings of the kinds that label diagrams.

They teach the network what may stand beside what, and keep it from expecting English everywhere.
In a string, SUBSCRIPT lowers the rest of its word or up to LEVEL, POWER raises the next character, OVERBAR puts a bar
over the name before it, and ROOT_END draws the last root sign's bar as far as there.
"""

import random
import string

from recognition.text.alphabet import ACUTE, CEDILLA, CIRCUMFLEX, DIAERESIS, GRAVE, GREEK, SIGNS, TILDE
from recognition.text.words import read_levels

SUBSCRIPT, LEVEL, POWER, OVERBAR, ROOT_END = "↓", "↕", "↑", "‾", "⌝"
REAL_WORD = "¤"
"""Stands for any word that the writer really wrote."""

COMPARISONS = ["<", ">", "<", ">", "=", "==", "<=", ">=", "!=", "≤", "≥", "≠", "<>"]
ASSIGNMENTS = ["="] * 12 + [":=", ":=", "←", "←", "←", "+=", "-=", "*="]
OPERATORS = ["+"] * 6 + ["-"] * 5 + ["*", "*", "*", "/", "/", "/", "×", "×", "%", "%", "^", ".", "&", "|", "÷"]
COMMON = (
    "start stop begin end yes no true false read write print input output return if else while for do and or not "
    "sum count max min total done set get mod next open close valid empty"
)
PORTS = "in out clk en sel sum carry reset set cin cout vcc gnd clr pre rst"
CAPTIONS = "MUX DEC FA HA DFF FF AND OR NOT NAND NOR XOR XNOR & & ≥1 ≥1 =1 =1 2:1 4:1 8:1 2×4 3→8 Σ"
ACCENTED = dict.fromkeys("aeou", ACUTE * 3 + GRAVE + CIRCUMFLEX + DIAERESIS) | {"i": ACUTE, "n": TILDE, "c": CEDILLA}
ACCENTED["a"] += TILDE


class Strings:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.levels = read_levels()

    def any(self) -> str:
        shares = {
            self.phrase: 13,
            self.statement: 31,
            self.formula: 10,
            self.state: 8,
            self.transition: 6,
            self.rule: 12,
            self.port: 9,
            self.caption: 2,
            self.accented: 2.5,
            self.jumble: 5,
            self.number: 1.5,
        }
        return self.rng.choices(list(shares), list(shares.values()))[0]()

    def word(self) -> str:
        return REAL_WORD if self.rng.random() < 0.5 else self.listed_word()

    def listed_word(self) -> str:
        rng = self.rng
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
            return self.letter() if chance > 0.04 else rng.choice("ΔΔΔπθαβ")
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
        if chance < 0.79 and "√" not in inner and REAL_WORD not in inner:
            return f"√{inner}{ROOT_END}"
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

    def formula(self) -> str:
        rng = self.rng
        letters = rng.sample(rng.choice([string.ascii_lowercase, "abcxyznk", "abcxyz" + GREEK[2:], "ABCEFPRSTXY"]), 3)

        def factor() -> str:
            letter = rng.choice(letters)
            index = rng.choice("0112223345" + rng.choice(letters).lower() + "in")
            forms = [letter, letter + POWER + index, letter + SUBSCRIPT + index + LEVEL, self.number()]
            forms += [str(rng.randrange(200)), f"{rng.randrange(100)}.{rng.randrange(100)}"]
            forms += [rng.choice(["sin", "cos", "tan", "log", "f", "g"]) + rng.choice([letter, f"({letter})"])]
            return rng.choices(forms, [6, 4, 3, 2, 3, 1, 1.5])[0]

        def total(most: int) -> str:
            terms = [
                rng.choice(["", "", "", rng.choice("23456789"), rng.choice(letters)]) + factor() for _ in range(most)
            ]
            return "".join(rng.choice("++++---××÷/") + term for term in terms[: rng.randint(1, most)])[1:]

        if rng.random() < 0.12:
            members = "{" + ",".join(rng.sample("01abc", 2)) + "}"
            return rng.choice([f"{self.letter()} ∈ {rng.choice([members, *'ΣLQFAN'])}", f"Σ = {members}", "L = ∅"])
        left = rng.choice([total(3), total(2), f"({total(2)}){rng.choice(['', POWER + '2', '×' + factor()])}"])
        return rng.choice(["", "", "", "", "", "-", "Σ"]) + left + rng.choice(["", rng.choice("=====≤≥≠<>") + total(2)])

    def accented(self) -> str:
        rng = self.rng
        word = rng.choice(["si", "Si", *rng.choices(self.levels[0], k=10)])[:7]
        places = [place for place, letter in enumerate(word) if letter in ACCENTED]
        if places:
            place = rng.choice(places)
            word = word[: place + 1] + rng.choice(ACCENTED[word[place]]) + word[place + 1 :]
        return rng.choices([word, word.capitalize(), word.upper(), f"¿{word}?"], [8, 2, 1, 1])[0]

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
        if rng.random() < 0.18:  # a Moore machine's
            name = rng.choice(
                [rng.choice("ABCDEFS"), rng.choice("qsS") + rng.choice(["", SUBSCRIPT]) + self.number()[-1]]
            )
            return name + rng.choice(["/", "/", "/", " / ", ",", "|"]) + self.bits()
        if rng.random() < 0.08:
            return rng.choice(["∅", "∅", "Q", "{∅}", "q" + SUBSCRIPT + rng.choice(["acc", "rej", "accept", "reject"])])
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

    def bits(self) -> str:
        return "".join(self.rng.choices("01", k=self.rng.choice([1, 1, 1, 2, 2, 3])))

    def rule(self) -> str:
        """Of a Mealy machine, a pushdown automaton or a Turing machine."""
        rng, chance = self.rng, self.rng.random()
        inputs = rng.choice(["01", "01", "ab", "ab", "abc", "01#", "()", string.ascii_lowercase + string.digits])
        comma, arrow = rng.choice([",", ",", ", "]), rng.choice(["→", "→", "→", " → ", ";", "; ", "/", "/", "|", ","])
        if chance < 0.22:
            read = rng.choice([self.bits(), rng.choice(inputs), comma.join(rng.sample(inputs, 2))])
            return read + rng.choice(["/", "/", "/", " / ", "|"]) + rng.choice([self.bits(), rng.choice(inputs + "xy")])
        if chance < 0.6:
            empty = rng.choice("εεεελe")
            stack = [
                *rng.choice([inputs, "AB", "XY", "xy"]),
                empty,
                rng.choice(["$", "$", "Z", f"Z{SUBSCRIPT}0{LEVEL}", "#"]),
            ]
            pushed = "".join(rng.choices(stack, k=rng.choice([1, 1, 1, 2])))
            return rng.choice(inputs + empty) + comma + rng.choice(stack) + arrow + pushed
        tape = inputs + rng.choice(["xy", "XY", "x#", "$"]) + 2 * rng.choice("⊔⊔⊔□□□B_Δ")
        written = rng.choice(tape) + comma if rng.random() < 0.8 else ""
        text = rng.choice(tape) + arrow + written + rng.choice("LLLLRRRRSN")
        return f"({text})" if arrow == "," and rng.random() < 0.6 else text

    def caption(self) -> str:
        rng = self.rng
        if rng.random() < 0.7:
            return rng.choice(CAPTIONS.split())
        names = [rng.choice("ABCDxyz") + rng.choice(["", "", OVERBAR, "'"]) for _ in range(rng.randint(2, 3))]
        return rng.choice(["", "F = ", "¬"]) + "".join(rng.choice(["", "+", "⊕", "."]) + name for name in names).lstrip(
            "+⊕."
        )

    def port(self) -> str:
        rng = self.rng
        if rng.random() < 0.25:
            name = rng.choice(PORTS.split())
            name = rng.choice([name, name.upper(), name.capitalize()]) + rng.choice(["", "", "", *"012"])
        else:
            tail = rng.choice(["", "", "", "in", "out", *"001122334567", self.letter().lower()])
            name = rng.choice([self.letter(), rng.choice("ABCDQSXYIJKTR")]) + (
                rng.choice(["", SUBSCRIPT, SUBSCRIPT]) + tail if tail else ""
            )
        if rng.random() < 0.03:
            return rng.choice("¬¬~!") + name
        return name + rng.choice([""] * 8 + ["'", OVERBAR, OVERBAR, OVERBAR])

    def jumble(self) -> str:
        characters = string.ascii_letters + string.digits * 2 + string.punctuation + GREEK + SIGNS
        return "".join(self.rng.choices(characters, k=self.rng.randint(2, 8)))
