"""The pieces of work in a survey, and the proofs that they give. Each runs by itself on any worker."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import msgspec

from minesmith.atlas.atlas_file import PROOFS
from minesmith.atlas.variants import Variant
from minesmith.gadgets.check.theorems import NEEDS, SELF_EVIDENT
from minesmith.gadgets.search.runner import Search, Work
from minesmith.gadgets.search.sites import Setting
from minesmith.grids.grid import Grid
from minesmith.grids.rule import Rule
from minesmith.support.errors import MinesmithError
from minesmith.support.folders import OutputFolder
from minesmith.support.progress import quietly
from minesmith.support.text import listed
from minesmith.tiles.blocks import diagrams_text
from minesmith.tiles.files import checked_files, read_tiles, tile_files
from minesmith.tiles.images import originals
from minesmith.tiles.lemma import SOUND, check_tile, check_tiles, numbers_shown
from minesmith.tiles.search.find import Attempt, TileOptions
from minesmith.tiles.shipped import ShippedSet
from minesmith.tiles.tile import TileSet, make_tile

# A journal may name no file that is a program, or lies outside its proof's folder.
_FileName = Annotated[str, msgspec.Meta(pattern=r"^(tiles/)?\w[\w+-]*\.(tile|txt|rules|grid)\Z")]


class Proof(msgspec.Struct, frozen=True):
    """A tile set that both checkers accepted, as the files of its folder but check.py."""

    # The name of its rule, the numbers that it shows if that is plain, and its properties and theorems.
    rules: str
    numbers: frozenset[int] | None
    claims: tuple[str, ...]
    size: tuple[int, int]
    # The tiles that are no turned or mirrored image of another.
    originals: tuple[str, ...]
    files: dict[_FileName, str]

    @property
    def folder(self) -> str:
        numbers = map(str, sorted(self.numbers or ()))
        flags = ["flags"] if self.needs_flags else []
        return f"{PROOFS}/" + "-".join([self.rules, *numbers, *flags])

    @property
    def needs_flags(self) -> bool:
        return SELF_EVIDENT not in self.claims

    @property
    def strength(self) -> tuple[bool, int, int]:
        return not self.needs_flags, len(NEEDS.keys() & self.claims), len(self.claims)

    def serves(self, variant: Variant) -> bool:
        is_within = variant.numbers is None or (self.numbers is not None and self.numbers <= variant.numbers)
        return is_within and self.rules == variant.rule.name

    def load(self, grid: Grid) -> TileSet:
        with TemporaryDirectory() as folder:
            OutputFolder(folder, "survey", ()).write(self.files)
            return read_tiles(folder, grid)


class TaskResult(NamedTuple):
    proof: Proof | None
    tried: str = ""
    work: Work = 0


@dataclass(frozen=True, repr=False)
class Task(Search):
    """An attempt at a variant: with some tile sets, if there are any, or else by a search of so much work."""

    variant: Variant
    sets: tuple[ShippedSet | Proof, ...] = ()
    work: int = 0
    seed: int = 0
    without_flags: bool = False

    def __repr__(self) -> str:
        sets = [(one.rules, sorted(one.numbers or ()), one.claims) for one in self.sets]
        game = self.variant.rule.name, Setting(*self.variant)
        return repr((game, sets, self.work, self.seed, self.without_flags))

    def run(self, deadline: float) -> TaskResult:
        with quietly():
            return self._reuse() if self.sets else self._search(deadline)

    def _reuse(self) -> TaskResult:
        for one in self.sets:
            if proof := self._proof_from(one):
                return TaskResult(proof)
        names = dict.fromkeys(one.rules for one in self.sets)
        return TaskResult(None, f"The tiles of {listed(names)} do not serve.")

    def _proof_from(self, source: ShippedSet | Proof) -> Proof | None:
        rule = self.variant.rule
        tile_set = source.load(rule.grid) if isinstance(source, Proof) else source.load()
        return proof_of(under_rule(tile_set, rule))

    def _search(self, deadline: float) -> TaskResult:
        properties = frozenset([SELF_EVIDENT] if self.without_flags else [])
        seconds = max(deadline - time.time(), 0.01)
        options = TileOptions(
            seed=self.seed, seconds=seconds, effort=0, work=self.work, properties=properties
        )
        attempt = Attempt(*self.variant, options)
        attempt.run()
        tried = f"A search of {self.work:,} conflicts lacks {attempt.missing}. {attempt.tried}"
        proof = proof_of(attempt.best.tile_set() if attempt.best else None)
        return TaskResult(proof, "" if proof else tried, attempt.runner.work)

    def confirms(self, result: TaskResult) -> bool:
        """A proof must be, to the letter, that of a shipped set, or what checking its tiles again gives."""
        proof = result.proof
        if proof is None:
            return True
        shipped = (one for one in self.sets if isinstance(one, ShippedSet))
        if any(proof == _claiming(one.claims, _with_own_numbers(one.load())) for one in shipped):
            return True
        try:
            return proof.serves(self.variant) and proof == self._proof_from(proof)
        except MinesmithError:
            return False


def proof_of(tile_set: TileSet | None) -> Proof | None:
    """None unless there is a set, and it proves NP-hardness. Raises MinesmithError if check.py disagrees."""
    if tile_set is None:
        return None
    report = check_tiles(_with_own_numbers(tile_set))
    if not report:
        return None
    checked_files(report)
    return _claiming(report.claims, report.tile_set)


def _with_own_numbers(tile_set: TileSet) -> TileSet:
    """A set of the plain rule is held to the numbers that it shows, and so serves each superset."""
    return replace(tile_set, numbers=numbers_shown(tile_set)) if tile_set.rule.is_plain else tile_set


def _claiming(claims: Sequence[str], tile_set: TileSet) -> Proof:
    """The proof that a set would be if these claims held. Nothing is checked."""
    files = tile_files(tile_set, claims) | {"diagrams.txt": diagrams_text(tile_set)}
    size = tile_set.frame.width, tile_set.frame.height
    return Proof(tile_set.rule.name, tile_set.numbers, tuple(claims), size, tuple(originals(tile_set)), files)


def under_rule(tile_set: TileSet, rule: Rule) -> TileSet | None:
    """The same mines and covered cells with a rule's clues, if every tile but the peeks is still sound."""
    if rule == tile_set.rule:
        return tile_set
    tiles = []
    try:
        frame = replace(tile_set.frame, rule=rule)
        for old in tile_set.tiles:
            layouts = map(old.layout, old.cases)
            tile = make_tile(frame, old.sides, layouts, old.covered, old.peeks, old.name)
            if all(flaw.lacks != SOUND for flaw in check_tile(tile)):
                tiles.append(tile)
            elif not tile.peeks:
                return None
    except MinesmithError:
        return None
    return TileSet(frame, tuple(tiles))
