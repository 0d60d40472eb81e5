"""A tile set's folder: `tileset.txt`, and a picture of each tile in `tiles/NAME.tile`."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import chain, filterfalse
from pathlib import Path

from minesmith.circuits.relation import Row
from minesmith.gadgets.files.gadget_file import header_text, picture_lines, state_word
from minesmith.gadgets.from_rows import labels
from minesmith.gadgets.motions import cells_in, plus
from minesmith.gadgets.standard import SIDES
from minesmith.grids.background import parse_background
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.grid_file import BUILT_IN_GRIDS, grid_named, grid_text, is_built_in, read_grid
from minesmith.grids.rule import BLANK, COVERED, FLAG, PLAIN, Rule
from minesmith.grids.rules.named import built_in_rules, rule_from, rule_named
from minesmith.grids.rules.number_sets import parse_numbers
from minesmith.grids.rules.rule_file import RuleFile
from minesmith.grids.rules.tables import TABLES_FILE, rule_tables
from minesmith.support.errors import InputError, MinesmithError, errors_at
from minesmith.support.reading import PathLike, numbered_lines, quoted, read_text
from minesmith.tiles.blocks import diagrams_text
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.lemma import SOUND, Flaw, TileReport, UnsoundTile, misfits, relation_flaws
from minesmith.tiles.tile import (
    AXES,
    Tile,
    TileSet,
    drawn_tile,
    in_order,
    side_letters,
    wire_tile,
)

INDEX = "tileset.txt"
# A grid that is not built in, with its polygons.
GRID_FILE = "tileset.grid"
# Globs for the names that every referee's folder has. Any other is refused only when it is written.
PATTERNS = (INDEX, "tiles/*.tile", "diagrams.txt", "check.py")
# The keys that only the second format has.
_LATER_KEYS = ("rules", "background", "numbers")
_WORD = re.compile(r"[-.*]|\d{1,3}(\+\d{1,3})*|[a-z][a-z0-9]*'?", re.ASCII)
_WIRE_NAMES = [f"wire-{side_letters(sides)}" for sides in AXES]


def tile_path(name: str) -> str:
    return f"tiles/{name}.tile"


def tile_files(tile_set: TileSet, claims: Sequence[str] = ()) -> dict[str, str]:
    """The text of each file of a set's folder. `claims` are what check.py is to prove of it."""
    frame, grid, rule = tile_set.frame, tile_set.grid, tile_set.rule
    tiles = [*tile_set.tiles]
    tiles += [
        wire_tile(frame, axis) for axis, name in enumerate(_WIRE_NAMES) if all(t.name != name for t in tiles)
    ]
    later = {
        "rules": "" if rule.is_plain else rule.name,
        "background": str(frame.background) if frame.background.has_flags else "",
        "numbers": ",".join(map(str, sorted(tile_set.numbers or ()))),
    }
    header = {
        "format": "2" if any(later.values()) else "1",
        "grid": grid.name,
        "period": "{}x{}".format(*grid.period),
    }
    for (x, y), steps in zip(grid.kinds, grid.steps, strict=True):
        header[f"neighbours {x},{y}"] = " ".join(f"{dx},{dy}" for dx, dy in steps)
    header |= later | {
        "size": f"{frame.width}x{frame.height}",
        "shear": str(frame.shear),
        "collar": str(frame.collar),
    }
    header |= {"tiles": " ".join(tile.name for tile in tiles), "claims": " ".join(claims)}
    files = {INDEX: header_text(header)} | {tile_path(tile.name): _tile_text(tile) for tile in tiles}
    if not rule.is_plain:
        files[TABLES_FILE] = rule_tables(rule)
        files |= {f"{RuleFile(text, rule.name).name}.rules": text for text in rule.sources}
    return files if is_built_in(grid) else files | {GRID_FILE: grid_text(grid)}


def checked_files(report: TileReport) -> dict[str, str]:
    """`check.py` and its inputs, with a report's claims. Raises MinesmithError if it refuses them."""
    from minesmith.checkers import tile_set as checker

    files = tile_files(report.tile_set, report.claims)
    files |= {"diagrams.txt": diagrams_text(report.tile_set), "check.py": Path(checker.__file__).read_text()}
    try:
        checker.check(files.__getitem__)
    except checker.Fault as fault:
        raise MinesmithError(
            f"check.py refuses tiles that minesmith accepts, so nothing is proved: {fault}"
        ) from None
    return files


def _tile_text(tile: Tile) -> str:
    header = {
        "ports": " ".join(SIDES[side] for side in tile.sides),
        "rows": " ".join("".join(map(str, row)) for row in tile.rows),
        "peeks": " ".join(map(tile.place, tile.peeks)),
    }
    states = tile.picture_states
    layouts = [*map(tile.layout, tile.cases)]
    covered = [*tile.covered, *(cell for cell in tile.surroundings if states[cell] == COVERED)]
    patterns = {cell: tuple(int(cell in mines) for mines in layouts) for cell in covered}
    words = {cell: state_word(tile.rule, states.get(cell, BLANK)) for cell in cells_in(tile.bounds)}
    words |= {cell: letter + "'" * primed for cell, (letter, primed) in labels(patterns, tile).items()}
    return "\n".join([header_text(header), *picture_lines(tile.grid, tile.bounds, words), ""])


