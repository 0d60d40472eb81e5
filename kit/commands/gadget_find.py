"""`minesmith gadget find`."""

import argparse
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from minesmith.commands.common import Outcome, add_grid, add_numbers, add_rules, positive_integer
from minesmith.commands.gadget_summary import gadget_data
from minesmith.commands.solver_options import add_workers
from minesmith.finding import FindOptions, find_gadget
from minesmith.gadgets.check.theorems import BOARD_PROPERTIES
from minesmith.gadgets.files.gadget_file import gadget_text
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.search.named import NAMED_RELATIONS
from minesmith.gadgets.search.request import SYMMETRIES
from minesmith.support.errors import InputError
from minesmith.support.reading import read_text
from minesmith.support.writing import check_writable, write_file

_STATUS = {"impossible": 1, "not found": 1, "interrupted": 130}
_NOT_OPTIONS = ("command", "action", "run", "act", "json", "relation", "output")


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _numbers(form: str, count: int | None = None) -> Callable[[str], list[int | None]]:
    """With a count, so many whole numbers; without, whole numbers or `any`."""

    def parse(text: str) -> list[int | None]:
        words, pattern = _words(text.lower()), "[+-]?[0-9]{1,9}" + "|any" * (count is None)
        if len(words) != (count or max(len(words), 1)) or not all(re.fullmatch(pattern, w) for w in words):
            raise argparse.ArgumentTypeError(f"write {form}, not {text!r}")
        return [None if word == "any" else int(word) for word in words]

    return parse


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch("([0-9]{1,9})(?:[x×]([0-9]{1,9}))?", text.lower())):
        raise argparse.ArgumentTypeError(f"write N or WIDTHxHEIGHT, not {text!r}")
    return int(match[1]), int(match[2] or match[1])


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "examples:\n  minesmith gadget find splitter --grid hex --balanced -o splitter.gadget\n"
        "  minesmith gadget find 'c = a | b' --size 5 --smallest\n  minesmith gadget find '001 010 100'"
    )
    add = parser.add_argument
    names = ", ".join(NAMED_RELATIONS)
    add("relation", metavar="RELATION", help=f"a formula, a truth table, a file of either, or one of {names}")
    add("-o", "--output", metavar="FILE", help="write the gadget here (default: print it)")
    add_grid(parser)
    add_rules(parser)
    add("--name", help="default: that of the file, or of the relation")
    add("--ports", type=_words, metavar="A,B", help="their order (default: alphabetical)")

    add = parser.add_argument_group("properties").add_argument
    add("--balanced", action="store_true", help="a constant mine count")
    add("--weights", type=_numbers("numbers or any"), metavar="W,W", help="mines that each port adds, or any")
    add("--peek", action="store_true", help="two cells show the second port to one who knows the first")
    add(
        "--drop",
        type=_words,
        default=(),
        metavar="P,P",
        help=f"do without some of {', '.join(BOARD_PROPERTIES)}",
    )
    add("--unfolds", action="store_true", help="fit for one-click boards")
    add("--deep", action="store_true", help="like --unfolds, with steps that rest on many numbers: slower")

    add_numbers(parser)

    add = parser.add_argument_group("shape").add_argument
    add("--size", type=_size, metavar="WxH", help="the largest box (default: it grows from 5x5)")
    add(
        "--box", type=_numbers("EAST,SOUTH,WEST,NORTH", 4), metavar="E,S,W,N", help="just this box: its reach"
    )
    add("--sides", type=_words, metavar="S,S", help="east, south, west or north for each port (default: any)")
    add(
        "--phases",
        type=_numbers("0, 1 or any"),
        metavar="P,P",
        help="0 if a wire's even cells follow its port",
    )
    add("--shift", type=_numbers("EAST,SOUTH", 2), metavar="E,S", help="move the last wire off the lattice")
    add("--cells", type=positive_integer, metavar="N", help="at most N flags and covered cells in the box")
    add("--smallest", action="store_true", help="go on to the fewest cells in any box up to the size")

    add = parser.add_argument_group("search").add_argument
    add(
        "--compose",
        action=argparse.BooleanOptionalAction,
        help="from catalogue gadgets (default: if need be)",
    )
    add(
        "--changes",
        type=positive_integer,
        metavar="N",
        help="incomplete: N changes at most around a safe cell",
    )
    add("--symmetry", type=str.lower, choices=SYMMETRIES, help="incomplete: only symmetric gadgets")
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    seconds = FindOptions.seconds
    add("--seconds", type=float, default=seconds, metavar="S", help=f"time limit (default: {seconds})")
    add_workers(parser)


def run(args: argparse.Namespace) -> Outcome:
    options: dict[str, Any] = {key: value for key, value in vars(args).items() if key not in _NOT_OPTIONS}
    if args.output is not None:
        check_writable(args.output)
        options["name"] = args.name or Path(args.output).name.partition(".")[0]
        options["journal"] = Path(f"{args.output}.search.json") if args.smallest else None

    def keep(gadget: Gadget) -> None:
        if args.output is not None:
            write_file(args.output, gadget_text(gadget))

    found = find_gadget(_relation(args.relation), **options, keep=keep)
    if options.get("journal") and found.outcome not in ("timeout", "interrupted"):
        options["journal"].unlink(missing_ok=True)
    data: dict[str, Any] = {
        "ok": found.gadget is not None,
        "outcome": found.outcome,
        "statement": found.statement,
    }
    data |= {"lower_bound": found.lower_bound} if args.smallest else {}
    text = found.statement
    if found.gadget is not None:
        data |= gadget_data(found.gadget) | {"text": gadget_text(found.gadget)}
        text = f"wrote {args.output}: {text}" if args.output else f"{data['text']}\n# {text}"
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
