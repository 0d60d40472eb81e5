"""Taking turns among searches, none of which is known to end.

Work is counted by the SAT solver and results are taken in order, so what is found depends on neither the
clock nor the number of workers.
"""

from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

Candidate = TypeVar("Candidate", bound=Hashable)


class Schedule(Generic[Candidate]):
    """Each candidate has one turn a round, from the round of its delay on. Newcomers go first in a round.

    The caller gives each later turn more work and another seed.

    >>> from itertools import islice
    >>> schedule = Schedule()
    >>> schedule.add("quick", 0), schedule.add("slow", 2)
    (None, None)
    >>> [*islice(schedule, 5)]
    [('quick', 0), ('quick', 1), ('slow', 0), ('quick', 2), ('slow', 1)]
    """

    def __init__(self) -> None:
        self.round = 0
        # The round of each candidate's next turn, and how many turns it has had.
        self._next: dict[Candidate, tuple[int, int]] = {}

    def add(self, candidate: Candidate, delay: int) -> None:
        """Enter a candidate, so many rounds from now."""
        self._next.setdefault(candidate, (self.round + delay, 0))

    def postpone(self, candidate: Candidate, rounds: int) -> None:
        round_, turn = self._next[candidate]
        self._next[candidate] = round_ + rounds, turn

    def drop(self, candidate: Candidate) -> None:
        self._next.pop(candidate, None)

    def __contains__(self, candidate: object) -> bool:
        return candidate in self._next

    def __len__(self) -> int:
        return len(self._next)

    def __iter__(self) -> Iterator[tuple[Candidate, int]]:
        """Each candidate with the number of its turn, from 0, until all are dropped."""
        while self._next:
            candidate = min(self._next, key=self._next.__getitem__)
            self.round, turn = self._next[candidate]
            self._next[candidate] = self.round + 1, turn + 1
            yield candidate, turn
