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
    atlas = read_atlas(folder)
    findings_on = cache(partial(_findings, Path(folder)))
    progress = Progress("checking the atlas")
    faults = {}
    for done, entry in enumerate(atlas.variants):
        progress.update(f"{done} of {len(atlas.variants)} variants")
        try:
            variant = _variant(atlas, entry)
            if entry.verdict != "hard":
                fault = _fault_of_unproved(entry, variant)
            elif entry.proof is None:
                fault = "it names no proof"
            elif fault := _fault_of_proof(entry, variant, findings_on(entry.proof)):
                fault = f"{entry.proof}: {fault}"
        except MinesmithError as error:
            fault = str(error)
        if fault:
            faults[entry.title] = fault
    return AtlasReport(atlas, faults)


def _variant(atlas: Atlas, entry: AtlasEntry) -> Variant:
    grid = parse_grid(atlas.grid_file, INDEX) if atlas.grid_file else BUILT_IN_GRIDS.get(entry.grid)
    if grid is None or grid.name != entry.grid:
        raise InputError(f"the atlas does not say what the grid {entry.grid} is")
    numbers = None if entry.numbers is None else frozenset(entry.numbers)
    return Variant(rule_from(entry.rules, atlas.rule_files, grid, INDEX), numbers)


def referee_script() -> str:
    return Path(referee.__file__).read_text()


def _findings(home: Path, proof: str) -> tuple[referee.Rule, referee.Findings] | str:
    """What the kit's own copy of check.py finds in a proof's folder, or why it refuses."""
    if read_text(home / proof / "check.py") != referee_script():
        return "check.py is not this release's"
    try:
        tile_set = referee.parse_tile_set(lambda name: read_text(home / proof / name))
        return tile_set.rule, referee.check_tile_set(tile_set)
    except (referee.Fault, RecursionError) as fault:
        return str(fault) or "it is refused"


def _fault_of_unproved(entry: AtlasEntry, variant: Variant) -> str | None:
    if entry.claims or entry.proof or entry.flags_given is not None:
        return f"it is {entry.verdict}, and yet it claims a proof"
    if entry.verdict == "easy" and not (entry.reason and entry.reason == why_easy(*variant)):
        return "its reason does not hold"
    return None


def _fault_of_proof(
    entry: AtlasEntry, variant: Variant, checked: tuple[referee.Rule, referee.Findings] | str
) -> str | None:
    if isinstance(checked, str):
        return checked
    rule, findings = checked
    if rule != _as_tables(variant.rule):
        return "the tiles are for another grid or rule"
    shown = {number for clue in findings.clues for number in clue}
    if variant.numbers is not None and not shown <= variant.numbers:
        return f"the tiles show {min(shown - variant.numbers)}"
    for claim in entry.claims if entry.flags_given else [*entry.claims, SELF_EVIDENT]:
        if claim in findings.lacks or claim not in (*referee.THEOREMS, *BOARD_PROPERTIES):
            return f"the tiles do not show `{claim}`"
    return None


@cache
def _as_tables(rule: Rule) -> referee.Rule:
    return referee.parse_rule(rule_tables(rule))
