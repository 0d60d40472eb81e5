"""The figures of each built-in grid and rule: the rule by an example, and the tiles that are shipped."""

from collections.abc import Iterator

from minesmith.figures.options import FigureOptions
from minesmith.figures.paper.checks import require
from minesmith.figures.paper.contents import CaptionedFigure
from minesmith.figures.theorem.passages import in_words
from minesmith.figures.theorem.plates import WIDTH, essential, tile_picture, tile_plates
from minesmith.figures.theorem.rule_plate import rule_scene
from minesmith.grids.background import EMPTY
from minesmith.grids.grid_file import BUILT_IN_GRIDS
from minesmith.grids.rule import PLAIN, Rule
from minesmith.grids.rules.named import built_in_rules, rule_named
from minesmith.tiles.images import originals
from minesmith.tiles.lemma import check_tiles
from minesmith.tiles.shipped import shipped_tiles


def grid_figures(options: FigureOptions) -> Iterator[CaptionedFigure]:
    for grid in BUILT_IN_GRIDS:
        yield from _figures("Grids", grid, f"the {grid} grid", rule_named(grid=grid), options)


def rule_figures(options: FigureOptions) -> Iterator[CaptionedFigure]:
    for name in built_in_rules():
        if name != PLAIN:
            yield from _figures("Rules", f"square-{name}", f"the rule {name}", rule_named(name), options)


def _figures(
    section: str, stem: str, words: str, rule: Rule, options: FigureOptions
) -> Iterator[CaptionedFigure]:
    tile_set = shipped_tiles(rule)
    scene = rule_scene(rule, tile_set.frame.background if tile_set else EMPTY, options.theme, WIDTH)
    caption = (
        f"{words.capitalize()}. {rule.description} The clue of a cell with a dot reads the tinted cells."
    )
    yield CaptionedFigure(section, f"{stem}-rule", caption, scene)
    if tile_set is None:
        return
    report = check_tiles(tile_set)
    require(bool(report), f"the tiles of {words}")
    proved = in_words([theorem for theorem, holds in report.theorems.items() if holds])
    plates = tile_plates(
        [tile_picture(tile_set[name]) for name in originals(essential(tile_set))], options.theme
    )
    for part, scene in plates.items():
        caption = f"Tiles for {words}, cropped. The set proves {proved}."
        yield CaptionedFigure(section, f"{stem}-{part}", caption, scene)
