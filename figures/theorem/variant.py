"""One variant's own part of a paper: its subsection, its row of the results, its tables and its plates."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from minesmith.figures.board.gadget_notes import equation_text
from minesmith.figures.board.neighbourhood import neighbourhoods
from minesmith.figures.render.tex_text import tex_text
from minesmith.figures.scene.scene import Scene
from minesmith.figures.scene.theme import Theme
from minesmith.figures.theorem.passages import in_words, passage
from minesmith.figures.theorem.plates import WIDTH, TilePicture, essential, tile_picture, tile_plates
from minesmith.figures.theorem.rule_plate import rule_scene, unlike_cells
from minesmith.gadgets.check.theorems import BALANCED, BOARD_PROPERTIES, NEEDS, PEEK, SELF_EVIDENT
from minesmith.gadgets.standard import SIDES
from minesmith.grids.grid_file import SQUARE
from minesmith.grids.rules.number_sets import numbers_text
from minesmith.support.text import counted
from minesmith.tiles.images import originals
from minesmith.tiles.lemma import TileReport
from minesmith.tiles.tile import Tile, TileSet

_MOST_ROWS = 32


def variant_name(tile_set: TileSet) -> str:
    """A word for labels and files, such as `square-liar` or `square-0-3`."""
    numbers = "" if tile_set.numbers is None else numbers_text(tile_set.numbers)
    words = f"{tile_set.grid.name} {'' if tile_set.rule.is_plain else tile_set.rule.name} {numbers}"
    return "-".join(re.findall("[a-z0-9]+", words.lower())) or "variant"


@dataclass(frozen=True)
class PaperVariant:
    """A checked tile set, under the word that names its labels and files."""

    report: TileReport
    name: str
    theme: Theme

    @property
    def proved(self) -> list[str]:
        return [theorem for theorem, holds in self.report.theorems.items() if holds]

    @cached_property
    def where(self) -> str:
        """The variant as a sentence names it, such as "on the hex grid under the rule liar"."""
        tiles = self.report.tile_set
        rule = "" if tiles.rule.is_plain else f" under the rule {tex_text(tiles.rule.name)}"
        numbers = "" if tiles.numbers is None else f" with the numbers {self._numbers}"
        return f"on the {tex_text(tiles.grid.name)} grid{rule}{numbers}"

    @property
    def _numbers(self) -> str:
        return numbers_text(self.report.tile_set.numbers or ()).replace("-", "--").replace(",", ", ")

    @property
    def _heading(self) -> str:
        return "The " + self.where.removeprefix("on the square grid under the ").removeprefix("on the ")

    @cached_property
    def tiles(self) -> TileSet:
        """The tiles that the proof uses."""
        return essential(self.report.tile_set)

    @cached_property
    def _families(self) -> dict[str, list[str]]:
        return originals(self.tiles)

    @cached_property
    def _pictures(self) -> list[TilePicture]:
        return [tile_picture(self.report.tile_set[name]) for name in self._families]

    @cached_property
    def _tile_plates(self) -> dict[str, Scene]:
        return tile_plates(self._pictures, self.theme)

    def plates(self) -> dict[str, Scene]:
        """Its figures, by the names of their files."""
        frame = self.report.tile_set.frame
        scenes = {"rule": rule_scene(frame.rule, frame.background, self.theme, WIDTH), **self._tile_plates}
        return {f"{self.name}-{part}": scene for part, scene in scenes.items()}

    def result_row(self) -> str:
        tiles = self.report.tile_set
        words = [tex_text(tiles.grid.name)] if tiles.rule.is_plain or tiles.grid != SQUARE else []
        words += [] if tiles.rule.is_plain else [tex_text(tiles.rule.name)]
        words += [] if tiles.numbers is None else [self._numbers]
        marks = [
            "L" if theorem in self.report.lean else r"$\bullet$" if holds else "--"
            for theorem, holds in self.report.theorems.items()
        ]
        counter = "yes" if BALANCED in self.report.properties else "--"
        return " & ".join([rf"{', '.join(words)} (\ref{{ms:{self.name}}})", *marks, counter]) + r"\\"

    def subsection(self) -> str:
        frame, claims = self.report.tile_set.frame, [passage(f"claim {one}") for one in self.proved]
        figures = [rf"\ref{{ms:{self.name}:{part}}}" for part in self._tile_plates]
        return passage(
            "variant",
            name=self.name,
            heading=self._heading,
            rule=self._rule_words(),
            rule_caption=" ".join(self._rule_caption()),
            where=self.where[0].upper() + self.where[1:],
            claims="; ".join(claims),
            positions=", ".join(self._promises()),
            translations=f"$({frame.width},0)$ and $({frame.shear},{frame.height})$",
            background=rf"is in Figure~\ref{{ms:{self.name}:rule}}"
            if frame.background.has_flags
            else "has no flags",
            count=str(len(self._pictures)),
            figures=f"Figure{'s' * (len(figures) > 1)}~{in_words(figures)}",
            properties=self._properties(),
            theorems=f"Theorem{'s' * (len(claims) > 1)}~"
            + in_words([rf"\ref{{ms:{t}}}" for t in self.proved]),
            unproved=self._unproved(),
            plates="\n".join(self._figures()),
        )

    def _rule_words(self) -> str:
        rule = self.report.tile_set.rule
        return tex_text(rule.description) + " A cell is coloured if $x+y$ is odd." * _is_chequered(
            self.report
        )

    def _rule_caption(self) -> Iterator[str]:
        rule = self.report.tile_set.rule
        yield "The clue of a cell with a dot reads the tinted cells."
        if len(unlike_cells(rule)) > 1:
            yield "The variant repeats after {} and {}.".format(*map(counted, rule.period, ("column", "row")))
        if any(len(codes) > 1 for codes in rule.clue_sets):
            yield "In the layout each safe cell shows the least clue that it may."
        if any(len(clue) > 1 for clue in rule.clues):
            yield "Several numbers in a cell are one clue."
        if any(rule.bans):
            yield "In the examples of forbidden patterns, a grey cell without a mine is safe."

    def _promises(self) -> Iterator[str]:
        properties = self.report.properties
        yield "with or without a counter" if BALANCED in properties else "without a counter"
        if self.report.tile_set.numbers is not None:
            yield f"in which no safe cell of any layout can show a number other than {self._numbers}"
        if SELF_EVIDENT in properties:
            yield "even if the clues must prove every flag"

    def _properties(self) -> str:
        report = self.report
        held = [f"are {in_words(report.properties)}"] if report.properties else []
        held += ["include a peek"] if self._has_peek else []
        return f"They {', and '.join(held)}." if held else ""

    @property
    def _has_peek(self) -> bool:
        return any(tile.kind == PEEK for tile in self.report.tile_set.tiles)

    def _unproved(self) -> str:
        lacking = [name for name in BOARD_PROPERTIES if name not in self.report.properties]
        faults = [f"are not shown to be {in_words(lacking, 'or')}"] if lacking else []
        faults += [] if self._has_peek else ["include no peek"]
        if len(self.proved) == len(NEEDS):
            return ""
        return f"These tiles {', and '.join(faults)}, so we claim nothing about the other problems here."

    def _figures(self) -> Iterator[str]:
        peeks = " ".join(_peek_words(one.tile) for one in self._pictures if one.tile.peeks)
        for index, part in enumerate(self._tile_plates, 1):
            caption = f"{self._heading}: the tiles{', continued' * (index > 1)}."
            caption += f" {peeks}" * (index == len(self._tile_plates))
            yield passage("plate", plate=f"{self.name}-{part}", label=f"{self.name}:{part}", caption=caption)

    def tables(self) -> str:
        """Its part of the appendix."""
        rule = self.report.tile_set.rule
        steps = [
            rf"\par The clue at {_cells(cells, ' or ')} reads the cells at the steps "
            f"{_cells(rule.tables[rule.kind(*cells[0])].steps, ', ')}."
            for cells in neighbourhoods(rule)
        ]
        steps.insert(
            0, "The variant repeats after {} and {}.".format(*map(counted, rule.period, ("column", "row")))
        )
        tables = [_table(picture, self._families[picture.tile.name]) for picture in self._pictures]
        return passage(
            "tables", name=self.name, heading=self._heading, steps="\n".join(steps), tables="\n".join(tables)
        )


def _is_chequered(report: TileReport) -> bool:
    rule = report.tile_set.rule
    return any(rule.shades) and all(rule.shade((x, y)) == (x + y) % 2 for x, y in rule.kinds)


def _cells(cells: Iterable[tuple[int, int]], joint: str) -> str:
    return joint.join(f"$({x},{y})$" for x, y in cells)


def _peek_words(tile: Tile) -> str:
    """What each peek cell shows."""
    rule, sentences = tile.frame.rule, []
    for level, cell in enumerate(tile.peeks):
        shown = {
            case.row[1]: rule.shows(cell, tile.layout(case)) for case in tile.cases if case.row[0] == level
        }
        low, high = (" or ".join(map(rule.clue_text, sorted(shown[value]))) for value in (0, 1))
        sentences.append(f"for $g={level}$ it shows {low} if $z=0$ and {high} if $z=1$")
    return f"One ringed cell of {tex_text(tile.name)} is safe: {'; '.join(sentences)}."


def _table(picture: TilePicture, images: Sequence[str]) -> str:
    tile, cases = picture.tile, picture.cases
    ports = ", ".join(
        f"{tex_text(port)} {SIDES[side]}" for port, side in zip(tile.port_names, tile.sides, strict=True)
    )
    totals = sorted({len(tile.flags) + len(case.mines) for case in tile.cases})
    words = rf"\textbf{{{tex_text(tile.name)}}} ({ports}). "
    words += f"The picture begins at {_cells([picture.window.corner], '')}. "
    words += f"Mines in the tile: {in_words([*map(str, totals)], 'or')}."
    if images:
        words += f" Turned or mirrored, it gives {in_words([*map(tex_text, images)])}."
    rows = [[*map(str, row)] for row in cases.rows[:_MOST_ROWS]] + [[r"\dots"]] * (
        len(cases.rows) > _MOST_ROWS
    )
    head = [rf"\textit{{{tex_text(column)}}}" for column in cases.columns]
    inner = len(head) - len(tile.ports)
    tabulars = [_tabular("c" * len(tile.ports) + "|" * bool(inner) + "c" * inner, head, rows)]
    if cases.equations:
        equations = [[tex_text(equation_text(equation))] for equation in cases.equations]
        tabulars.append(_tabular("l", ["covered cells = clue $-$ flags"], equations))
    return passage("table", words=words, tabulars="\\qquad\n".join(tabulars))


def _tabular(columns: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = "".join(f"{' & '.join(row)}\\\\\n" for row in rows)
    return f"\\begin{{tabular}}[t]{{{columns}}}\n{' & '.join(head)}\\\\\\hline\n{lines}\\end{{tabular}}"
