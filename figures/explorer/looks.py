"""What a page's script is told of a board's cells, wires and gadgets: how they look, and their tables."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from minesmith.figures.board.geometry import centres, outline, pitch
from minesmith.figures.board.outlines import border, box_cells
from minesmith.figures.board.peeks import peek_numbers
from minesmith.figures.board.view import BoardView, view_of
from minesmith.figures.board.wire_overlays import TINTS
from minesmith.figures.explorer.lessons import paper_name
from minesmith.figures.options import FigureOptions
from minesmith.figures.scene import glyphs
from minesmith.figures.scene.marks import Mark, Points, Polylines, Text, bounds_around, plain_marks
from minesmith.figures.scene.names import HUES
from minesmith.figures.scene.theme import Theme, tint
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, COVERED, FLAG, Rule
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest, Shape

# What is sent to the script. A cell goes as its index in reading order.
Data = dict[str, Any]

# The side of a cell, in the units in which the script draws one.
_UNITS = 100
# Pieces that only carry a signal: those that get no outline, and those that are named only close up.
_UNOUTLINED = ("wire", "blank")
_MINOR = ("curve", "phase shifter", "ballast")
_LONGEST_WORD = 4


def flat(board: Board, cell: Cell) -> int:
    return cell[1] * board.width + cell[0]


def looks_data(view: BoardView, options: FigureOptions) -> Data:
    subject, board = view.subject, view.board
    rule, theme = board.rule, options.colours
    is_ordinary = isinstance(subject, Board) and not options.wires
    corners = [outline(board.grid, cell) for cell in board.grid.kinds]
    kinds = [_kind(rule, cell, theme) for cell in rule.kinds]
    return {
        "states": {"BLANK": BLANK, "COVERED": COVERED, "FLAG": FLAG},
        "cells": board.cells,
        "width": board.width,
        "mines": board.mines,
        "bounds": view.window,
        "window": view_of(subject, options.window).window,
        "shift": view.shift,
        "period": rule.period,
        "pitch": pitch(board.grid).tolist(),
        "kinds": kinds,
        # How far a cell reaches from its column and row times the pitch.
        "radius": np.abs([kind["shift"] for kind in kinds]).max() + np.abs(np.vstack(corners)).max(),
        "clues": [rule.clue_text(code) for code in range(len(rule.clues))],
        "givesChoice": any(len(codes) > 1 for codes in rule.clue_sets),
        "theme": _theme(rule, theme),
        "isOrdinary": is_ordinary,
        "literals": [] if is_ordinary else view.signals.literals.astype(np.int32),
        "wires": []
        if is_ordinary
        else [_wire(view, node, options) for node in range(len(view.signals.hues))],
        "shapes": _shapes(board, subject.manifest) if isinstance(subject, Construction) else [],
        "peeks": [(flat(board, cell), words) for cell, words in peek_numbers(view).items()],
    }


def _kind(rule: Rule, cell: Cell, theme: Theme) -> Data:
    """The shape of one cell of the period, and the rule's tables there."""
    grid, kind, shade = rule.grid, rule.kind(*cell), rule.shade(cell)
    corners = outline(grid, cell)
    bans = [
        ban._asdict() | {"allowed": [ban.allowed >> pattern & 1 for pattern in range(1 << len(ban.steps))]}
        for ban in rule.all_bans[kind]
    ]
    return {
        "shift": (centres(grid, [cell])[0] - cell * pitch(grid)).round(6).tolist(),
        "outline": _path([_UNITS * corners], closed=True),
        "box": np.round([*corners.min(axis=0), *np.ptp(corners, axis=0)], 6).tolist(),
        "shade": shade,
        "wedge": _sign(glyphs.wedge(corners, shade, theme)) if shade else [],
        # Kinds that look the same share their pictures.
        "look": shade * len(grid.kinds) + grid.kind(*cell),
        "sees": rule.tables[kind].steps,
        "shows": rule.tables[kind].shown,
        "neighbours": grid.offsets(*cell),
        "near": [(x - cell[0], y - cell[1]) for x, y in rule.near(cell)],
        "bans": bans,
    }


