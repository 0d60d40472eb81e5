"""The proofs of an atlas: tile sets that both checkers accept, and the variants that each serves."""

from dataclasses import dataclass, replace

from minesmith.atlas.atlas_file import PROOFS
from minesmith.atlas.variants import Variant
from minesmith.gadgets.check.theorems import SELF_EVIDENT
from minesmith.grids.rule import Rule
from minesmith.support.errors import MinesmithError
from minesmith.tiles.files import checked_files
from minesmith.tiles.images import originals
from minesmith.tiles.lemma import SOUND, check_tile, check_tiles, numbers_shown
from minesmith.tiles.tile import TileSet, make_tile


@dataclass(frozen=True, repr=False)
class TileProof:
    """A tile set, what it proves, and its folder's files. The set's `numbers` are those that it shows."""

    tile_set: TileSet
    theorems: dict[str, bool]
    properties: tuple[str, ...]
    files: dict[str, str]
    # The tiles that are no turned or mirrored image of another.
    originals: tuple[str, ...]

    @property
    def folder(self) -> str:
        numbers = map(str, sorted(self.tile_set.numbers or ()))
        flags = ["flags"] if self.needs_flags else []
        return f"{PROOFS}/" + "-".join([self.tile_set.rule.name, *numbers, *flags])

    @property
    def needs_flags(self) -> bool:
        return SELF_EVIDENT not in self.properties

    @property
    def strength(self) -> tuple[bool, int, int]:
        return not self.needs_flags, sum(self.theorems.values()), len(self.properties)

    def serves(self, variant: Variant) -> bool:
        shown = self.tile_set.numbers
        is_within = variant.numbers is None or (shown is not None and shown <= variant.numbers)
        return is_within and self.tile_set.rule == variant.rule


def proof_of(tile_set: TileSet) -> TileProof | None:
    """None unless the set proves NP-hardness."""
    if tile_set.rule.is_plain:
        tile_set = replace(tile_set, numbers=numbers_shown(tile_set))
    report = check_tiles(tile_set)
    if not report:
        return None
    return TileProof(
        tile_set, report.theorems, report.properties, checked_files(report), tuple(originals(tile_set))
    )


def under_rule(tile_set: TileSet, rule: Rule) -> TileSet | None:
    """The same mines and covered cells with another rule's clues, if every tile is still sound."""
    tiles = []
    try:
        frame = replace(tile_set.frame, rule=rule)
        for tile in tile_set.tiles:
            layouts = map(tile.layout, tile.cases)
            tiles.append(make_tile(frame, tile.sides, layouts, tile.covered, tile.peeks, tile.name))
            if any(flaw.lacks == SOUND for flaw in check_tile(tiles[-1])):
                if not tile.peeks:
                    return None
                tiles.pop()
    except MinesmithError:
        return None
    return TileSet(frame, tuple(tiles))
