"""The `minesmith` command: choose a subcommand, print its outcome, turn errors into exit statuses."""

import argparse
import gc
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

# Each command's module in `commands`, and its summary. One that has no module only holds those after it.
COMMANDS = {
    "prove": ("prove", "prove a variant's hardness theorems from a set of tiles"),
    "survey": ("survey", "settle whole families of variants, with a proof for each"),
    "rules": ("rules", "list the built-in rules, or show one by an example"),
    "reduce": ("reduce", "build a board and its manifest from a circuit or formula"),
    "verify": ("claims", "prove that a board keeps its promises"),
    "certify": ("claims", "write a proof of a board that a short script can check"),
    "solve": ("solve", "count layouts and give exact mine probabilities"),
    "decode": ("claims", "find a layout and read the signals off it"),
    "encode": ("claims", "write the layout for an input assignment"),
    "open": ("games", "make a move and write the new position"),
    "play": ("position", "find the best win probability and every best move"),
    "hint": ("position", "give the next move and its reason"),
    "provable": ("position", "list the cells that are certainly safe or certainly mines"),
    "solvable": ("games", "tell whether a game can be won without a guess"),
    "generate": ("games", "deal a random or no-guess game"),
    "study": ("games", "measure how many games logic alone clears"),
    "export": ("position", "write a board as DIMACS CNF"),
    "gadget": (None, "list, show, check and find gadgets"),
    "gadget list": ("gadget", "tabulate the kit's gadgets for a grid and rule"),
    "gadget show": ("gadget", "print a gadget in the .gadget format"),
    "gadget check": ("gadget", "prove or refute each property of a gadget"),
    "gadget find": ("workbench", "search for a gadget with a given relation"),
    "gadget shrink": ("workbench", "search for fewer flags and covered cells"),
    "gadget repair": ("workbench", "change few cells to give it what it lacks"),
    "draw": ("draw", "draw a board, a gadget or a circuit"),
    "paper": ("papers", "write one LaTeX section on several proofs"),
    "handout": ("draw", "print puzzles, with a sheet that solves them step by step"),
    "figures": ("papers", "make the whole figure set for a paper"),
}
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
_BUG = 70
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _FlagParser(argparse.ArgumentParser):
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


def command_parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    """The parser for a command line. Only its own command is imported, so that each starts fast."""
    parser = _FlagParser(
        prog="minesmith",
        description="A construction kit for Minesweeper hardness proofs.",
        epilog="examples:\n  minesmith reduce count 'a & ~b' -o and.mine\n  minesmith verify and.mine",
    )
    parser.add_argument("--version", action="version", version=f"minesmith {VERSION}")
    words = [word for word in argv if not word.startswith("-")]
    holders = {"": parser.add_subparsers(required=True, metavar="COMMAND")}
    for title, (module, summary) in COMMANDS.items():
        holder, _, name = title.rpartition(" ")
        child = holders[holder].add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        if module is None:
            child.epilog = "examples:\n  minesmith gadget list --grid hex\n  minesmith gadget check my.gadget"
            holders[name] = child.add_subparsers(required=True, metavar="ACTION")
        elif title in (" ".join(words[:1]), " ".join(words[:2])):
            commands = importlib.import_module(f"minesmith.commands.{module}")
            getattr(commands, f"run_{name}").configure(child)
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
    values: dict[str, Any] = {"json": False} | vars(command_parser(argv).parse_args(argv))
    run_command = values.pop("run")
    with inputs_protected():
        outcome = run_command(**values)
    text = json.dumps(outcome.data) if values["json"] else outcome.text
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
    # The work makes few cycles, and each collection goes through all that the libraries have loaded.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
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
    # This spares a last collection.
    gc.freeze()
    sys.exit(status)
