"""A bar chart of clear rates: a panel for each size, a group for each first-click rule."""

import io
from collections.abc import Sequence
from typing import Any

from minesmith.figures.render.formats import check_figure_names
from minesmith.solver.games.strengths import LOGICS
from minesmith.solver.games.study import ClearRate
from minesmith.support.reading import PathLike, suffix_of
from minesmith.support.writing import write_file

# The strengths are ordered, so they are shades of one hue, which also survive greyscale print.
_SHADES = dict(zip(LOGICS, ("#c6dbef", "#9ac4e2", "#62a2d1", "#2f74b5", "#0a3f7c"), strict=True))
# Without dates, equal rates give equal bytes.
_METADATA: dict[str, dict[str, None]] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}, ".png": {}}


def check_plot_name(path: PathLike) -> None:
    check_figure_names(path, suffixes=list(_METADATA))


def plot_study(rates: Sequence[ClearRate], path: PathLike) -> None:
    """Draw the result of `study`, with its confidence intervals, as `.svg`, `.pdf` or `.png`."""
    check_plot_name(path)
    from matplotlib import style
    from matplotlib.artist import Artist
    from matplotlib.figure import Figure

    panels: dict[str, list[ClearRate]] = {}
    for rate in rates:
        panels.setdefault(f"{rate.size}, {rate.grid} grid", []).append(rate)
    stream = io.BytesIO()
    with style.context(["default", {"svg.hashsalt": "study", "pdf.fonttype": 42, "font.size": 9}]):
        figure = Figure(figsize=(max(5.5, 3.2 * len(panels)), 3.4), dpi=200, layout="constrained")
        row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
        keys: dict[str, Artist] = {}
        for axes, (title, panel) in zip(row, panels.items(), strict=True):
            _draw_panel(axes, title, panel)
            keys |= {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
        row[0].set_ylabel("games cleared by logic alone (%)")
        figure.legend(keys.values(), list(keys), loc="outside lower center", ncols=len(keys), frameon=False)
        figure.savefig(stream, format=suffix_of(path)[1:], metadata=_METADATA[suffix_of(path)])
    write_file(path, stream.getvalue())


def _draw_panel(axes: Any, title: str, rates: list[ClearRate]) -> None:
    rules = list(dict.fromkeys(rate.rule for rate in rates))
    logics = list(dict.fromkeys(rate.logic for rate in rates))
    width = 0.8 / len(logics)
    for rate in rates:
        x = rules.index(rate.rule) - 0.4 + width * (logics.index(rate.logic) + 0.5)
        axes.bar(x, 100 * float(rate.share), 0.9 * width, color=_SHADES[rate.logic], label=rate.logic)
        axes.vlines(x, *(100 * end for end in rate.interval), color="black", linewidth=0.8)
    if rates[0].published:
        axes.axhline(
            100 * float(rates[0].published), color="#b03a2e", linestyle="--", lw=1, label="published"
        )
    axes.set(
        title=title, xlabel="first-click rule", ylim=(0, 100), xticks=range(len(rules)), xticklabels=rules
    )
    axes.spines[["top", "right"]].set_visible(False)
