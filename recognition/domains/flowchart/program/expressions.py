"""Reading expressions, by precedence climbing."""

import re
import unicodedata
from typing import NamedTuple

from recognition.domains.flowchart.program import words
from recognition.domains.flowchart.program.tree import Array, Call, Constant, Expression, Operation, Place

MAX_NESTING = 40
MAX_OPERATORS = 100
"""In one label."""
MAX_INDICES = 2

_TOKEN = re.compile(
    r"""(?P<number>[0-9]+(?:\.[0-9]+)?)|(?P<name>[^\W\d²³][^\W²³]*)"""
    r"""|(?P<string>"[^"]*"|'[^']*'|[“”„][^“”"]*[“”"]|[‘’][^‘’]*[‘’]|«[^»]*»)"""
    r"|(?P<sign>:=|[-+*/<>!=]=|<>|=[<>]|\+\+|--|\*\*|//|&&|\|\||\.\.\.?|\S)"
)
_SPELLINGS = {
    **{"×": "*", "·": "*", "∙": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "mod": "%", "div": "//"},
    **{"≤": "<=", "=<": "<=", "≥": ">=", "=>": ">=", "≠": "!=", "<>": "!=", "←": ":=", "…": "..", "...": ".."},
    **{"&&": "and", "∧": "and", "||": "or", "∨": "or", "!": "not", "¬": "not", "and": "and", "or": "or", "not": "not"},
}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
BINDING = {"or": 1, "and": 2, "not": 3, **dict.fromkeys(COMPARISONS, 4), "&": 5, "+": 6, "-": 6}
BINDING |= {**dict.fromkeys(("*", "/", "//", "%"), 7), "**": 9}
NEGATION = 8
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_SUPERSCRIPTS = {"²": 2, "³": 3}


class SyntaxFault(ValueError):
    """The message says what is wrong with the label."""


class Token(NamedTuple):
    """`gap` is the space before it."""

    kind: str
    text: str
    gap: str


def _tokens(text: str) -> list[Token]:
    found, end = [], 0
    for match in _TOKEN.finditer(text):
        kind, word = str(match.lastgroup), match[0]
        if spelling := _SPELLINGS.get(word.lower()):
            kind, word = "sign", spelling
        elif kind == "name":
            word = unicodedata.normalize("NFKC", word)
            kind = kind if word.isidentifier() else "sign"
        found.append(Token(kind, word, text[end : match.start()]))
        end = match.end()
    return found


def is_text(expression: Expression) -> bool:
    if isinstance(expression, Constant):
        return isinstance(expression.value, str)
    return isinstance(expression, Operation) and expression.operator == "&"


class ExpressionParser:
    def __init__(self, text: str) -> None:
        self.tokens, self.at = _tokens(text), 0
        self.depth = self.operators = 0
        self.assigning = False
        """Whether `=` after a name starts the next assignment, and is no test."""

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[self.at + ahead] if self.at + ahead < len(self.tokens) else Token("end", "", "\n")

    def take(self, *signs: str) -> str | None:
        if (token := self.peek()).kind != "sign" or token.text not in signs:
            return None
        self.at += 1
        return token.text

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            raise SyntaxFault(f"“{sign}” is missing") if self.peek().kind == "end" else self.unexpected()

    def unexpected(self) -> SyntaxFault:
        token = self.peek()
        return SyntaxFault(f"“{token.text[:20]}” is not expected there" if token.text else "it ends too soon")

    def finish(self) -> None:
        if self.peek().kind != "end":
            raise self.unexpected()

    def operation(self, operator: str, *operands: Expression) -> Operation:
        self.operators += 1
        if self.operators > MAX_OPERATORS:
            raise SyntaxFault(f"it has more than {MAX_OPERATORS} operators")
        return Operation("&" if operator == "+" and any(map(is_text, operands)) else operator, operands)

    def expression(self, least: int = 0) -> Expression:
        """One whose operators bind more tightly than `least`."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise SyntaxFault(f"it is nested more than {MAX_NESTING} deep")
        left, compared = self._prefixed(), None
        while self.peek().kind == "sign":
            operator = "==" if self.peek().text == "=" else self.peek().text
            if operator == "not" or BINDING.get(operator, 0) <= least:
                break
            if self.peek().text == "=" and self.assigning and self.depth == 1:
                raise SyntaxFault("it has two “=” in one assignment; put a test in brackets")
            self.at += 1
            right = self.expression(NEGATION - 1 if operator == "**" else BINDING[operator])
            if operator in COMPARISONS and compared:  # 0 < x < 9
                left = self.operation("and", left, self.operation(operator, compared, right))
            else:
                left = self.operation(operator, left, right)
            compared = right if operator in COMPARISONS else None
        self.depth -= 1
        return left

    def _prefixed(self) -> Expression:
        if self.take("not"):
            return self.operation("not", self.expression(BINDING["not"]))
        if self.take("-"):
            return self.operation("-", self.expression(NEGATION))
        if self.take("√"):
            return Call("sqrt", (self.expression(NEGATION),))
        numeral, value = self.peek().kind == "number", self._atom()
        if power := self.take(*_SUPERSCRIPTS):
            return self.operation("**", value, Constant(_SUPERSCRIPTS[power]))
        after = self.peek()
        next_assignment = self.assigning and self.peek(1).text in ("=", ":=")
        if numeral and not after.gap and (after.kind == "name" or after.text == "(") and not next_assignment:
            return self.operation("*", value, self.expression(NEGATION))  # 2n, which stays together under a “/”
        return value

    def _atom(self) -> Expression:
        token = self.peek()
        if token.kind == "name":
            return self._named()
        if token.kind == "number":
            self.at += 1
            if "." in token.text and len(token.text) > 300:
                raise SyntaxFault("a number is too long")
            return Constant(float(token.text) if "." in token.text else int(token.text))
        if token.kind == "string":
            self.at += 1
            return Constant(token.text[1:-1].replace("\n", " "))
        if self.take("|"):
            inner = self.expression()
            self.expect("|")
            return Call("abs", (inner,))
        if self.take("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if token.text in ("[", "{"):
            return Array(self.bracketed())
        raise self.unexpected()

    def _named(self) -> Expression:
        name = self.peek().text
        if name.lower() in words.TRUTHS:
            self.at += 1
            return Constant(words.TRUTHS[name.lower()])
        if self.peek(1).text == "(" and "\n" not in self.peek(1).gap:
            self.at += 1
            return Call(words.FUNCTIONS.get(name.lower(), name), self.bracketed())
        return self.place()

    def place(self) -> Place:
        if (token := self.peek()).kind != "name":
            raise self.unexpected()
        self.at += 1
        indices: tuple[Expression, ...] = ()
        while self.peek().text == "[" and "\n" not in self.peek().gap:
            indices += self.bracketed()
        if len(indices) > MAX_INDICES:
            raise SyntaxFault(f"an array has at most {MAX_INDICES} indices")
        return Place(token.text, indices)

    def bracketed(self) -> tuple[Expression, ...]:
        """A list in whichever brackets come next."""
        closing = _CLOSING[self.take(*_CLOSING) or "("]
        self.depth += 1
        items = [] if self.peek().text == closing else [self.expression()]
        while items and self.take(","):
            items.append(self.expression())
        self.expect(closing)
        self.depth -= 1
        return tuple(items)
