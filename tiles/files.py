"""A tile set's folder: `tileset.txt`, and a picture of each tile in `tiles/NAME.tile`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product
from pathlib import Path

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.embedding import in_reading_order
from minesmith.gadgets.files.gadget_file import picture_lines
from minesmith.gadgets.standard import SIDES
from minesmith.grids.grid_file import grid_text
from minesmith.grids.tiling import Cell, Grid
from minesmith.grids.tilings import BUILT_IN_GRIDS, is_built_in, read_grid
from minesmith.support.errors import InputError, MinesmithError
from minesmith.support.limits import check_limit
from minesmith.support.reading import PathLike, numbered_lines, quoted, read_text
from minesmith.support.text import listed
from minesmith.support.writing import write_folder
from minesmith.tiles.flaw import SOUND, UnsoundTile
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.lemma import collar_faults, flaw_at, picture_constraints
from minesmith.tiles.refit import letters
from minesmith.tiles.tile import AXES, MAX_CASES, Case, Tile, TileSet, side_letters, wire_tile

FORMAT = "1"
INDEX = "tileset.txt"
# A grid that is not built in, with its polygons.
GRID_FILE = "tileset.grid"
# The word for a cell whose number depends on what lies beyond the picture.
UNUSED = "-"
_LETTER = r"[a-z][a-z0-9]*'?"
_WIRE_NAMES = [f"wire-{side_letters(sides)}" for sides in AXES]


def tile_path(name: str) -> str:
    return f"tiles/{name}.tile"


def tile_files(tile_set: TileSet, claims: Sequence[str] = ()) -> dict[str, str]:
    """The text of each file of a set's folder. `claims` are what check.py is to prove of it."""
    frame, grid = tile_set.frame, tile_set.grid
    tiles = [*tile_set.tiles]
    tiles += [
        wire_tile(frame, axis) for axis, name in enumerate(_WIRE_NAMES) if all(t.name != name for t in tiles)
    ]
    header = {"format": FORMAT, "grid": grid.name, "period": "{}x{}".format(*grid.period)}
    for (x, y), steps in zip(grid.kinds, grid.steps, strict=True):
        header[f"neighbours {x},{y}"] = " ".join(f"{dx},{dy}" for dx, dy in steps)
    header |= {
        "size": f"{frame.width}x{frame.height}",
        "shear": str(frame.shear),
        "collar": str(frame.collar),
    }
    header |= {"tiles": " ".join(tile.name for tile in tiles), "claims": " ".join(claims)}
    files = {INDEX: _header_text(header)} | {tile_path(tile.name): tile_text(tile) for tile in tiles}
    return files if is_built_in(grid) else files | {GRID_FILE: grid_text(grid)}


def _header_text(header: Mapping[str, str]) -> str:
    return "".join(f"{key}: {value}\n" for key, value in header.items() if value)


def tile_words(tile: Tile) -> dict[Cell, str]:
    """The word that is written for each cell of the rectangle round a tile's picture."""
    words = {cell: UNUSED for row in tile.frame.bounds.rows() for cell in row}
    words |= {cell: str(number or ".") for cell, number in tile.picture_numbers.items()}
    words |= dict.fromkeys([*tile.flags, *tile.surroundings], "*")
    labels = letters(tile, tile.surroundings)
    return words | {cell: letter + "'" * primed for cell, (letter, primed) in labels.items()}


def tile_text(tile: Tile) -> str:
    frame = tile.frame
    header = {
        "ports": " ".join(SIDES[side] for side in tile.sides),
        "rows": _rows_text(tile.rows),
        "peeks": " ".join(map(frame.place, tile.peeks)),
    }
    return "\n".join([_header_text(header), *picture_lines(frame.grid, frame.bounds, tile_words(tile)), ""])


def _rows_text(rows: Sequence[Row]) -> str:
    return " ".join("".join(map(str, row)) for row in rows)


def write_tiles(folder: PathLike, tile_set: TileSet) -> None:
    """Write a set's folder, which is made if it does not exist."""
    write_folder(folder, tile_files(tile_set))


