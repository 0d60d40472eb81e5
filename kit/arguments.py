"""Holds the arguments of the public API to their type annotations.

pydantic converts a value that plainly means the wanted type, and any other is an InputError that names the
argument. The package applies this to each name that it exports, so functions need no checks of their own.
"""

import contextlib
import functools
import inspect
import os
import reprlib
import sys
import types
import typing
from collections import abc
from fractions import Fraction
from typing import Annotated, Any, Literal

import pydantic

import minesmith
from minesmith.support.errors import InputError, MinesmithError

_CHECKED_SPECIAL_METHODS = ("__init__", "__new__", "__call__", "__getitem__")
# Their methods are the innermost loops, where even a skipped check would show.
UNCHECKED_CLASSES = ("Grid", "Rule")
# Calls from these modules are type-checked by mypy, and some are hot.
_TRUSTED_CALLERS = ("minesmith.", "dataclasses")


class _Unreadable(Exception):
    """Carries the error of a named file past pydantic, which would take it for a wrong type."""


def checked(public: Any) -> Any:
    """A function wrapped in the checks, or a class with its constructor and public methods so wrapped."""
    if inspect.isfunction(public):
        wrapper = _wrapped(public, public.__name__)
        # Pickle finds a function by its module and name.
        wrapper.__module__ = minesmith.__name__
        return wrapper
    if (
        inspect.isclass(public)
        and not issubclass(public, Exception)
        and public.__name__ not in UNCHECKED_CLASSES
    ):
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
        return inspect.signature(function), typing.get_type_hints(
            parameters, function.__globals__, include_extras=True
        )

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
                call.arguments[name] = _keywords(title, name, hints.get(name, Any), value)
            else:
                call.arguments[name] = convert(value)
        result = function(*call.args, **call.kwargs)
        _export_classes(result)
        return result

    return wrapper


def _keywords(title: str, name: str, hint: Any, values: dict[str, Any]) -> dict[str, Any]:
    """The values of `**name`. A hint `Annotated[Any, Options]` holds them to the fields of that class."""
    if typing.get_origin(hint) is not Annotated:
        return {key: _argument(f"{title}(): {name}", hint, value) for key, value in values.items()}
    fields = typing.get_type_hints(hint.__metadata__[0])
    if unknown := sorted(values.keys() - fields.keys()):
        raise TypeError(f"{title}(): got an unexpected keyword argument {unknown[0]!r}")
    return {key: _argument(f"{title}(): {key}", fields[key], value) for key, value in values.items()}


def _export_classes(result: Any) -> None:
    """Have the methods of a result and of its parts checked, though the program never names their classes."""
    for part in (result, *getattr(result, "__dict__", {}).values()):
        if type(part).__name__ in minesmith.__all__:
            getattr(minesmith, type(part).__name__)


def _argument(label: str, hint: Any, value: Any) -> Any:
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
