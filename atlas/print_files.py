"""An atlas for a paper: its chart as a figure and as a LaTeX table."""

from minesmith.atlas.atlas_file import Atlas
from minesmith.atlas.chart import LOOKS, Chart, chart_of, is_of_numbers, look_name, summary
from minesmith.figures.render.formats import rendered
from minesmith.figures.render.tex_text import tex_text
from minesmith.figures.scene import legend
from minesmith.figures.scene.marks import Bounds, Mark, shape, text
from minesmith.figures.scene.scene import Scene, scene_of, stacked

# In points.
_CELL = 9.5
_LABEL = 6.5
_LETTER_WIDTH = 0.55 * _LABEL
_RULE = "#909090"


def print_files(atlas: Atlas) -> dict[str, str | bytes]:
    chart = chart_of(atlas)
    # Number sets have twice as many columns as rows, and a page is upright.
    if is_of_numbers(atlas):
        cells = {(column, row): entry for (row, column), entry in chart.cells.items()}
        chart = Chart(chart.across, chart.down, chart.columns, chart.rows, cells)
    figure = _figure(chart)
    names = {"atlas.svg": ".svg", "atlas.pdf": ".pdf", "atlas-figure.tex": ".tex"}
    files = {name: rendered(figure, suffix) for name, suffix in names.items()}
    return files | {"atlas-table.tex": _table(chart, summary(atlas))}


def _figure(chart: Chart) -> Scene:
    width = max(_CELL, 2 + _LETTER_WIDTH * max(map(len, chart.columns)))
    xs = {column: (index + 0.5) * width for index, column in enumerate(chart.columns)}
    ys = {row: (index + 0.5) * _CELL for index, row in enumerate(chart.rows)}
    box = Bounds(-width / 2, -_CELL / 2, width / 2, _CELL / 2).corners()
    marks: list[Mark] = [text(column, (x, -_CELL / 2), _LABEL) for column, x in xs.items()]
    marks += [text(row, (-3, y), _LABEL, anchor="end") for row, y in ys.items()]
    marks.append(text(chart.across, (width * len(xs) / 2, -1.7 * _CELL), _LABEL, face="italic"))
    marks.append(text(chart.down, (-3, -1.7 * _CELL), _LABEL, face="italic", anchor="end"))
    key = []
    for name, look in LOOKS.items():
        places = [(xs[x], ys[y]) for (y, x), entry in chart.cells.items() if look_name(entry) == name]
        if places:
            marks.append(shape(box, places, fill=look.colour, stroke=_RULE, width=0.3, role=name))
            marks.append(text(look.letter, places, _LABEL))
            key.append(legend.entry([legend.swatch(look.colour)], f"{look.letter}: {look.words}"))
    table = scene_of(marks)
    return stacked([table, *legend.paragraphs([key], max(table.width, 200))])


def _table(chart: Chart, caption: str) -> str:
    def line(label: str, cells: list[str]) -> str:
        return " & ".join([tex_text(label), *cells]) + r" \\"

    def letter(row: str, column: str) -> str:
        entry = chart.cells.get((row, column))
        return LOOKS[look_name(entry)].letter if entry else ""

    key = "; ".join(f"{look.letter}: {look.words}" for look in LOOKS.values())
    words = f"{caption} Rows: {chart.down}. Columns: {chart.across}. {key}."
    lines = [
        r"% Needs \usepackage{graphicx}.",
        r"\begin{table}",
        r"\centering\scriptsize\setlength{\tabcolsep}{4pt}",
        rf"\begin{{tabular}}{{r|{'c' * len(chart.columns)}}}",
        line("", [rf"\rotatebox{{90}}{{{tex_text(column)}}}" for column in chart.columns]) + r" \hline",
        *(line(row, [letter(row, column) for column in chart.columns]) for row in chart.rows),
        r"\end{tabular}",
        rf"\caption{{{tex_text(words)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
