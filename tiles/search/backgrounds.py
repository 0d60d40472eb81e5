"""The search for backgrounds: periodic patterns of flags that obey a rule, at a board's rim too."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, product

from minesmith.gadgets.check.theorems import SELF_EVIDENT, SILENT
from minesmith.gadgets.search.proposing import Effort, Proposer
from minesmith.gadgets.search.sites import Demands, Setting, Site
from minesmith.grids.background import EMPTY, Background
from minesmith.grids.grid import Cell, cells_in_block
from minesmith.grids.rectangle import Rectangle
from minesmith.tiles.lemma import check_rim
from minesmith.tiles.search.axes import Axes

_ALL_FLAGS = Background(("*",))
_LONGEST_PERIOD = 6
_PATTERNS_A_PERIOD = 12
_WORK_A_PERIOD = 5000


def backgrounds(axes: Axes, deadline: float) -> Iterator[Background]:
    """Those that suit a rule and its numbers, with short periods and few flags first.

    Where flags are given, the first is all flags: it has no clue that could be in a gadget's way.
    """
    simplest = [EMPTY] if SELF_EVIDENT in axes.properties else [_ALL_FLAGS, EMPTY]
    widths, heights = [range(side, max(side, _LONGEST_PERIOD) + 1, side) for side in axes.rule.period]
    periods = list(product(widths, heights))
    periods.sort(key=lambda period: (max(period), -min(period)))
    patterns = (pattern for period in periods for pattern in _patterns(axes, period, deadline))
    seen: list[Background] = []
    for background in chain(simplest, patterns):
        is_new = not any(_is_shift_of(background, other) for other in seen)
        if is_new and axes.tolerates(check_rim(axes.rule, background, axes.numbers)):
            seen.append(background)
            yield background


def _patterns(setting: Setting, period: Cell, deadline: float) -> list[Background]:
    """Some patterns that repeat after this period, and fit a board of a few periods."""
    rule, block = setting.rule, cells_in_block(*period)
    repeats = (-(-(2 * reach + 1) // side) + 1 for side, reach in zip(period, rule.reach, strict=True))
    board = Rectangle(0, 0, *(side * times for side, times in zip(period, repeats, strict=True)))
    cells = cells_in_block(board.width, board.height)
    site = Site(
        replace(setting, properties=frozenset([SILENT])),
        stubs=(),
        free=dict.fromkeys(block, False),
        room=block,
        own=(),
        watched=(),
        showing=cells,
        counted=(),
        bans=[ban for cell in cells for ban in rule.forbidden(cell, board)],
        copies={(x, y): (x % period[0], y % period[1]) for x, y in cells},
    )
    found: list[Background] = []
    with Proposer(site, Demands(rows=((),)), Effort(_WORK_A_PERIOD), deadline) as proposer:
        for few in map(proposer.encoding.at_most, range(1, len(block))):
            while len(found) < _PATTERNS_A_PERIOD and (solution := proposer.find([few])):
                proposer.exclude(solution)
                found.append(_shortest(solution.layouts[0], period))
    return found


def _shortest(flags: frozenset[Cell], period: Cell) -> Background:
    """The pattern of some flags, written with its least period."""
    rows = ["".join(".*"[cell in flags] for cell in row) for row in Rectangle(0, 0, *period).rows()]
    whole = Background(tuple(rows))
    width = next(n for n in count(1) if whole.keeps((n, 0)))
    height = next(n for n in count(1) if whole.keeps((0, n)))
    return Background(tuple(row[:width] for row in rows[:height]))


def _is_shift_of(one: Background, other: Background) -> bool:
    block = Rectangle(0, 0, *other.period)
    shifts = (Rectangle(*cell, *other.period) for cell in cells_in_block(*other.period))
    return one.period == other.period and any((one.mask(area) == other.mask(block)).all() for area in shifts)
