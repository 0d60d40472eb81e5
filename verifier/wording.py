"""Refusals, and the phrases that they share with statements.

A name comes from the manifest, so it may be written to mislead. It enters a report only through `one_word`.
"""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote

from minesmith.grids.grid import Cell, cell_name
from minesmith.grids.rule import Rule
from minesmith.manifests.manifest import Manifest, Part
from minesmith.support.text import listed

_LISTED = 64
# A letter or digit of any script, but for the four Hangul fillers, which print as blanks.
_LETTER = r"[^\W\u115f\u1160\u3164\uffa0]"
_PLAIN_NAME = re.compile(rf"{_LETTER}+([-.]{_LETTER}+|\[\d+\]|\(\d+\))*")


class Refusal(Exception):
    """Ends a check that has failed."""

    def __init__(self, detail: str, cell: Cell | None = None) -> None:
        super().__init__(detail if cell is None else f"at {cell_name(cell)}: {detail}")
        self.cell = cell


def one_word(name: str) -> str:
    """A name as a single word. Any but a plain one is put in quotes and escaped as in a URL.

    >>> print(one_word("sum[3]"), one_word("f. It is proved"))
    sum[3] "f.%20It%20is%20proved"
    """
    return name if _PLAIN_NAME.fullmatch(name) else f'"{quote(name, "/$[]", errors="surrogatepass")}"'


def rule_name(rule: Rule) -> str:
    return "+".join(map(one_word, rule.name.split("+")))


def clue_words(rule: Rule, codes: Iterable[int]) -> str:
    """The clues that a cell may show."""
    return " or ".join(map(rule.clue_text, sorted(codes))) or "no clue"


def some_names(names: Iterable[str]) -> str:
    return listed(map(one_word, names))


def settings(values: Mapping[str, int]) -> str:
    return " ".join(f"{one_word(name)}={int(value)}" for name, value in values.items())


def when(values: Mapping[str, int]) -> str:
    if len(values) > _LISTED:
        ones = " ".join(one_word(name) for name, value in values.items() if value)
        return f"when just these are 1: {ones}" if ones else "when all are 0"
    return f"when {settings(values)}" if values else "in any case"


def net_name(manifest: Manifest, node: int) -> str:
    """A node's name as the manifest has it, for use as a key."""
    inputs = manifest.netlist.inputs
    if node == 0:
        return "constant"
    return inputs[node - 1] if node <= len(inputs) else f"gate{node}"


def node_name(manifest: Manifest, node: int) -> str:
    return one_word(net_name(manifest, node))


def part_name(manifest: Manifest, part: Part) -> str:
    return f"the part {one_word(manifest.shapes[part.shape].name)} at {cell_name(part.origin)}"
