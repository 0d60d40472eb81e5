"""The files that a referee gets, which the stand-alone checker has accepted."""

from pathlib import Path

from minesmith.checkers import tile_set as checker
from minesmith.support.errors import MinesmithError
from minesmith.tiles.blocks import diagrams_text
from minesmith.tiles.files import INDEX, tile_files
from minesmith.tiles.lemma import TileReport

# Globs for the names that every such folder has. A file of another name is refused only when it is written.
PATTERNS = (INDEX, "tiles/*.tile", "diagrams.txt", "check.py")


def claims_of(report: TileReport) -> list[str]:
    """The properties that a set has, and the theorems that it proves."""
    return [*report.properties, *(theorem for theorem, holds in report.theorems.items() if holds)]


def checked_files(report: TileReport) -> dict[str, str]:
    """`check.py` and its inputs, with a report's claims. Raises MinesmithError if it refuses them."""
    files = tile_files(report.tile_set, claims_of(report))
    files |= {"diagrams.txt": diagrams_text(report.tile_set), "check.py": Path(checker.__file__).read_text()}
    try:
        checker.check(files.__getitem__)
    except checker.Fault as fault:
        raise MinesmithError(
            f"check.py refuses tiles that minesmith accepts, so nothing is proved: {fault}"
        ) from None
    return files
