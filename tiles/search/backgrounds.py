"""The search for backgrounds: periodic patterns of flags that obey a rule, at a board's rim too."""

from collections.abc import Collection, Iterator
from itertools import product

from minesmith.gadgets.check.theorems import SELF_EVIDENT, SILENT
from minesmith.gadgets.search.encoding import Encoding
from minesmith.gadgets.search.proposing import Effort, Proposer
from minesmith.gadgets.search.sites import Demands, Setting, Site
from minesmith.grids.background import EMPTY, Background
from minesmith.grids.grid import Cell, cells_in_block
from minesmith.grids.rectangle import Rectangle
from minesmith.tiles.lemma import SOUND, check_rim

ALL_FLAGS = Background(("*",))
_LONGEST_PERIOD = 6
_PATTERNS_A_PERIOD = 12
_WORK_A_PERIOD = 5000


def backgrounds(setting: Setting, properties: Collection[str], deadline: float) -> Iterator[Background]:
    """Those that suit a rule and its numbers, with short periods and few flags first.

    Where flags are given, the first is all flags: it has no clue that could be in a gadget's way.
    """
    simplest = [EMPTY] if SELF_EVIDENT in properties else [ALL_FLAGS, EMPTY]
    seen: list[Background] = []
    for background in _each(simplest, setting, deadline):
        if not any(_is_shift_of(background, other) for other in seen):
            flaws = check_rim(setting.rule, background, setting.numbers)
            if not any(flaw.lacks == SOUND or flaw.lacks in properties for flaw in flaws):
                seen.append(background)
                yield background


def _each(simplest: list[Background], setting: Setting, deadline: float) -> Iterator[Background]:
    yield from simplest
    widths, heights = [range(side, max(side, _LONGEST_PERIOD) + 1, side) for side in setting.rule.period]
    for period in sorted(product(widths, heights), key=lambda period: (max(period), -min(period), period)):
        yield from _patterns(setting, period, deadline)


def _patterns(setting: Setting, period: Cell, deadline: float) -> list[Background]:
    """Some patterns that repeat after this period, and fit a board of a few periods."""
    rule, block = setting.rule, cells_in_block(*period)
    repeats = (-(-(2 * reach + 1) // side) + 1 for side, reach in zip(period, rule.reach, strict=True))
    board = Rectangle(0, 0, *(side * times for side, times in zip(period, repeats, strict=True)))
    cells = cells_in_block(board.width, board.height)
    site = Site(
        setting,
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
    encoding, found = Encoding(site, Demands(((),), frozenset([SILENT]))), list[Background]()
    with Proposer(encoding, (), Effort(_WORK_A_PERIOD), deadline) as proposer:
        for flags in range(1, len(block)):
            while len(found) < _PATTERNS_A_PERIOD and (solution := proposer.find([encoding.at_most(flags)])):
                mines = set(solution.layouts[0])
                proposer.exclude(solution)
                rows = (
                    "".join(".*"[cell in mines] for cell in row) for row in Rectangle(0, 0, *period).rows()
                )
                found.append(_shortest(Background(tuple(rows))))
    return found


def _shortest(background: Background) -> Background:
    """The same pattern, written with its least period."""
    columns, rows = background.period
    width = next(n for n in range(1, columns + 1) if background.keeps((n, 0)))
    height = next(n for n in range(1, rows + 1) if background.keeps((0, n)))
    return Background(tuple(row[:width] for row in background.rows[:height]))


def _is_shift_of(one: Background, other: Background) -> bool:
    block = Rectangle(0, 0, *other.period)
    shifts = (Rectangle(*cell, *other.period) for cell in cells_in_block(*other.period))
    return one.period == other.period and any((one.mask(area) == other.mask(block)).all() for area in shifts)
