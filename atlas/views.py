"""An atlas's files. Its chart is shown on a page that needs no script, as a figure and as a LaTeX table."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

import msgspec

from minesmith.atlas.atlas_file import INDEX, Atlas, AtlasEntry
from minesmith.atlas.check import referee_script
from minesmith.atlas.tasks import Proof
from minesmith.atlas.variants import title_of
from minesmith.figures.render.formats import rendered
from minesmith.figures.scene import legend
from minesmith.figures.scene.marks import Bounds, Mark, shape, text
from minesmith.figures.scene.scene import Scene, scene_of, stacked
from minesmith.figures.templates import filled
from minesmith.grids.rule import PLAIN, Rule
from minesmith.grids.rules.named import built_in_rules
from minesmith.support.text import defined
from minesmith.tiles.files import tile_path

# Rows have the sets of numbers below this, and columns those of the others.
_FIRST_ACROSS = 4
_NONE = "none"
# In points.
_CELL = 9.5
_LABEL = 6.5
_LETTER_WIDTH = 0.55 * _LABEL
_RULE = "#909090"


class _Look(NamedTuple):
    letter: str
    colour: str
    words: str


_LOOKS = {
    "unflagged": _Look("H", "#5b9bd5", "NP-complete, with no flag given"),
    "hard": _Look("h", "#c3dcf3", "NP-complete, with flags given"),
    "easy": _Look("P", "#f6c15b", "in P"),
    "open": _Look("?", "#ffffff", "open"),
}


class _Chart(NamedTuple):
    # What the rows are, and what the columns are.
    down: str
    across: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Mapping[tuple[str, str], AtlasEntry]

    def entries(self, row: str) -> list[AtlasEntry | None]:
        return [self.cells.get((row, column)) for column in self.columns]

    def transposed(self) -> "_Chart":
        cells = {(column, row): entry for (row, column), entry in self.cells.items()}
        return _Chart(self.across, self.down, self.columns, self.rows, cells)


def atlas_files(atlas: Atlas, proofs: Sequence[Proof], rules: Mapping[str, Rule]) -> dict[str, str | bytes]:
    chart = _chart(atlas)
    # Number sets have twice as many columns as rows, and a page is upright.
    printed = chart.transposed() if atlas.is_of_numbers else chart
    figure = _figure(printed)
    key = defined({look.letter: look.words for look in _LOOKS.values()})
    by_size = groupby(atlas.variants, key=lambda entry: len(entry.numbers or ()))
    page = filled(
        "atlas.html",
        atlas=atlas,
        looks=_LOOKS,
        chart=chart,
        ranks=[list(rank) for _, rank in by_size][::-1],
        proofs=proofs,
        rules=rules,
        anchor=_anchor,
        title_of=title_of,
        tile_path=tile_path,
    )
    files: dict[str, str | bytes] = {
        INDEX: msgspec.json.format(msgspec.json.encode(atlas, order="deterministic"), indent=1) + b"\n",
        "index.html": page,
        "atlas.svg": rendered(figure, ".svg"),
        "atlas.pdf": rendered(figure, ".pdf"),
        "atlas-figure.tex": rendered(figure, ".tex"),
        "atlas-table.tex": filled("atlas-table.tex", atlas=atlas, looks=_LOOKS, chart=printed, key=key),
    }
    for proof in proofs:
        files |= {f"{proof.folder}/{name}": text for name, text in proof.files.items()}
        files[f"{proof.folder}/check.py"] = referee_script()
    return files


def _anchor(entry: AtlasEntry) -> str:
    return quote(entry.proof or entry.title, safe="").replace("%", "_")


def _chart(atlas: Atlas) -> _Chart:
    cells = {_place(entry): entry for entry in atlas.variants}
    rows, columns = (list(dict.fromkeys(labels)) for labels in zip(*cells, strict=True))
    if atlas.is_of_numbers:
        return _Chart(f"numbers below {_FIRST_ACROSS}", "the other numbers", rows, columns, cells)
    rows.sort(key=lambda name: (name != PLAIN, name))
    columns.sort(key=lambda name: (name != _NONE, name))
    return _Chart("rule on clues", "rule on mines", rows, columns, cells)


def _place(entry: AtlasEntry) -> tuple[str, str]:
    if entry.numbers is not None:
        low = "".join(str(number) for number in entry.numbers if number < _FIRST_ACROSS)
        high = "".join(str(number) for number in entry.numbers if number >= _FIRST_ACROSS)
        return low or _NONE, high or _NONE
    parts = entry.rules.split("+")
    on_mines = [name for name in parts if name in built_in_rules() and built_in_rules()[name].forbids]
    return "+".join(name for name in parts if name not in on_mines) or PLAIN, "+".join(on_mines) or _NONE


def _figure(chart: _Chart) -> Scene:
    width = max(_CELL, 2 + _LETTER_WIDTH * max(map(len, chart.columns)))
    xs = {column: (index + 0.5) * width for index, column in enumerate(chart.columns)}
    ys = {row: (index + 0.5) * _CELL for index, row in enumerate(chart.rows)}
    box = Bounds(-width / 2, -_CELL / 2, width / 2, _CELL / 2).corners()
    marks: list[Mark] = [text(column, (x, -_CELL / 2), _LABEL) for column, x in xs.items()]
    marks += [text(row, (-3, y), _LABEL, anchor="end") for row, y in ys.items()]
    marks.append(text(chart.across, (width * len(xs) / 2, -1.7 * _CELL), _LABEL, face="italic"))
    marks.append(text(chart.down, (-3, -1.7 * _CELL), _LABEL, face="italic", anchor="end"))
    key = []
    for name, look in _LOOKS.items():
        places = [(xs[x], ys[y]) for (y, x), entry in chart.cells.items() if entry.look == name]
        if places:
            marks.append(shape(box, places, fill=look.colour, stroke=_RULE, width=0.3, role=name))
            marks.append(text(look.letter, places, _LABEL))
            key.append(legend.entry([legend.swatch(look.colour)], f"{look.letter}: {look.words}"))
    table = scene_of(marks)
    return stacked([table, *legend.paragraphs([key], max(table.width, 200))])
