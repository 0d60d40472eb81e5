"""`minesmith draw`."""

import argparse

from minesmith.commands.board_input import add_board_options
from minesmith.commands.common import Outcome, assignments, cell_argument, positive_integer
from minesmith.commands.solver_options import add_seconds
from minesmith.figures.circuit.circuit_scene import MAX_GATES
from minesmith.figures.draw import draw
from minesmith.figures.render.formats import SUFFIXES, check_figure_names
from minesmith.figures.subjects import Subject, subject_of
from minesmith.grids.board_file import BoardOptions
from minesmith.grids.layout_file import read_layout

# The flags that `draw` takes as they are.
_KEYWORDS = (
    *("theme", "width", "dpi", "title", "window", "wires", "outlines", "circuit", "probabilities", "peeks"),
    *("hint", "labels", "coordinates", "cases", "solution", "seconds", "max_gates"),
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "subjects",
        nargs="+",
        metavar="SUBJECT",
        help="a board, gadget or circuit file, a gadget's name (and, hex:and) or an expression",
    )
    parser.add_argument("-o", dest="file", required=True, metavar="FILE", help=", ".join(SUFFIXES))
    parser.add_argument(
        "--window", type=_window, metavar="X,Y,W,H", help="only W columns and H rows, from cell X,Y"
    )
    parser.add_argument("--title", metavar="TEXT", help="a line above the figure")
    add_theme(parser)
    parser.add_argument("--width", metavar="LENGTH", help="column, page, or a length such as 85mm or 3.3in")
    parser.add_argument("--dpi", type=positive_integer, metavar="N", help="of a PNG (default: up to 300)")
    _add_overlays(parser)
    _add_teaching(parser)
    add_seconds(parser)
    parser.add_argument(
        "--max-gates",
        type=positive_integer,
        default=MAX_GATES,
        metavar="N",
        help=f"limit on the size of a circuit (default: {MAX_GATES})",
    )
    add_board_options(parser)
    parser.epilog = (
        "examples:\n  minesmith draw crossover --grid hex -o crossover.tex --width column\n"
        "  minesmith draw and.mine --set a=1 --set b=0 -o and.svg\n  minesmith draw and.mine -o and.html"
    )


def add_theme(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--theme", default="colour", metavar="NAME", help="colour (default), or grey for print"
    )


def _add_overlays(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("overlays")
    group.add_argument(
        "--wires",
        action=argparse.BooleanOptionalAction,
        help="colour wires by signal (default: where the signals are known)",
    )
    for flag, meaning in (
        ("--outlines", "outline and name the gadgets"),
        ("--circuit", "draw the board's circuit beside it"),
        ("--probabilities", "shade each covered cell by its exact chance of a mine"),
        ("--peeks", "ring the peek cells and give the numbers that they show"),
        ("--hint", "show the next move and the numbers that prove it"),
        ("--unfolding", "shade cells by the step at which one click reaches them"),
    ):
        group.add_argument(flag, action="store_true", help=meaning)
    group.add_argument("--start", type=cell_argument, metavar="X,Y", help="the unfolding from this click")
    group.add_argument(
        "--set",
        action="append",
        metavar="NAME=0|1",
        help="show the layout with this input or port; repeatable",
    )
    group.add_argument(
        "--layout", action="append", default=[], metavar="FILE", help="show this layout; repeatable"
    )
    group.add_argument(
        "--mark",
        action="append",
        default=[],
        type=cell_argument,
        metavar="X,Y",
        help="ring a cell; repeatable",
    )


def _add_teaching(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for teaching")
    group.add_argument(
        "--no-labels", dest="labels", action="store_false", help="only numbers, flags and covered cells"
    )
    group.add_argument("--coordinates", action="store_true", help="number the columns and rows")
    group.add_argument(
        "--solution", metavar="FILE", help="also draw what lies under the covered cells, in FILE"
    )
    group.add_argument(
        "--cases", action="store_true", help="add a gadget's table of cases and the equations that force it"
    )


def _window(text: str) -> tuple[int, int, int, int]:
    try:
        x, y, width, height = map(int, text.lower().replace("x", ",").split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a window: write X,Y,WIDTH,HEIGHT") from None
    return x, y, width, height


def run(args: argparse.Namespace) -> Outcome:
    check_figure_names(args.file, args.solution)
    draw(
        subjects_from(args),
        args.file,
        grid=args.board_grid,
        rules=args.board_rules,
        values=args.set and assignments(args.set),
        layouts=[read_layout(path) for path in args.layout],
        marks=args.mark,
        unfolding=args.start or args.unfolding,
        **{name: getattr(args, name) for name in _KEYWORDS},
    )
    return written(args)


def subjects_from(args: argparse.Namespace, *, read: bool = False) -> list[Subject | str]:
    """The subjects, which are left as names unless `read` is set or a flag says how they were typed."""
    typed = BoardOptions(args.board_grid, args.mines, args.dot, args.star, args.board_rules)
    if read or (args.mines, args.dot, args.star) != (None, None, None):
        return [subject_of(subject, typed) for subject in args.subjects]
    return args.subjects


def written(args: argparse.Namespace) -> Outcome:
    files = {key: name for key in ("file", "solution") if (name := getattr(args, key)) is not None}
    return Outcome(files, f"wrote {' and '.join(files.values())}")
