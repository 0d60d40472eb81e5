"""Write docs/gallery.md and its pictures from the shipped tile sets, each of which is checked first.

python tools/make_gallery.py
"""

from collections import defaultdict
from pathlib import Path

from minesmith import draw
from minesmith.gadgets.check.theorems import BOARD_PROPERTIES
from minesmith.grids.grid_file import BUILT_IN_GRIDS
from minesmith.grids.rules.named import built_in_rules, rule_named
from minesmith.support.writing import write_file
from minesmith.tiles.lemma import check_tiles
from minesmith.tiles.named import block_named
from minesmith.tiles.shipped import shipped_tiles

DOCS = Path(__file__).resolve().parents[1] / "docs"
PICTURED = ("square", "hex", "cairo", "knight", "liar", "quad", "pair")
GATES = ("and", "adder", "crossover")
INTRODUCTION = """\
# Gallery

`python tools/make_gallery.py` checks each shipped tile set and writes this page. [The search](search.md) may
yet find better ones. But the rules `parity` and `any` are easy, and the grids orthogonal and knight are
two-colourable, so that no peek can exist there.

```sh
minesmith draw wire junction --rules quad -o quad.svg
```

Rules are on the square grid, and grids have the plain rule. Each line gives the size of a tile, the gates
that the set has in one piece, which make boards smaller, and the properties that it lacks.
"""


def line(name, report):
    tile_set = report.tile_set
    kinds = {tile.name.partition("-")[0] for tile in tile_set.tiles}
    gates = ", ".join(f"`{gate}`" for gate in GATES if gate in kinds)
    lacks = " or ".join(one for one in BOARD_PROPERTIES if one not in report.properties)
    remarks = (gates and f"; has {gates}") + (lacks and f"; not {lacks}")
    return f"- **{name}**: {tile_set.frame.width}x{tile_set.frame.height}{remarks}\n"


def sections(sets):
    """One for each choice of theorems that some set proves, the longest first."""
    lines = defaultdict(str)
    for name, tile_set in sets.items():
        report = check_tiles(tile_set)
        lines[tuple(theorem for theorem, holds in report.theorems.items() if holds)] += line(name, report)
    return [
        f"## Sets that prove {', '.join(proved)}\n\n{lines[proved]}" for proved in sorted(lines, reverse=True)
    ]


def picture(name, tile_set):
    path = f"images/tiles-{name}.svg"
    draw([block_named(tile_set, kind) for kind in ("wire", "junction")], DOCS / path)
    return f"![The wire and the junction: {name}]({path})\n"


def main():
    rules = {name: shipped_tiles(rule_named(name)) for name in built_in_rules() if name != "plain"}
    grids = {name: shipped_tiles(grid) for name, grid in BUILT_IN_GRIDS.items()}
    sets = {name: tile_set for name, tile_set in (grids | rules).items() if tile_set}
    parts = [INTRODUCTION, *sections(sets), "## Wires and junctions\n"]
    parts += [f"**{name}**\n\n{picture(name, sets[name])}" for name in PICTURED]
    write_file(DOCS / "gallery.md", "\n".join(parts))


if __name__ == "__main__":
    main()
