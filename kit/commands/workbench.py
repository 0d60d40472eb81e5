"""Searches for gadgets: `minesmith gadget find`, `shrink` and `repair`."""

import os
import re
from argparse import ArgumentTypeError, BooleanOptionalAction
from pathlib import Path
from typing import Any

import minesmith
from minesmith.commands import flags
from minesmith.commands.declaring import Flag, Outcome, Section, command
from minesmith.commands.flags import integers, positive, words
from minesmith.commands.gadget import BALANCED, GADGET, READING, require_flag
from minesmith.commands.gadget_summary import change_lines, gadget_data
from minesmith.finding import FindOptions
from minesmith.gadgets.check.theorems import BOARD_PROPERTIES
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.search.request import SYMMETRIES
from minesmith.gadgets.search.wishes import NAMED_RELATIONS
from minesmith.gadgets.workbench import SECONDS, Reworked, size_of
from minesmith.support.errors import InputError
from minesmith.support.reading import read_text
from minesmith.support.text import counted
from minesmith.support.writing import check_writable, write_file
from minesmith.tiles.named import gadget_named

_STATUS = {"impossible": 1, "not found": 1, "interrupted": 130}
_STOPPED = {"timeout": " The time ran out.", "interrupted": " The search was interrupted.", None: ""}


def _numbers_or_any(text: str) -> list[int | None]:
    given = words(text.lower())
    if not given or not all(re.fullmatch("[+-]?[0-9]{1,9}|any", word) for word in given):
        raise ArgumentTypeError(f"write whole numbers or any, not {text!r}")
    return [None if word == "any" else int(word) for word in given]


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch("([0-9]{1,9})(?:[x×]([0-9]{1,9}))?", text.lower())):
        raise ArgumentTypeError(f"write N or WIDTHxHEIGHT, not {text!r}")
    return int(match[1]), int(match[2] or match[1])


_PROPERTIES = [
    BALANCED,
    Flag("--weights W,W", "mines that each port adds, or any", type=_numbers_or_any),
    Flag("--peek", "two cells show the second port to one who knows the first"),
    Flag("--drop P,P", f"do without some of {', '.join(BOARD_PROPERTIES)}", type=words, default=()),
    Flag("--unfolds", "fit for one-click boards"),
    Flag("--deep", "like --unfolds, with steps that rest on many numbers: slower"),
    flags.NUMBERS,
]
_SHAPE = [
    Flag("--size WxH", "the largest box (default: it grows from 5x5)", type=_size),
    Flag("--box E,S,W,N", "just this box: its reach", type=integers("EAST,SOUTH,WEST,NORTH")),
    Flag("--sides S,S", "east, south, west or north for each port (default: any)", type=words),
    Flag("--phases P,P", "0 if a wire's even cells follow its port; 1, or any", type=_numbers_or_any),
    Flag("--shift E,S", "move the last wire off the lattice", type=integers("EAST,SOUTH")),
    Flag("--cells N", "at most N flags and covered cells in the box", type=positive),
    Flag("--smallest", "go on to the fewest cells in any box up to the size"),
]
_SEARCH = [
    Flag("--compose", "from catalogue gadgets (default: if need be)", action=BooleanOptionalAction),
    Flag("--changes N", "incomplete: N changes at most around a safe cell", type=positive),
    Flag("--symmetry", "incomplete: only symmetric gadgets", choices=SYMMETRIES),
    flags.SEED,
    flags.effort_flag("search so many times as long before composing"),
    flags.seconds_flag(FindOptions.seconds),
    *flags.WORKERS,
]
_REWORKING: list[Flag | Section] = [
    GADGET,
    READING,
    flags.output_flag("write the new gadget here"),
    flags.SEED,
    Flag("--effort N", "search so many times as long", type=positive, default=1),
    flags.seconds_flag(SECONDS),
]


