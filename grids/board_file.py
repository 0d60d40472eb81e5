"""`.mine` files, and boards typed by hand."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.board import Board
from minesmith.grids.board_header import Header, parse_header, refuse_named_rule, total_among
from minesmith.grids.board_text import split_board
from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import BUILT_IN_GRIDS, SQUARE, grid_named
from minesmith.grids.layout_file import is_mbf_name, parse_mbf
from minesmith.grids.rule import BLANK, COVERED, Cells, Rule
from minesmith.grids.rules.named import rule_from, rule_named
from minesmith.grids.symbols import DOT_MEANINGS, STAR_MEANINGS, cell_words, cells_from
from minesmith.grids.windows import neighbour_counts
from minesmith.support.errors import InputError, errors_at
from minesmith.support.foreign import ForeignFormat, refuse_foreign
from minesmith.support.reading import PathLike, decode_text, display_name, plain_lines, read_bytes
from minesmith.support.writing import write_file

_FIRST_LINE = re.compile(rb"([-0-9a-z_+ ]{3,400})(\r?\n)")
_NO_CELL = 255
_CELLS_AT_ONCE = 1 << 20
_SIGNATURE_LENGTH = 1000
_RETYPE = "write the board's rows, with H for a covered cell"
_FOREIGN_FORMATS = (
    ForeignFormat("a pzprv3 puzzle", (), r"pzprv3[.0-9]*$", _RETYPE),
    ForeignFormat("a puzz.link address", (), r"https?://\S+\?mines/\S+\s*\Z", _RETYPE),
    ForeignFormat("a game of Tatham's Mines", (), r"SAVEFILE:|\d+x\d+(n\d+)?[:#]\S+\s*\Z", _RETYPE),
    ForeignFormat(
        "a replay", (".avf", ".rmv", ".mvf", ".evf", ".rawvf"), r"RawVF_Version:", "save it as .mbf"
    ),
)


class BoardOptions(NamedTuple):
    """The options of `read_board`."""

    grid: Grid | str | None = None
    mines: int | None = None
    dot: str | None = None
    star: str | None = None
    rules: Rule | PathLike | None = None
    # A user's rule or grid that the header may name. It does not serve where the header names none.
    known: Rule | None = None


class _BoardWithLines(NamedTuple):
    board: Board
    # The line of each row.
    lines: Sequence[int]


def parse_board(
    text: str,
    name: str = "<board>",
    *,
    grid: Grid | str | None = None,
    mines: int | None = None,
    dot: str | None = None,
    star: str | None = None,
    rules: Rule | PathLike | None = None,
) -> Board:
    """The board that a text describes. The options are those of `read_board`.

    >>> parse_board("? 1 0\\n? 1 0", mines=1) == parse_board("3x2x1\\nH10\\nH10")
    True
    """
    return _checked(_from_text(plain_lines(text), name, BoardOptions(grid, mines, dot, star, rules)), name)


def read_board(
    path: PathLike,
    *,
    grid: Grid | str | None = None,
    mines: int | None = None,
    dot: str | None = None,
    star: str | None = None,
    rules: Rule | PathLike | None = None,
) -> Board:
    """The board in a file, or on standard input for `-`. An `.mbf` layout gives a covered board.

    `grid` and `rules` serve where the header names none, and `mines` replaces its total. `dot` ("zero" or
    "covered") and `star` ("flag" or "covered") say what `.` and `*` mean.
    """
    return read_board_with(path, BoardOptions(grid, mines, dot, star, rules))


def read_board_with(path: PathLike, settings: BoardOptions) -> Board:
    return _checked(_from_file(path, settings), display_name(path))


def read_unchecked_board(path: PathLike, known: Rule | None = None) -> Board:
    """Like `read_board`, but a number may exceed its cell's neighbours, for a verifier to refuse."""
    return _from_file(path, BoardOptions(known=known)).board


