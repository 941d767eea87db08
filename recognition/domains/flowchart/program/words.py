"""The words that people write in flowcharts, in English and some other languages of the classroom."""

import unicodedata
from functools import lru_cache


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


INPUT = _set("input read get enter scan leer ingresar ingrese introducir ler leia lire saisir eingabe lies")
OUTPUT = _set("output print write display show put say escribir imprimir mostrar escreva afficher ecrire ausgabe")
RETURN = _set("return retornar devolver retourner")
ASSIGN = _set("set let")
DECLARE = _set("declare var dim int integer real float double string char bool boolean entero")
CALL = _set("call llamar")
ASK = _set("if is while si")
START = _set("start begin main inicio debut anfang")
END = _set("end stop finish exit halt done fin fim ende")
YES = _set("yes y true t 1 si s sim oui ja then verdadero v vrai")
NO = _set("no n false f 0 nao non nein else falso faux")
AGAIN = YES | _set("next loop do body repeat")
DONE = NO | END
TRUTHS = {"true": True, "false": False, "verdadero": True, "falso": False}
FUNCTIONS = {
    **{name: name for name in _set("sqrt abs length random int round floor ceil min max")},
    **{"len": "length", "size": "length", "rand": "random", "trunc": "int", "raiz": "sqrt"},
}
"""Each spelling of a built-in function, and its usual name."""


@lru_cache(maxsize=2048)
def plain(text: str) -> str:
    """Its letters and digits, without case or accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())
