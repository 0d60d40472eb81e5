"""`survey`: verdicts on a family of variants, from the sets at hand and then from rounds of search."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from minesmith.atlas.atlas_file import INDEX, PROOFS, Atlas, AtlasEntry, read_atlas
from minesmith.atlas.tasks import Proof, Task, TaskResult
from minesmith.atlas.variants import Variant, variants_named
from minesmith.gadgets.check.theorems import NEEDS
from minesmith.gadgets.search.options import SearchOptions
from minesmith.gadgets.search.runner import JOURNAL, Runner
from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import SQUARE, grid_named, grid_text, is_built_in
from minesmith.grids.rule import PLAIN, Rule
from minesmith.grids.rules.easy import why_easy
from minesmith.support.errors import InputError, LimitError, MinesmithError
from minesmith.support.folders import OutputFolder
from minesmith.support.progress import Progress, warn
from minesmith.support.reading import PathLike
from minesmith.tiles.search.topology import require_connected
from minesmith.tiles.shipped import shipped_sets

# In conflicts, for each variant. Each later round has four times as much.
FIRST_ROUND_WORK = 100_000
_MOST_BORROWED = 4
_WRITTEN = (INDEX, "index.html", "atlas.svg", "atlas.pdf", "atlas-*.tex", f"{PROOFS}/**/*")
_NOT_TRIED = "No set at hand serves, and no search was made."


def survey(
    variants: Sequence[Rule | PathLike],
    folder: PathLike,
    *,
    grid: Grid | str | None = None,
    force: bool = False,
    **search: Annotated[Any, SearchOptions],
) -> Atlas:
    """Settle variants, and write their proofs, `atlas.json`, `index.html` and figures into a folder.

    `variants` are rules, or "numbers" for every set of numbers; none means all built-in rules and their
    pairs. The other options are those of `minesmith survey`. A second run goes on from the first.

    >>> survey(["parity", "plain"], "atlas", effort=0)
    <Atlas: 1 hard, 1 easy, 0 open>
    """
    output = OutputFolder(folder, "survey", _WRITTEN, force, adds=True)
    options = SearchOptions(**search)
    runner = Runner(TaskResult, options, Path(folder, JOURNAL))
    family = variants_named(variants, grid_named(grid or SQUARE))
    for variant in family:
        require_connected(variant.rule)
    ledger = _Ledger(family, runner)
    earlier = read_atlas(folder) if not force and Path(folder, INDEX).exists() else None
    if earlier and not ledger.atlas().covers(earlier):
        cause = "it holds an atlas of other variants: choose another folder, or give --force"
        raise InputError(cause, str(folder))
    try:
        ledger.settle()
    except TimeoutError:
        over = f"the {options.seconds:g} s are over"
        if ledger.is_behind(earlier):
            cause = f"{over} before this run caught up with the atlas here, which is kept: raise --seconds"
            raise LimitError(cause, str(folder)) from None
        warn(f"{over}, so what is left is open; a second run goes on from here")
    except (KeyboardInterrupt, LimitError):
        if not ledger.is_behind(earlier):
            with suppress(InputError):
                ledger.publish(output)
        raise
    return ledger.publish(output)


class _Ledger:
    """The proofs, the reasons and the failed searches of one family of variants."""

    def __init__(self, variants: Sequence[Variant], runner: Runner[TaskResult]) -> None:
        self._variants, self._runner = variants, runner
        self._rules = {variant.rule.name: variant.rule for variant in variants}
        self._easy = {variant: reason for variant in variants if (reason := why_easy(*variant))}
        self._best: dict[Variant, Proof] = {}
        self._tried: dict[Variant, str] = {}
        # The folders of the proofs that were tried under each other rule.
        self._borrowed: set[tuple[Variant, str]] = set()

    def settle(self) -> None:
        options = self._runner.options
        self._run("checking the shipped sets", list(self._shipped_tasks()))
        self._run("trying other rules' tiles", list(self._borrowing_tasks()))
        for number in range(options.effort):
            title = f"round {number + 1} of {options.effort}"
            work = FIRST_ROUND_WORK << 2 * number
            tasks = [Task(variant, work=work, seed=options.seed) for variant in self._variants]
            self._run(title, tasks)
            self._run("trying other rules' tiles", list(self._borrowing_tasks()))
            # Few sets can do without flags, so the largest go first, and their failure spares the rest.
            tasks = [replace(task, without_flags=True) for task in reversed(tasks)]
            self._run(f"{title}, with no given flag", tasks)

    def _shipped_tasks(self) -> Iterator[Task]:
        first = self._variants[0]
        for shipped in shipped_sets(first.rule.grid):
            rule = self._rules.get(shipped.rules)
            if rule and not rule.sources and (first.numbers is not None or shipped.numbers is None):
                yield Task(Variant(rule), (shipped,))

    def _borrowing_tasks(self) -> Iterator[Task]:
        """Those of trying some sets whose rules have a part in common with a variant's, each only once."""
        proofs = self._proofs()
        for variant in self._variants:
            parts = {PLAIN, *variant.rule.name.split("+")}
            akin = (proof for proof in proofs if parts.intersection(proof.rules.split("+")))
            untried = (proof for proof in akin if (variant, proof.folder) not in self._borrowed)
            sets = tuple(islice(untried, _MOST_BORROWED))
            self._borrowed.update((variant, proof.folder) for proof in sets)
            if sets and variant.numbers is None:
                yield Task(variant, sets)

    def _run(self, stage: str, tasks: list[Task]) -> None:
        """Run the tasks that are still of use. Results count in their order, so workers change nothing."""
        progress = Progress(stage)
        started = time.monotonic()
        failed: list[frozenset[int]] = []

        def is_of_use(task: Task) -> bool:
            best, numbers = self._best.get(task.variant), task.variant.numbers
            if not task.without_flags:
                return best is None and task.variant not in self._easy
            is_hopeless = numbers is not None and any(numbers <= other for other in failed)
            return best is not None and best.needs_flags and not is_hopeless

        for done, (task, result) in enumerate(self._runner.results(filter(is_of_use, tasks)), 1):
            # A worker may have begun it before an earlier result made it needless.
            if not is_of_use(task):
                continue
            if result.proof:
                self._add(result.proof)
            elif task.sets:
                # What a search lacked says more.
                self._tried.setdefault(task.variant, result.tried)
            else:
                self._tried[task.variant] = result.tried
                failed.append(task.variant.numbers or frozenset())
            left = sum(map(is_of_use, tasks[tasks.index(task) + 1 :]))
            seconds = min((time.monotonic() - started) / done * left, self._runner.deadline - time.time())
            unsettled = len(self._variants) - len(self._easy) - len(self._best)
            progress.update(f"{unsettled} open; {left} to try here, in about {max(seconds, 0):.0f} s")

    def _add(self, proof: Proof) -> None:
        for variant in filter(proof.serves, self._variants):
            if variant in self._easy:
                raise MinesmithError(f"{variant.title} is found both hard and easy, so a check has a fault")
            if variant not in self._best or proof.strength > self._best[variant].strength:
                self._best[variant] = proof

    def _proofs(self) -> list[Proof]:
        """Those that are the best of some variant, in the order of the variants."""
        best = (self._best[variant] for variant in self._variants if variant in self._best)
        return list({proof.folder: proof for proof in best}.values())

    def is_behind(self, earlier: Atlas | None) -> bool:
        return earlier is not None and len(self._best) < earlier.counts["hard"]

    def publish(self, output: OutputFolder) -> Atlas:
        from minesmith.atlas.views import atlas_files

        atlas = self.atlas()
        output.write(atlas_files(atlas, self._proofs(), self._rules))
        return atlas

    def atlas(self) -> Atlas:
        grid = self._variants[0].rule.grid
        sources = dict.fromkeys(text for rule in self._rules.values() for text in rule.sources)
        entries = tuple(map(self._entry, self._variants))
        return Atlas(1, entries, None if is_built_in(grid) else grid_text(grid), tuple(sources))

    def _entry(self, variant: Variant) -> AtlasEntry:
        proof = self._best.get(variant)
        reason = self._easy.get(variant)
        claims = proof.claims if proof else ()
        return AtlasEntry(
            variant.rule.grid.name,
            variant.rule.name,
            None if variant.numbers is None else tuple(sorted(variant.numbers)),
            verdict="hard" if proof else "easy" if reason else "open",
            theorems={theorem: theorem in claims for theorem in NEEDS},
            properties=tuple(claim for claim in claims if claim not in NEEDS),
            proof=proof.folder if proof else None,
            flags_given=proof.needs_flags if proof else None,
            readings=("clues", "counts") if variant.numbers is not None and (proof or reason) else (),
            reason=None if proof else reason or self._tried.get(variant, _NOT_TRIED),
        )
