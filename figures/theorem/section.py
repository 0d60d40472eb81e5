"""`theorem.tex`: the statements that a tile set proves, their proofs, and its pictures."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from minesmith.figures.render.compact_tikz import compact_picture
from minesmith.figures.render.tex_text import tex_text
from minesmith.figures.scene.scene import Scene, flowed, paragraph, stacked
from minesmith.figures.theorem.diagrams import block_kind, diagram_scene
from minesmith.figures.theorem.plates import tile_scene, worked_example
from minesmith.gadgets.check.theorems import BALANCED, BOARD_PROPERTIES, NEEDS, PEEK, SELF_EVIDENT
from minesmith.gadgets.standard import SIDES
from minesmith.grids.tiling import Grid
from minesmith.support.text import counted
from minesmith.tiles.blocks import Blocks
from minesmith.tiles.diagrams import Diagram
from minesmith.tiles.images import originals
from minesmith.tiles.lemma import TileReport, largest_number, shown_by
from minesmith.tiles.tile import Tile

_RELATIONS = {
    "wire": "$a=b$",
    "curve": "$a=b$",
    "inverter": r"$a=\neg b$",
    "splitter": "$a=b=c$",
    "terminal": "$a$ is free",
    "constant": "$a=1$",
    "junction": "exactly one of $a$, $b$ and $c$ is 1",
    "and": r"$c=a\wedge b$",
    "adder": r"$c=a\oplus b$",
    "crossover": "$a=b$ and $c=d$",
    "peek": "$g$ and $z$ are free",
}
_UNPROVED = {"count": "counting", "inference": "inference", "pspace": "play"}
_DIAGRAM_UNIT = 20.0
_WIDTH = 468.0
_HEIGHT = 560.0


@cache
def _passages() -> dict[str, str]:
    """The passages of the section's text. Each follows a line `%%% NAME` of the template."""
    _, *parts = re.split(r"(?m)^%%% (.*)\n", Path(__file__).with_name("section.tex").read_text())
    return dict(zip(parts[::2], parts[1::2], strict=True))


def section_text(report: TileReport) -> str:
    """A LaTeX section for a set that proves NP-hardness. It compiles alone, and can be `\\input`."""
    tile_set, frame = report.tile_set, report.tile_set.frame
    blocks, families = Blocks(tile_set), originals(tile_set)
    diagrams, example = blocks.diagrams(), worked_example(blocks)
    proved = [theorem for theorem, holds in report.theorems.items() if holds]
    has_peek, formula = "pp" in proved, tex_text(example.formula)
    spans = [[1 + one.reach[axis] + one.reach[axis + 2] for one in diagrams] for axis in (0, 1)]
    fields = {
        "grid": tex_text(frame.grid.name),
        "period": _period(frame.grid),
        "neighbours": "\n".join(_neighbour_rows(frame.grid)),
        "counter": "with or without a counter" if BALANCED in report.properties else "without a counter",
        "largest": str(max(map(largest_number, tile_set.tiles))),
        "evident": ", and whose flags follow from their numbers" if SELF_EVIDENT in report.properties else "",
        "statements": "".join(_passages()[f"statement {theorem}"] for theorem in proved).strip(),
        "unproved": _unproved(report),
        "pictures": str(len(families)),
        "width": str(frame.width),
        "height": str(frame.height),
        "shear": str(frame.shear),
        "cells": str(len(frame.cells)),
        "collar": counted(frame.collar, "step"),
        **{name: _verdict(report, name) for name in BOARD_PROPERTIES},
        "recipes": "".join(_passages()[f"recipe {name}"] for name in _recipes(diagrams)).strip(),
        "block": r"${}\times{}$".format(*(max(span, default=1) for span in spans)),
        "with peeks": " and some pairs of signals joined by peeks" if has_peek else "",
        "ties and peeks": "ties, and its peeks" if has_peek else "ties",
        "peek row": ", and a peek is a row like a gate's, with no result" if has_peek else "",
        "proofs": "\n".join(_proofs(proved)),
        "diagrams": _diagram_plate(diagrams),
        "example": _plate(example.scene, _passages()["example"].replace("<<formula>>", formula)),
        "tiles": "\n".join(_tile_plate(tile_set[name], images) for name, images in families.items()),
    }
    return re.sub("<<([a-z -]+)>>", lambda field: fields[field[1]], _passages()["opening"])


