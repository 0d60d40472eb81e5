"""The drawing of a gadget's report."""

from dataclasses import replace

from minesmith.figures.options import FigureOptions
from minesmith.figures.panels import figure_scene
from minesmith.figures.render.formats import check_figure_names, length, rendered
from minesmith.figures.scene.scene import Scene, stacked
from minesmith.gadgets.check.report import Counterexample, GadgetReport
from minesmith.gadgets.gadget import UNLABELLED, Gadget, row_text
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike, display_name, suffix_of
from minesmith.support.writing import write_file

_MOST_LAYOUTS = 16
_GAP = 12
# Nine inches, the height of a page's text.
_PAGE_HEIGHT = 648.0


def draw_report(report: GadgetReport, path: PathLike, width: str = "page") -> None:
    """Draw each failure's counterexample, or the layouts of a gadget that is right, to fit one page."""
    check_figure_names(path)
    points = length(width)
    if suffix_of(path) == ".html":
        raise InputError("a report is drawn as .svg, .pdf, .png or .tex", display_name(path))
    scenes = [
        _scene(report.gadget, check.counterexample, f"{check.name}: {check.detail}", points)
        for check in report.failures
        if check.counterexample
    ]
    if not scenes:
        rows = list(report.row_layouts)[:_MOST_LAYOUTS]
        captions = tuple(row_text(report.gadget, row) for row in rows)
        layouts = Counterexample((), tuple(report.row_layouts[row] for row in rows), captions)
        scenes = [
            _scene(report.gadget, layouts, f"{report.gadget.name}: {report['relation'].detail}", points)
        ]
    scene = stacked(scenes, _GAP)
    if scene.height > _PAGE_HEIGHT:
        scene = scene.scaled(_PAGE_HEIGHT / scene.height).centred(points)
    write_file(path, rendered(scene, suffix_of(path), None))


def _scene(gadget: Gadget, example: Counterexample, title: str, width: float) -> Scene:
    # A flag that is safe in a layout is drawn as the covered cell that it might be.
    doubtful = gadget.flags.difference(gadget.flags.intersection(*example.layouts))
    covered = {**gadget.covered, **dict.fromkeys(sorted(doubtful), UNLABELLED)}
    shown = replace(gadget, flags=gadget.flags - doubtful, covered=covered, peeks=())
    options = FigureOptions(layouts=example.layouts, titles=example.captions, marks=example.cells)
    return figure_scene([shown], options, width, title)
