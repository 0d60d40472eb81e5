"""The options that every search takes."""

from dataclasses import dataclass

from minesmith.support.errors import InputError


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """Work is counted, not timed, so only the seed and the effort decide what is found in time."""

    seed: int = 0
    seconds: float = 900
    # How much work goes to what a search can do without.
    effort: int = 1
    # So many processes, or else the Dask scheduler at an address.
    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if not self.seconds > 0:
            raise InputError("the time limit must be positive")
        if self.effort < 0:
            raise InputError("the effort cannot be negative")
