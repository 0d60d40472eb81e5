"""`check_atlas`: every verdict of an atlas, established again."""

from collections.abc import Callable, Iterable
from functools import cache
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

_Checked = tuple[referee.Rule, referee.Findings]


class AtlasReport(NamedTuple):
    """The faults of an atlas, by the variants' titles. It is true if there is none."""

    atlas: Atlas
    faults: dict[str, str]

    def __bool__(self) -> bool:
        return not self.faults


def check_atlas(folder: PathLike) -> AtlasReport:
    """Check every proof and every reason in an atlas. No script in the folder is run."""

    @cache
    def checked(proof: str) -> _Checked | str:
        if read_text(Path(folder, proof, "check.py")) != referee_script():
            return "check.py is not this release's"
        return refereed(lambda name: read_text(Path(folder, proof, name)))

    def fault_of(entry: AtlasEntry) -> str | None:
        variant = _variant(atlas, entry)
        claims = [*(name for name, holds in entry.theorems.items() if holds), *entry.properties]
        if entry.verdict != "hard":
            if claims or entry.proof:
                return f"it is {entry.verdict}, and yet it claims a proof"
            holds = entry.verdict == "open" or (entry.reason and entry.reason == why_easy(*variant))
            return None if holds else "its reason does not hold"
        if entry.proof is None:
            return "it names no proof"
        fault = hardness_fault(
            checked(entry.proof), variant, claims + [SELF_EVIDENT] * (not entry.flags_given)
        )
        return fault and f"{entry.proof}: {fault}"

    atlas, faults, progress = read_atlas(folder), {}, Progress("checking the atlas")
    for done, entry in enumerate(atlas.variants):
        progress.update(f"{done} of {len(atlas.variants)} variants")
        try:
            if fault := fault_of(entry):
                faults[entry.title] = fault
        except MinesmithError as error:
            faults[entry.title] = str(error)
    return AtlasReport(atlas, faults)


def _variant(atlas: Atlas, entry: AtlasEntry) -> Variant:
    grid = parse_grid(atlas.grid_file, INDEX) if atlas.grid_file else BUILT_IN_GRIDS.get(entry.grid)
    if grid is None or grid.name != entry.grid:
        raise InputError(f"the atlas does not say what the grid {entry.grid} is")
    numbers = None if entry.numbers is None else frozenset(entry.numbers)
    return Variant(rule_from(entry.rules, atlas.rule_files, grid, INDEX), numbers)


def referee_script() -> str:
    return Path(referee.__file__).read_text()


def refereed(read: Callable[[str], str]) -> _Checked | str:
    """What the kit's own copy of check.py finds in some files, or why it refuses them."""
    try:
        tile_set = referee.parse_tile_set(read)
        return tile_set.rule, referee.check_tile_set(tile_set)
    except (referee.Fault, KeyError, RecursionError) as fault:
        return str(fault) or "they are refused"


def hardness_fault(checked: _Checked | str, variant: Variant, claims: Iterable[str]) -> str | None:
    """Why some tiles do not show a variant hard, with these properties and theorems."""
    if isinstance(checked, str):
        return checked
    rule, findings = checked
    if rule != _as_tables(variant.rule):
        return "the tiles are for another grid or rule"
    shown = {number for clue in findings.clues for number in clue}
    if variant.numbers is not None and not shown <= variant.numbers:
        return f"the tiles show {min(shown - variant.numbers)}"
    for claim in claims:
        if claim in findings.lacks or claim not in (*referee.THEOREMS, *BOARD_PROPERTIES):
            return f"the tiles do not show `{claim}`"
    return None


@cache
def _as_tables(rule: Rule) -> referee.Rule:
    return referee.parse_rule(rule_tables(rule))
