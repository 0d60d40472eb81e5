"""The pieces of work in a survey. Each runs by itself on any worker, and counts work, not time."""

import time
from typing import NamedTuple

from minesmith.atlas.proofs import TileProof, proof_of, under_rule
from minesmith.atlas.variants import Variant
from minesmith.gadgets.check.theorems import SELF_EVIDENT
from minesmith.support.progress import quietly
from minesmith.support.text import listed
from minesmith.tiles.search.find import TileOptions, attempt
from minesmith.tiles.tile import TileSet


class Task(NamedTuple):
    """An attempt at a variant: with the tile sets of other rules, if there are any, or else by a search."""

    variant: Variant
    round: int
    # In the SAT solver's conflicts.
    work: int = 0
    candidates: tuple[TileSet, ...] = ()
    without_flags: bool = False
    seed: int = 0

    @property
    def key(self) -> str:
        """What tells it from every other task of a survey."""
        aim = "other sets" if self.candidates else "no given flag" if self.without_flags else "search"
        return f"{self.variant.title}: {aim}, round {self.round}, seed {self.seed}"


class TaskResult(NamedTuple):
    proof: TileProof | None
    tried: str = ""


def run_task(item: tuple[Task, float]) -> TaskResult:
    """Raises TimeoutError once `time.time()` passes the deadline that comes with the task."""
    task, deadline = item
    if time.time() >= deadline:
        raise TimeoutError
    with quietly():
        return _reuse(task) if task.candidates else _search(task, deadline)


def _reuse(task: Task) -> TaskResult:
    for candidate in task.candidates:
        if (tile_set := under_rule(candidate, task.variant.rule)) and (proof := proof_of(tile_set)):
            return TaskResult(proof)
    names = dict.fromkeys(candidate.rule.name for candidate in task.candidates)
    return TaskResult(None, f"The tiles of {listed(names)} do not serve.")


def _search(task: Task, deadline: float) -> TaskResult:
    properties = frozenset([SELF_EVIDENT] if task.without_flags else [])
    seconds = max(deadline - time.time(), 0.01)
    options = TileOptions(seed=task.seed, seconds=seconds, effort=0, work=task.work, properties=properties)
    found = attempt(*task.variant, options)
    if found.timed_out:
        raise TimeoutError
    if found.tile_set and (proof := proof_of(found.tile_set)):
        return TaskResult(proof)
    return TaskResult(
        None, f"A search of {task.work:,} conflicts lacks {listed(found.missing)}. {found.tried}"
    )
