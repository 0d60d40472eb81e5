"""The rules of deduction that people use, each giving a proof with the numbers it rests on."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from minesmith.solver.deduce.knowledge import Clue, Knowledge


class Proof(NamedTuple):
    """Sets of cells proved safe and proved mines, and the indices of the numbers used."""

    rule: str
    safe: int
    mines: int
    numbers: tuple[int, ...]


def single_proofs(clues: Mapping[int, Clue]) -> Iterator[Proof]:
    """Proofs from one number, which has all its mines or needs all its unknown neighbours."""
    for index, (cells, mines) in clues.items():
        if mines in (0, cells.bit_count()):
            yield Proof("single", 0 if mines else cells, cells if mines else 0, (index,))


def pair_proofs(known: Knowledge, clues: Mapping[int, Clue]) -> Iterator[Proof]:
    """Proofs from two numbers, where one exceeds the other by all the cells that only it touches.

    Those are mines, and the cells that only the other touches are safe. In a subset one set is empty.
    """
    reach_x, reach_y = known.area.grid.reach
    furthest = 2 * (reach_y * known.area.width + reach_x)
    items = list(clues.items())
    for position, (first, (cells, mines)) in enumerate(items):
        for later in range(position + 1, len(items)):
            second, (others, other_mines) = items[later]
            if second - first > furthest:
                break
            if not cells & others or cells == others:
                continue
            only_first, only_second = cells & ~others, others & ~cells
            rule = "overlap" if only_first and only_second else "subset"
            if mines - other_mines == only_first.bit_count():
                yield Proof(rule, only_second, only_first, (first, second))
            elif other_mines - mines == only_second.bit_count():
                yield Proof(rule, only_first, only_second, (second, first))


def total_proofs(known: Knowledge, clues: Mapping[int, Clue]) -> Iterator[Proof]:
    """Proofs from the total: numbers that share no cell account for all the mines or safe cells left."""
    if known.total is None:
        return
    by_mines = sorted(clues, key=lambda index: (-clues[index][1], clues[index][0].bit_count()))
    by_safe = sorted(
        clues, key=lambda index: (clues[index][1] - clues[index][0].bit_count(), clues[index][1])
    )
    for order in ([], by_mines, by_safe):
        rest, left, used = known.unknown, known.total - known.mines.bit_count(), []
        for index in order:
            cells, mines = clues[index]
            if cells & rest == cells:
                rest, left = rest ^ cells, left - mines
                used.append(index)
        if rest and left in (0, rest.bit_count()):
            yield Proof("total", 0 if left else rest, rest if left else 0, tuple(sorted(used)))
