"""The last section of Statement.lean: the grid and the rule."""

from collections.abc import Iterator

from minesmith.grids.constraint import table_of
from minesmith.grids.rule import Ban, ClueTable, Rule
from minesmith.lean.syntax import cell, commented, listing, record, wrapped

_BINARY = """\
/-- The mines of a window as a binary number, the first lowest. -/
def binary : List Bool → Nat
  | [] => 0
  | mine :: rest => mine.toNat + 2 * binary rest
"""
_TABLED = """\
/-- Each clue has a table, in which a bit is set for each window that may show it. -/
def tabled (tables : List (Nat × Nat)) (mines : List Bool) : List Nat :=
  (tables.filter fun table => table.2.testBit (binary mines)).map (·.1)
"""
_BANNED = """\
/-- While the steps at the indices `inside` lead to cells of the board, and those at `outside` do not,
every window is forbidden whose bit is not set in `allowed`. -/
def banned (inside outside : List Nat) (allowed : Nat) (window : List (Option Bool)) : Bool :=
  inside.all (window[·]!.isSome) && outside.all (window[·]!.isNone) &&
    !allowed.testBit (binary (window.map (·.getD false)))
"""


def rule_text(rule: Rule) -> str:
    """The definition of `Minesweeper.rule`. Cells with the same tables are of one kind."""
    laws = [(table, tuple(sorted(set(bans)))) for table, bans in zip(rule.tables, rule.bans, strict=True)]
    kinds = list(dict.fromkeys(laws))
    helpers = [_TABLED] * (not rule.counts_neighbours) + [_BANNED] * any(rule.bans)
    lines = [
        f"/-! ## The grid {commented(rule.grid.name)}, under the rule {commented(rule.name)} -/\n",
        "namespace Minesweeper\n",
        *([_BINARY, *helpers] if helpers else []),
        *_key_to_clues(rule),
        "def rule : Rule where",
        wrapped(f"  pattern := {record(*rule.period, listing(map(kinds.index, laws)))}"),
        "  kinds",
    ]
    for number, (table, bans) in enumerate(kinds):
        clues = "fun mines => [mines.count true]" if rule.counts_neighbours else _clues(table)
        lines += [
            f"    | {number if number + 1 < len(kinds) else '_'} => {{",
            wrapped(f"      sees := {listing(map(cell, table.steps))}", 8),
            f"      clues := {clues}",
            f"      bans := {_column(list(map(_ban, bans)))} }}",
        ]
    return "\n".join([*lines, "\nend Minesweeper\n"])


def _key_to_clues(rule: Rule) -> Iterator[str]:
    if any(clue != (code,) for code, clue in enumerate(rule.clues)):
        key = ", ".join(f"{code} for {rule.clue_text(code)}" for code in range(len(rule.clues)))
        yield wrapped(f"/-- Clues are numbered: {key}. -/", 0)


def _clues(table: ClueTable) -> str:
    codes = sorted(frozenset().union(*table.shown))
    tables = [f"({code}, {table_of([code in shown for shown in table.shown]):#x})" for code in codes]
    return f"tabled {_column(tables)}"


def _ban(ban: Ban) -> str:
    steps = (*ban.steps, *ban.outside)
    inside, outside = map(steps.index, ban.inside), range(len(ban.steps), len(steps))
    return record(listing(map(cell, steps)), f"banned {listing(inside)} {listing(outside)} {ban.allowed:#x}")


def _column(items: list[str]) -> str:
    return "[" + ",".join(f"\n        {item}" for item in items) + "]"
