"""`minesmith reduce`."""

import argparse

from minesmith.commands.common import Outcome, add_grid, add_numbers, add_rules, assignments, positive_integer
from minesmith.grids.layout_file import layout_path
from minesmith.manifests.area import measured_area
from minesmith.manifests.manifest_file import manifest_path, save
from minesmith.placement.finish.floorplan import MAX_EFFORT
from minesmith.reductions.reduce import KINDS, reduce
from minesmith.support.exact import exact_text
from minesmith.support.limits import MAX_CELLS
from minesmith.support.writing import check_writable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "examples:\n"
        "  minesmith reduce np formula.cnf -o formula.mine\n"
        "  minesmith reduce count '(a ^ b) & c' --grid hex --fix c=1 -o xor.mine\n"
        "  minesmith reduce np '(a | b) & (~a | c)' --textbook -o tiles.mine\n"
        "  minesmith reduce pp 'a & b' --rules my.rules -o board.mine\n"
        "  minesmith reduce pspace 'exists y; random 1/3 x: y ^ x' -o game.mine"
    )
    add = parser.add_argument
    add("kind", type=str.lower, choices=KINDS, help="the construction")
    add("input", metavar="INPUT", help="a file, - for standard input, or an expression")
    add("-o", dest="board", metavar="BOARD", required=True, help="the .mine or .mine.gz file to write")
    add_grid(parser)
    add_rules(parser)
    add_numbers(parser)
    # With --tiles the grid is theirs.
    parser.set_defaults(grid=None)
    add("--fix", action="append", default=[], metavar="NAME=0|1", help="fix an input or output; repeatable")
    add("--output", metavar="NAME", help="the output that is f")
    add("--predict", action="store_true", help="pspace: the variant for a choose-then-random prefix")
    add("--switch", action="store_true", help="pspace: the variant whose best move answers a QBF")
    add("--one-click", action="store_true", help="make the position unfold from one click")
    add("--first-click", metavar="P", help="pad until a first click unfolds it with probability P")
    add(
        "--effort",
        type=int,
        choices=range(MAX_EFFORT + 1),
        default=1,
        help="time spent on a smaller board; default: 1",
    )
    add("--fit", metavar="WxH", help="build a board of at most this width and height, in about this shape")
    add("--gadgets", metavar="DIR", help="build with the gadgets in this folder, after checking them")
    add(
        "--textbook",
        action="store_true",
        help="lay the circuit out gate for gate, as the proofs' matrix of tiles",
    )
    add("--tiles", metavar="DIR", help="build from the tiles that `prove` wrote to this folder")
    add(
        "--max-cells",
        type=positive_integer,
        default=MAX_CELLS,
        metavar="N",
        help=f"refuse a larger board; default and most: {MAX_CELLS:,}",
    )


def run(args: argparse.Namespace) -> Outcome:
    check_writable(args.board)
    construction = reduce(
        args.kind,
        args.input,
        grid=args.grid,
        rules=args.rules,
        numbers=args.numbers,
        fix=assignments(args.fix),
        output=args.output,
        predict=args.predict,
        switch=args.switch,
        one_click=args.one_click,
        first_click=args.first_click,
        effort=args.effort,
        gadgets=args.gadgets,
        textbook=args.textbook,
        tiles=args.tiles,
        fit=args.fit,
        max_cells=args.max_cells,
    )
    save(construction, args.board)
    board, manifest, area = construction.board, construction.manifest, measured_area(construction)._asdict()
    data: dict[str, object] = {
        "width": board.width,
        "height": board.height,
        "mines": board.mines,
        "area": area,
    }
    lines = [
        f"wrote {args.board} and {manifest_path(args.board)}",
        f"{board.width} x {board.height} = {board.cells.size:,} {board.grid.name} cells, "
        + ("no mine counter" if board.mines is None else f"{board.mines:,} mines"),
        "area: " + ", ".join(f"{name} {cells / board.cells.size:.0%}" for name, cells in area.items()),
    ]
    if manifest.waived:
        data["waived"] = list(manifest.waived)
        lines.append(f"not claimed, since a tile is not: {', '.join(manifest.waived)}")
    if manifest.target is not None:
        data["target"] = list(manifest.target)
        lines.append(
            "target: {},{} is provably safe exactly when f is unsatisfiable".format(*manifest.target)
        )
    if construction.hidden_layout is not None:
        lines.append(f"hidden layout: {layout_path(args.board)}")
    if manifest.start is not None:
        data["start"] = list(manifest.start)
        lines.append("start: open {},{}".format(*manifest.start))
    if (chance := manifest.first_click_chance) is not None:
        data["first_click"] = exact_text(chance)
        lines.append(f"first click: a zero that unfolds it with chance {chance} ({float(chance):.4%})")
    return Outcome(data, "\n".join(lines))
