"""A construction kit for Minesweeper hardness proofs.

The names in `__init__.pyi` are the public API. The subpackages behind them may change in any release.

>>> import minesmith
>>> built = minesmith.reduce("count", "a & (b | c)", grid="hex")
>>> minesmith.verify(built).ok
True
>>> minesmith.solve(built.board).probabilities[built.manifest.outputs["f"]]
Fraction(3, 8)
"""

import lazy_loader as _lazy_loader

from minesmith.support.notebook import Pictured as _Pictured
from minesmith.support.version import VERSION as __version__  # noqa: F401

# A module is loaded when one of its names is first used. So the command starts fast,
# and importing the verifier loads none of the code that builds boards.
_load, _, __all__ = _lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from minesmith.arguments import checked

    globals()[name] = checked(_load(name))
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


# Values show themselves in notebooks by `draw`, which their own folders may not import.
_Pictured.svg_of = lambda value: _load("draw")(value).svg
