"""`minesmith survey`."""

from typing import Any

import minesmith
from minesmith.atlas.atlas_file import Atlas
from minesmith.commands.declaring import Flag, Outcome, Section, command
from minesmith.commands.flags import FORCE, WORKERS, grid_flag, search_flags
from minesmith.gadgets.search.options import SearchOptions
from minesmith.support.errors import InputError
from minesmith.support.text import counted, listed

_FAULTS_SHOWN = 10
_VARIANTS = "rules, or `numbers` for every set of numbers (default: all built-in rules and their pairs)"
_EFFORT = "rounds of search, each with four times the work; 0 uses only the shipped sets"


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
    Section("the search", [*search_flags(SearchOptions.seconds, _EFFORT), *WORKERS]),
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
        lines.append(
            f"Open{', with subsets' if problems[0].numbers else ''}: {listed(one.title for one in problems)}"
        )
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
