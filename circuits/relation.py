"""A relation on named ports, as the list of its rows."""

from dataclasses import dataclass

Row = tuple[int, ...]


@dataclass(frozen=True)
class Relation:
    """`rows` holds the allowed values of `ports`, sorted."""

    ports: tuple[str, ...]
    rows: tuple[Row, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", tuple(sorted(set(self.rows))))