class _File:
    """The `key: value` lines of a file, and the rows of words that follow them. A title is skipped."""

    def __init__(self, path: Path, read: Callable[[Path], str]) -> None:
        self.name = str(path)
        self.entries: dict[str, tuple[int, str]] = {}
        self.rows: list[tuple[int, list[str]]] = []
        for number, line in numbered_lines(read(path)):
            key, colon, value = (part.strip() for part in line.partition("#")[0].partition(":"))
            key = " ".join(key.lower().split()) if colon else key
            if colon and key in self.entries:
                raise InputError(f"a second `{key}` line", self.name, number)
            if colon:
                self.entries[key] = number, " ".join(value.split())
            elif key and self.entries:
                self.rows.append((number, key.split()))

    def value(self, key: str, pattern: str, form: str) -> str:
        """A key's value, which must match a pattern. A missing line has the empty value."""
        line, value = self.entries.get(key, (None, ""))
        if not re.fullmatch(pattern, value, re.ASCII | re.IGNORECASE):
            found = "no such line" if line is None else quoted(value)
            raise InputError(f"expected `{key}: {form}`, found {found}", self.name, line)
        return value

    def reading(self, key: str) -> AbstractContextManager[None]:
        """Places a block's errors on a key's line."""
        return errors_at(self.name, self.entries.get(key, (None,))[0])

    def numbers(self, key: str, pattern: str, form: str) -> list[int]:
        """The whole numbers in a key's value. N stands for each in the pattern."""
        value = self.value(key, pattern.replace("N", r"-?\d{1,4}"), form)
        return [int(number) for number in re.findall(r"-?\d+", value)]

    def cells(self, key: str, pattern: str, form: str) -> list[Cell]:
        flat = self.numbers(key, pattern, form)
        return list(zip(flat[::2], flat[1::2], strict=True))

    def words(self, frame: TileFrame) -> dict[Cell, str]:
        """The word for each cell of the rectangle round a picture."""
        width, height = frame.bounds[2:]
        if len(self.rows) != height:
            raise InputError(f"a picture of this set has {height} rows, not {len(self.rows)}", self.name)
        for line, words in self.rows:
            if len(words) != width:
                raise InputError(f"a row of this set has {width} cells, not {len(words)}", self.name, line)
            for word in filterfalse(_WORD.fullmatch, words):
                raise InputError(f"{quoted(word)} is no cell", self.name, line)
        return dict(zip(cells_in(frame.bounds), chain(*(words for _, words in self.rows)), strict=True))


def read_tiles(
    folder: PathLike, grid: Grid | str | None = None, rules: Rule | PathLike | None = None
) -> TileSet:
    """The tile set in a folder. Each tile fits the frame and has its declared rows; all else is unchecked.

    `grid` and `rules` are those that it must be for. Raises UnsoundTile if a picture is not that of a tile.
    """
    return tiles_in(Path(folder), read_text, grid, rules)


def tiles_in(
    folder: Path, read: Callable[[Path], str], grid: Grid | str | None, rules: Rule | PathLike | None = None
) -> TileSet:
    """`read_tiles`, with the function that reads the index and the pictures."""
    index = _File(folder / INDEX, read)
    if index.value("format", "[12]", "1` or `format: 2") == "1":
        for key in filter(index.entries.__contains__, _LATER_KEYS):
            raise InputError(f"`{key}` needs `format: 2`", index.name, index.entries[key][0])
    names = index.value("tiles", r"[\w -]+", "NAME NAME ...").split()
    files = {name: _File(folder / tile_path(name), read) for name in dict.fromkeys([*names, *_WIRE_NAMES])}
    width, height = index.numbers("size", "NxN", "WIDTHxHEIGHT")
    [shear], [collar] = index.numbers("shear", "N", "CELLS"), index.numbers("collar", "N", "STEPS")
    grid = grid or (rules.grid if isinstance(rules, Rule) else None)
    with index.reading("grid"):
        grid = _grid(index, None if grid is None else grid_named(grid))
    with index.reading("background"):
        background = parse_background(index.value("background", ".*", "ROW ROW ...") or ".")
    with index.reading("numbers"):
        numbers = parse_numbers(text) if (text := index.value("numbers", ".*", "N,N,...")) else None
    with errors_at(index.name):
        bare = TileFrame(_rule(index, grid, rules), width, height, shear, collar, ({}, {}), background)
    west_east, north_south = (_wire(bare, files[name].words(bare)) for name in _WIRE_NAMES)
    frame = replace(bare, wires=(west_east, north_south))
    return TileSet(frame, tuple(_tile(frame, name, file) for name, file in files.items()), numbers)