def _period(grid: Grid) -> str:
    columns, rows = grid.period
    if columns == rows == 1:
        return "Every cell has the steps of the cell $(0,0)$."
    return rf"The cell $(x,y)$ has the steps of $(x\bmod {columns},\,y\bmod {rows})$."


def _neighbour_rows(grid: Grid) -> Iterator[str]:
    for (x, y), steps in zip(grid.kinds, grid.steps, strict=True):
        yield rf"$({x},{y})$ & \raggedright {' '.join(f'$({dx},{dy})$' for dx, dy in steps)}\tabularnewline"


def _verdict(report: TileReport, name: str) -> str:
    lacking = [tex_text(flaw.tile) for flaw in report.flaws if flaw.lacks == name]
    return rf"\emph{{It fails for {_in_words(lacking)}.}}" if lacking else r"\emph{All our tiles have it.}"


def _unproved(report: TileReport) -> str:
    subjects = [subject for theorem, subject in _UNPROVED.items() if not report.theorems[theorem]]
    if not subjects:
        return ""
    lacks = [f"are not all {name}" for name in NEEDS["pspace"] if name not in (*report.properties, PEEK)]
    if all(tile.kind != PEEK for tile in report.tile_set.tiles):
        lacks.append("include no peek")
    reason = f"since the tiles {_in_words(lacks)}"
    return rf"\noindent Nothing is claimed about {_in_words(subjects, 'or')}, {reason}."


def _in_words(words: list[str], joint: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if words[1:] else words[0]


def _proofs(proved: Iterable[str]) -> Iterator[str]:
    for theorem in proved:
        if theorem == "solvable":
            yield _passages()["silent moves"]
        yield _passages()[f"proof {theorem}"]


def _is_a_move(diagram: Diagram) -> bool:
    """Whether it is one block with a port led to another side."""
    return sum(block_kind(block) != "curve" for block in diagram.table.values()) == 1


def _recipes(diagrams: Iterable[Diagram]) -> dict[str, Diagram]:
    """The first diagram of each kind that is made of other kinds, by the name of its passage."""
    recipes: dict[str, Diagram] = {}
    for diagram in diagrams:
        if not _is_a_move(diagram):
            kind, parts = str(block_kind(diagram)), set(map(block_kind, diagram.table.values()))
            of = "" if kind != "adder" else " of junctions" if "junction" in parts else " of ands"
            recipes.setdefault(kind + of, diagram)
    return recipes


def _plate(scene: Scene, words: str) -> str:
    """A figure beneath its words, small enough for a page."""
    scene = scene.scaled(min(1, _HEIGHT / scene.height))
    return f"\\plate\n{compact_picture(scene)}\\captioned{{{words}}}"


def _diagram_plate(diagrams: list[Diagram]) -> str:
    move = next(filter(_is_a_move, diagrams), None)
    shown = {"a port led round a corner": move} if move else {}
    shown |= {str(block_kind(diagram)): diagram for diagram in _recipes(diagrams).values()}
    panels = [
        stacked([diagram_scene(diagram.table, _DIAGRAM_UNIT), paragraph(title, 70)], 1)
        for title, diagram in shown.items()
    ]
    words = _passages()["diagrams"].replace("<<count>>", str(len(diagrams)))
    return _plate(flowed(panels, _WIDTH, 14), words) if panels else ""


def _tile_plate(tile: Tile, images: list[str]) -> str:
    ports = ", ".join(f"${port}$ {SIDES[side]}" for port, side in zip(tile.ports, tile.sides, strict=True))
    counts = sorted({len(tile.flags) + len(case.mines) for case in tile.cases})
    words = (
        rf"\textbf{{{tex_text(tile.name)}}} ({ports}): {_RELATIONS.get(tile.kind or '', 'see the table')}. "
    )
    words += f"Mines in the tile: {_in_words([*map(str, counts)], 'or')}."
    for guard, (x, y) in enumerate(tile.peeks):
        told = {case.row[1]: number for number, case in shown_by(tile, (x, y)).items()}
        words += (
            f" For $g={guard}$, the ringed cell $({x},{y})$ shows {told[0]} if $z=0$ and {told[1]} if $z=1$."
        )
    if images:
        words += f" Turned or mirrored, it gives {_in_words([*map(tex_text, images)])}."
    return _plate(tile_scene(tile), words)
