"""Pictures in notebooks, for values whose own folders know nothing of drawing."""

from importlib import import_module

from minesmith.support.errors import LimitError


class Pictured:
    """Jupyter asks a value for `_repr_svg_`. The drawing code is loaded only then."""

    def _repr_svg_(self) -> str | None:
        try:
            return import_module("minesmith.figures.draw").draw(self).svg
        except LimitError:
            return None
