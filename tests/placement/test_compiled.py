"""The compiled loops: a cache that fails ends nothing, and no index leaves its array."""

import os
import subprocess
import sys

import numba
import pytest

from minesmith import reduce
from minesmith.grids.board_file import board_bytes
from minesmith.placement.plane.compiled import entry


def doubled(number):
    return 2 * number


@pytest.mark.parametrize("step", ["save_overload", "load_overload"])
def test_a_cache_that_fails_ends_nothing(step, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("no space left on device")

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(f"numba.core.caching.FunctionCache.{step}", fail)
    compiled = entry(doubled)
    assert (compiled(2), compiled(3)) == (4, 6)


def test_no_folder_for_a_cache_ends_nothing(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError("read-only file system")

    monkeypatch.setattr(os, "makedirs", refuse)
    with pytest.raises(RuntimeError, match="no locator"):
        numba.njit(cache=True)(doubled)
    assert entry(doubled)(4) == 8


CHECKED = """
import numpy, pytest, sys
from minesmith import reduce
from minesmith.grids.board_file import board_bytes
from minesmith.placement.plane.compiled import borrowed, entry
with pytest.raises(IndexError):
    entry(lambda array: borrowed(array)[3])(numpy.zeros(3))
for grid in sys.argv[2:]:
    sys.stdout.buffer.write(board_bytes(reduce("count", sys.argv[1], grid=grid).board))
"""


def test_with_bounds_checks_and_no_optimising_the_boards_are_the_same(tmp_path):
    formula, grids = "(a & b ^ c & d) & (a & c ^ b & e) ^ (d & e | a ^ e)", ("hex", "cross")
    settings = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "0", "NUMBA_CACHE_DIR": str(tmp_path)}
    ran = subprocess.run(
        [sys.executable, "-c", CHECKED, formula, *grids], env=os.environ | settings, capture_output=True
    )
    assert ran.returncode == 0, ran.stderr.decode()
    assert ran.stdout == b"".join(board_bytes(reduce("count", formula, grid=grid).board) for grid in grids)
