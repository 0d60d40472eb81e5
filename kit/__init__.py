"""A construction kit for Minesweeper hardness proofs.

The names in `__all__` are the public API. The subpackages behind them may change in any release.

>>> import minesmith
>>> built = minesmith.reduce("count", "a & (b | c)", grid="hex")
>>> minesmith.verify(built).ok
True
>>> minesmith.solve(built.board).probabilities[built.manifest.outputs["f"]]
Fraction(3, 8)
"""

import importlib
import sys
import typing

from minesmith.support import version as _version

__version__ = _version.VERSION

__all__ = [
    "COVERED", "FLAG", "Assembly", "Board", "Circuit", "Construction", "Formula", "Gadget", "GadgetReport",
    "Hint", "InputError", "LimitError", "MinesmithError", "Play", "Quantifier", "Report", "Signal",
    "Solution", "TileReport", "TileSet", "area_of", "best_move", "build", "catalogue", "certify",
    "check_gadget", "circuit", "construction_of", "decode", "draw", "encode", "explain", "export",
    "find_clash", "find_gadget", "find_layout", "flag_cell", "gadget_text", "generate", "hint", "inputs",
    "layouts", "load", "majority", "open_cell", "parse_board", "parse_expression", "parse_gadget", "play",
    "plot_study", "provable", "prove", "qbf_truth", "rate_player", "read_board", "read_gadget", "read_layout",
    "read_source", "read_tiles", "reduce", "save", "solvable", "solve", "study", "trace", "unfold", "value",
    "verify", "verify_layout", "write_board", "write_figures", "write_layout",
]  # fmt: skip

# A module is loaded when one of its names is first used. So the command starts fast,
# and importing the verifier loads none of the code that builds boards.
_MODULES = {
    "certificates.certify": "certify verify",
    "circuits.circuit": "Circuit",
    "circuits.readers.expression": "parse_expression",
    "circuits.formula": "Formula Quantifier",
    "circuits.signals": "Signal circuit inputs",
    "circuits.source": "read_source",
    "circuits.ssat": "value",
    "figures.draw": "draw",
    "figures.paper.figure_set": "write_figures",
    "figures.paper.study_plot": "plot_study",
    "finding": "find_gadget",
    "gadgets.catalogue": "catalogue",
    "gadgets.check.check": "check_gadget",
    "gadgets.check.report": "GadgetReport",
    "gadgets.gadget": "Gadget",
    "gadgets.files.gadget_file": "gadget_text parse_gadget read_gadget",
    "grids.board": "COVERED FLAG Board",
    "grids.board_file": "parse_board read_board write_board",
    "grids.layout_file": "read_layout write_layout",
    "manifests.construction": "Construction",
    "manifests.manifest_file": "save",
    "placement.manual.assembly": "Assembly",
    "proving": "prove",
    "reductions.backwards": "majority qbf_truth",
    "reductions.by_hand": "construction_of",
    "reductions.custom": "build",
    "reductions.reduce": "reduce",
    "solver.clash": "find_clash",
    "solver.explain": "explain",
    "solver.export": "export",
    "solver.games.generate": "generate",
    "solver.hint": "Hint hint",
    "solver.layouts": "find_layout layouts",
    "solver.games.moves": "flag_cell open_cell",
    "solver.play.best": "Play best_move play",
    "solver.play.rating": "rate_player",
    "solver.provable": "provable",
    "solver.games.solvability": "solvable",
    "solver.solve": "Solution solve",
    "solver.games.study": "study",
    "solver.unfold.unfold": "unfold",
    "support.errors": "InputError LimitError MinesmithError",
    "tiles.files": "read_tiles",
    "tiles.lemma": "TileReport",
    "tiles.tile": "TileSet",
    "tracing": "trace",
    "verifier.belonging": "area_of load",
    "verifier.layout_check": "verify_layout",
    "verifier.report": "Report",
    "verifier.signals": "decode encode",
}

if typing.TYPE_CHECKING:
    from minesmith.certificates.certify import certify, verify
    from minesmith.circuits.circuit import Circuit
    from minesmith.circuits.formula import Formula, Quantifier
    from minesmith.circuits.readers.expression import parse_expression
    from minesmith.circuits.signals import Signal, circuit, inputs
    from minesmith.circuits.source import read_source
    from minesmith.circuits.ssat import value
    from minesmith.figures.draw import draw
    from minesmith.figures.paper.figure_set import write_figures
    from minesmith.figures.paper.study_plot import plot_study
    from minesmith.finding import find_gadget
    from minesmith.gadgets.catalogue import catalogue
    from minesmith.gadgets.check.check import check_gadget
    from minesmith.gadgets.check.report import GadgetReport
    from minesmith.gadgets.files.gadget_file import gadget_text, parse_gadget, read_gadget
    from minesmith.gadgets.gadget import Gadget
    from minesmith.grids.board import COVERED, FLAG, Board
    from minesmith.grids.board_file import parse_board, read_board, write_board
    from minesmith.grids.layout_file import read_layout, write_layout
    from minesmith.manifests.construction import Construction
    from minesmith.manifests.manifest_file import save
    from minesmith.placement.manual.assembly import Assembly
    from minesmith.proving import prove
    from minesmith.reductions.backwards import majority, qbf_truth
    from minesmith.reductions.by_hand import construction_of
    from minesmith.reductions.custom import build
    from minesmith.reductions.reduce import reduce
    from minesmith.solver.clash import find_clash
    from minesmith.solver.explain import explain
    from minesmith.solver.export import export
    from minesmith.solver.games.generate import generate
    from minesmith.solver.games.moves import flag_cell, open_cell
    from minesmith.solver.games.solvability import solvable
    from minesmith.solver.games.study import study
    from minesmith.solver.hint import Hint, hint
    from minesmith.solver.layouts import find_layout, layouts
    from minesmith.solver.play.best import Play, best_move, play
    from minesmith.solver.play.rating import rate_player
    from minesmith.solver.provable import provable
    from minesmith.solver.solve import Solution, solve
    from minesmith.solver.unfold.unfold import unfold
    from minesmith.support.errors import InputError, LimitError, MinesmithError
    from minesmith.tiles.files import read_tiles
    from minesmith.tiles.lemma import TileReport
    from minesmith.tiles.tile import TileSet
    from minesmith.tracing import trace
    from minesmith.verifier.belonging import area_of, load
    from minesmith.verifier.layout_check import verify_layout
    from minesmith.verifier.report import Report
    from minesmith.verifier.signals import decode, encode
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from minesmith.arguments import checked

        homes = {one: f"{__name__}.{module}" for module, names in _MODULES.items() for one in names.split()}
        importlib.import_module(homes[name])
        # All that this has loaded is exported too, so the methods of what a function returns are checked.
        for one, home in homes.items():
            if home in sys.modules and one not in globals():
                globals()[one] = checked(getattr(importlib.import_module(home), one))
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
