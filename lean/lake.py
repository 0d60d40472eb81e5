"""Running Lake on a project, and reading which theorems the kernel accepted."""

import os
import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from minesmith.lean.project import LIBRARY
from minesmith.support.errors import LimitError, MinesmithError
from minesmith.support.progress import Progress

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
    with TemporaryFile() as output:
        lake = subprocess.Popen(
            ["lake", argument],
            cwd=project,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            while lake.poll() is None:
                if time.monotonic() > deadline:
                    raise LimitError("it ran out of time; `lake build` in the project has no limit")
                progress.update(_state(project))
                with suppress(subprocess.TimeoutExpired):
                    lake.wait(1)
        finally:
            if lake.poll() is None:
                os.killpg(lake.pid, signal.SIGKILL)
                lake.wait()
        output.seek(0)
        return lake.returncode, output.read().decode(errors="replace")


def _state(project: Path) -> str:
    built, sources = (len([*project.glob(f"**/*.{suffix}")]) for suffix in ("olean", "lean"))
    return f"{built} of {sources} files checked"
