"""Gadgets and their reports, as terminal text and as JSON. Cells count from the picture's top left."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from minesmith.circuits.relation import relation_text
from minesmith.gadgets.check.report import Counterexample, GadgetCheck, GadgetReport
from minesmith.gadgets.check.solver import Layout
from minesmith.gadgets.check.theorems import BALANCED, CHECK_FOR, SELF_EVIDENT, unmet_needs
from minesmith.gadgets.files.gadget_file import picture_lines, picture_words
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.standard import SIDES
from minesmith.gadgets.weights import formula_text
from minesmith.grids.grid import Cell, in_reading_order
from minesmith.grids.rectangle import Rectangle
from minesmith.support.exact import exact_text
from minesmith.support.text import table

LAYOUT_KEY = "[ ] marks the cells at fault. In a layout, X is a mine and o is safe."
_SUBJECTS = {"np": "NP-hardness", "count": "counting", "inference": "inference", "pspace": "play"}
# The terms on which a gadget serves if it lacks a property that a theorem can do without.
_TERMS = {SELF_EVIDENT: "with its flags given", BALANCED: "without a mine counter"}
_TERMINAL_WIDTH = 110
_INDENT = 21
# A larger picture is cut down to the cells at fault and their surroundings.
_LARGEST_SIDE = 32


def gadget_data(gadget: Gadget) -> dict[str, Any]:
    bounds = gadget.bounds
    return {
        "name": gadget.name,
        "grid": gadget.grid.name,
        "rules": gadget.rule.name,
        "width": bounds.width,
        "height": bounds.height,
        "covered": len(gadget.covered),
        "flags": len(gadget.flags),
        "ports": [
            {"name": p.name, "cell": bounds.local(p.cell), "side": None if p.side is None else SIDES[p.side]}
            for p in gadget.ports
        ],
        "relation": gadget.relation and relation_text(gadget.relation),
        "centre": gadget.centre and bounds.local(gadget.centre),
        "found": gadget.notes.get("found"),
    }


def report_data(report: GadgetReport) -> dict[str, Any]:
    bounds = report.gadget.bounds

    def cells(some: Iterable[Cell]) -> list[Cell]:
        return [bounds.local(cell) for cell in in_reading_order(some) if bounds.holds(*cell)]

    def example(found: Counterexample | None) -> dict[str, Any] | None:
        if found is None:
            return None
        return {
            "cells": cells(found.cells),
            "layouts": [*map(cells, found.layouts)],
            "captions": found.captions,
        }

    return {
        "ok": report.ok,
        **gadget_data(report.gadget),
        "relation": relation_text(report.relation),
        "rows": report.relation.rows,
        "layouts": exact_text(report.layouts) if report.counted else None,
        "mine_formula": report.mine_formula,
        "assumed": _assumed(report.gadget),
        "good_for": report.good_for,
        "checks": [
            check._asdict() | {"counterexample": example(check.counterexample)} for check in report.checks
        ],
    }


def catalogue_table(reports: Iterable[GadgetReport]) -> str:
    rows = [("name", "relation", "size", "covered", "flags", "mines", "unfolds")]
    for report in reports:
        gadget, formula = report.gadget, report.mine_formula
        size = f"{gadget.bounds.width}x{gadget.bounds.height}"
        counts = str(len(gadget.covered)), str(len(gadget.flags))
        mines = formula_text(formula, report.relation.ports) if formula else "-"
        unfolds = {True: "yes", False: "no", None: "-"}[report["unfolding"].ok]
        rows.append((gadget.name, relation_text(report.relation), size, *counts, mines, unfolds))
    return "\n".join(table(rows))


def report_text(report: GadgetReport) -> str:
    gadget, data = report.gadget, gadget_data(report.gadget)
    rules = "" if gadget.rule.is_plain else f", rules {gadget.rule.name}"
    lines = [
        f"{gadget.name}: {gadget.grid.name} grid{rules}, {data['width']}x{data['height']}, "
        f"{data['covered']:,} covered, {data['flags']:,} flagged"
    ]
    lines += textwrap.wrap(_assumed(gadget), _TERMINAL_WIDTH)
    for check in report.checks:
        head = f"{_verdict(check):6}{check.name}".ljust(_INDENT)
        lines += textwrap.wrap(
            check.detail, _TERMINAL_WIDTH, initial_indent=head, subsequent_indent=" " * _INDENT
        )
    faults = [(check.name, check.counterexample) for check in report.failures if check.counterexample]
    for name, example in faults:
        lines += ["", f"{name}:", *example_lines(gadget, example)]
    if faults:
        lines += ["", LAYOUT_KEY]
    verdict = f"The gadget is refused: {report.faults}."
    if report:
        lacks = any(not check.ok for check in report.checks if check.name != "unfolding")
        verdict = "The gadget has what is required." if lacks else "The gadget is right."
    return "\n".join([*lines, "", verdict, *textwrap.wrap(_fitness(report), _TERMINAL_WIDTH)])


def _assumed(gadget: Gadget) -> str:
    """What the checker takes to lie beyond the picture."""
    wired = [port.name for port in gadget.ports if port.wire]
    wires = f"the wires of {', '.join(wired)} are" if len(wired) > 1 else f"the wire of {''.join(wired)} is"
    if gadget.has_open_rim:
        rim = "The rim is open: its numbers may count any mines outside the picture."
        return f"{rim} There, {wires} assumed to go on straight." if wired else rim
    field = f"the background `{gadget.background}`" if gadget.background.has_flags else "open cells"
    if not wired:
        return f"Beyond the picture, nothing but {field} is assumed."
    return f"Beyond the picture, {wires} assumed to go on straight, through {field}."


def _fitness(report: GadgetReport) -> str:
    """A sentence on the theorems that a gadget is good enough for, and why not for the next."""
    good = [subject for theorem, subject in _SUBJECTS.items() if report.good_for[theorem]]
    if not good:
        unsound = [name for name in ("relation", "ports") if report[name].ok is False]
        cause = f"the check of its {unsound[0]} fails" if unsound else "it needs ports, each with a wire"
        return f"It is good enough for no theorem: {cause}."
    sentence = f"It is good enough for {' and '.join(filter(None, (', '.join(good[:-1]), good[-1])))}"
    terms = [words for name, words in _TERMS.items() if name not in report.properties]
    sentence += f" ({', '.join(terms)})" if terms else ""
    beyond = next((theorem for theorem in _SUBJECTS if not report.good_for[theorem]), None)
    if beyond is None:
        return f"{sentence}."
    check = report[CHECK_FOR[unmet_needs(beyond, report.properties)[0]]]
    return f"{sentence}, but not {_SUBJECTS[beyond]}: {_brief(report.gadget, check)}."


def _brief(gadget: Gadget, check: GadgetCheck) -> str:
    """Why a check gives no property, in a few words."""
    if check.ok:
        return "cells on an open rim may leak"
    if check.name != "parsimony" or check.counterexample is None:
        return {"mine count": "its mine count is not affine"}.get(check.name, check.detail.partition(";")[0])
    mines = check.counterexample.layouts[0]
    groups = {value: [p.name for p in gadget.ports if (p.cell in mines) == value] for value in (0, 1)}
    settings = (f"{' = '.join(names)} = {value}" for value, names in groups.items() if names)
    return f"two layouts for {', '.join(settings)}"


def _verdict(check: GadgetCheck) -> str:
    return "ok" if check.ok else "?" if check.ok is None else "FAIL" if check.required else "no"


def example_lines(gadget: Gadget, example: Counterexample) -> list[str]:
    """A counterexample's layouts as pictures, side by side if they fit."""
    window = _window(gadget, example.cells)
    panels = [
        [caption, *_panel(gadget, window, example.cells, layout)]
        for layout, caption in zip(example.layouts, example.captions, strict=True)
    ] or [_panel(gadget, window, example.cells, None)]
    lines = _arranged(panels)
    if window == gadget.bounds:
        return lines
    return [
        f"(from {gadget.place(window.corner)} to {gadget.place((window.right - 1, window.bottom - 1))})",
        *lines,
    ]


