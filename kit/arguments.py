"""Holds the arguments of the public API to their type annotations.

A value that plainly means the wanted type is converted, and any other is an InputError that names the
argument. The package applies this to each name that it exports, so functions need no checks of their own.
"""

import functools
import inspect
import os
import reprlib
import sys
import types
import typing
from collections import abc
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal

import minesmith
from minesmith.support.errors import InputError, MinesmithError

_CHECKED_SPECIAL_METHODS = ("__init__", "__new__", "__call__", "__getitem__")
# Calls from these modules are type-checked by mypy, and some are hot.
_TRUSTED_CALLERS = ("minesmith.", "dataclasses")


class _Mismatch(Exception):
    """A value cannot stand for a type."""


def checked(public: Any) -> Any:
    """A function wrapped in the checks, or a class with its constructor and public methods so wrapped."""
    if inspect.isfunction(public):
        wrapper = _wrapped(public, public.__name__)
        # Pickle finds a function by its module and name.
        wrapper.__module__ = minesmith.__name__
        return wrapper
    if inspect.isclass(public) and not issubclass(public, Exception):
        for name in list(vars(public)):
            method = getattr(public, name)
            if inspect.isfunction(method) and (name in _CHECKED_SPECIAL_METHODS or name[0] != "_"):
                title = public.__name__ if name in ("__init__", "__new__") else f"{public.__name__}.{name}"
                wrapper = _wrapped(method, title)
                is_static = isinstance(vars(public)[name], staticmethod)
                setattr(public, name, staticmethod(wrapper) if is_static else wrapper)
    return public


def _wrapped(function: Any, title: str) -> Any:
    @functools.cache
    def declared() -> tuple[inspect.Signature, dict[str, Any]]:
        # Not the result's type, which may name a library that is imported late.
        annotations = {name: hint for name, hint in function.__annotations__.items() if name != "return"}
        parameters = types.SimpleNamespace(__annotations__=annotations)
        return inspect.signature(function), typing.get_type_hints(parameters, function.__globals__)

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if sys._getframe(1).f_globals.get("__name__", "").startswith(_TRUSTED_CALLERS):
            return function(*args, **kwargs)
        signature, hints = declared()
        try:
            call = signature.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{title}(): {error}") from None
        for name, value in call.arguments.items():
            convert = functools.partial(_argument, f"{title}(): {name}", hints.get(name, Any))
            if signature.parameters[name].kind is inspect.Parameter.VAR_POSITIONAL:
                call.arguments[name] = tuple(map(convert, value))
            elif signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD:
                call.arguments[name] = {key: convert(item) for key, item in value.items()}
            else:
                call.arguments[name] = convert(value)
        return function(*call.args, **call.kwargs)

    return wrapper


def _argument(label: str, hint: Any, value: Any) -> Any:
    if isinstance(value, abc.Iterator):
        # It may be tried against several types.
        value = list(value)
    try:
        return _converted(value, hint)
    except _Mismatch:
        found = "None" if value is None else f"the {type(value).__name__} {reprlib.repr(value)}"
        raise InputError(f"{label} must be {_described(hint)}, not {' '.join(found.split())}") from None


def _converted(value: Any, hint: Any) -> Any:
    """The value as the type that `hint` names."""
    kind, parameters = typing.get_origin(hint) or hint, typing.get_args(hint)
    if kind in (typing.Union, types.UnionType):
        return _as_any_of(value, parameters)
    if kind is Literal:
        return _converted(value, type(parameters[0]))
    if kind is Any or not inspect.isclass(kind):
        return value
    if kind.__name__ == "ndarray":
        return _as_array(value, typing.get_args(parameters[1])[0])
    if issubclass(kind, abc.Iterable) and parameters:
        return _as_collection(value, kind, parameters)
    if issubclass(kind, tuple) and hasattr(kind, "_fields") and type(value) in (tuple, list):
        return _attempt(kind, *value)
    if isinstance(value, kind):
        return value
    if kind in (bool, int, float, Fraction):
        return _as_number(value, kind)
    return _as_named(value, kind)


def _as_any_of(value: Any, hints: tuple[Any, ...]) -> Any:
    def distance(hint: Any) -> tuple[bool, ...]:
        # The value's own type comes first, and a list of pairs means cells before it means an array.
        kind = typing.get_origin(hint) or hint
        fits = inspect.isclass(kind) and isinstance(value, kind)
        return kind is not type(value), not fits, kind.__name__ == "ndarray"

    for hint in sorted(hints, key=distance):
        try:
            return _converted(value, hint)
        except _Mismatch:
            continue
    raise _Mismatch


def _as_collection(value: Any, kind: type, parameters: tuple[Any, ...]) -> Any:
    if issubclass(kind, abc.Mapping):
        if not isinstance(value, abc.Mapping):
            raise _Mismatch
        keys, items = parameters
        return {_converted(key, keys): _converted(item, items) for key, item in value.items()}
    if isinstance(value, str) and parameters[0] is str:
        value = [value]
    if isinstance(value, str | bytes):
        raise _Mismatch
    members = _attempt(list, value)
    if kind is tuple and ... not in parameters:
        if len(members) != len(parameters) or isinstance(value, abc.Set | abc.Mapping):
            raise _Mismatch
        return tuple(map(_converted, members, parameters))
    container = frozenset if issubclass(kind, abc.Set) else list if kind is list else tuple
    return container(_converted(member, parameters[0]) for member in members)


def _as_array(value: Any, dtype: Any) -> Any:
    """Rows and columns of values that `dtype` holds exactly."""
    import numpy as np

    array = _attempt(np.asarray, value)
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise _Mismatch
    if array.dtype != dtype and not np.array_equal(array, np.nan_to_num(array).astype(dtype)):
        raise _Mismatch
    return array.astype(dtype, copy=False)


def _as_number(value: Any, kind: type) -> Any:
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    if kind is bool and value is None:
        return False
    if kind is Fraction and isinstance(value, float | str):
        # 0.1 means a tenth, and not the binary fraction nearest to it.
        return _attempt(Fraction, str(value))
    if not isinstance(value, int | float | Fraction | Decimal):
        raise _Mismatch
    number = _attempt(kind, value)
    if number != value and kind is not float:
        raise _Mismatch
    return number


def _as_named(value: Any, kind: type) -> Any:
    """What a name or a path stands for where a `kind` is wanted, or the part of a value that is one."""
    if isinstance(value, str | os.PathLike) and kind.__name__ in _READERS:
        value = _READERS[kind.__name__](os.fspath(value))
    elif kind.__name__ == "Board":
        value = getattr(value, "board", value)
    if not isinstance(value, kind):
        raise _Mismatch
    return value


def _grid(name: str) -> object:
    from minesmith.grids.tilings import grid_named

    return grid_named(name)


def _gadget(name: str) -> object:
    from minesmith.gadgets.lookup import gadget_named

    return gadget_named(name)


# By the name of the class, since importing the classes would load the whole package.
_READERS: dict[str, abc.Callable[[str], object]] = {
    "str": str,
    "Grid": _grid,
    "Gadget": _gadget,
    "Board": lambda path: minesmith.read_board(path),
    "Construction": lambda path: minesmith.load(path),
    "Circuit": lambda source: minesmith.read_source(source),
    "Formula": lambda source: minesmith.read_source(source),
}


def _attempt(make: Any, *arguments: Any) -> Any:
    try:
        return make(*arguments)
    except MinesmithError:
        raise
    except (TypeError, ValueError, ArithmeticError):
        raise _Mismatch from None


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
