"""`minesmith figures`."""

import argparse
from pathlib import Path

from minesmith.commands.common import Outcome, add_force
from minesmith.commands.draw import add_theme
from minesmith.figures.paper.figure_set import INDEX, LATEX, PARTS, write_figures


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", dest="folder", required=True, metavar="DIR", help="made if it does not exist")
    parser.add_argument("--only", action="append", default=[], choices=PARTS, help="a part; repeatable")
    add_theme(parser)
    add_force(parser)
    parser.epilog = "example:\n  minesmith figures -o paper-figures --theme grey"


def run(args: argparse.Namespace) -> Outcome:
    files = write_figures(args.folder, theme=args.theme, only=args.only, force=args.force)
    names = [file.stem for file in files if file.suffix == ".svg"]
    index, latex = (str(Path(args.folder, name)) for name in (INDEX, LATEX))
    data = {"figures": names, "files": [str(file) for file in files], "index": index, "latex": latex}
    return Outcome(data, f"wrote {len(names)} verified figures; see {index}, or compile {latex}")
