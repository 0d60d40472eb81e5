"""The `minesmith` command: choose a subcommand, print its outcome, turn errors into exit statuses."""

import argparse
import importlib
import io
import json
import logging
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from typing import Any, NoReturn

from minesmith.support.errors import InputError, LimitError, MinesmithError
from minesmith.support.inputs import inputs_protected
from minesmith.support.progress import log
from minesmith.support.version import VERSION
from minesmith.support.writing import failures_named

COMMANDS = {
    "prove": "prove a variant's hardness theorems from a set of tiles",
    "survey": "settle whole families of variants, with a proof for each",
    "rules": "list the built-in rules, or show one by an example",
    "reduce": "build a board and its manifest from a circuit or formula",
    "verify": "prove that a board keeps its promises",
    "certify": "write a proof of a board that a short script can check",
    "solve": "count layouts and give exact mine probabilities",
    "decode": "find a layout and read the signals off it",
    "encode": "write the layout for an input assignment",
    "open": "make a move and write the new position",
    "play": "find the best win probability and every best move",
    "hint": "give the next move and its reason",
    "provable": "list the cells that are certainly safe or certainly mines",
    "solvable": "tell whether a game can be won without a guess",
    "generate": "deal a random or no-guess game",
    "study": "measure how many games logic alone clears",
    "export": "write a board as DIMACS CNF",
    "gadget": "list, show, check and find gadgets",
    "draw": "draw a board, a gadget or a circuit",
    "paper": "write one LaTeX section on several proofs",
    "handout": "print puzzles, with a sheet that solves them step by step",
    "figures": "make the whole figure set for a paper",
}
_BUG = 70
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _Parser(argparse.ArgumentParser):
    """A parser that, at any depth, takes `--json` and reports bad usage in one line."""

    def __init__(self, **settings: Any) -> None:
        settings.setdefault("formatter_class", argparse.RawDescriptionHelpFormatter)
        # An abbreviation that works today would break when a later release adds a flag.
        super().__init__(allow_abbrev=False, **settings)
        self.add_argument(
            "--json", action="store_true", default=argparse.SUPPRESS, help="print one JSON object"
        )

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


class _Once(logging.Filter):
    """Lets each warning through once, however often the work meets its cause."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        is_new = record.getMessage() not in self._said
        self._said.add(record.getMessage())
        return is_new


def command_parser(chosen: str | None) -> argparse.ArgumentParser:
    """The whole command line's parser. Only the chosen command is imported, so that each starts fast."""
    parser = _Parser(
        prog="minesmith",
        description="A construction kit for Minesweeper hardness proofs.",
        epilog="example:\n  minesmith reduce count 'a & ~b' -o and.mine\n  minesmith verify and.mine",
    )
    parser.add_argument("--version", action="version", version=f"minesmith {VERSION}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        if name == chosen:
            module = importlib.import_module(f"minesmith.commands.{name}")
            module.configure(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    handler = logging.StreamHandler(sys.stderr)
    handler.addFilter(_Once())
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        return _dispatch(argv)
    except SystemExit as request:
        return int(request.code or 0)
    except KeyboardInterrupt:
        print("minesmith: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except MinesmithError as error:
        return _report(error)
    except MemoryError:
        return _report(LimitError("out of memory"))
    except OSError as error:
        return _report(InputError(error.strerror or str(error), error.filename))
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


def _dispatch(argv: Sequence[str]) -> int:
    chosen = next((word for word in argv if not word.startswith("-")), None)
    args = command_parser(chosen).parse_args(argv, argparse.Namespace(json=False))
    with inputs_protected():
        outcome = args.run(args)
    text = json.dumps(outcome.data) if args.json else outcome.text
    if text:
        with failures_named("<stdout>"):
            print(text.rstrip("\n"), flush=True)
    return int(outcome.status)


def _report(error: MinesmithError) -> int:
    print(f"minesmith: {error}", file=sys.stderr)
    return error.exit_status


def _report_bug(error: Exception) -> int:
    """Report an unexpected error in one line. Python's own status for it, 1, would read as a failed check."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    print(f"minesmith: {place.filename}:{place.lineno}: internal error: {error!r}", file=sys.stderr)
    return _BUG


def run() -> NoReturn:
    """The entry point of the installed command."""
    # With stderr closed, `print` would send errors to stdout.
    sys.stderr = sys.stderr or io.StringIO()
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = main()
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        status = _report_bug(error)
    # Shutting down takes a moment, in which Ctrl-C would print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            # Python would flush again on the way out, and print a traceback.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)
