"""The text of LaTeX and HTML files, as Jinja templates.

Braces are TeX's, so a gap is `<<value>>`, and a line that begins `%%%` is a statement.
"""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from minesmith.figures.render.tex_text import tex_text

_FOLDER = Path(__file__).parent


def filled(template: str, /, **values: object) -> str:
    """Values are escaped in HTML. In TeX, a user's words must go through the filter `tex`."""
    return _environment().get_template(template).render(values)


def fixed_labels() -> list[str]:
    """The labels that a section sets whatever its variants are, without their prefix."""
    texts = "".join(file.read_text() for file in _FOLDER.glob("*.tex"))
    return re.findall(r"\\label\{ms:(\w+)\}", texts)


def in_words(items: Iterable[object], joint: str = "and") -> str:
    """
    >>> in_words("abc"), in_words("a")
    ('a, b and c', 'a')
    """
    *others, last = map(str, items)
    return f"{', '.join(others)} {joint} {last}" if others else last


@cache
def _environment() -> Any:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([_FOLDER, _FOLDER.parent / "explorer" / "static"]),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        comment_start_string="<#",
        comment_end_string="#>",
        line_statement_prefix="%%%",
    )
    environment.filters |= {"tex": tex_text, "in_words": in_words, "cell": "$({0[0]},{0[1]})$".format}
    return environment
