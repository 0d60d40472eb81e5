"""Converts a value that plainly means the wanted type, by pydantic. Any other is an InputError."""

import contextlib
import functools
import inspect
import os
import reprlib
import types
import typing
from collections import abc
from fractions import Fraction
from typing import Annotated, Any, Literal

import pydantic

import minesmith
from minesmith.support.errors import InputError, MinesmithError


class _Unreadable(Exception):
    """Carries the error of a named file past pydantic, which would take it for a wrong type."""


def converted(label: str, hint: Any, value: Any) -> Any:
    if isinstance(value, abc.Iterator):
        # It may be tried against several types.
        value = list(value)
    try:
        return _adapter(hint).validate_python(value)
    except _Unreadable as carrier:
        raise carrier.args[0] from None
    except pydantic.ValidationError:
        found = "None" if value is None else f"the {type(value).__name__} {reprlib.repr(value)}"
        raise InputError(f"{label} must be {_described(hint)}, not {' '.join(found.split())}") from None


@functools.cache
def _adapter(hint: Any) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(_schema(hint))


def _schema(hint: Any) -> Any:
    """A hint for pydantic, which is told how to come by arrays and the kit's own classes."""
    kind, parameters = typing.get_origin(hint) or hint, typing.get_args(hint)
    if kind in (typing.Union, types.UnionType):
        return Annotated[Any, pydantic.PlainValidator(functools.partial(_as_any_of, parameters))]
    if kind is Literal:
        return type(parameters[0])
    if kind is Any or not inspect.isclass(kind):
        return hint if hint is ... else Any
    if kind in (bool, int, float, Fraction):
        return Annotated[kind, pydantic.BeforeValidator(functools.partial(_as_number, kind))]
    if kind.__name__ == "ndarray":
        dtype = typing.get_args(parameters[1])[0]
        return Annotated[Any, pydantic.PlainValidator(functools.partial(_as_array, dtype))]
    if not issubclass(kind, abc.Iterable) or not parameters:
        return Annotated[Any, pydantic.PlainValidator(functools.partial(_as_instance, kind))]
    items = tuple(map(_schema, parameters))
    if issubclass(kind, abc.Mapping | abc.Set) or kind in (tuple, list):
        container = (
            dict if issubclass(kind, abc.Mapping) else frozenset if issubclass(kind, abc.Set) else kind
        )
        return types.GenericAlias(container, items)
    takes_text = str in (parameters[0], *typing.get_args(parameters[0]))
    lone = pydantic.BeforeValidator(lambda value: [value] if isinstance(value, str) and takes_text else value)
    return Annotated[types.GenericAlias(tuple, (items[0], ...)), lone]


def _as_any_of(hints: tuple[Any, ...], value: Any) -> Any:
    """The first type that fits, so that no file is read in the attempt at a worse one."""

    def distance(hint: Any) -> tuple[bool, ...]:
        # The value's own type comes first, and a list of pairs means cells before it means an array.
        kind = typing.get_origin(hint) or hint
        fits = inspect.isclass(kind) and isinstance(value, kind)
        return kind is not type(value), not fits, kind.__name__ == "ndarray"

    for hint in sorted(hints, key=distance):
        with contextlib.suppress(pydantic.ValidationError):
            return _adapter(hint).validate_python(value)
    raise ValueError


def _as_array(dtype: Any, value: Any) -> Any:
    """Rows and columns of values that `dtype` holds exactly."""
    import numpy as np

    array = np.asarray(value)
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise ValueError
    if array.dtype != dtype and not np.array_equal(array, np.nan_to_num(array).astype(dtype)):
        raise ValueError
    return array.astype(dtype, copy=False)


def _as_number(kind: type, value: Any) -> Any:
    value = value.item() if getattr(value, "ndim", None) == 0 else value
    if kind is Fraction:
        # 0.1 means a tenth, and not the binary fraction nearest to it.
        return str(value)
    if isinstance(value, str):
        raise ValueError
    return False if kind is bool and value is None else value


def _as_instance(kind: type, value: Any) -> Any:
    """The value, or what a name or a path stands for, or the part of it that is of this class."""
    if isinstance(value, str | os.PathLike) and not isinstance(value, kind) and kind.__name__ in _READERS:
        try:
            value = _READERS[kind.__name__](os.fspath(value))
        except MinesmithError as error:
            raise _Unreadable(error) from None
    elif kind.__name__ == "Board":
        value = getattr(value, "board", value)
    elif hasattr(kind, "_fields") and type(value) in (tuple, list):
        with contextlib.suppress(TypeError):
            value = kind(*value)
    if not isinstance(value, kind):
        raise ValueError
    return value


def _gadget(name: str) -> object:
    from minesmith.tiles.named import gadget_named

    return gadget_named(name)


# By the name of the class, since importing the classes would load the whole package.
_READERS: dict[str, abc.Callable[[str], object]] = {
    "str": str,
    "Grid": lambda name: minesmith.grid_named(name),
    "Gadget": _gadget,
    "Board": lambda path: minesmith.read_board(path),
    "Construction": lambda path: minesmith.load(path),
    "Circuit": lambda source: minesmith.read_source(source),
    "Formula": lambda source: minesmith.read_source(source),
}


def _described(hint: Any) -> str:
    """A type as a reader would write it, with no module names."""
    kind, parameters = typing.get_origin(hint) or hint, typing.get_args(hint)
    if kind in (typing.Union, types.UnionType):
        return " or ".join(map(_described, parameters))
    if kind is Literal:
        return " or ".join(map(repr, parameters))
    name = {types.NoneType: "None", ...: "..."}.get(kind) or kind.__name__
    if name == "ndarray":
        return f"a 2D array of {typing.get_args(parameters[1])[0].__name__}"
    if name == "Formula":
        return "Formula (a circuit with quantifiers)"
    if parameters and kind not in (abc.Callable, os.PathLike):
        return f"{name}[{', '.join(map(_described, parameters))}]"
    return name
