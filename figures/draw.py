"""`draw`: one call from a board, a gadget or a circuit to a file."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from minesmith.figures.board.view import Mines
from minesmith.figures.circuit.circuit_scene import MAX_GATES
from minesmith.figures.explorer.hidden_layout import layout_beside
from minesmith.figures.options import FigureOptions
from minesmith.figures.panels import figure_scene
from minesmith.figures.render.formats import check_figure_names, length, rendered
from minesmith.figures.render.svg import svg_text
from minesmith.figures.scene.theme import theme_named
from minesmith.figures.subjects import Subject, subject_of
from minesmith.grids.board_file import BoardOptions
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rule import Rule
from minesmith.manifests.construction import Construction
from minesmith.solver.budget import SECONDS
from minesmith.solver.games.generate import Game
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike, suffix_of
from minesmith.support.writing import write_files
from minesmith.verifier.belonging import warn_if_foreign


@dataclass(frozen=True)
class Picture:
    """A figure that was drawn to no file. A notebook shows it."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


def draw(
    subject: Subject | Game | PathLike | Sequence[Subject | Game | PathLike],
    path: PathLike | None = None,
    *,
    grid: Grid | str | None = None,
    rules: Rule | PathLike | None = None,
    theme: str = "colour",
    width: str | None = None,
    dpi: float | None = None,
    title: str | None = None,
    titles: Sequence[str] = (),
    window: tuple[int, int, int, int] | None = None,
    wires: bool | None = None,
    outlines: bool = False,
    circuit: bool = False,
    values: Mapping[str, int] | None = None,
    layouts: Sequence[Mines] = (),
    marks: Collection[Cell] = (),
    probabilities: bool = False,
    peeks: bool = False,
    hint: bool = False,
    unfolding: bool | Cell = False,
    labels: bool = True,
    coordinates: bool = False,
    cases: bool = False,
    solution: PathLike | None = None,
    seconds: float | None = SECONDS,
    max_gates: int = MAX_GATES,
) -> Picture | None:
    """Draw a board, construction, gadget or circuit as `.svg`, `.pdf`, `.png`, `.tex` or `.html`.

    With no path it returns the picture, which a notebook shows.
    A subject may also be a file, a gadget of the catalogue (`"and"`, `"hex:and"`) or an expression, or a
    game from `generate`, whose page plays its mines.
    A list of subjects gives a panel each, and so do `layouts`: masks, or the cells that are mines.
    `titles` head the panels. `width` is `"column"`, `"page"` or a length such as `"85mm"`, and `window`
    is (x, y, width, height) in cells. `values` sets inputs or ports, to show their layout. `marks` are
    cells to ring. `unfolding` may be the first click. `cases` adds a gadget's table of cases and its
    equations. `solution` is the path of a second figure, which shows what lies under the covered cells.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     draw("hex:and", f"{folder}/and.svg", width="column", values={"a": 1, "b": 0})
    ...     'width="240pt"' in pathlib.Path(folder, "and.svg").read_text()
    True
    """
    check_figure_names(path, solution)
    points = None if width is None else length(width)
    subjects = _subjects(subject, BoardOptions(grid, rules=rules))
    options = FigureOptions(
        theme=theme_named(theme),
        window=window,
        wires=wires,
        outlines=outlines,
        circuit=circuit,
        values=values,
        layouts=list(layouts),
        titles=list(titles),
        marks=list(marks),
        probabilities=probabilities,
        peeks=peeks,
        hint=hint,
        unfolding=unfolding,
        labels=labels,
        coordinates=coordinates,
        cases=cases,
        dealt=_dealt_layout(subject, subjects) if solution or suffix_of(path or "") == ".html" else None,
        seconds=seconds,
        max_gates=max_gates,
    )
    if path is None:
        return Picture(svg_text(figure_scene(subjects, options, points, title or "")))
    figures = {path: options}
    if solution is not None:
        # A layout that was asked for is the solution's, and would give the first figure away.
        figures = {path: replace(options, values=None, layouts=()), solution: replace(options, solved=True)}
    write_files(
        {
            file: _file_content(subjects, shown, suffix_of(file), points, dpi, title or "")
            for file, shown in figures.items()
        }
    )
    return None


def _file_content(
    subjects: Sequence[Subject],
    options: FigureOptions,
    suffix: str,
    width: float | None,
    dpi: float | None,
    title: str,
) -> bytes | str:
    if suffix == ".html":
        from minesmith.figures.explorer.page import page_text

        return page_text(subjects, options, width, title)
    return rendered(figure_scene(subjects, options, width, title), suffix, dpi)


def _subjects(given: object, typed: BoardOptions) -> list[Subject]:
    listed = given if isinstance(given, list | tuple) else [given]
    if not listed:
        raise InputError("there is nothing to draw")
    subjects = [subject_of(one, typed) for one in listed]
    for subject in subjects:
        if isinstance(subject, Construction):
            warn_if_foreign(subject)
    return subjects


def _dealt_layout(given: object, subjects: Sequence[Subject]) -> Mines | None:
    first = given[0] if isinstance(given, list | tuple) else given
    if isinstance(first, str | os.PathLike):
        return layout_beside(first, subjects[0])
    return first.layout if isinstance(first, Game) else None
