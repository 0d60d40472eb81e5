"""What is written beneath a gadget: what its inner letters mean, its table of cases, and its equations."""

from collections import Counter
from collections.abc import Sequence

from minesmith.figures.board.layers import Layers
from minesmith.figures.scene import legend
from minesmith.figures.scene.fonts import text_width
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
    # Where the rule before each column would stand.
    edges = [-_COLUMN_GAP / 2]
    for column in zip(head, *rows, strict=True):
        width = _COLUMN_GAP + legend.SIZE * max(text_width(str(one), "roman") for one in column)
        x = edges[-1] + (width if anchor == "middle" else _COLUMN_GAP) / 2
        for row, one in enumerate(column):
            marks.append(text(str(one), (x, _LINE * (row - 0.5)), legend.SIZE, anchor=anchor))
        edges.append(edges[-1] + width)
    rules: list[list[tuple[float, float]]] = [[(0, 0), (edges[-1] - _COLUMN_GAP / 2, 0)]]
    if rule_at:
        rules.append([(edges[rule_at], y) for y in (-_LINE, _LINE * len(rows))])
    return scene_of([*marks, strokes(rules, INK, 0.3, role="rule")])
