"""What is written beneath a gadget: what its inner letters mean, its table of cases, and its equations."""

from collections import Counter
from collections.abc import Sequence

from minesmith.figures.board.layers import Layers
from minesmith.figures.scene import legend
from minesmith.figures.scene.marks import INK, Anchor, Mark, strokes, text
from minesmith.figures.scene.scene import Scene, paragraph, scene_of
from minesmith.gadgets.cases import Cases, NumberEquation, cases_of
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.grid import cell_name
from minesmith.support.errors import LimitError
from minesmith.support.text import counted

_LINE = 10.5
_COLUMN_GAP = 6.0
_REASONS_WIDTH = 175.0


def in_symbols(expression: str) -> str:
    """An expression of the kit in the signs of logic.

    >>> in_symbols("c != ~a & b")
    'c ≠ ¬a ∧ b'
    """
    words = expression.replace("!=", "≠").replace("one(", "exactly one of (")
    return words.translate(str.maketrans("~&|^", "¬∧∨⊕"))


def add_definitions(layers: Layers, gadget: Gadget) -> None:
    """Define each letter that is no port's, unless the gadget has too many layouts for a table."""
    letters = {label.letter for label in gadget.covered.values()} - {"", *layers.view.ports}
    if not letters or not gadget.ports:
        return
    try:
        cases = cases_of(gadget)
    except LimitError:
        return
    formulas = cases.definitions(gadget.covered) if cases.rows else {}
    lines = [f"{letter} = {in_symbols(formula)}" for letter, formula in formulas.items() if formula]
    if free := [letter for letter, formula in formulas.items() if formula is None]:
        lines.append(f"not decided by the ports: {', '.join(free)}")
    layers.notes.append([*map(legend.words, lines)])


def add_cases(layers: Layers, cases: Cases) -> None:
    """Highlight the numbers that force the table of cases, and write their equations and the table."""
    layers.highlight([layers.view.to_board(equation.cell) for equation in cases.equations], "equation")
    equations = [[cell_name(one.cell), equation_text(one)] for one in cases.equations]
    blocks = [_table(["cell", "covered = number − flags"], equations, "start")] if equations else []
    reasons = ["Numbers that see two unknowns tie the cells of each letter."]
    if cases.rows:
        blocks.append(_table(cases.columns, cases.rows, "middle", len(cases.gadget.ports)))
        if equations:
            reasons.append(f"The equations have only the {counted(len(cases.rows), 'solution')} shown.")
    else:
        reasons.append("The equations have no solution.")
    if cases.gadget.has_open_rim:
        reasons.append("Numbers that count unknown cells outside are not used.")
    layers.notes += [blocks, [paragraph(" ".join(reasons), _REASONS_WIDTH, 7)]]


def equation_text(equation: NumberEquation) -> str:
    _, number, flags, terms = equation
    summands = [
        f"{times if times > 1 else ''}{letter}{'′' * primed}"
        for (letter, primed), times in Counter(terms).items()
    ]
    total = f"{number} − {flags} = {number - flags}" if flags else str(number)
    return f"{' + '.join(summands) or 0} = {total}"


def _table(head: Sequence[str], rows: Sequence[Sequence[object]], anchor: Anchor, rule_at: int = 0) -> Scene:
    """Columns of text, with a rule beneath the head, and one before the column `rule_at` unless that is 0."""
    marks: list[Mark] = []
    left = 0.0
    for index, column in enumerate(zip(head, *rows, strict=True)):
        if index == rule_at > 0:
            x = left - _COLUMN_GAP / 2
            marks.append(strokes([[(x, -_LINE / 2), (x, _LINE * (len(rows) + 0.5))]], INK, 0.3, role="rule"))
        cells = [
            text(str(one), (0, _LINE * row), legend.SIZE, anchor=anchor) for row, one in enumerate(column)
        ]
        width = max(cell.width for cell in cells)
        marks += [cell.placed((left + (width / 2 if anchor == "middle" else 0), 0)) for cell in cells]
        left += width + _COLUMN_GAP
    rule = strokes([[(0, _LINE / 2), (left - _COLUMN_GAP, _LINE / 2)]], INK, 0.3, role="rule")
    return scene_of([*marks, rule])
