"""What a survey has found so far. It is written to the atlas's folder as it comes."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from minesmith.atlas.atlas_file import INDEX, PROOFS, Atlas, AtlasEntry, Step, atlas_text, read_atlas
from minesmith.atlas.proofs import TileProof, proof_of
from minesmith.atlas.tasks import Task, TaskResult
from minesmith.atlas.variants import Variant
from minesmith.gadgets.check.theorems import NEEDS
from minesmith.grids.grid_file import grid_text, is_built_in
from minesmith.grids.rules.easy import why_easy
from minesmith.support.errors import InputError, MinesmithError
from minesmith.support.folders import OutputFolder
from minesmith.support.inputs import inputs_protected
from minesmith.support.reading import PathLike
from minesmith.tiles.files import read_tiles

_WRITTEN = (INDEX, "index.html", "atlas.svg", "atlas.pdf", "atlas-*.tex", f"{PROOFS}/**/*")
_NOT_TRIED = "No set at hand serves, and no search was made."


class Ledger:
    """The proofs, the reasons and the failed searches of one family of variants."""

    def __init__(self, variants: Sequence[Variant], folder: PathLike, force: bool) -> None:
        self.variants = variants
        self._folder = OutputFolder(folder, "survey", _WRITTEN, force, adds=True)
        self._easy = {variant: reason for variant in variants if (reason := why_easy(*variant))}
        self._best: dict[Variant, TileProof] = {}
        self._unwritten: list[TileProof] = []
        # For each round, the sets of numbers for which its search found no tiles without given flags.
        self._still_flagged: dict[int, list[frozenset[int]]] = {}
        self._tried: dict[Variant, str] = {}
        self._steps: dict[str, Step] = {}
        self._steps |= self._earlier_steps(force)

    @property
    def proofs(self) -> list[TileProof]:
        """Those that are the best of some variant, in the order of the variants."""
        best = (self._best[variant] for variant in self.variants if variant in self._best)
        return list({proof.folder: proof for proof in best}.values())

    @property
    def unsettled(self) -> int:
        return len(self.variants) - len(self._easy) - len(self._best)

    def needs(self, task: Task) -> bool:
        """Whether a task could tell anything new."""
        best = self._best.get(task.variant)
        if task.without_flags:
            numbers, failed = task.variant.numbers, self._still_flagged.get(task.round, [])
            is_hopeless = numbers is not None and any(numbers <= other for other in failed)
            return best is not None and best.needs_flags and not is_hopeless
        return best is None and task.variant not in self._easy

    def add(self, proof: TileProof) -> None:
        for variant in filter(proof.serves, self.variants):
            if variant in self._easy:
                raise MinesmithError(f"{variant.title} is found both hard and easy, so a check has a fault")
            if variant not in self._best or proof.strength > self._best[variant].strength:
                self._best[variant] = proof
        if any(proof is best for best in self._best.values()):
            self._unwritten.append(proof)

    def record(self, task: Task, outcome: TaskResult) -> None:
        self._take(task, outcome)
        self.save()

    def recall(self, task: Task) -> bool:
        """Take an earlier run's result of a task, if it has one. Its proof is checked again."""
        step = self._steps.get(task.key)
        proof = None
        if step and step.proof:
            # The folder is this survey's output, and not an input that must be left alone.
            with suppress(MinesmithError), inputs_protected():
                proof = proof_of(read_tiles(self._folder.path / step.proof, rules=task.variant.rule))
        if step is None or (step.proof and not (proof and proof.serves(task.variant))):
            return False
        self._take(task, TaskResult(proof, step.tried))
        return True

    def _take(self, task: Task, outcome: TaskResult) -> None:
        self._steps[task.key] = Step(outcome.proof.folder if outcome.proof else None, outcome.tried)
        if outcome.proof:
            self.add(outcome.proof)
        elif task.candidates:
            self._tried.setdefault(task.variant, outcome.tried)
        elif not task.without_flags:
            self._tried[task.variant] = outcome.tried
        elif task.variant.numbers is not None:
            self._still_flagged.setdefault(task.round, []).append(task.variant.numbers)

    def save(self, pages: dict[str, str | bytes] | None = None) -> None:
        """Write the new proofs together with the verdicts that name them."""
        files: dict[str, str | bytes] = {
            f"{proof.folder}/{name}": text for proof in self._unwritten for name, text in proof.files.items()
        }
        self._folder.write(files | {INDEX: atlas_text(self._atlas())} | (pages or {}))
        self._unwritten.clear()

    def publish(self) -> Atlas:
        """Write the page and the figures too."""
        from minesmith.atlas.page import atlas_page
        from minesmith.atlas.print_files import print_files

        atlas = self._atlas()
        self.save({"index.html": atlas_page(atlas, self.proofs), **print_files(atlas)})
        return atlas

    def _atlas(self) -> Atlas:
        grid = self.variants[0].rule.grid
        sources = dict.fromkeys(text for variant in self.variants for text in variant.rule.sources)
        entries = tuple(map(self._entry, self.variants))
        return Atlas(1, entries, None if is_built_in(grid) else grid_text(grid), tuple(sources), self._steps)

    def _entry(self, variant: Variant) -> AtlasEntry:
        rule, proof = variant.rule, self._best.get(variant)
        numbers = None if variant.numbers is None else tuple(sorted(variant.numbers))
        if proof is None and variant not in self._easy:
            reason = self._tried.get(variant, _NOT_TRIED)
            return AtlasEntry(
                rule.grid.name, rule.name, numbers, "open", dict.fromkeys(NEEDS, False), reason=reason
            )
        return AtlasEntry(
            rule.grid.name,
            rule.name,
            numbers,
            verdict="hard" if proof else "easy",
            theorems=proof.theorems if proof else dict.fromkeys(NEEDS, False),
            properties=proof.properties if proof else (),
            proof=proof.folder if proof else None,
            flags_given=proof.needs_flags if proof else None,
            readings=() if numbers is None else ("clues", "counts"),
            reason=self._easy.get(variant),
        )

    def _earlier_steps(self, force: bool) -> dict[str, Step]:
        """The searches of the atlas in the folder, which may have no other variants than these."""
        if not Path(self._folder.path, INDEX).exists():
            return {}
        try:
            earlier, now = read_atlas(self._folder.path), self._atlas()
            names = {(entry.grid, entry.title) for entry in now.variants}
            is_part = all((entry.grid, entry.title) in names for entry in earlier.variants)
            if (
                not is_part
                or earlier.grid_file != now.grid_file
                or set(earlier.rule_files) - set(now.rule_files)
            ):
                cause = "it holds an atlas of other variants: choose another folder, or give --force"
                raise InputError(cause, str(self._folder.path))
        except InputError:
            if not force:
                raise
            return {}
        return earlier.steps
