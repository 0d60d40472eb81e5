"""The part of a proof folder that is in Lean, and what Lean says of it."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from minesmith.lean.lake import AXIOMS, SECONDS, build
from minesmith.lean.project import project_files
from minesmith.support.errors import MinesmithError
from minesmith.support.folders import OutputFolder
from minesmith.support.progress import warn
from minesmith.tiles.lemma import TileReport

# What `prove` may write for Lean, as patterns for an `OutputFolder`.
PATTERNS = ("lean/*.lean", "lean/Proof/*.lean", "lean/lakefile.toml", "lean/lean-toolchain")


class LeanProof(NamedTuple):
    """The project's files by their paths in a proof folder, and the theorems that the kernel accepted."""

    files: dict[str, str]
    accepted: tuple[str, ...]


def prove_in_lean(report: TileReport, seconds: float = SECONDS) -> LeanProof:
    """Write the project for the theorems that a report claims, and build it in a scratch folder.

    If Lean is missing, is another version, takes too long or refuses, a warning says so and none is accepted.
    """
    claimed = [theorem for theorem, holds in report.theorems.items() if holds]
    files: dict[str, str] = {}
    accepted: tuple[str, ...] = ()
    try:
        files = project_files(report.tile_set, [*report.properties, *claimed])
        with TemporaryDirectory(prefix="minesmith-lean-", ignore_cleanup_errors=True) as scratch:
            OutputFolder(scratch, "prove", ()).write(files)
            axioms = build(Path(scratch), seconds)
    except MinesmithError as error:
        warn(f"Lean has checked no theorem: {error}")
    else:
        accepted = tuple(name for name in claimed if name in axioms and axioms[name] <= AXIOMS)
        if refused := [name for name in claimed if name not in accepted]:
            warn(f"Lean does not prove these from its standard axioms alone: {', '.join(refused)}")
    return LeanProof({f"lean/{name}": text for name, text in files.items()}, accepted)
