"""`minesmith draw` and `handout`."""

from argparse import BooleanOptionalAction
from typing import Any

import minesmith
from minesmith.commands.board_input import TYPING
from minesmith.commands.declaring import Flag, Outcome, Section, command
from minesmith.commands.flags import THEME, assignments, integers, parse_cell, positive, seconds_flag
from minesmith.figures.options import MAX_GATES
from minesmith.figures.paper.handout import PAPERS
from minesmith.figures.render.formats import SUFFIXES
from minesmith.grids.grid import Cell

_SUBJECT = "a board, gadget or circuit file, a gadget's name (and, hex:and) or an expression"
_TYPED = Section("boards typed by hand", TYPING)
_OVERLAYS = [
    Flag("--wires", "colour wires by signal (default: where those are known)", action=BooleanOptionalAction),
    Flag("--outlines", "outline and name the gadgets"),
    Flag("--circuit", "draw the board's circuit beside it"),
    Flag("--probabilities", "shade each covered cell by its exact chance of a mine"),
    Flag("--peeks", "ring the peek cells and give the numbers that they show"),
    Flag("--hint", "show the next move and the numbers that prove it"),
    Flag("--unfolding", "shade cells by the step at which one click reaches them"),
    Flag("--start X,Y", "the unfolding from this click", type=parse_cell),
    Flag("--set NAME=0|1", "show the layout with this input or port", dest="values", action="append"),
    Flag("--layout FILE", "show this layout", dest="layouts", action="append", default=[]),
    Flag("--mark X,Y", "ring a cell", dest="marks", type=parse_cell, action="append", default=[]),
]
_TEACHING = [
    Flag("--no-labels", "only numbers, flags and covered cells", dest="labels", action="store_false"),
    Flag("--coordinates", "number the columns and rows"),
    Flag("--solution FILE", "also draw what lies under the covered cells, in FILE"),
    Flag("--cases", "add a gadget's table of cases and the equations that force it"),
]


@command(
    [
        "minesmith draw crossover --grid hex -o crossover.tex --width column",
        "minesmith draw and.mine --set a=1 --set b=0 -o and.svg",
        "minesmith draw and.mine -o and.html",
    ],
    Flag("SUBJECT", _SUBJECT, nargs="+"),
    Flag("-o FILE", ", ".join(SUFFIXES), dest="path", required=True),
    Flag("--window X,Y,W,H", "only W columns and H rows, from cell X,Y", type=integers("X,Y,WIDTH,HEIGHT")),
    Flag("--title TEXT", "a line above the figure"),
    THEME,
    Flag("--width LENGTH", "column, page, or a length such as 85mm or 3.3in"),
    Flag("--dpi N", "of a PNG (default: up to 300)", type=positive),
    seconds_flag(),
    Flag("--max-gates N", "limit on the size of a circuit", type=positive, default=MAX_GATES),
    Section("overlays", _OVERLAYS),
    Section("for teaching", _TEACHING),
    _TYPED,
)
def run_draw(values: list[str] | None, layouts: list[str], start: Cell | None, **options: Any) -> Outcome:
    options["unfolding"] = start or options["unfolding"]
    shown = [*map(minesmith.read_layout, layouts)]
    minesmith.draw(values=assignments(values) if values else None, layouts=shown, **options)
    return _written(options["path"], options["solution"])


@command(
    ["minesmith handout one.mine two.mine -o sheet.pdf --solution answers.pdf"],
    Flag("BOARD", "the puzzles", dest="boards", nargs="+"),
    Flag("-o FILE", "a .pdf", dest="path", required=True),
    Flag("--solution FILE", "put the solutions in a .pdf of their own"),
    Flag("--title TEXT", "the heading", default="Minesweeper"),
    Flag("--paper", "its size", choices=PAPERS, default="a4"),
    THEME,
    seconds_flag(),
    _TYPED,
)
def run_handout(boards: list[str], path: str, **options: Any) -> Outcome:
    minesmith.write_handout(boards, path, **options)
    return _written(path, options["solution"])


def _written(file: str, solution: str | None) -> Outcome:
    files = {"file": file} if solution is None else {"file": file, "solution": solution}
    return Outcome(files, f"wrote {' and '.join(files.values())}")