def _rule(index: _File, grid: Grid, given: Rule | PathLike | None) -> Rule:
    """The rule that a set names. Its tables, and the caller's rule, must agree."""
    name, folder = index.value("rules", r"[\w+ -]*", "NAME+NAME").lower() or PLAIN, Path(index.name).parent
    wanted = None if given is None else rule_named(given, grid)
    paths = (
        folder / f"{part.strip()}.rules" for part in name.split("+") if part.strip() not in built_in_rules()
    )
    sources = [read_text(path) for path in paths if path.exists()]
    with index.reading("rules"):
        rule = rule_from(name, sources, grid, str(folder))
        if wanted is not None and not wanted.is_same_game(rule):
            other = "another rule of that name" if wanted.name == rule.name else wanted.name
            raise InputError(f"these tiles are for the rule {rule.name}, not {other}")
    if not rule.is_plain and (tables := folder / TABLES_FILE).exists():
        written = " ".join(line.partition("#")[0] for line in read_text(tables).lower().splitlines())
        if written.split() != rule_tables(rule).split():
            raise InputError(f"these are not the tables of the rule {rule.name}", str(tables), 1)
    return rule


def _grid(index: _File, given: Grid | None) -> Grid:
    """The grid that a set's neighbours describe. The caller's, or one of its name, must agree."""
    name = index.value("grid", r"\S+", "NAME")
    columns, rows = index.numbers("period", "NxN", "COLUMNSxROWS")
    keys = (f"neighbours {x},{y}" for y in range(rows) for x in range(columns))
    steps = (tuple(index.cells(key, "N,N( N,N)*", "DX,DY DX,DY ...")) for key in keys)
    listed_grid = Grid(name, (columns, rows), tuple(steps))
    drawn = Path(index.name).with_name(GRID_FILE)
    grid = given or BUILT_IN_GRIDS.get(name) or (read_grid(drawn) if drawn.exists() else listed_grid)
    if not grid.has_neighbours_of(listed_grid):
        raise InputError(
            f"the neighbours of these tiles' grid, {name}, are not those of the {grid.name} grid"
        )
    return grid


def _wire(frame: TileFrame, words: Mapping[Cell, str]) -> dict[Cell, int | None]:
    """A straight tile's cells. Its picture defines the levels: a primed letter is a mine at level 0."""
    closed = (cell for cell in frame.cells if words[cell] == "*" or words[cell][0].isalpha())
    return {cell: None if words[cell] == "*" else int("'" not in words[cell]) for cell in closed}


def _tile(frame: TileFrame, name: str, file: _File) -> Tile:
    """The tile in a file. No letter is believed."""
    sides, rows = _relation(file)
    places = file.cells("peeks", "(N,N N,N)?", "X,Y X,Y")
    peeks = [plus(frame.bounds.corner, cell) for cell in places]
    states = _states(frame, name, file)
    with errors_at(file.name):
        tile = drawn_tile(frame, frame.outline(name, sides, peeks), rows, states)
    if flaw := next(chain(misfits(tile, states), relation_flaws(tile)), None):
        raise UnsoundTile(flaw, file.name)
    ordered, rows = in_order(sides, rows, bool(peeks))
    if ordered == sides:
        return tile
    return drawn_tile(frame, frame.outline(name, ordered, peeks), rows, states)


def _relation(file: _File) -> tuple[Sequence[int], Sequence[Row]]:
    """The sides and the rows that a tile's file declares."""
    any_side = f"({'|'.join(SIDES)})"
    named = file.value("ports", rf"(?!.*\b(\w+)\b.*\b\1\b){any_side}( {any_side})*", "SIDE SIDE ...")
    sides = [SIDES.index(side) for side in named.lower().split()]
    row = f"[01]{{{len(sides)}}}"
    written = file.value("rows", f"{row}( {row})*", "BITS BITS ...")
    return sides, [tuple(map(int, bits)) for bits in written.split()]


def _states(frame: TileFrame, name: str, file: _File) -> dict[Cell, int]:
    """A picture's cells as a board holds them."""
    states, inner = {}, set(frame.inner)
    for cell, word in file.words(frame).items():
        if word == "-":
            states[cell] = BLANK
        elif cell in frame.picture and (word == "*" or word[0].isalpha()):
            states[cell] = FLAG if word == "*" else COVERED
        elif cell in inner and (code := frame.rule.clue_code(word.replace(".", "0"))) is not None:
            states[cell] = code
        else:
            cause = f"{word} is no clue of the rule {frame.rule.name}"
            cause = cause if cell in inner else "this cell sees beyond the picture, so it must be `-`"
            raise UnsoundTile(Flaw(name, SOUND, frame.bounds.local(cell), cause), file.name)
    return states
