"""Taking turns among searches, on any number of workers, with a journal from which a later run carries on.

Work is counted by the SAT solver and results are taken in order, so what is found depends on neither the
clock nor the number of workers.
"""

import hashlib
import time
from collections.abc import Generator, Hashable, Iterable, Iterator
from contextlib import closing
from itertools import tee
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

import msgspec

from minesmith.gadgets.search.options import SearchOptions
from minesmith.gadgets.search.sites import Candidate
from minesmith.support.errors import InputError
from minesmith.support.parallel import ordered_map
from minesmith.support.reading import PathLike
from minesmith.support.writing import failures_named, write_file

JOURNAL = "search.json"

Work = Annotated[int, msgspec.Meta(ge=0)]
Player = TypeVar("Player", bound=Hashable)
Result = TypeVar("Result")


class SearchResult(NamedTuple):
    """What a search for one picture gave, and the work that it took."""

    solution: Candidate | None = None
    # With no solution: more work would find none either.
    exhausted: bool = False
    work: Work = 0
    # With no solution: it came close, and lacked only room.
    cramped: bool = False


class Search:
    """Work for any worker. Its `repr` tells it from every search that could have another result."""

    def run(self, deadline: float) -> Any:
        """A result, which has `work`. Raises TimeoutError once `time.time()` passes the deadline."""
        raise NotImplementedError

    def confirms(self, result: Any) -> bool:
        """Whether a result from the journal will do. By default the caller checks it, as it does any."""
        return True

    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:20]


AnySearch = TypeVar("AnySearch", bound=Search)


class Schedule(Generic[Player]):
    """Each player has one turn a round, from the round of its delay on. Newcomers go first in a round.

    >>> from itertools import islice
    >>> schedule = Schedule()
    >>> schedule.add("quick", 0), schedule.add("slow", 2)
    (None, None)
    >>> [*islice(schedule, 5)]
    [('quick', 0), ('quick', 1), ('slow', 0), ('quick', 2), ('slow', 1)]
    """

    def __init__(self) -> None:
        self._round = 0
        # The round of each player's next turn, and how many turns it has had.
        self.players: dict[Player, tuple[int, int]] = {}

    def add(self, player: Player, delay: int) -> None:
        self.players[player] = self._round + delay, 0

    def postpone(self, player: Player, rounds: int | None) -> None:
        """With None it gets no more turns."""
        round_, turn = self.players[player]
        if rounds is None:
            del self.players[player]
        else:
            self.players[player] = round_ + rounds, turn

    def __iter__(self) -> Iterator[tuple[Player, int]]:
        """Each player with the number of its turn, from 0, until none is left."""
        while self.players:
            player = min(self.players, key=self.players.__getitem__)
            self._round, turn = self.players[player]
            self.players[player] = self._round + 1, turn + 1
            yield player, turn


class Journal(msgspec.Struct, Generic[Result]):
    """Results by the digests of their searches."""

    format: Literal[1, 2]
    results: dict[str, Result]
    # The pictures that a journal of format 1 held. Its digests are of searches that no longer run.
    leads: list[Candidate] = []


def read_journal(path: Path, kind: type[Result]) -> Journal[Result]:
    """The journal in a file, in today's format. Nothing that it says is checked."""
    # The journal is an output too, so it is not read as an input that must be left alone.
    with failures_named(path):
        content = path.read_bytes()
    try:
        journal = msgspec.json.decode(content, type=Journal[Any])
        if journal.format == 1:
            pictures = msgspec.convert([*journal.results.values()], list[Candidate])
            return Journal(2, {}, [picture for picture in pictures if picture.layouts])
        return msgspec.json.decode(content, type=Journal[kind])  # type: ignore[valid-type]
    except (msgspec.DecodeError, RecursionError) as error:
        cause = f"this is no search journal ({error}): remove it to search afresh"
        raise InputError(cause, str(path)) from None


class Runner(Generic[Result]):
    """Runs the searches that the journal in a file has no result for.

    The time limit starts when it is made. `work` adds up that of the results which were taken.
    """

    def __init__(self, kind: type[Result], options: SearchOptions, path: PathLike | None = None) -> None:
        self.options = options
        self.deadline = time.time() + options.seconds
        self.work = 0
        self._path = None if path is None else Path(path)
        self.journal: Journal[Result] = Journal(2, {})
        if self._path and self._path.exists():
            self.journal = read_journal(self._path, kind)
        self._made: set[str] = set()

    def has_run(self, search: Search) -> bool:
        """Whether a search's result is of this run. One that was only read proves nothing."""
        return search.digest() in self._made

    def results(self, searches: Iterable[AnySearch]) -> Generator[tuple[AnySearch, Result], None, None]:
        """Each search with its result, in order. Workers draw searches ahead, until this is closed.

        Close it if you stop early: Ctrl-C would be lost while the garbage collector ended the workers.
        Raises TimeoutError when the time is over.
        """
        known: dict[str, Any] = self.journal.results
        ahead, behind = tee((search, search.digest()) for search in searches)
        items = ((search, known.get(digest), self.deadline) for search, digest in ahead)
        jobs, scheduler = self.options.jobs, self.options.scheduler
        results = ordered_map(_new_result, items, jobs=jobs, scheduler=scheduler, deadline=self.deadline)
        with closing(results):
            for result, (search, digest) in zip(results, behind, strict=True):
                if result is not None:
                    self._record(digest, result)
                self.work += known[digest].work
                yield search, known[digest]

    def _record(self, digest: str, result: Result) -> None:
        self.journal.results[digest] = result
        self._made.add(digest)
        if self._path is not None:
            with failures_named(self._path.parent):
                self._path.parent.mkdir(parents=True, exist_ok=True)
            write_file(self._path, msgspec.json.encode(self.journal) + b"\n")


def _new_result(item: tuple[Search, Any, float]) -> Any:
    """None if the known result will do."""
    search, known, deadline = item
    if time.time() > deadline:
        raise TimeoutError
    return None if known is not None and search.confirms(known) else search.run(deadline)
