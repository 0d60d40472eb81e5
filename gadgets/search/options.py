"""The options that every search takes."""

from dataclasses import dataclass

from minesmith.support.errors import InputError


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """Only the seed decides what is found, unless the time runs out."""

    seed: int = 0
    seconds: float = 900
    # So many processes, or else the Dask scheduler at an address.
    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if not self.seconds > 0:
            raise InputError("the time limit must be positive")
