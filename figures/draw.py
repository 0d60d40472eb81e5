"""`draw`: one call from a board, a gadget or a circuit to a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Annotated, Any

from minesmith.figures.options import FigureOptions
from minesmith.figures.panels import figure_scene
from minesmith.figures.render.formats import PICTURE_SUFFIXES, check_figure_names, rendered
from minesmith.figures.render.svg import svg_text
from minesmith.figures.scene.scene import Scene, stacked
from minesmith.figures.subjects import Drawable, dealt_layout, subject_of
from minesmith.gadgets.check.report import Counterexample, GadgetReport
from minesmith.gadgets.gadget import UNLABELLED, Gadget, row_text
from minesmith.manifests.construction import Construction
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike, suffix_of
from minesmith.support.writing import write_file, write_files
from minesmith.verifier.belonging import warn_if_foreign

_MOST_LAYOUTS = 16
# Nine inches, the height of a page's text.
_PAGE_HEIGHT = 648.0


@dataclass(frozen=True)
class Picture:
    """A figure that was drawn to no file. A notebook shows it."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


def draw(
    subject: Drawable | Sequence[Drawable],
    path: PathLike | None = None,
    **options: Annotated[Any, FigureOptions],
) -> Picture | None:
    """Draw a board, construction, gadget or circuit as `.svg`, `.pdf`, `.png`, `.tex` or `.html`.

    With no path it returns the picture, which a notebook shows. The options are the command's flags.
    A subject may also be a file, a gadget of the catalogue (`"and"`, `"hex:and"`) or an expression, or a
    game from `generate`, whose page plays its mines.
    A list of subjects gives a panel each, and so do `layouts`: masks, or the cells that are mines.
    `titles` head the panels. `width` is `"column"`, `"page"` or a length such as `"85mm"`, and `window`
    is (x, y, width, height) in cells. `values` sets inputs or ports, to show their layout. `marks` are
    cells to ring. `unfolding` may be the first click. `cases` adds a gadget's table of cases and its
    equations. `solution` is the path of a second figure, which shows what lies under the covered cells.

    >>> 'width="240pt"' in draw("hex:and", width="column", values={"a": 1, "b": 0}).svg
    True
    """
    asked = FigureOptions(**options)
    check_figure_names(path, asked.solution)
    given: Sequence[Any] = subject if isinstance(subject, list | tuple) else [subject]
    if not given:
        raise InputError("there is nothing to draw")
    subjects = [subject_of(one, asked) for one in given]
    for one in subjects:
        if isinstance(one, Construction):
            warn_if_foreign(one)
    if path is None:
        return Picture(svg_text(figure_scene(subjects, asked)))
    dealt = dealt_layout(given[0], subjects[0]) if asked.solution or suffix_of(path) == ".html" else None

    def content(file: PathLike, shown: FigureOptions) -> bytes | str:
        if suffix_of(file) != ".html":
            return rendered(figure_scene(subjects, shown), suffix_of(file), shown.dpi)
        from minesmith.figures.explorer.page import page_text

        return page_text(subjects, shown, dealt)

    figures = {path: asked}
    if asked.solution:
        # A layout that was asked for is the solution's, and would give the first figure away.
        figures = {path: replace(asked, values=None, layouts=(), solution=None), asked.solution: asked}
        if dealt is not None and not subjects[1:] and not asked.layouts and asked.values is None:
            figures[asked.solution] = replace(asked, layouts=[dealt])
    write_files({file: content(file, shown) for file, shown in figures.items()})
    return None


def draw_report(report: GadgetReport, path: PathLike, width: str = "page") -> None:
    """Draw each failure's counterexample, or the layouts of a gadget that is right, to fit one page."""
    check_figure_names(path, suffixes=PICTURE_SUFFIXES)
    gadget = report.gadget
    scenes = [
        _example_scene(gadget, check.counterexample, f"{check.name}: {check.detail}", width)
        for check in report.failures
        if check.counterexample
    ]
    if not scenes:
        rows = dict(islice(report.row_layouts.items(), _MOST_LAYOUTS))
        layouts = Counterexample((), tuple(rows.values()), tuple(row_text(gadget, row) for row in rows))
        scenes = [_example_scene(gadget, layouts, f"{gadget.name}: {report['relation'].detail}", width)]
    scene = stacked(scenes, 12)
    if scene.height > _PAGE_HEIGHT:
        scene = scene.scaled(_PAGE_HEIGHT / scene.height).centred(scene.width)
    write_file(path, rendered(scene, suffix_of(path)))


def _example_scene(gadget: Gadget, example: Counterexample, title: str, width: str) -> Scene:
    # A flag that is safe in a layout is drawn as the covered cell that it might be.
    doubtful = gadget.flags.difference(gadget.flags.intersection(*example.layouts))
    covered = {**gadget.covered, **dict.fromkeys(sorted(doubtful), UNLABELLED)}
    shown = replace(gadget, flags=gadget.flags - doubtful, covered=covered, peeks=())
    options = FigureOptions(layouts=example.layouts, titles=example.captions, marks=example.cells)
    return figure_scene([shown], replace(options, width=width, title=title))
