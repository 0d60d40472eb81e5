"""The compiled loops: a cache that fails ends nothing, and no index leaves its array."""

import os
import random
from fractions import Fraction

import numba
import numpy as np
import pytest

from minesmith import parse_expression
from minesmith.grids.grid_file import grid_named
from minesmith.placement.logic import TiedCircuit
from minesmith.placement.plane import floor, global_placement, moves, routing, wire_length
from minesmith.placement.plane.compiled import entry
from minesmith.placement.plane.fabric import FORBIDDEN
from minesmith.placement.plane.gates import plane_circuit
from minesmith.placement.plane.shrinking import shrink
from minesmith.placement.supply.catalogue import catalogue_lattice
from minesmith.placement.supply.tiles import tile_lattice
from minesmith.tiles.shipped import shipped_tiles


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


class Checked:
    """An array or a record that gives Python's unbounded integers. NumPy refuses to store one too large.

    Unlike NumPy's and Numba's own checks, it refuses a negative index too.
    """

    def __init__(self, values):
        vars(self)["values"] = values

    def __len__(self):
        return len(self.values)

    def __getitem__(self, index):
        return checked(self.values[not_negative(index)])

    def __setitem__(self, index, value):
        self.values[not_negative(index)] = value

    def __getattr__(self, name):
        return int(np.uint64(self.values[name])) if name == "seed" else checked(self.values[name])

    def __setattr__(self, name, value):
        # Only the seed is meant to overflow.
        self.values[name] = np.int64(value) if name == "seed" else value


def checked(value):
    return int(value) if isinstance(value, np.integer) else Checked(value)


def not_negative(index):
    if (min(index) if isinstance(index, tuple) else index) < 0:
        raise IndexError(index)
    return index


def beside_python(kernel, calls):
    """The kernel, which also runs as plain Python and must then leave the same in every array."""

    def run(arrays, number):
        copies = [array.copy() for array in arrays]
        with np.errstate(over="ignore"), pytest.MonkeyPatch.context() as patch:
            patch.setattr(moves, "borrowed", lambda array: array)
            for module in (moves, routing, wire_length):
                patch.setattr(module, "wide", int)
            expected = kernel.__wrapped__(type(arrays)(*map(Checked, copies)), number)
        assert kernel(arrays, number) == expected
        assert all(map(np.array_equal, copies, arrays))
        calls.append(kernel.__name__)
        return expected

    return run


@pytest.mark.parametrize("index", [-1, 3, (0, -1)])
def test_an_index_outside_its_array_is_noticed(index):
    with pytest.raises(IndexError):
        Checked(np.zeros((3, 3)))[index]


@pytest.mark.parametrize(("grid", "crossing_price"), [("hex", FORBIDDEN), ("cross", 16)])
def test_with_bounds_checks_and_no_overflow_the_kernels_do_the_same(grid, crossing_price, monkeypatch):
    calls, grid = [], grid_named(grid)
    monkeypatch.setattr(floor, "anneal", beside_python(moves.anneal, calls))
    monkeypatch.setattr(global_placement, "sweep", beside_python(wire_length.sweep, calls))
    lattice = catalogue_lattice(grid, False) if grid.name == "hex" else tile_lattice(shipped_tiles(grid))
    source = parse_expression("(a & b ^ b & c) & (c | a)")
    circuit = plane_circuit(TiedCircuit(source, [source.outputs[0][1]]), lattice)
    region = global_placement.Region(Fraction(1), lattice.shear)
    rough = global_placement.RoughPlacement(circuit, region, 40, random.Random(0))
    columns, rows, places = rough.spread_over(rough.sites // 2)
    sites = floor.Floor(circuit, 2 * columns + 1, 2 * rows + 1, 2 * places + 1, 1)
    sites.heat(20)
    assert sites.wire_up(crossing_price)
    sites.settle(3_000)
    with monkeypatch.context() as patch:
        patch.setattr(floor, "anneal", moves.anneal)
        assert sites.settle(100_000)
    sites.reserve([(0, 1), (3, 0)], 2_000)
    shrink(sites, sites.work + 6_000, 20, Fraction(1), None)
    assert sites.width * sites.height < (2 * columns + 1) * (2 * rows + 1)
    assert calls.count("anneal") > 4 and "sweep" in calls