class _File:
    """The `key: value` lines of a file, and the rows of words that follow them. A title is skipped."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.entries: dict[str, tuple[int, str]] = {}
        self.rows: list[tuple[int, list[str]]] = []
        for number, line in numbered_lines(read_text(path)):
            key, colon, value = (part.strip() for part in line.partition("#")[0].partition(":"))
            if colon and key in self.entries:
                raise InputError(f"a second `{key}` line", self.name, number)
            if colon:
                self.entries[key] = number, " ".join(value.split())
            elif key and self.entries:
                self.rows.append((number, key.split()))

    def value(self, key: str, pattern: str, form: str) -> str:
        """A key's value, which must match a pattern. A missing line has the empty value."""
        line, value = self.entries.get(key, (None, ""))
        if not re.fullmatch(pattern, value, re.ASCII):
            found = "no such line" if line is None else quoted(value)
            raise InputError(f"expected `{key}: {form}`, found {found}", self.name, line)
        return value

    def numbers(self, key: str, pattern: str, form: str) -> list[int]:
        """The whole numbers in a key's value. N stands for each in the pattern."""
        value = self.value(key, pattern.replace("N", r"-?\d{1,4}"), form)
        return [int(number) for number in re.findall(r"-?\d+", value)]

    def words(self, frame: TileFrame) -> dict[Cell, str]:
        """The word for each cell of the rectangle round a picture."""
        bounds = frame.bounds
        if len(self.rows) != bounds.height:
            raise InputError(
                f"a picture of this set has {bounds.height} rows, not {len(self.rows)}", self.name
            )
        for line, words in self.rows:
            if len(words) != bounds.width:
                raise InputError(
                    f"a row of this set has {bounds.width} cells, not {len(words)}", self.name, line
                )
            if odd := [word for word in words if not re.fullmatch(rf"[-.*]|\d\d?|{_LETTER}", word, re.ASCII)]:
                raise InputError(f"{quoted(odd[0])} is no cell", self.name, line)
        rows = zip(bounds.rows(), self.rows, strict=True)
        return {cell: word for cells, (_, words) in rows for cell, word in zip(cells, words, strict=True)}


def read_tiles(folder: PathLike, grid: Grid | None = None) -> TileSet:
    """The tile set in a folder, with each tile's cases worked out from its numbers. It is not checked yet.

    `grid` is the grid that it must be for. Raises UnsoundTile if a picture is not that of a tile.
    """
    index = _File(Path(folder, INDEX))
    index.value("format", FORMAT, FORMAT)
    names = index.value("tiles", r"[\w -]+", "NAME NAME ...").split()
    files = {name: _File(Path(folder, tile_path(name))) for name in dict.fromkeys([*names, *_WIRE_NAMES])}
    width, height = index.numbers("size", "NxN", "WIDTHxHEIGHT")
    [shear], [collar] = index.numbers("shear", "N", "CELLS"), index.numbers("collar", "N", "STEPS")
    try:
        bare = TileFrame(_grid(index, grid), width, height, shear, collar, ({}, {}))
    except MinesmithError as error:
        raise type(error)(error.cause, index.name, error.line) from None
    west_east, north_south = (_wire(bare, files[name].words(bare)) for name in _WIRE_NAMES)
    frame = replace(bare, wires=(west_east, north_south))
    return TileSet(frame, tuple(_TileReader(frame, name, file).tile() for name, file in files.items()))


def _grid(index: _File, given: Grid | None) -> Grid:
    """The grid that a set's neighbours describe. The caller's, or one of its name, must agree."""
    name = index.value("grid", r"\S+", "NAME")
    columns, rows = index.numbers("period", "NxN", "COLUMNSxROWS")
    steps = []
    for y, x in ((y, x) for y in range(rows) for x in range(columns)):
        flat = index.numbers(f"neighbours {x},{y}", "N,N( N,N)*", "DX,DY DX,DY ...")
        steps.append(tuple(zip(flat[::2], flat[1::2], strict=True)))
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


