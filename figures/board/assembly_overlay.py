"""The overlay of an assembly: each gadget's name and place, the open ports, and the wires that do not fit."""

from minesmith.figures.board.layers import Callout, Layers, Priority
from minesmith.figures.board.outlines import body_outline
from minesmith.figures.scene import glyphs, legend
from minesmith.figures.scene.scene import paragraph, points, strokes
from minesmith.placement.manual.assembly import Draft

_CAUSE_WIDTH = 232.0


def add_draft(layers: Layers, draft: Draft) -> None:
    view, accent = layers.view, layers.theme.accent
    layers.coordinates = True
    outlines = [
        outline
        for body in draft.bodies
        if (outline := body_outline(str(body), [*map(view.to_board, (*body.covered, *body.flags))], view))
    ]
    layers.outlines = lambda: outlines
    for cell, name in draft.open_ports.items():
        layers.rings.append(view.to_board(cell))
        layers.callouts.append(Callout(view.to_board(cell), name, Priority.OUTPUT, accent))
    if draft.open_ports:
        ring = glyphs.rings(points((0, 0)), legend.SAMPLE / 2 - 0.5, accent, 0.9)
        layers.key["open ports"] = [legend.entry(ring, "open port")]
    for start, end, cause in draft.failed:
        ends = view.to_board(start), view.to_board(end)
        layers.frames += ends
        if all(view.window.holds(*cell) for cell in ends):
            layers.dashes.append(ends)
        layers.notes.append([paragraph(f"{cause[0].upper()}{cause[1:]}.", _CAUSE_WIDTH, 8)])
        dashes = strokes([[(-5, 0), (-2, 0)], [(1, 0), (4, 0)]], accent, 1.0, role="dashes")
        layers.key["failed routes"] = [legend.entry([dashes], "failed route")]
