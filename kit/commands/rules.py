"""`minesmith rules`."""

import textwrap

from minesmith.commands.declaring import Flag, Outcome, command
from minesmith.commands.flags import RULES_MEANING, grid_flag
from minesmith.grids.board import Board, cells_of
from minesmith.grids.board_file import board_bytes
from minesmith.grids.grid import Cell, cell_name, cell_names
from minesmith.grids.grid_file import GRID_TAGS
from minesmith.grids.rule import FLAG, Rule
from minesmith.grids.rules.example import RuleExample, rule_example
from minesmith.grids.rules.named import built_in_rules, rule_named
from minesmith.support.text import table


@command(
    ["minesmith rules", "minesmith rules liar+quad", "minesmith rules my.rules --grid hex"],
    Flag("RULES", f"{RULES_MEANING}; without it, list them all", nargs="?"),
    grid_flag("square"),
)
def run_rules(rules: str | None, grid: str) -> Outcome:
    return _listing() if rules is None else _shown(rule_named(rules, grid))


def _listing() -> Outcome:
    files = sorted(built_in_rules().values(), key=lambda file: bool(file.forbids))
    rules = [
        {"name": file.name, "tag": file.tag, "on": "mines" if file.forbids else "clues", "about": file.about}
        for file in files
    ]
    lines = [*table([["name", "tag", "on", "about"], *(list(rule.values()) for rule in rules)]), ""]
    lines += [f"The variant {tag.upper()} is a grid: --grid {name}" for tag, name in GRID_TAGS.items()]
    lines.append("Join a rule on clues with rules on mines by +, as in liar+quad.")
    return Outcome({"rules": rules}, "\n".join(lines))


def _shown(rule: Rule) -> Outcome:
    built_in = [built_in_rules()[name].text for name in rule.name.split("+") if name in built_in_rules()]
    files, example = [*built_in, *rule.sources], rule_example(rule)
    board = board_bytes(example.board).decode() if example else None
    parts = [f"{rule.name} on the {rule.grid.name} grid. {rule.description}"]
    parts += [textwrap.indent(text.strip(), "    ") for text in files]
    if example and board:
        parts += [
            "A board that obeys it, with F for a mine. Cell x,y is in column x and row y, from 0.",
            textwrap.indent(board.strip(), "    "),
        ]
        parts.append("\n".join(_explained(example)))
    data = {"name": rule.name, "grid": rule.grid.name, "about": rule.description}
    return Outcome(data | {"files": files, "example": board}, "\n\n".join(parts))


def _explained(example: RuleExample) -> list[str]:
    board, lines = example.board, []
    if any(board.rule.shades):
        shaded = [cell for row in board.bounds.rows()[:2] for cell in row[:4] if board.rule.shade(cell)]
        lines.append(f"The coloured cells are {cell_names(shaded)} and so on.")
    if example.telling:
        lines.append(_clue_explained(board, example.telling))
    if example.fixed:
        other = "safe" if board[example.fixed] == FLAG else "a mine"
        lines.append(f"If cell {cell_name(example.fixed)} were {other}, the mines would break the rule.")
    return lines


def _clue_explained(board: Board, cell: Cell) -> str:
    mines = set(cells_of(board.cells == FLAG))
    seen = [other for other in board.rule.sees(cell) if other in mines]
    clues = [board.rule.clue_text(code) for code in sorted(board.rule.shows(cell, mines))]
    sight = f"the mines at {cell_names(seen, None)}" if seen else "no mine"
    verb = "may show" if clues[1:] else "shows"
    return f"Cell {cell_name(cell)} sees {sight}, so it {verb} {' or '.join(clues)}."
