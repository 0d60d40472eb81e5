"""How a command is declared: a function of its flags, with examples, that returns an outcome."""

import argparse
import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple


class Outcome(NamedTuple):
    """`data` is printed under `--json`, otherwise `text`. A command may leave the other one empty."""

    data: dict[str, Any]
    text: str
    status: int = 0


class Flag:
    """An argument, spelt as the help shows it: `BOARD`, the switch `--hint`, or `-o --output FILE`.

    The settings are argparse's. Choices are taken in any letter case, and the help gives any default.
    """

    def __init__(self, usage: str, meaning: str, **settings: Any) -> None:
        words = usage.split()
        self.names = [word for word in words if word.startswith("-")]
        if not self.names:
            # A positional argument's name is its `dest`.
            self.names = [settings.pop("dest", usage.lower())]
        if "choices" in settings:
            settings.setdefault("type", str.lower)
        elif words[-1].startswith("-"):
            settings.setdefault("action", "store_true")
        else:
            settings["metavar"] = words[-1]
        if settings.get("action") == "append":
            meaning += "; repeatable"
        elif settings.get("default") not in (None, []):
            meaning += f" (default: {settings['default']})"
        self.settings = settings | {"help": meaning}

    def add_to(self, parser: Any) -> str:
        """Returns the name under which the command gets its value."""
        action = parser.add_argument(*self.names, **self.settings)
        # A list that may be empty would be taken as empty at a flag before it, so it is "+" with a default.
        action.required &= "default" not in self.settings
        return str(action.dest)


class Section(NamedTuple):
    """Flags under a heading of the help. With a `name` the command gets them as one value, from `make`."""

    title: str
    flags: Sequence[Flag]
    name: str | None = None
    make: Callable[..., object] = dict


class Command(NamedTuple):
    """A function that takes its flags as keywords, and `json` too if it has that parameter."""

    function: Callable[..., Outcome]
    examples: Sequence[str]
    flags: Sequence[Flag | Section]

    def configure(self, parser: argparse.ArgumentParser) -> None:
        parser.epilog = "examples:" + "".join(f"\n  {line}" for line in self.examples)
        members: list[tuple[Section, list[str]]] = []
        for part in self.flags:
            if isinstance(part, Flag):
                part.add_to(parser)
            else:
                group = parser.add_argument_group(part.title)
                members.append((part, [flag.add_to(group) for flag in part.flags]))
        parser.set_defaults(run=partial(self._run, members))

    def _run(self, members: list[tuple[Section, list[str]]], **values: Any) -> Outcome:
        for section, names in members:
            if section.name:
                values[section.name] = section.make(**{name: values.pop(name) for name in names})
        if "json" not in inspect.signature(self.function).parameters:
            del values["json"]
        return self.function(**values)


def command(examples: Sequence[str], *flags: Flag | Section) -> Callable[[Callable[..., Outcome]], Command]:
    """Decorates a function `run_NAME`, which `cli.COMMANDS` lists as NAME."""
    return lambda function: Command(function, examples, flags)
