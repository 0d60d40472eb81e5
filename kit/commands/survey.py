"""`minesmith survey`."""

from typing import Any

import minesmith
from minesmith.atlas.atlas_file import Atlas
from minesmith.commands.declaring import Flag, Outcome, Section, command
from minesmith.commands.flags import FORCE, SEED, WORKERS, effort_flag, grid_flag, seconds_flag
from minesmith.gadgets.search.options import SearchOptions
from minesmith.support.errors import InputError
from minesmith.support.text import counted, listed

_FAULTS_SHOWN = 10
_VARIANTS = "rules, or `numbers` for every set of numbers (default: all built-in rules and their pairs)"
_SEARCH = [
    SEED,
    effort_flag("rounds of search, each with four times the work; 0 uses only the shipped sets"),
    seconds_flag(SearchOptions.seconds, "after this time what is left is open"),
    *WORKERS,
]


@command(
    [
        "minesmith survey numbers -o atlas",
        "minesmith survey liar quad liar+quad my.rules -o atlas",
        "minesmith survey --check atlas",
    ],
    Flag("RULES", _VARIANTS, dest="variants", nargs="*"),
    Flag("-o DIR", "where to write the atlas; a second run goes on", dest="folder"),
    Flag("--check DIR", "check every verdict of this atlas again"),
    grid_flag("square"),
    FORCE,
    Section("the search", _SEARCH),
)
def run_survey(variants: list[str], folder: str | None, check: str | None, **options: Any) -> Outcome:
    if check is not None and folder is None:
        if variants:
            raise InputError("--check takes no rules: the atlas names its own")
        return _checked(check)
    if folder is None or check is not None:
        raise InputError("give either -o or --check (see `minesmith survey --help`)")
    atlas = minesmith.survey(variants, folder, **options)
    lines = [atlas.summary]
    if problems := atlas.largest_open:
        heading = "Open, with subsets" if problems[0].numbers else "Open"
        lines.append(f"{heading}: {listed(one.title for one in problems)}")
    lines.append(f"wrote {folder}: index.html, atlas.json, the figure, the table and the proofs")
    return Outcome(_data(atlas), "\n".join(lines))


def _checked(folder: str) -> Outcome:
    atlas, faults = minesmith.check_atlas(folder)
    if faults:
        lines = [f"{title}: {fault}" for title, fault in list(faults.items())[:_FAULTS_SHOWN]]
        text = "\n".join([f"Refused: {counted(len(faults), 'verdict')} of {len(atlas.variants)}.", *lines])
    else:
        text = f"Every proof and every reason was checked again. {atlas.summary}"
    return Outcome({"ok": not faults, "faults": faults} | _data(atlas), text, int(bool(faults)))


def _data(atlas: Atlas) -> dict[str, int]:
    return atlas.counts | {"without_flags": sum(entry.flags_given is False for entry in atlas.variants)}