class _TileReader:
    """Works out a tile from its picture, and holds it to its header."""

    def __init__(self, frame: TileFrame, name: str, file: _File) -> None:
        self._frame, self._name, self._file = frame, name, file
        self._words = words = file.words(frame)
        any_side = f"({'|'.join(SIDES)})"
        ports = file.value("ports", rf"(?!.*\b(\w+)\b.*\b\1\b){any_side}( {any_side})*", "SIDE SIDE ...")
        self._sides = tuple(map(SIDES.index, ports.split()))
        self._surroundings = frame.surroundings(self._sides)
        self._flags = frozenset(cell for cell in frame.cells if words[cell] == "*")
        self._covered = tuple(cell for cell in frame.cells if words[cell][0].isalpha())
        self._numbers = {c: int(w.replace(".", "0")) for c, w in words.items() if w == "." or w.isdigit()}

    def _unsound(self, cell: Cell, detail: str, *layouts: frozenset[Cell]) -> UnsoundTile:
        return UnsoundTile(flaw_at(self._frame, self._name, SOUND, cell, detail, layouts), self._file.name)

    def tile(self) -> Tile:
        frame, file = self._frame, self._file
        faults = collar_faults(frame, self._sides, self._flags, set(self._covered))
        if fault := next(faults, None) or next(self._word_faults(), None):
            raise self._unsound(*fault)
        row = f"[01]{{{len(self._sides)}}}"
        declared = {
            tuple(map(int, bits)) for bits in file.value("rows", f"{row}( {row})*", "BITS BITS ...").split()
        }
        flat = file.numbers("peeks", "(N,N N,N)?", "X,Y X,Y")
        peeks = tuple(
            (frame.bounds.x + x, frame.bounds.y + y) for x, y in zip(flat[::2], flat[1::2], strict=True)
        )
        cases = [
            case
            for row in product((0, 1), repeat=len(self._sides))
            for case in self._cases(row, row in declared)
        ]
        return Tile(self._name, frame, self._sides, self._flags, self._covered, tuple(cases), peeks)

    def _word_faults(self) -> Iterator[tuple[Cell, str]]:
        """Round the tile there is plain wire and nothing else, and just the inner cells have numbers."""
        closed, inner = {*self._flags, *self._covered}, set(self._frame.inner)
        for cell, word in self._words.items():
            if cell in self._surroundings:
                is_flag = self._surroundings[cell][1] is None
                if not (word == "*" if is_flag else word[0].isalpha()):
                    yield cell, f"the wire beyond the tile has a {'flag' if is_flag else 'covered cell'} here"
            elif cell in inner and cell not in closed and cell not in self._numbers:
                yield cell, "this cell needs a number"
            elif cell not in inner and word != UNUSED:
                yield cell, f"this cell sees beyond the picture, so it must be `{UNUSED}`"

    def _cases(self, row: Row, declared: bool) -> list[Case]:
        """The layouts with the wires at these levels. There must be some just if the row is declared."""
        frame, cells = self._frame, [*self._flags, *self._covered, *self._surroundings]
        wires = self._surroundings | {
            cell: (port, level)
            for port, side in enumerate(self._sides)
            for cell, level in frame.mouth(side).items()
        }
        fixed = dict.fromkeys(self._flags, True) | {
            c: level in (None, row[port]) for c, (port, level) in wires.items()
        }
        with picture_constraints(frame, cells, self._numbers) as constraints:
            assumed = [constraints.literal(cell, mine) for cell, mine in fixed.items()]
            layouts = list(islice(constraints.patterns(self._covered, assumed), MAX_CASES + 1))
        check_limit(len(layouts), MAX_CASES, "layouts for a row of a tile", self._file.name)
        if layouts and not declared:
            cell = next(iter(frame.mouth(self._sides[0])), frame.cells[0])
            raise self._unsound(
                cell, f"the numbers allow the row {_rows_text([row])}, which is not declared", layouts[0]
            )
        if declared and not layouts:
            with picture_constraints(frame, cells, {}) as constraints:
                clash = in_reading_order(constraints.refuting(self._numbers, assumed))
            detail = (
                f"the numbers at {listed(map(frame.place, clash), 6)} rule out the row {_rows_text([row])}"
            )
            raise self._unsound(clash[0], detail)
        return sorted(
            (Case(row, layout.intersection(self._covered)) for layout in layouts),
            key=lambda case: sorted(case.mines),
        )
