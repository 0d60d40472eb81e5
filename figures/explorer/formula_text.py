"""A circuit's outputs and quantifiers, written as a reader expects a formula."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from minesmith.circuits.circuit import Circuit, and_fanins
from minesmith.circuits.formula import Quantifier

# Text repeats each shared gate, so it can be exponentially longer than the circuit.
_LONGEST_TERM = 160
_MOST_TERMS = 3000
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Term(NamedTuple):
    """One of the parts of a formula that are joined by AND, such as a clause."""

    literal: int
    text: str


class _Phrase(NamedTuple):
    """A literal in words. Phrases sort by the first input that they mention."""

    first_input: int
    text: str
    # The outermost operator, if any.
    operator: str = ""

    def within(self, operator: str) -> str:
        """The text as an operand, in brackets unless they would say nothing."""
        bare = not self.operator or self.operator == operator != "↔"
        return self.text if bare else f"({self.text})"


def variable_text(name: str) -> str:
    """A signal's name in a formula. A bare number would read as a constant.

    >>> variable_text("12"), variable_text("carry")
    ('x₁₂', 'carry')
    """
    return f"x{name.translate(_SUBSCRIPTS)}" if name.isascii() and name.isdecimal() else name


def prefix_text(prefix: Sequence[Quantifier]) -> str:
    """The quantifiers, with R for a random variable and its chance of a 1."""
    marks = {"exists": "∃", "forall": "∀"}
    runs = groupby(prefix, lambda one: marks.get(one.kind, f"R({one.probability})"))
    return " ".join(
        f"{mark}\u202f{', '.join(variable_text(one.variable) for one in run)}." for mark, run in runs
    )


def output_terms(circuit: Circuit) -> dict[str, list[Term]]:
    """Each output as a conjunction, with negation on inputs alone. One too long to read is left out.

    >>> from minesmith.circuits.readers.expression import parse_expression
    >>> [term.text for term in output_terms(parse_expression("(a -> b) & c & (a ^ b & c)"))["f"]]
    ['(¬a ∨ b)', 'c', '(a ⊕ (b ∧ c))']
    """
    phrases, found = _phrases(circuit), {}
    for name, literal in circuit.outputs:
        parts = _conjuncts(circuit, literal)
        if len(parts) <= _MOST_TERMS and all(part in phrases for part in parts):
            if parts[0] < 2 * circuit.first_gate:
                # A gate lists an input first, wherever it stood in the user's text.
                parts[:2] = sorted(parts[:2], key=phrases.__getitem__)
            found[name] = [
                Term(part, phrases[part].within("∧") if parts[1:] else phrases[part].text) for part in parts
            ]
    return found


def _conjuncts(circuit: Circuit, root: int) -> list[int]:
    """The literals under a tree of ANDs, in the order in which they were joined."""
    joined_at: dict[int, int] = {}
    seen, waiting = set(), [(0, root)]
    while waiting and len(joined_at) <= _MOST_TERMS:
        parent, literal = waiting.pop()
        if not (operands := and_fanins(circuit, literal)):
            joined_at[literal] = parent
        elif literal not in seen:
            seen.add(literal)
            waiting += [(literal, operand) for operand in operands]
    return sorted(joined_at, key=lambda literal: (joined_at[literal], literal))


def _phrases(circuit: Circuit) -> dict[int, _Phrase]:
    """A phrase for each literal that has a short one."""
    phrases = {0: _Phrase(0, "0"), 1: _Phrase(0, "1")}
    for node, name in enumerate(map(variable_text, circuit.inputs), 1):
        phrases |= {2 * node: _Phrase(node, name), 2 * node + 1: _Phrase(node, f"¬{name}")}
    for node, (operator, left, right) in enumerate(circuit.gates, circuit.first_gate):
        forms = (("∧", 0), ("∨", 1)) if operator == "and" else (("⊕", 0), ("↔", 0))
        for literal, (sign, negated) in enumerate(forms, 2 * node):
            if left ^ negated in phrases and right ^ negated in phrases:
                first, second = sorted((phrases[left ^ negated], phrases[right ^ negated]))
                text = f"{first.within(sign)} {sign} {second.within(sign)}"
                if len(text) <= _LONGEST_TERM:
                    phrases[literal] = _Phrase(first.first_input, text, sign)
    return phrases
