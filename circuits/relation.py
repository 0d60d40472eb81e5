"""A relation on named ports, as the list of its rows."""

from dataclasses import dataclass

Row = tuple[int, ...]


@dataclass(frozen=True)
class Relation:
    """The values that named ports may take together. `rows` holds them, sorted."""

    ports: tuple[str, ...]
    rows: tuple[Row, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", tuple(sorted(set(self.rows))))