@command(
    [
        "minesmith gadget find splitter --grid hex --balanced -o splitter.gadget",
        "minesmith gadget find 'c = a | b' --size 5 --smallest",
        "minesmith gadget find '001 010 100'",
    ],
    Flag("RELATION", f"a formula, a truth table, a file of either, or one of {', '.join(NAMED_RELATIONS)}"),
    flags.output_flag("write the gadget here (default: print it)"),
    flags.grid_flag("square"),
    flags.RULES,
    Flag("--name NAME", "default: that of the file, or of the relation"),
    Flag("--ports A,B", "their order (default: alphabetical)", type=words),
    Section("properties", _PROPERTIES),
    Section("shape", _SHAPE),
    Section("search", _SEARCH),
)
def run_find(relation: str, output: str | None, **options: Any) -> Outcome:
    journal = Path(f"{output}.search.json") if output and options["smallest"] else None
    if output is not None:
        check_writable(output)
        options["name"] = options["name"] or Path(output).name.partition(".")[0]

    def keep(gadget: Gadget) -> None:
        if output is not None:
            write_file(output, minesmith.gadget_text(gadget))

    found = minesmith.find_gadget(_relation(relation), keep=keep, journal=journal, **options)
    if journal and found.outcome not in ("timeout", "interrupted"):
        journal.unlink(missing_ok=True)
    text = found.statement
    data: dict[str, Any] = {"ok": found.gadget is not None, "outcome": found.outcome, "statement": text}
    if options["smallest"]:
        data["lower_bound"] = found.lower_bound
    if found.gadget is not None:
        data |= gadget_data(found.gadget) | {"text": minesmith.gadget_text(found.gadget)}
        text = f"wrote {output}: {text}" if output else f"{data['text']}\n# {text}"
    return Outcome(data, text, _STATUS.get(found.outcome, 0))


def _relation(argument: str) -> str:
    if argument.lower() in NAMED_RELATIONS:
        return argument
    if argument == "-" or os.path.isfile(argument):
        text = "\n".join(line.partition("#")[0] for line in read_text(argument).split("\n"))
        if argument.lower().endswith((".gadget", ".tile")) or re.search(r"(?im)^\s*(format|ports)\s*:", text):
            raise InputError(
                "this is a gadget's picture, and `gadget find` takes a relation: a name, a formula or a "
                "truth table. `gadget check` reads a picture, and prints its relation",
                argument,
            )
        return text
    if re.fullmatch(r"[\w./-]+\.[a-zA-Z]+", argument):
        raise InputError("no such file", argument)
    return argument


@command(["minesmith gadget shrink and.gadget -o smaller.gadget"], *_REWORKING)
def run_shrink(name: str, reading: dict[str, Any], output: str | None, **options: Any) -> Outcome:
    gadget = _to_rework(name, reading, output)
    result = minesmith.shrink_gadget(gadget, **options)
    size = f"{size_of(gadget)} flags and covered cells"
    if result.gadget is None:
        return _reworked(result, f"Nothing with under {size} was found.", output)
    statement = f"It shrinks from {size} to {size_of(result.gadget)}."
    return _reworked(result, f"{statement} That is the least found, and not proved the least.", output)


@command(
    ["minesmith gadget repair leak.txt -o silent.gadget"],
    *_REWORKING,
    BALANCED,
    require_flag("the properties, or the theorem, that it must gain (default: all four)"),
)
def run_repair(name: str, reading: dict[str, Any], output: str | None, **options: Any) -> Outcome:
    result = minesmith.repair_gadget(_to_rework(name, reading, output), **options)
    statement = "No repair was found in this picture: a margin of open cells would give it more room."
    if result.changed:
        statement = f"It is mended by changing {counted(len(result.changed), 'cell')}, the fewest found."
    elif result:
        statement = "It has what is required, with no cell changed."
    return _reworked(result, statement, output)


def _to_rework(name: str, reading: dict[str, Any], output: str | None) -> Gadget:
    """The gadget, once it is known that the result of a long search could be saved."""
    gadget = gadget_named(name, **reading)
    if output is not None:
        check_writable(output)
    return gadget


def _reworked(result: Reworked, statement: str, output: str | None) -> Outcome:
    statement += _STOPPED[result.stopped]
    data = {"ok": bool(result), "statement": statement, "stopped": result.stopped}
    if (gadget := result.gadget) is None:
        return Outcome(data, statement, 1)
    text = minesmith.gadget_text(gadget)
    if output is not None:
        write_file(output, text)
    data |= gadget_data(gadget) | {"changed": [*map(gadget.bounds.local, result.changed)], "text": text}
    lines = [*change_lines(result.original, gadget, result.changed), ""] if result.changed else []
    lines += [statement, f"wrote {output}" if output else f"\n{text}"]
    return Outcome(data, "\n".join(lines), _STATUS.get(result.stopped or "", 0))
