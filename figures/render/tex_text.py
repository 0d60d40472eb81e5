"""Any text as LaTeX that plain pdflatex sets as that text, with no package and in any font encoding."""

import unicodedata

from minesmith.figures.scene.fonts import code_point

_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma"
_GREEK += " sigma tau upsilon varphi chi psi omega"
_MATHS = {
    **{chr(0x3B1 + index): f"\\{name}" for index, name in enumerate(_GREEK.split()) if name != "o"},
    **{letter: f"\\{unicodedata.name(letter).split()[-1].title()}" for letter in "ΓΔΘΞΠΣΦΨΩ"},
    **{letter: f"{{{letter}}}" for letter in "<>|"},
    **{letter: f"\\{letter}" for letter in "${}"},
    "Λ": r"\Lambda",
    "\\": r"\backslash",
    "′": "{}'",
    "−": "{-}",
    "×": r"{\times}",
    "·": r"{\cdot}",
    "¬": r"\neg",
    "∧": r"{\wedge}",
    "∨": r"{\vee}",
    "⊕": r"{\oplus}",
    "∃": r"\exists",
    "∀": r"\forall",
    "≈": r"{\approx}",
    "≠": r"{\neq}",
    "≤": r"{\leq}",
    "≥": r"{\geq}",
    "→": r"{\rightarrow}",
}
_LETTERS = {
    **{letter: f"\\ensuremath{{{code}}}" for letter, code in _MATHS.items()},
    **{letter: f"\\{letter}" for letter in "#%&_"},
    # Braces keep these from joining the next letter in a ligature, or from opening an optional argument.
    **{letter: f"{{{letter}}}" for letter in "-`'!?[]*"},
    **{letter: f"{{\\ttfamily\\upshape\\char{ord(letter)}}}" for letter in '"~^'},
    "…": r"\dots{}",
    "–": "{--}",
    "ß": r"{\ss}",
    "ø": r"{\o}",
    "æ": r"{\ae}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0308\u030a\u030c\u0327", "`'^~=\"rvc", strict=True))


def tex_text(text: str) -> str:
    r"""
    >>> print(tex_text("x_1 50% é"))
    x\_1 50\% \'{e}
    """
    return "".join(map(_tex_letter, text))


def _tex_letter(letter: str) -> str:
    if letter in _LETTERS:
        return _LETTERS[letter]
    if letter.isascii() and letter.isprintable():
        return letter
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return tex_text(code_point(letter))
