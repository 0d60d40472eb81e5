"""`write_paper`: one section of a paper on several variants."""

from collections.abc import Sequence
from pathlib import Path

from minesmith.figures.theorem.section import PATTERNS, section_files
from minesmith.proving import prove
from minesmith.support.errors import InputError, MinesmithError
from minesmith.support.folders import OutputFolder
from minesmith.support.reading import PathLike
from minesmith.tiles.lemma import TileReport


def write_paper(
    proofs: Sequence[TileReport | PathLike],
    folder: PathLike,
    *,
    theme: str = "colour",
    prefix: str | None = None,
    force: bool = False,
) -> list[Path]:
    """Write `theorem.tex` for several variants, with the definitions and proofs once, and list the files.

    A proof is a folder that `prove` wrote, or its report. Both checkers go through its tiles again. Every
    label begins with `prefix`. `force` replaces files that were edited.
    """
    if not proofs:
        raise InputError("a paper needs a proof")
    output = OutputFolder(folder, "paper", PATTERNS, force)
    return output.write(section_files([*map(_checked, proofs)], theme=theme, prefix=prefix))


def _checked(proof: TileReport | PathLike) -> TileReport:
    report = prove(tiles=proof.tile_set if isinstance(proof, TileReport) else proof)
    if not report:
        folder = None if isinstance(proof, TileReport) else str(proof)
        raise MinesmithError(f"nothing is proved: {report.reasons['np']}", folder)
    return proof if isinstance(proof, TileReport) else report
