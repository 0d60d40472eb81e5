"""Numba's decorators for the inner loops, and the random numbers that those share.

The loops use whole numbers only, so a board is the same on every machine.
"""

import zlib
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable
from numpy.typing import NDArray

from minesmith.support.progress import log

Array = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])

# Numba notices a change only in a cached function's own file. An entry takes this as a default argument,
# which is part of the cache's key, so that a change in what it calls is noticed too.
_FILES = ("compiled", "fabric", "routing")
SOURCES = zlib.crc32(b"".join(Path(__file__).with_stem(name).read_bytes() for name in _FILES))


# A function is compiled anew for each width of its arguments, so narrow fields are widened for a call.
wide = cast(Callable[[Any], int], np.int64)
_OPTIONS: dict[str, Any] = {"no_cfunc_wrapper": True, "error_model": "numpy"}


def inner(function: _Function) -> _Function:
    """Let compiled code use a function. It is inlined, since a call would pass on every array."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


class _Announcer(event.Listener):
    """Says why the first large board of an installation takes longer."""

    _said = False

    def on_start(self, started: Any) -> None:
        if not self._said and started.data["dispatcher"].py_func.__module__.startswith(__package__):
            self._said = True
            log.info("placing: compiling the inner loops, which takes some 30 s and is kept for later runs")

    def on_end(self, _: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


def entry(function: _Function) -> _Function:
    """Compile a function for calls from Python, and keep its code on disk where that can be done."""
    uncached = numba.njit(**_OPTIONS)(function)
    try:
        compiled = numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:
        # Numba found no folder that it can write to.
        return uncached

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        try:
            return compiled(*arguments)
        except OSError:
            # Only the cache touches files, and before the function runs. A failed write keeps the code.
            compiled = compiled if compiled.signatures else uncached
            return compiled(*arguments)

    return cast(_Function, call)


@numba.njit(locals={"address": numba.types.voidptr}, **_OPTIONS)
def borrowed(array: Any) -> Any:
    """A view of an array that the caller keeps alive. Passing it on then counts no references."""
    address = array.ctypes
    return numba.carray(address, array.shape, array.dtype)


@inner
def below(state: Any, bound: int) -> int:
    """A random number from 0 up to `bound`, from the linear congruential generator in `state.seed`."""
    # Unsigned, since the compiler takes it that signed numbers never overflow.
    state.seed = np.uint64(state.seed) * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return ((state.seed >> 33) & 0x7FFFFFFF) * bound >> 31


@inner
def tolerance(state: Any, temperature: int) -> int:
    """The rise in cost that one move may have: roughly exponential, with the temperature as its mean."""
    return temperature * below(state, 256) * below(state, 256) >> 14
