"""`minesmith gadget shrink` and `gadget repair`."""

import argparse

from minesmith.commands.common import Outcome, positive_integer
from minesmith.commands.gadget_input import add_gadget, add_requirements, gadget_from, requirements
from minesmith.commands.gadget_summary import change_lines, gadget_data
from minesmith.commands.solver_options import add_seconds
from minesmith.gadgets.files.gadget_file import gadget_text
from minesmith.gadgets.workbench import SECONDS, Reworked, repair_gadget, shrink_gadget, size_of
from minesmith.support.text import counted
from minesmith.support.writing import write_file

_STOPPED = {"timeout": " The time ran out.", "interrupted": " The search was interrupted.", None: ""}
_INTERRUPTED_STATUS = 130


def _configure(parser: argparse.ArgumentParser) -> None:
    add_gadget(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="write the new gadget here")
    parser.add_argument("--effort", type=positive_integer, default=1, help="search so many times as long")
    parser.add_argument("--seed", type=int, default=0, help="another search for the same gadget")
    add_seconds(parser)
    parser.set_defaults(seconds=SECONDS)


def configure_shrink(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  minesmith gadget shrink and.gadget -o smaller.gadget"
    _configure(parser)


def configure_repair(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  minesmith gadget repair leak.txt -o silent.gadget"
    _configure(parser)
    add_requirements(parser, "the properties, or the theorem, that it must gain (default: all four)")


def shrink(args: argparse.Namespace) -> Outcome:
    gadget = gadget_from(args.gadget, args)
    result = shrink_gadget(gadget, effort=args.effort, seed=args.seed, seconds=args.seconds)
    if result.gadget is None:
        return _outcome(
            result, f"Nothing with under {size_of(gadget)} flags and covered cells was found.", args
        )
    sizes = f"from {size_of(gadget)} flags and covered cells to {size_of(result.gadget)}"
    return _outcome(result, f"It shrinks {sizes}. That is the least found, and not proved the least.", args)


def repair(args: argparse.Namespace) -> Outcome:
    search = {"effort": args.effort, "seed": args.seed, "seconds": args.seconds}
    gadget = gadget_from(args.gadget, args)
    result = repair_gadget(gadget, require=requirements(args), balanced=args.balanced, **search)
    statement = "No repair was found in this picture: a margin of open cells would give it more room."
    if result.changed:
        statement = f"It is mended by changing {counted(len(result.changed), 'cell')}, the fewest found."
    elif result:
        statement = "It has what is required, with no cell changed."
    return _outcome(result, statement, args)


def _outcome(result: Reworked, statement: str, args: argparse.Namespace) -> Outcome:
    statement += _STOPPED[result.stopped]
    data = {"ok": bool(result), "statement": statement, "stopped": result.stopped}
    if (gadget := result.gadget) is None:
        return Outcome(data, statement, 1)
    text = gadget_text(gadget)
    if args.output is not None:
        write_file(args.output, text)
    data |= gadget_data(gadget) | {"changed": [*map(gadget.bounds.local, result.changed)], "text": text}
    lines = [*change_lines(result.original, gadget, result.changed), ""] if result.changed else []
    lines += [statement, f"wrote {args.output}" if args.output else f"\n{text}"]
    return Outcome(data, "\n".join(lines), _INTERRUPTED_STATUS * (result.stopped == "interrupted"))
