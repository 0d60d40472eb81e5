"""`minesmith paper`."""

import argparse
from pathlib import Path

from minesmith.commands.common import Outcome, add_force
from minesmith.commands.draw import add_theme
from minesmith.papers import write_paper


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("proofs", nargs="+", metavar="PROOF", help="a folder that `prove` wrote")
    parser.add_argument("-o", dest="folder", required=True, metavar="DIR", help="made if it does not exist")
    parser.add_argument("--prefix", metavar="WORD", help="of every LaTeX label (default: ms)")
    add_theme(parser)
    add_force(parser)
    parser.epilog = "example:\n  minesmith paper hex-proof liar-proof -o section"


def run(args: argparse.Namespace) -> Outcome:
    files = write_paper(args.proofs, args.folder, theme=args.theme, prefix=args.prefix, force=args.force)
    latex = str(Path(args.folder, "theorem.tex"))
    return Outcome(
        {"files": [*map(str, files)], "latex": latex}, f"wrote {latex}, with its plates and appendix"
    )
