"""`minesmith certify`."""

import argparse

from minesmith.certificates.certify import certify
from minesmith.commands.common import Outcome, add_force
from minesmith.commands.verify import add_proof_options, report_data
from minesmith.manifests.manifest_file import load


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("board", metavar="BOARD", help="a board with its manifest beside it")
    parser.add_argument("-o", dest="folder", required=True, metavar="DIR", help="made if it does not exist")
    add_proof_options(parser)
    add_force(parser)
    parser.epilog = "example:\n  minesmith certify and.mine -o proof\n  python -I -S proof/check.py proof"


def run(args: argparse.Namespace) -> Outcome:
    report = certify(
        load(args.board), args.folder, against=args.against, seconds=args.seconds, force=args.force
    )
    wrote = f"\nwrote {args.folder}; `python -I -S check.py .` there checks it" if report else ""
    return Outcome(report_data(report), report.statement + wrote, int(not report.ok))
