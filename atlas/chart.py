"""An atlas as a table of rows against columns, which the page, the figure and the LaTeX all show."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from minesmith.atlas.atlas_file import Atlas, AtlasEntry
from minesmith.grids.rule import PLAIN
from minesmith.grids.rules.named import built_in_rules
from minesmith.support.text import counted

# Rows have the sets of numbers below this, and columns those of the others.
_FIRST_ACROSS = 4
_NONE = "none"


class Look(NamedTuple):
    """How a verdict is shown: its letter, its colour and its words."""

    letter: str
    colour: str
    words: str


LOOKS = {
    "unflagged": Look("H", "#5b9bd5", "NP-complete, with no flag given"),
    "hard": Look("h", "#c3dcf3", "NP-complete, with flags given"),
    "easy": Look("P", "#f6c15b", "in P"),
    "open": Look("?", "#ffffff", "open"),
}


class Chart(NamedTuple):
    # What the rows are, and what the columns are.
    down: str
    across: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Mapping[tuple[str, str], AtlasEntry]


def look_name(entry: AtlasEntry) -> str:
    return "unflagged" if entry.flags_given is False else entry.verdict


def is_of_numbers(atlas: Atlas) -> bool:
    return atlas.variants[0].numbers is not None


def chart_of(atlas: Atlas) -> Chart:
    cells = {_place(entry): entry for entry in atlas.variants}
    rows, columns = (list(dict.fromkeys(labels)) for labels in zip(*cells, strict=True))
    if is_of_numbers(atlas):
        return Chart(f"numbers below {_FIRST_ACROSS}", "the other numbers", rows, columns, cells)
    rows.sort(key=lambda name: (name != PLAIN, name))
    columns.sort(key=lambda name: (name != _NONE, name))
    return Chart("rule on clues", "rule on mines", rows, columns, cells)


def _place(entry: AtlasEntry) -> tuple[str, str]:
    if entry.numbers is not None:
        low = "".join(str(number) for number in entry.numbers if number < _FIRST_ACROSS)
        high = "".join(str(number) for number in entry.numbers if number >= _FIRST_ACROSS)
        return low or _NONE, high or _NONE
    parts = entry.rules.split("+")
    on_mines = [name for name in parts if name in built_in_rules() and built_in_rules()[name].forbids]
    return "+".join(name for name in parts if name not in on_mines) or PLAIN, "+".join(on_mines) or _NONE


def summary(atlas: Atlas) -> str:
    counts, grid = atlas.counts, atlas.variants[0].grid
    what = counted(len(atlas.variants), "number set" if is_of_numbers(atlas) else "rule")
    unflagged = sum(entry.flags_given is False for entry in atlas.variants)
    return (
        f"Of {what} on the {grid} grid, consistency without a counter is NP-complete for {counts['hard']} "
        f"({unflagged} with no flag given), in P for {counts['easy']}, and open for {counts['open']}."
    )


def largest_open(atlas: Atlas) -> list[AtlasEntry]:
    """The open variants; of number sets those with no open superset, which are the likeliest to be hard."""
    entries = [entry for entry in atlas.variants if entry.verdict == "open"]
    sets = [set(entry.numbers or ()) for entry in entries]
    return [entry for entry, own in zip(entries, sets, strict=True) if not any(own < other for other in sets)]
