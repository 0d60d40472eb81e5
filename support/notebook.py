"""How values show themselves in a notebook: as a picture, or as a table."""

import html
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, ClassVar, NamedTuple

from minesmith.support.errors import LimitError

_MOST_ROWS = 200


class Pictured:
    """A value that Jupyter shows as its figure. Its folder cannot draw, so `minesmith` sets how."""

    svg_of: ClassVar[Callable[[Any], str]]

    def _repr_svg_(self) -> str | None:
        try:
            return Pictured.svg_of(self)
        except LimitError:
            return None


class Table(NamedTuple):
    """A table of plain text."""

    caption: str
    head: Sequence[str]
    rows: Iterable[Sequence[str]]


class Tabled:
    """A value that Jupyter shows as a table."""

    def _table(self) -> Table:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        caption, head, rows = self._table()
        lines = [_row("td", row) for row in islice(rows, _MOST_ROWS + 1)]
        if len(lines) > _MOST_ROWS:
            lines[-1] = _row("td", ["…"])
        return f"<table><caption>{html.escape(caption)}</caption>{_row('th', head)}{''.join(lines)}</table>"


def _row(tag: str, cells: Iterable[str]) -> str:
    texts = (html.escape(cell) for cell in cells)
    return "<tr>" + "".join(f'<{tag} style="text-align:left">{text}</{tag}>' for text in texts) + "</tr>"
