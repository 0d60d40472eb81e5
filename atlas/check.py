"""`check_atlas`: every verdict of an atlas, established again."""

from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from minesmith.atlas.atlas_file import INDEX, Atlas, AtlasEntry, read_atlas
from minesmith.atlas.variants import Variant
from minesmith.checkers import tile_set as referee
from minesmith.gadgets.check.theorems import BOARD_PROPERTIES, SELF_EVIDENT
from minesmith.grids.grid_file import BUILT_IN_GRIDS, parse_grid
from minesmith.grids.rule import Rule
from minesmith.grids.rules.easy import why_easy
from minesmith.grids.rules.named import rule_from
from minesmith.grids.rules.tables import rule_tables
from minesmith.support.errors import InputError, MinesmithError
from minesmith.support.progress import Progress
from minesmith.support.reading import PathLike, read_text


class AtlasReport(NamedTuple):
    """The faults of an atlas, by the variants' titles. It is true if there is none."""

    atlas: Atlas
    faults: dict[str, str]

    def __bool__(self) -> bool:
        return not self.faults


def check_atlas(folder: PathLike) -> AtlasReport:
    """Check every proof and every reason in an atlas. No script in the folder is run."""
    atlas, faults = read_atlas(folder), {}
    findings, progress = cache(partial(_findings, Path(folder))), Progress("checking the atlas")
    for done, entry in enumerate(atlas.variants):
        progress.update(f"{done} of {len(atlas.variants)} variants")
        try:
            variant = _variant(atlas, entry)
            if entry.verdict == "hard":
                fault = _hardness_fault(entry, variant, findings(entry.proof))
            elif any(entry.theorems.values()) or entry.properties or entry.proof:
                fault = f"it is {entry.verdict}, and yet it claims a proof"
            elif entry.verdict == "easy" and (why_easy(*variant) or "") != entry.reason:
                fault = "its reason does not hold"
            else:
                fault = None
        except InputError as error:
            fault = error.cause
        if fault:
            faults[entry.title] = fault
    return AtlasReport(atlas, faults)


def _variant(atlas: Atlas, entry: AtlasEntry) -> Variant:
    grid = parse_grid(atlas.grid_file, INDEX) if atlas.grid_file else BUILT_IN_GRIDS.get(entry.grid)
    if grid is None or grid.name != entry.grid:
        raise InputError(f"the atlas does not say what the grid {entry.grid} is")
    numbers = None if entry.numbers is None else frozenset(entry.numbers)
    return Variant(rule_from(entry.rules, atlas.rule_files, grid, INDEX), numbers)


class _Checked(NamedTuple):
    rule: referee.Rule
    findings: referee.Findings


def _findings(home: Path, proof: str | None) -> _Checked | str:
    """What the kit's own copy of check.py finds in a proof's folder, or why it refuses."""
    if proof is None:
        return "it names no proof"
    try:
        if read_text(home / proof / "check.py") != read_text(referee.__file__):
            return f"{proof}/check.py is not this release's"
        tile_set = referee.parse_tile_set(lambda name: read_text(home / proof / name))
        return _Checked(tile_set.rule, referee.check_tile_set(tile_set))
    except (referee.Fault, MinesmithError, RecursionError) as fault:
        return f"{proof}: {fault}"


def _hardness_fault(entry: AtlasEntry, variant: Variant, checked: _Checked | str) -> str | None:
    if isinstance(checked, str):
        return checked
    if checked.rule != _as_tables(variant.rule):
        return f"{entry.proof} is for another grid or rule"
    shown = {number for clue in checked.findings.clues for number in clue}
    if variant.numbers is not None and not shown <= variant.numbers:
        return f"the tiles of {entry.proof} show {min(shown - variant.numbers)}"
    claims = [*(name for name, holds in entry.theorems.items() if holds), *entry.properties]
    for claim in claims + ([] if entry.flags_given else [SELF_EVIDENT]):
        if claim in checked.findings.lacks or claim not in (*referee.THEOREMS, *BOARD_PROPERTIES):
            return f"{entry.proof} does not show `{claim}`"
    return None


@cache
def _as_tables(rule: Rule) -> referee.Rule:
    return referee.parse_rule(rule_tables(rule))
