"""`minesmith reduce`."""

from typing import Any

import minesmith
from minesmith.commands.declaring import Flag, Outcome, Section, command
from minesmith.commands.flags import NUMBERS, RULES, assignments, grid_flag, positive, seconds_flag
from minesmith.gadgets.search.options import SearchOptions
from minesmith.grids.grid import cell_name
from minesmith.grids.layout_file import layout_path
from minesmith.manifests.area import measured_area
from minesmith.manifests.manifest_file import manifest_path
from minesmith.placement.options import MAX_EFFORT
from minesmith.reductions.reduce import KINDS
from minesmith.support.exact import exact_text
from minesmith.support.limits import MAX_CELLS
from minesmith.support.writing import check_writable

_QUESTION = [
    Flag("--fix NAME=0|1", "fix an input or output", action="append", default=[]),
    Flag("--output NAME", "the output that is f"),
    Flag("--predict", "pspace: the variant for a choose-then-random prefix"),
    Flag("--switch", "pspace: the variant whose best move answers a QBF"),
]
_BUILDING = [
    Flag("--one-click", "make the position unfold from one click"),
    Flag("--first-click P", "pad until a first click unfolds it with probability P"),
    Flag("--effort", "time spent on a smaller board", type=int, choices=range(MAX_EFFORT + 1), default=1),
    Flag("--fit WxH", "build a board of at most this width and height, in about this shape"),
    Flag("--gadgets DIR", "build with the gadgets in this folder, after checking them"),
    Flag("--textbook", "lay the circuit out gate for gate, as the proofs' matrix of tiles"),
    Flag("--tiles DIR", "build from the tiles that `prove` wrote to this folder"),
    Flag("--max-cells N", "refuse a larger board; it can only be lowered", type=positive, default=MAX_CELLS),
    seconds_flag(SearchOptions.seconds, "time limit of a search for tiles, and of fitting --gadgets"),
]


@command(
    [
        "minesmith reduce np formula.cnf -o formula.mine",
        "minesmith reduce count '(a ^ b) & c' --grid hex --fix c=1 -o xor.mine",
        "minesmith reduce np '(a | b) & (~a | c)' --textbook -o tiles.mine",
        "minesmith reduce pp 'a & b' --rules my.rules -o board.mine",
        "minesmith reduce pspace 'exists y; random 1/3 x: y ^ x' -o game.mine",
    ],
    Flag("KIND", "the construction", choices=KINDS),
    Flag("INPUT", "a file, - for standard input, or an expression", dest="source"),
    Flag("-o BOARD", "the .mine or .mine.gz file to write", dest="path", required=True),
    Section("the variant", [grid_flag(), RULES, NUMBERS]),
    Section("the question", _QUESTION),
    Section("the building", _BUILDING),
)
def run_reduce(kind: str, source: str, path: str, fix: list[str], **options: Any) -> Outcome:
    check_writable(path)
    construction = minesmith.reduce(kind, source, fix=assignments(fix), **options)
    minesmith.save(construction, path)
    board, manifest = construction.board, construction.manifest
    area = measured_area(construction)._asdict()
    data: dict[str, Any] = {"width": board.width, "height": board.height, "mines": board.mines, "area": area}
    lines = [
        f"wrote {path} and {manifest_path(path)}",
        f"{board.width} x {board.height} = {board.cells.size:,} {board.grid.name} cells, "
        + ("no mine counter" if board.mines is None else f"{board.mines:,} mines"),
        "area: " + ", ".join(f"{name} {cells / board.cells.size:.0%}" for name, cells in area.items()),
    ]
    if manifest.waived:
        data["waived"] = list(manifest.waived)
        lines.append(f"not claimed, since a tile is not: {', '.join(manifest.waived)}")
    if manifest.target is not None:
        data["target"] = list(manifest.target)
        lines.append(f"target: {cell_name(manifest.target)} is provably safe exactly when f is unsatisfiable")
    if construction.hidden_layout is not None:
        lines.append(f"hidden layout: {layout_path(path)}")
    if manifest.start is not None:
        data["start"] = list(manifest.start)
        lines.append(f"start: open {cell_name(manifest.start)}")
    if (chance := manifest.first_click_chance) is not None:
        data["first_click"] = exact_text(chance)
        lines.append(f"first click: a zero that unfolds it with chance {chance} ({float(chance):.4%})")
    return Outcome(data, "\n".join(lines))
