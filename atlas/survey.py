"""`survey`: verdicts on a family of variants, from the sets at hand and then from rounds of search."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Annotated, Any

from minesmith.atlas.atlas_file import Atlas
from minesmith.atlas.ledger import Ledger
from minesmith.atlas.proofs import proof_of
from minesmith.atlas.tasks import Task, run_task
from minesmith.atlas.variants import Variant, variants_named
from minesmith.gadgets.search.options import SearchOptions
from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import SQUARE, grid_named
from minesmith.grids.rule import Rule
from minesmith.support.errors import InputError
from minesmith.support.parallel import ordered_map
from minesmith.support.progress import Progress, warn
from minesmith.support.reading import PathLike
from minesmith.tiles.search.find import require_connected
from minesmith.tiles.shipped import shipped_sets
from minesmith.tiles.tile import TileSet

# In conflicts, for each variant. Each later round has four times as much.
FIRST_ROUND_WORK = 100_000
_MOST_CANDIDATES = 4


@dataclass(frozen=True, kw_only=True)
class SurveyOptions(SearchOptions):
    """`effort` is the number of rounds of search. With none, only the sets at hand are used."""

    effort: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.effort < 0:
            raise InputError("the effort cannot be negative")


def survey(
    variants: Sequence[Rule | PathLike],
    folder: PathLike,
    *,
    grid: Grid | str | None = None,
    force: bool = False,
    **search: Annotated[Any, SurveyOptions],
) -> Atlas:
    """Settle variants, and write their proofs, `atlas.json`, `index.html` and figures into a folder.

    `variants` are rules, or "numbers" for every set of numbers; none means all built-in rules and their
    pairs. The other options are those of `minesmith survey`. A second run goes on from the first.

    >>> survey(["parity", "plain"], "atlas", effort=0)
    <Atlas: 1 hard, 1 easy, 0 open>
    """
    options = SurveyOptions(**search)
    deadline = time.time() + options.seconds
    family = variants_named(variants, grid_named(grid or SQUARE))
    for variant in family:
        require_connected(variant.rule)
    known = Ledger(family, folder, force)
    try:
        _take_shipped(known)
        _search(known, options, deadline)
    except TimeoutError:
        warn(f"the {options.seconds:g} s are over, so what is left is open; a second run goes on from here")
    except KeyboardInterrupt:
        with suppress(InputError):
            known.publish()
        raise
    return known.publish()


def _take_shipped(known: Ledger) -> None:
    rules, progress = {variant.rule for variant in known.variants}, Progress("checking the shipped sets")
    for shipped in shipped_sets(known.variants[0].rule.grid):
        limited = known.variants[0].numbers is not None
        if any(rule.name == shipped.rules for rule in rules) and (limited or shipped.numbers is None):
            progress.update(shipped.folder.name)
            if proof := proof_of(shipped.load()):
                known.add(proof)
    known.save()


def _search(known: Ledger, options: SurveyOptions, deadline: float) -> None:
    tried: set[tuple[Variant, str]] = set()

    def run(stage: str, tasks: Iterable[Task]) -> None:
        _run(known, tasks, options, deadline, Progress(stage))

    def borrow(number: int) -> None:
        tasks = [_borrowing(known, variant, number, tried) for variant in known.variants]
        run("trying other rules' tiles", [task for task in tasks if task.candidates])

    borrow(0)
    for number in range(1, options.effort + 1):
        title, work = f"round {number} of {options.effort}", FIRST_ROUND_WORK << 2 * (number - 1)
        searches = [Task(variant, number, work, seed=options.seed) for variant in known.variants]
        run(title, searches)
        borrow(number)
        # Few sets can do without flags, so the largest are tried first, and their failure spares the rest.
        run(f"{title}, with no given flag", [task._replace(without_flags=True) for task in searches[::-1]])


def _borrowing(known: Ledger, variant: Variant, number: int, tried: set[tuple[Variant, str]]) -> Task:
    """The task of trying some sets whose rules have a part in common with a variant's, each only once."""
    parts = set(variant.rule.name.split("+"))
    candidates: list[TileSet] = []
    for proof in known.proofs if variant.numbers is None else ():
        is_akin = parts.intersection(proof.tile_set.rule.name.split("+")) or proof.tile_set.rule.is_plain
        if is_akin and (variant, proof.folder) not in tried and len(candidates) < _MOST_CANDIDATES:
            tried.add((variant, proof.folder))
            candidates.append(proof.tile_set)
    return Task(variant, number, candidates=tuple(candidates))


def _run(
    known: Ledger, tasks: Iterable[Task], options: SurveyOptions, deadline: float, progress: Progress
) -> None:
    """Run the tasks that are still of use. Results count in the tasks' order, so workers change nothing."""
    waiting, running = deque(tasks), deque[Task]()
    # An earlier run took its results in this order too, so those that it has come first.
    while waiting and (not known.needs(waiting[0]) or known.recall(waiting[0])):
        waiting.popleft()
    if not waiting:
        return

    def items() -> Iterator[tuple[Task, float]]:
        while waiting:
            if known.needs(task := waiting.popleft()):
                running.append(task)
                yield task, deadline

    started = time.monotonic()
    outcomes = ordered_map(
        run_task, items(), jobs=options.jobs, scheduler=options.scheduler, deadline=deadline
    )
    with closing(outcomes):
        for done, outcome in enumerate(outcomes, 1):
            # A worker may have begun it before an earlier result made it needless.
            if known.needs(task := running.popleft()):
                known.record(task, outcome)
            left = len(running) + sum(map(known.needs, waiting))
            seconds = min((time.monotonic() - started) / done * left, deadline - time.time())
            progress.update(f"{known.unsettled} open; {left} to try here, in about {max(seconds, 0):.0f} s")
