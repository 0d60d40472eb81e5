"""`minesmith prove`."""

from collections.abc import Iterator
from typing import Any

import minesmith
from minesmith.commands import flags
from minesmith.commands.declaring import Flag, Outcome, Section, command
from minesmith.commands.gadget_summary import LAYOUT_KEY, example_lines
from minesmith.gadgets.check.report import Counterexample
from minesmith.gadgets.check.theorems import BOARD_PROPERTIES, NEEDS, STATEMENTS
from minesmith.gadgets.motions import plus
from minesmith.grids.grid import cell_names
from minesmith.grids.rules.number_sets import numbers_text
from minesmith.tiles.images import originals
from minesmith.tiles.lemma import SOUND, Flaw, TileReport, UnsoundTile, numbers_shown
from minesmith.tiles.search.find import EasyVariant, TileOptions
from minesmith.tiles.search.topology import is_two_colourable
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import Tile

_SEARCH = [
    flags.SEED,
    flags.effort_flag("turns spent on tiles that make boards smaller; 0 is none"),
    flags.seconds_flag(TileOptions.seconds),
    *flags.WORKERS,
]


@command(
    ["minesmith prove --rules liar -o proof", "python -I -S proof/check.py proof"],
    Flag("-o DIR", "where to write the proof; made if need be", dest="folder"),
    flags.grid_flag(),
    flags.RULES,
    flags.NUMBERS,
    Flag("--gadgets DIR", "use these gadgets in place of tiles of their kinds"),
    Flag("--tiles DIR", "check this tile set instead of the kit's own"),
    Flag("--search", "search for tiles even if the kit has a set"),
    Flag("--lean", "also prove the theorems in Lean 4, in DIR/lean"),
    flags.FORCE,
    Section("the search", _SEARCH),
)
def run_prove(folder: str | None, **options: Any) -> Outcome:
    try:
        proof = minesmith.prove(folder=folder, **options)
    except EasyVariant as error:
        return Outcome(_refusal_data(error, ()), f"Nothing is proved: {error}", 1)
    except UnsoundTile as error:
        lines = [f"Nothing is proved: {error}"]
        lines += [f"counterexample, with mines at {cell_names(mines, None)}" for mines in error.flaw.layouts]
        return Outcome(_refusal_data(error, (error.flaw,)), "\n".join(lines), 1)
    frame = proof.tile_set.frame
    data = _verdict_data(proof.reasons, proof.properties, proof.flaws) | {
        "grid": frame.grid.name,
        "rules": frame.rule.name,
        "numbers": None if proof.tile_set.numbers is None else sorted(proof.tile_set.numbers),
        "background": str(frame.background),
        "width": frame.width,
        "height": frame.height,
        "tiles": [tile.name for tile in proof.tile_set.tiles],
        "largest_number": max(numbers_shown(proof.tile_set), default=0),
        "lean": list(proof.lean),
        "files": [*map(str, proof.files)],
    }
    lines = [*_lines(proof, folder)]
    is_chosen = any(options[name] for name in ("tiles", "gadgets", "search"))
    if not is_chosen and _may_prove_more(proof) and shipped_tiles(frame.rule, options["numbers"]):
        lines.append("\nThis is the kit's own set. --search looks for another, which may prove more.")
    return Outcome(data, "\n".join(lines), int(not proof))


def _refusal_data(error: Exception, flaws: tuple[Flaw, ...]) -> dict[str, Any]:
    return _verdict_data(dict.fromkeys(NEEDS, str(error)), (), flaws) | {"lean": []}


def _may_prove_more(proof: TileReport) -> bool:
    most = "inference" if is_two_colourable(proof.tile_set.rule) else "pspace"
    return not proof.theorems[most]


def _verdict_data(
    reasons: dict[str, str], properties: tuple[str, ...], flaws: tuple[Flaw, ...]
) -> dict[str, Any]:
    return {
        "ok": "np" not in reasons,
        "theorems": {theorem: theorem not in reasons for theorem in NEEDS},
        "reasons": reasons,
        "properties": properties,
        "flaws": [flaw._asdict() for flaw in flaws],
    }


def _lines(proof: TileReport, folder: str | None) -> Iterator[str]:
    tiles, frame = proof.tile_set, proof.tile_set.frame
    if not proof:
        yield f"Nothing is proved: {proof.reasons['np']}"
        flaw = next((flaw for flaw in proof.flaws if flaw.lacks == SOUND), None)
        # The blank tile and the rim have no picture.
        if flaw and any(tile.name == flaw.tile for tile in tiles.tiles):
            yield from ["", *_counterexample(tiles[flaw.tile], flaw), "", LAYOUT_KEY]
        return
    game = f"{frame.grid.name} grid" + ("" if frame.rule.is_plain else f", rule {frame.rule.name}")
    if tiles.numbers is None:
        shown = f"more than {max(numbers_shown(tiles), default=0)}"
    else:
        shown = f"anything but {numbers_text(tiles.numbers)}"
    yield (
        f"{game}: {len(tiles.tiles)} tiles of {frame.width}x{frame.height} cells, from "
        f"{len(originals(tiles))} pictures. No cell shows {shown}."
    )
    if frame.background.has_flags:
        yield f"They stand on a background of flags, whose rows repeat `{frame.background}`."
    yield "They meet the hypotheses of the composition lemma, and lay out every circuit."
    if proof.properties:
        yield f"Their boards are {', '.join(proof.properties)}."
    for name in BOARD_PROPERTIES:
        if flaw := next((flaw for flaw in proof.flaws if flaw.lacks == name), None):
            yield f"They are not {name}: {flaw}"
    yield ""
    for theorem, holds in proof.theorems.items():
        verdict, words = ("proved", STATEMENTS[theorem]) if holds else ("no", proof.reasons[theorem])
        yield f"{verdict:7}{theorem:11}{words}"
    if proof.lean:
        yield f"\nLean accepted: {', '.join(proof.lean)}"
    if folder is not None:
        yield f"\nwrote {folder}: tiles, theorem.tex, and check.py, which proves the same with Python alone"


def _counterexample(tile: Tile, flaw: Flaw) -> list[str]:
    corner = tile.frame.bounds.corner
    layouts = tuple(frozenset(plus(corner, cell) for cell in mines) for mines in flaw.layouts)
    captions = ("",) * len(layouts)
    return example_lines(tile.pictured, Counterexample((plus(corner, flaw.cell),), layouts, captions))