def change_lines(before: Gadget, after: Gadget, changed: Sequence[Cell]) -> list[str]:
    """Two pictures of one size, with the cells that differ marked."""
    pictures = {"before": before, "after": after}
    return _arranged([[title, *_panel(one, one.bounds, changed, None)] for title, one in pictures.items()])


def _arranged(panels: Sequence[Sequence[str]]) -> list[str]:
    lines = table(zip_longest(*panels, fillvalue=""), gap=4)
    if max(map(len, lines)) > _TERMINAL_WIDTH:
        return [line for panel in panels for line in ("", *panel)][1:]
    return lines


def _window(gadget: Gadget, cells: Sequence[Cell]) -> Rectangle:
    """The whole picture, or of a large one the part round the first cells at fault."""
    bounds = gadget.bounds
    if max(bounds.width, bounds.height) <= _LARGEST_SIDE:
        return bounds
    cells = cells or [bounds.corner]
    near = Rectangle.around(cells).grown_by_steps(gadget.grid, 3).within(bounds)
    left = max(near.x, cells[0][0] - _LARGEST_SIDE // 2)
    return Rectangle(left, near.y, _LARGEST_SIDE, _LARGEST_SIDE).within(near)


def _panel(gadget: Gadget, window: Rectangle, marked: Sequence[Cell], layout: Layout | None) -> list[str]:
    words, marks = picture_words(gadget), set(marked)
    if layout is not None:
        words |= {cell: "X" if cell in layout else "o" for cell in (*gadget.covered, *gadget.flags - layout)}
    shown = {cell: words.get(cell, ".") for row in window.rows() for cell in row}
    shown = {cell: f"[{word}]" if cell in marks else f" {word}" for cell, word in shown.items()}
    return picture_lines(gadget.grid, window, shown, gap=0)
