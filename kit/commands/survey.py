"""`minesmith survey`."""

import argparse

from minesmith.atlas.atlas_file import Atlas
from minesmith.atlas.chart import largest_open, summary
from minesmith.atlas.check import check_atlas
from minesmith.atlas.survey import SurveyOptions, survey
from minesmith.commands.common import Outcome, add_force, add_grid
from minesmith.commands.solver_options import add_workers
from minesmith.support.errors import InputError
from minesmith.support.text import counted, listed

_FAULTS_SHOWN = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "examples:\n  minesmith survey numbers -o atlas\n"
        "  minesmith survey liar quad liar+quad my.rules -o atlas\n  minesmith survey --check atlas"
    )
    parser.add_argument(
        "variants",
        nargs="*",
        metavar="RULES",
        help="rules, or `numbers` for every set of numbers; default: all built-in rules and their pairs",
    )
    place = parser.add_mutually_exclusive_group(required=True)
    place.add_argument(
        "-o", dest="folder", metavar="DIR", help="where to write the atlas; a second run goes on"
    )
    place.add_argument("--check", metavar="DIR", help="check every verdict of this atlas again")
    add_grid(parser)
    add_force(parser)
    for name, kind, words in (
        ("effort", int, "rounds of search, each with four times the work; 0 uses only the shipped sets"),
        ("seconds", float, "after this time what is left is open"),
        ("seed", int, "of the search"),
    ):
        default = getattr(SurveyOptions, name)
        parser.add_argument(
            f"--{name}", type=kind, default=default, metavar="N", help=f"{words} (default: {default})"
        )
    add_workers(parser)


def run(args: argparse.Namespace) -> Outcome:
    if args.check is not None:
        if args.variants:
            raise InputError("--check takes no rules: the atlas names its own")
        return _checked(args.check)
    options = {
        name: getattr(args, name)
        for name in ("grid", "force", "effort", "seconds", "seed", "jobs", "scheduler")
    }
    atlas = survey(args.variants, args.folder, **options)
    lines = [summary(atlas)]
    if problems := largest_open(atlas):
        lines.append(
            f"Open{', with subsets' if problems[0].numbers else ''}: {listed(one.title for one in problems)}"
        )
    lines.append(f"wrote {args.folder}: index.html, atlas.json, the figure, the table and the proofs")
    return Outcome(_data(atlas), "\n".join(lines))


def _checked(folder: str) -> Outcome:
    atlas, faults = check_atlas(folder)
    if faults:
        lines = [f"{title}: {fault}" for title, fault in list(faults.items())[:_FAULTS_SHOWN]]
        text = "\n".join([f"Refused: {counted(len(faults), 'verdict')} of {len(atlas.variants)}.", *lines])
    else:
        text = f"Every proof and every reason was checked again. {summary(atlas)}"
    return Outcome({"ok": not faults, "faults": faults} | _data(atlas), text, int(bool(faults)))


def _data(atlas: Atlas) -> dict[str, int]:
    return atlas.counts | {"without_flags": sum(entry.flags_given is False for entry in atlas.variants)}
