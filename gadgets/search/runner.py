"""Running searches in order, on any number of workers, with a journal from which a later run carries on."""

import hashlib
import time
from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import tee
from pathlib import Path
from typing import Annotated, Any, Final, Literal, NamedTuple, Protocol, TypeVar

import msgspec

from minesmith.gadgets.search.options import SearchOptions
from minesmith.gadgets.search.sites import Candidate
from minesmith.support.errors import InputError
from minesmith.support.parallel import ordered_map
from minesmith.support.reading import PathLike
from minesmith.support.writing import failures_named, write_file

FORMAT: Final = 2


class SearchResult(NamedTuple):
    """What one search gave, and the work that it took."""

    solution: Candidate | None = None
    # With no solution: more work would find none either.
    exhausted: bool = False
    work: Annotated[int, msgspec.Meta(ge=0)] = 0
    # With no solution: it came close, and lacked only room.
    cramped: bool = False


class Search(Protocol):
    def key(self) -> object:
        """Plain data that differs between any two searches which could differ in their results."""

    def run(self, deadline: float) -> SearchResult:
        """Raises TimeoutError once `time.time()` passes the deadline."""


AnySearch = TypeVar("AnySearch", bound=Search)


def _result_of(item: tuple[Search, SearchResult | None, float]) -> SearchResult:
    search, known, deadline = item
    return search.run(deadline) if known is None else known


def _digest(search: Search) -> str:
    return hashlib.sha256(repr(search.key()).encode()).hexdigest()[:20]


class Runner:
    """Runs the searches that the journal in a file has no result for. Callers check every solution.

    The time limit starts when it is made. `work` adds up that of the results which were taken.
    """

    def __init__(self, options: SearchOptions, journal: PathLike | None = None) -> None:
        self.options, self.deadline, self.work = options, time.time() + options.seconds, 0
        self._path = None if journal is None else Path(journal)
        self._known = read_journal(self._path) if self._path and self._path.exists() else {}
        self._recalled = set(self._known)

    def recalls(self, search: Search) -> bool:
        """Whether a search's result was read from the journal, and so proves nothing."""
        return bool(self._recalled) and _digest(search) in self._recalled

    def forget_refutations(self) -> None:
        """Run again each search that only the journal says has no solution, when it is next asked for."""
        for key in [key for key in self._recalled if self._known[key].exhausted]:
            self._recalled.remove(key)
            del self._known[key]

    def results(self, searches: Iterable[AnySearch]) -> Generator[tuple[AnySearch, SearchResult], None, None]:
        """Each search with its result, in order. Workers draw searches ahead, until this is closed.

        Raises TimeoutError when the time is over.
        """
        ahead, behind = tee((search, _digest(search)) for search in searches)
        items = ((search, self._known.get(digest), self.deadline) for search, digest in ahead)
        jobs, scheduler = self.options.jobs, self.options.scheduler
        results = ordered_map(_result_of, items, jobs=jobs, scheduler=scheduler, deadline=self.deadline)
        with closing(results):
            for result in results:
                search, digest = next(behind)
                self._record(digest, result)
                self.work += result.work
                yield search, result
                if time.time() > self.deadline:
                    raise TimeoutError

    def _record(self, digest: str, result: SearchResult) -> None:
        if digest not in self._known:
            self._known[digest] = result
            if self._path is not None:
                with failures_named(self._path.parent):
                    self._path.parent.mkdir(parents=True, exist_ok=True)
                write_file(self._path, msgspec.json.encode(_Journal(FORMAT, self._known)) + b"\n")


class _Journal(msgspec.Struct):
    format: Literal[1, 2]
    results: dict[str, Any]


def read_journal(path: Path) -> dict[str, SearchResult]:
    """The results by the digests of their searches. Those of format 1 are of searches that no longer run."""
    # The journal is an output too, so it is not read as an input that must be left alone.
    with failures_named(path):
        content = path.read_bytes()
    try:
        journal = msgspec.json.decode(content, type=_Journal)
        return msgspec.convert(journal.results, dict[str, SearchResult]) if journal.format == FORMAT else {}
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            f"this is no search journal ({error}): remove it to search afresh", str(path)
        ) from None
