"""Timing in seconds of CPU, which a busy machine disturbs less than the clock."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

THIS = (sys.executable, "-m", "minesmith")


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The time that some work took, and its result."""
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


class CommandRun(NamedTuple):
    data: dict
    cpu_seconds: float
    megabytes: int


def run(program, *words, folder=None):
    """A command in a process of its own. None if its board does not fit; any other failure ends the run."""
    command = [*program, *map(str, words), "--json"]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    out = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) == 3 and "--fit" in words:
        return None
    if status:
        raise SystemExit(f"failed: {' '.join(command)}\n{out.decode()}")
    return CommandRun(json.loads(out), usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024)


def row(*values):
    """Print a row of a Markdown table."""
    words = (f"{v:,}" if isinstance(v, int) else f"{v:.1f}" if isinstance(v, float) else v for v in values)
    print(f"| {' | '.join(words)} |", flush=True)


def head(*titles):
    row(*titles)
    print("|---" * len(titles) + "|")
