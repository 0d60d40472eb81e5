"""Write docs/gallery.md and its pictures from the shipped tile sets, each of which is checked first.

python tools/make_gallery.py
"""

from pathlib import Path

from minesmith import draw
from minesmith.gadgets.check.theorems import BOARD_PROPERTIES, NEEDS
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

What the shipped tile sets prove. `python tools/make_gallery.py` checks each set and writes this page.
A blank says only that [the search](search.md) has not found the tiles. But the rules `parity` and `any` are
easy, and the grids orthogonal and knight are two-colourable, so that no peek can exist there.

```sh
minesmith draw wire junction --rules quad -o quad.svg
```

*Gates* are those in one piece, which make boards smaller.
*Lacks* names the properties that the set's boards need not have.
"""


def row(name, tile_set):
    if tile_set is None:
        return [name, "", *[""] * len(NEEDS), "", ""]
    report, frame = check_tiles(tile_set), tile_set.frame
    kinds = {tile.name.partition("-")[0] for tile in tile_set.tiles}
    return [
        name,
        f"{frame.width}x{frame.height}",
        *("✓" * holds for holds in report.theorems.values()),
        ", ".join(gate for gate in GATES if gate in kinds),
        ", ".join(name for name in BOARD_PROPERTIES if name not in report.properties),
    ]


def table(title, sets):
    heads = [title, "tile", *NEEDS, "gates", "lacks"]
    rows = [heads, ["---"] * len(heads), *(row(name, tile_set) for name, tile_set in sets.items())]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in rows)


def picture(name, tile_set):
    path = f"images/tiles-{name}.svg"
    draw([block_named(tile_set, kind) for kind in ("wire", "junction")], DOCS / path)
    return f"![The wire and the junction: {name}]({path})\n"


def main():
    rules = {name: shipped_tiles(rule_named(name)) for name in built_in_rules() if name != "plain"}
    grids = {name: shipped_tiles(grid) for name, grid in BUILT_IN_GRIDS.items()}
    parts = [INTRODUCTION, "## Rules, on the square grid\n", table("rule", rules)]
    parts += ["## Grids, under the plain rule\n", table("grid", grids), "## Wires and junctions\n"]
    parts += [f"**{name}**\n\n{picture(name, (rules | grids)[name])}" for name in PICTURED]
    write_file(DOCS / "gallery.md", "\n".join(parts))


if __name__ == "__main__":
    main()
