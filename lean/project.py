"""The Lake project for a tile set: the library, the set as data, and the theorems that it claims."""

from collections.abc import Collection, Iterator
from pathlib import Path

from minesmith.grids.rules.number_sets import codes_within
from minesmith.lean.block_text import ENTRIES, EntryBlocks
from minesmith.lean.rule_text import rule_text
from minesmith.lean.syntax import listing, wrapped
from minesmith.lean.tile_text import frame_text, tile_text
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.tile import TileSet

LIBRARY = Path(__file__).parent / "library"
_LIBRARY_FILES = ("lakefile.toml", "lean-toolchain", "*.lean", "Proof/*.lean")
# What the kernel checks in one theorem: readings of a cell in tiles' pictures, and slots of blocks.
_READINGS_AT_ONCE = 30_000
_SLOTS_AT_ONCE = 2000
# One check at a time, for memory's sake, and each for as long as it takes.
_OPTIONS = "set_option Elab.async false\nset_option maxHeartbeats 0\n\nnamespace Minesweeper\n"

# For each theorem: its board, its statement, and the finite checks that its proof takes.
_THEOREMS = {
    "np": ("npBoard", "NP", ()),
    "count": ("npBoard", "Count", ("parsimonious",)),
    "inference": ("inferenceBoard", "Inference", ("parsimonious", "silent", "witnessed")),
    "solvable": ("solvableBoard", "Solvable", ("playable",)),
    "pp": ("ppBoard", "PP", ("playable",)),
    "pspace": ("pspaceBoard", "PSPACE", ("playable",)),
}
_BOARDS = tuple(dict.fromkeys(board for board, _, _ in _THEOREMS.values()))
_CHECKS = {
    "parsimonious": "tileSet.Parsimonious := by decide +kernel",
    "silent": "tileSet.Silent := by decide +kernel",
    "witnessed": "tileSet.Witnessed := by decide +kernel",
    "playable": "tileSet.Playable := ⟨parsimonious, rfl, silent, by decide +kernel⟩",
}


def project_files(tile_set: TileSet, claims: Collection[str]) -> dict[str, str]:
    """The text of each file, by its path in the project. `claims` names theorems, and perhaps `balanced`.

    Nothing is checked here: a false claim makes a project that does not build.
    """
    files = {
        path.relative_to(LIBRARY).as_posix(): path.read_text("utf-8")
        for pattern in _LIBRARY_FILES
        for path in sorted(LIBRARY.glob(pattern))
    }
    matrix = EntryBlocks(tile_set)
    return files | {
        "Statement.lean": f"{files['Statement.lean']}\n{rule_text(tile_set.rule)}",
        "Tiles.lean": _tiles_text(tile_set, matrix, "balanced" in claims),
        "Checks.lean": "\n".join(_checks(tile_set.frame, matrix)),
        "Theorems.lean": "\n".join(_theorems(tile_set, claims)),
    }


def _tiles_text(tile_set: TileSet, matrix: EntryBlocks, counted: bool) -> str:
    tiles = (tile_text(f"tile{number}", tile) for tile, number in matrix.tiles.items())
    opening = """\
import Proof.Blocks

/-! The tile set as data, none of which is believed. A picture has a byte for each cell: FF is a flag, FE a
covered cell, FD an open cell of another tile or no cell of the picture, and any other a clue. -/

set_option maxRecDepth 100000

namespace Minesweeper
"""
    return "\n".join([opening, frame_text(tile_set.frame), *tiles, matrix.text(counted), "end Minesweeper\n"])


def _checks(frame: TileFrame, matrix: EntryBlocks) -> Iterator[str]:
    """Within one theorem the kernel reuses its work, and between two it frees its memory."""
    tiles = ["blank", *(f"tile{number}" for number in matrix.tiles.values())]
    rule = frame.rule
    readings = sum(
        len(rule.sees(at)) + sum(len(ban.cells) for ban in rule.forbidden(at)) for at in frame.picture
    )
    entries = [f".{entry}" for entry in ENTRIES]
    groups = {
        "sound": _groups(tiles, _READINGS_AT_ONCE // readings, "∀ tile ∈ {}, frame.Sound tile"),
        "acts": _groups(entries, _SLOTS_AT_ONCE // matrix.slots, "∀ entry ∈ {}, tileSet.Acts entry"),
    }
    yield "import Proof.Board\nimport Tiles\n"
    yield "/-! The kernel checks the hypotheses that all theorems share. -/\n"
    yield _OPTIONS
    for name, claims in groups.items():
        for number, claim in enumerate(claims):
            yield wrapped(f"theorem {name}{number} : {claim} :=") + "\n  by decide +kernel\n"
    yield "theorem valid : tileSet.Valid where\n  frame := by decide +kernel\n  balanced := by decide +kernel"
    yield wrapped(f"  sound := {_joined('sound', len(groups['sound']))}")
    yield wrapped(f"  universal := ⟨by decide +kernel, {_joined('acts', len(groups['acts']))}⟩")
    yield "\nend Minesweeper\n"


def _groups(names: list[str], most: int, claim: str) -> list[str]:
    """The claim for each of the fewest runs of names that have at most so many, or one."""
    runs = -(-len(names) // max(1, most))
    size = -(-len(names) // runs)
    return [claim.format(listing(names[start : start + size])) for start in range(0, len(names), size)]


def _joined(name: str, parts: int) -> str:
    return " <| ".join([*(f"forall_append {name}{part}" for part in range(parts - 1)), f"{name}{parts - 1}"])


def _theorems(tile_set: TileSet, claims: Collection[str]) -> Iterator[str]:
    claimed = {name: entry for name, entry in _THEOREMS.items() if name in claims}
    needed = {check for _, _, checks in claimed.values() for check in checks}
    needed |= {"parsimonious", "silent"} if "playable" in needed else set()
    yield "import Checks\nimport Proof\n"
    yield "/-! The theorems of `Statement.lean`, for its rule. -/\n"
    yield _OPTIONS
    yield from (f"theorem {name} : {check}" for name, check in _CHECKS.items() if name in needed)
    yield ""
    for name, (board, statement, checks) in claimed.items():
        maps = f"tileSet.{board}" + " tileSet.hidden" * (name == "solvable")
        yield f"theorem {name} : {statement} rule {maps} := {' '.join([f'TileSet.{name} valid', *checks])}"
    printed = [*claimed]
    every_board = f"\n    ∀ board ∈ {listing(f'tileSet.{one}' for one in _BOARDS)},\n     "
    if "balanced" in claims:
        printed.append("counter")
        yield f"\ntheorem counter :{every_board} HasCounter board :=\n  TileSet.counter rfl"
    if tile_set.numbers is not None:
        printed.append("numbers")
        listed = listing(sorted(codes_within(tile_set.rule, tile_set.numbers)))
        yield f"\ntheorem numbers :{every_board} ShowsOnly rule board {listed} :="
        yield "  TileSet.numbers valid (by decide +kernel)"
    yield "\nend Minesweeper\n"
    yield from (f"#print axioms Minesweeper.{name}" for name in printed)
    yield ""