def board_bytes(board: Board) -> bytes:
    """A board in the `.mine` format."""
    header = f"{board.width}x{board.height}"
    if board.mines is not None:
        header += f"x{board.mines}"
    if not board.rule.is_plain:
        header += f" {board.grid.name} {board.rule.name}"
    elif board.grid != SQUARE:
        header += f" {board.grid.name}"
    blocks = (rows_text(board.cells[rows], board.rule) for rows in _blocks(board.width, board.height))
    return b"".join([f"{header}\n".encode(), *blocks])


def rows_text(cells: Cells, rule: Rule) -> bytes:
    """A line for each row of cells. Under any rule but the plain one they stand apart by spaces."""
    words = {value: word.encode() for value, word in cell_words(rule).items()}
    if rule.is_plain:
        table = b"".join(words.get(value, b"\n") for value in range(256))
        return np.pad(cells, ((0, 0), (0, 1)), constant_values=_NO_CELL).tobytes().translate(table)
    return b"".join(b" ".join(map(words.__getitem__, row)) + b"\n" for row in cells.tolist())


def write_board(board: Board, path: PathLike) -> None:
    """Write a `.mine` file, or a `.mine.gz` file if it is so named."""
    write_file(path, board_bytes(board), ["board"])


def _blocks(width: int, height: int) -> list[slice]:
    """Runs of rows, short enough that copies of them cost no memory to speak of."""
    step = max(1, _CELLS_AT_ONCE // width)
    return [slice(top, min(top + step, height)) for top in range(0, height, step)]


def _from_file(path: PathLike, settings: BoardOptions) -> _BoardWithLines:
    name, data = display_name(path), read_bytes(path, "board")
    if is_mbf_name(path):
        layout = parse_mbf(data, name)
        height, width = layout.shape
        size = Header(width, height, int(layout.sum()), 1)
        cells = np.full(layout.shape, COVERED, np.uint8)
        return _BoardWithLines(_board(cells, size.mines, _rule(size, settings, name), settings), ())
    first = _FIRST_LINE.match(data)
    header = first and parse_header(first[1].decode(), name, 1, _known_grids(settings))
    if first and header and (header.grid or not header.rules):
        rule = _rule(header, settings, name)
        read_clean = _packed_cells if rule.is_plain else _spaced_cells
        if (clean := read_clean(data, first.end(), header, first[2], rule)) is not None:
            return _BoardWithLines(_board(clean, header.mines, rule, settings), range(2, header.height + 2))
    # A replay is no text, so its name is looked at before it is decoded.
    refuse_foreign(_FOREIGN_FORMATS, "", name)
    text = decode_text(data, name)
    del data, first
    return _from_text(text, name, settings)


def _packed_cells(data: bytes, start: int, header: Header, line_end: bytes, rule: Rule) -> Cells | None:
    """The cells of a plain board that is just as a program writes it, and otherwise None."""
    width, stride = header.width, header.width + len(line_end)
    if len(data) != start + stride * header.height:
        return None
    values = {ord(word): value for value, word in cell_words(rule).items()}
    table = bytes(values.get(byte, _NO_CELL) for byte in range(256))
    cells = np.empty((header.height, width), np.uint8)
    for rows in _blocks(width, header.height):
        block = data[start + stride * rows.start : start + stride * rows.stop]
        cells[rows] = np.frombuffer(block.translate(table), np.uint8).reshape(-1, stride)[:, :width]
        if cells[rows].max() == _NO_CELL or block.count(line_end) != rows.stop - rows.start:
            return None
    return cells


def _spaced_cells(data: bytes, start: int, header: Header, line_end: bytes, rule: Rule) -> Cells | None:
    """The same for a board under other rules."""
    *lines, rest = data[start:].split(line_end)
    if rest or len(lines) != header.height or min(map(len, lines)) < header.width:
        return None
    values = {word.encode(): value for value, word in cell_words(rule).items()}
    cells = np.empty((header.height, header.width), np.uint8)
    for y, line in enumerate(lines):
        row = bytes([values.get(word, _NO_CELL) for word in line.split()])
        if len(row) != header.width or _NO_CELL in row:
            return None
        cells[y] = np.frombuffer(row, np.uint8)
    return cells


def _from_text(text: str, name: str, settings: BoardOptions) -> _BoardWithLines:
    for meaning, meanings in ((settings.dot, DOT_MEANINGS), (settings.star, STAR_MEANINGS)):
        if meaning not in (None, *meanings):
            raise InputError(f"unknown meaning {meaning!r}: choose from {', '.join(meanings)}")
    refuse_foreign(_FOREIGN_FORMATS, text[:_SIGNATURE_LENGTH], name)
    parts = split_board(text, name, _known_grids(settings))
    header = parts.header
    if settings.rules is None and not (header and header.rules):
        refuse_named_rule(parts.remarks, name)
    mines = header.mines if header else None
    if mines is None and settings.mines is None:
        mines = total_among(parts.remarks, name)
    rule = _rule(header, settings, name)
    cells = cells_from(parts, rule, name, settings.dot, settings.star)
    return _BoardWithLines(_board(cells, mines, rule, settings), [row.line for row in parts.rows])


def _asked_grid(settings: BoardOptions) -> Grid | None:
    if settings.grid is None:
        return settings.rules.grid if isinstance(settings.rules, Rule) else None
    return grid_named(settings.grid)


def _known_grids(settings: BoardOptions) -> Mapping[str, Grid]:
    """The grids that a header may name: the built-in ones, and those that the caller gives."""
    given = filter(None, (settings.known.grid if settings.known else None, _asked_grid(settings)))
    return BUILT_IN_GRIDS | {grid.name.lower(): grid for grid in given}


def _rule(header: Header | None, settings: BoardOptions, name: str) -> Rule:
    """The rule and grid that the header names, and where it is silent those of the options."""
    grid = _asked_grid(settings)
    if header and header.grid and grid not in (None, header.grid):
        raise InputError(f"the header's grid is {header.grid.name}, not the one given", name, header.line)
    asked = rule_named(settings.rules, (header and header.grid) or grid or SQUARE)
    if not header or not header.rules:
        return asked
    with errors_at(name, header.line):
        known = settings.known.sources if settings.known else ()
        rule = rule_from(header.rules, (*known, *asked.sources), asked.grid)
        if settings.rules is not None and rule != asked:
            raise InputError(f"the header's rule is {rule.name}, not {asked.name}")
    return rule


def _board(cells: Cells, mines: int | None, rule: Rule, settings: BoardOptions) -> Board:
    if settings.mines is not None and settings.mines < 0:
        raise InputError("the mine total cannot be negative")
    # A board copies cells that could still be changed.
    cells.flags.writeable = False
    return Board(rule.grid, cells, mines if settings.mines is None else settings.mines, rule)


def _checked(read: _BoardWithLines, name: str) -> Board:
    """The board, unless a number is above its cell's count of neighbours."""
    board = read.board
    if not board.rule.counts_neighbours:
        return board
    columns, rows = map(_alike, (board.width, board.height), board.grid.period, board.grid.reach)
    most = neighbour_counts(board.grid, np.ones((rows.max() + 1, columns.max() + 1), bool))[:, columns]
    for block in _blocks(board.width, board.height):
        cells = board.cells[block]
        too_high = (cells > most[rows[block]]) & (cells < BLANK)
        if too_high.any():
            y, x = (int(index) for index in np.argwhere(too_high)[0] + (block.start, 0))
            cause = f"cell {x},{y} shows {board[x, y]}, but has only {most[rows[y], x]} neighbours"
            raise InputError(f"{cause} on this {board.grid.name} board", name, read.lines[y])
    return board


def _alike(length: int, period: int, reach: int) -> NDArray[np.intp]:
    """For each row or column, one in a tiny board with the same kinds of cell and nearness to the rim."""
    places = np.arange(length)
    cut = max(0, (length - 2 * reach) // period - 1) * period
    inner = slice(reach, length - reach if cut else reach)
    places[inner] = reach + (places[inner] - reach) % period
    places[inner.stop :] -= cut
    return places
