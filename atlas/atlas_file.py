"""An atlas, and its file `atlas.json`."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from minesmith.atlas.variants import title_of
from minesmith.support.errors import InputError
from minesmith.support.inputs import allow_update
from minesmith.support.reading import PathLike, read_text
from minesmith.support.text import counted

INDEX = "atlas.json"
PROOFS = "proofs"

Verdict = Literal["hard", "easy", "open"]
_Folder = Annotated[str, msgspec.Meta(pattern=rf"^{PROOFS}/\w[\w+-]*\Z")]


class AtlasEntry(msgspec.Struct, frozen=True):
    """What is known of one variant. The verdict is on the consistency problem without a counter."""

    grid: str
    rules: str
    numbers: tuple[int, ...] | None
    verdict: Verdict
    theorems: dict[str, bool]
    properties: tuple[str, ...] = ()
    # For a hard variant: its proof's folder, and whether that proof's boards have flags that must be given.
    proof: _Folder | None = None
    flags_given: bool | None = None
    # For a set of numbers: whether the verdict holds if it limits the "clues" on the board, and if it limits
    # all safe cells' "counts".
    readings: tuple[Literal["clues", "counts"], ...] = ()
    reason: str | None = None

    @property
    def title(self) -> str:
        return title_of(self.rules, self.numbers)

    @property
    def claims(self) -> list[str]:
        return [*(name for name, holds in self.theorems.items() if holds), *self.properties]

    @property
    def look(self) -> str:
        """Its verdict, or "unflagged" if it is hard with no flag given."""
        return "unflagged" if self.flags_given is False else self.verdict

    def is_within(self, other: "AtlasEntry") -> bool:
        """Whether it has just some of another's numbers."""
        return set(self.numbers or ()) < set(other.numbers or ())


class Atlas(msgspec.Struct, frozen=True):
    """The verdicts of a survey. `counts` says how many variants are hard, easy and open."""

    format: Literal[1]
    variants: Annotated[tuple[AtlasEntry, ...], msgspec.Meta(min_length=1)]
    # The texts of a user's grid and rules.
    grid_file: str | None = None
    rule_files: tuple[str, ...] = ()

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(entry.verdict for entry in self.variants)
        return {"hard": found["hard"], "easy": found["easy"], "open": found["open"]}

    @property
    def is_of_numbers(self) -> bool:
        return self.variants[0].numbers is not None

    @property
    def summary(self) -> str:
        what = counted(len(self.variants), "number set" if self.is_of_numbers else "rule")
        hard, easy, unsettled = self.counts.values()
        unflagged = sum(entry.flags_given is False for entry in self.variants)
        return (
            f"Of {what} on the {self.variants[0].grid} grid, consistency without a counter is NP-complete "
            f"for {hard} ({unflagged} with no flag given), in P for {easy}, and open for {unsettled}."
        )

    @property
    def largest_open(self) -> list[AtlasEntry]:
        """The open variants; of number sets those with no open superset, the likeliest to be hard."""
        entries = [entry for entry in self.variants if entry.verdict == "open"]
        return [entry for entry in entries if not any(map(entry.is_within, entries))]

    @property
    def least_hard(self) -> list[AtlasEntry]:
        entries = [entry for entry in self.variants if entry.verdict == "hard"]
        return [entry for entry in entries if not any(other.is_within(entry) for other in entries)]

    def covers(self, other: "Atlas") -> bool:
        """Whether it has all of another's variants, with the same grid and rules behind their names."""
        names = {(entry.grid, entry.title) for entry in self.variants}
        is_same_game = other.grid_file == self.grid_file and set(other.rule_files) <= set(self.rule_files)
        return is_same_game and all((entry.grid, entry.title) in names for entry in other.variants)

    def __repr__(self) -> str:
        return f"<Atlas: {', '.join(f'{count} {verdict}' for verdict, count in self.counts.items())}>"


def read_atlas(folder: PathLike) -> Atlas:
    """The atlas in a folder. Nothing that it says is checked."""
    path = Path(folder, INDEX)
    text = read_text(path)
    allow_update(path)
    try:
        return msgspec.json.decode(text, type=Atlas)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"this is no atlas: {error}", str(path)) from None
