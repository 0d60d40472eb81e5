"""Running searches in order, on any number of workers, with a journal from which a later run carries on."""

import hashlib
import json
from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import tee
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from minesmith.grids.tiling import Cell
from minesmith.support.errors import InputError
from minesmith.support.parallel import ordered_map
from minesmith.support.reading import PathLike
from minesmith.support.writing import failures_named, write_file

FORMAT = 1
JOURNAL = "search.json"


class SearchResult(NamedTuple):
    """What one search for a wire or a tile gave. With no layouts it found nothing."""

    # The mines of each row.
    layouts: tuple[tuple[Cell, ...], ...] = ()
    # Cells that are covered even if they never change, and a peek's two telling cells.
    covered: tuple[Cell, ...] = ()
    peeks: tuple[Cell, ...] = ()
    # The collar that a wire needs.
    collar: int = 1
    # More work would find nothing either.
    exhausted: bool = False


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
    """Runs the searches that its folder's journal has no result for. Callers check every result."""

    def __init__(self, folder: PathLike | None, deadline: float, jobs: int, scheduler: str | None) -> None:
        self._deadline, self._jobs, self._scheduler = deadline, jobs, scheduler
        self._path = None if folder is None else Path(folder, JOURNAL)
        self._known = read_journal(self._path) if self._path and self._path.exists() else {}

    def results(self, searches: Iterable[AnySearch]) -> Generator[tuple[AnySearch, SearchResult], None, None]:
        """Each search with its result, in order. Workers draw searches ahead, until this is closed."""
        ahead, behind = tee(searches)
        items = ((search, self._known.get(_digest(search)), self._deadline) for search in ahead)
        with closing(ordered_map(_result_of, items, jobs=self._jobs, scheduler=self._scheduler)) as results:
            for result in results:
                search = next(behind)
                self._record(_digest(search), result)
                yield search, result

    def _record(self, digest: str, result: SearchResult) -> None:
        if digest not in self._known:
            self._known[digest] = result
            if self._path is not None:
                with failures_named(self._path.parent):
                    self._path.parent.mkdir(parents=True, exist_ok=True)
                results = {key: one._asdict() for key, one in self._known.items()}
                write_file(self._path, json.dumps({"format": FORMAT, "results": results}) + "\n")


def read_journal(path: Path) -> dict[str, SearchResult]:
    def cells(values: Any) -> tuple[Cell, ...]:
        return tuple((int(x), int(y)) for x, y in values)

    # The journal is an output too, so it is not read as an input that must be left alone.
    with failures_named(path):
        content = path.read_bytes()
    try:
        data = json.loads(content)
        if data["format"] != FORMAT:
            raise ValueError
        return {
            key: SearchResult(
                tuple(map(cells, one["layouts"])),
                cells(one["covered"]),
                cells(one["peeks"]),
                int(one["collar"]),
                bool(one["exhausted"]),
            )
            for key, one in data["results"].items()
        }
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        cause = f"this is no search journal of format {FORMAT}: remove it to search afresh"
        raise InputError(cause, str(path)) from None