def _theme(rule: Rule, theme: Theme) -> Data:
    """The colours, and the signs that the page shares with still figures."""
    signs = {code: _sign(glyphs.clue(clue, theme)) for code, clue in enumerate(rule.clues)}
    if rule.counts_neighbours:
        signs[0] = []
    signs |= {BLANK: _sign(glyphs.DASH), FLAG: _sign(glyphs.flag(theme))}
    return {
        **{name: getattr(theme, name) for name in ("accent", "covered", "flagged", "edge", "rule")},
        # Each is a wire's own colour, and those of its plain, its primed and its open cells.
        "hues": [[theme.wire(hue), *(tint(theme.wire(hue), one) for one in TINTS)] for hue in range(HUES)],
        "signs": signs,
        "mine": _sign(glyphs.mine()),
    }


def _sign(sign: Mark) -> list[Data]:
    parts: list[Data] = []
    for mark in plain_marks([sign.placed((0, 0), _UNITS)]):
        if isinstance(mark, Text):
            at = (mark.at[0] + (0, mark.drop)).round(1).tolist()
            parts.append({"text": mark.text, "at": at, "size": round(mark.size), "fill": mark.colour})
        elif isinstance(mark, Polylines):
            path = _path((mark.size * line + mark.at[0] for line in mark.lines), closed=mark.closed)
            parts.append(
                {"path": path, "fill": mark.fill, "stroke": mark.stroke, "width": _UNITS * mark.width}
            )
    return parts


def _path(lines: Iterable[Points], *, closed: bool) -> str:
    steps = ("L".join(f"{x:.1f} {y:.1f}" for x, y in line.tolist()) for line in lines)
    return "".join(f"M{line}{'Z' * closed}" for line in steps)


def _wire(view: BoardView, node: int, options: FigureOptions) -> Data | None:
    if node not in view.signals.names:
        return None
    name, symbol, negated = view.signals.names[node]
    # A cell on a screen has room for a short word.
    letter, subscript = (name, "") if name.isalpha() and len(name) <= _LONGEST_WORD else symbol
    hue = -1 if options.wires is False else int(view.signals.hues[node])
    return {"name": name, "letter": letter, "subscript": subscript, "negated": negated, "hue": hue}


def _shapes(board: Board, manifest: Manifest) -> list[Data]:
    """The parts, gathered by their shape and the kind of cell at which they stand."""
    corners = defaultdict(list)
    for part in manifest.parts:
        corners[part.shape, board.grid.kind(part.x, part.y)].append((part.x, part.y))
    gathered = [(manifest.shapes[index], places) for (index, _), places in corners.items()]
    return [_shape(board, shape, places) for shape, places in gathered if shape.covered or shape.ports]


def _shape(board: Board, shape: Shape, places: list[Cell]) -> Data:
    """The script places a part by a cell in its middle, which is its `origin`."""
    cells, title = shape.ports + shape.covered, paper_name(shape.name)
    middle = shape.covered[len(shape.covered) // 2] if shape.covered else shape.ports[0]
    data = {
        "title": title,
        "origins": [flat(board, place) + flat(board, middle) for place in places],
        "steps": [flat(board, cell) - flat(board, middle) for cell in cells],
        "ports": len(shape.ports),
        "rows": [(*row, *mines) for row, mines in zip(shape.rows, shape.layouts, strict=True)],
    }
    if not shape.body or title in _UNOUTLINED:
        return data
    # Bodies that lie whole periods apart have one outline, so the one nearest the origin serves.
    x, y = np.mod(places[0], board.grid.period).tolist()
    box = box_cells(board.grid, tuple((x + dx, y + dy) for dx, dy in shape.body))
    edges = border(board.grid, box) - centres(board.grid, [(x + middle[0], y + middle[1])])
    left, top, right, _ = bounds_around(edges)
    return data | {
        "outline": _path(_UNITS * edges, closed=False),
        "radius": np.abs(edges).max().round(2),
        "top": np.round([(left + right) / 2, top], 2).tolist(),
        "isMinor": title in _MINOR,
    }
