"""Holds the arguments of the public API to their type annotations.

The package applies this to each name that it exports, so functions need no checks of their own.
"""

import functools
import inspect
import sys
import types
import typing
from typing import Annotated, Any

import minesmith

_CHECKED_SPECIAL_METHODS = ("__init__", "__new__", "__call__", "__getitem__")
# Their methods are the innermost loops, where even a skipped check would show.
UNCHECKED_CLASSES = ("Grid", "Rule")
# Calls from these modules are type-checked by mypy, and some are hot.
_TRUSTED_CALLERS = ("minesmith.", "dataclasses")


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
        # The commands are trusted too, and so need not wait for pydantic to load.
        from minesmith.conversions import converted

        signature, hints = declared()
        try:
            call = signature.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{title}(): {error}") from None

        def convert(name: str, hint: Any, value: Any) -> Any:
            return converted(f"{title}(): {name}", hint, value)

        for name, value in call.arguments.items():
            kind, hint = signature.parameters[name].kind, hints.get(name, Any)
            if kind is inspect.Parameter.VAR_POSITIONAL:
                call.arguments[name] = tuple(convert(name, hint, one) for one in value)
            elif kind is inspect.Parameter.VAR_KEYWORD:
                call.arguments[name] = {
                    key: convert(key, _keyword_hint(title, key, hint), value[key]) for key in value
                }
            else:
                call.arguments[name] = convert(name, hint, value)
        result = function(*call.args, **call.kwargs)
        _export_classes(result)
        return result

    return wrapper


def _keyword_hint(title: str, key: str, hint: Any) -> Any:
    """The type of one of `**keywords`. A hint `Annotated[Any, Options]` means the fields of that class."""
    if typing.get_origin(hint) is not Annotated:
        return hint
    fields = typing.get_type_hints(hint.__metadata__[0])
    if key not in fields:
        raise TypeError(f"{title}(): got an unexpected keyword argument {key!r}")
    return fields[key]


def _export_classes(result: Any) -> None:
    """Have the methods of a result and of its parts checked, though the program never names their classes."""
    for part in (result, *getattr(result, "__dict__", {}).values()):
        if type(part).__name__ in minesmith.__all__:
            getattr(minesmith, type(part).__name__)
