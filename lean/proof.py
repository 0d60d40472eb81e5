"""The part of a proof folder that is in Lean: running Lake on it, and reading what the kernel accepted."""

import os
import re
import signal
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen, TimeoutExpired
from tempfile import TemporaryDirectory
from typing import NamedTuple

from minesmith.lean.project import LIBRARY, project_files
from minesmith.support.errors import LimitError, MinesmithError
from minesmith.support.folders import OutputFolder
from minesmith.support.progress import Progress, warn
from minesmith.tiles.lemma import TileReport

# What `prove` may write for Lean, as patterns for an `OutputFolder`.
PATTERNS = ("lean/*.lean", "lean/Proof/*.lean", "lean/lakefile.toml", "lean/lean-toolchain")
VERSION = (LIBRARY / "lean-toolchain").read_text().strip().rpartition(":v")[2]
SECONDS = 1800
AXIOMS = frozenset({"propext", "Quot.sound", "Classical.choice"})
_ADVICE = (
    f"install Lean {VERSION} with elan, or by `conda install -c conda-forge lean4={VERSION}`, "
    "and put `lake` on the PATH"
)
_PRINTED = re.compile(
    r"^info: Theorems\.lean:\d+:\d+: 'Minesweeper\.(\w+)' (?:depends on axioms: \[([^]]*)\]|does not depend)",
    re.MULTILINE,
)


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
        files = project_files(report.tile_set, report.claims)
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


def build(project: Path, seconds: float = SECONDS) -> dict[str, frozenset[str]]:
    """Build a project, and return the axioms of each theorem that its Theorems.lean prints."""
    deadline = time.monotonic() + seconds
    try:
        status, said = _run("--version", project, deadline)
    except OSError:
        raise MinesmithError(f"`lake` was not found; {_ADVICE}") from None
    found = re.search(r"Lean version ([\w.-]+)", said)
    if status or not found or found[1] != VERSION:
        cause = f"the Lean here is version {found[1]}" if found else "`lake --version` does not work"
        raise MinesmithError(f"{cause}; {_ADVICE}")
    status, said = _run("build", project, deadline)
    if status:
        error = re.search(r"^error: (.*)", said, re.MULTILINE)
        raise MinesmithError(f"`lake build` fails: {error[1][:200] if error else f'status {status}'}")
    return {name: frozenset(re.findall(r"[^\s,]+", axioms)) for name, axioms in _PRINTED.findall(said)}


def _run(argument: str, project: Path, deadline: float) -> tuple[int, str]:
    """Lake's status and output. It gets a process group, so that the compilers that it starts end with it."""
    progress = Progress("Lean", interval=10)
    command = ["lake", argument]
    with Popen(
        command, cwd=project, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, start_new_session=True
    ) as lake:
        try:
            while time.monotonic() <= deadline:
                with suppress(TimeoutExpired):
                    said, _ = lake.communicate(timeout=1)
                    return lake.returncode, said.decode(errors="replace")
                built, sources = (len([*project.glob(f"**/*.{suffix}")]) for suffix in ("olean", "lean"))
                progress.update(f"{built} of {sources} files checked")
        finally:
            if lake.poll() is None:
                os.killpg(lake.pid, signal.SIGKILL)
    raise LimitError("it ran out of time; `lake build` in the project has no limit")
