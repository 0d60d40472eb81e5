"""`.mine` files, and boards typed by hand."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from minesmith.grids.board import Board, first_cell, row_blocks
from minesmith.grids.board_header import Header, parse_header, refuse_named_rule, total_among
from minesmith.grids.board_text import BoardText
from minesmith.grids.grid import Cell, Grid, cell_name
from minesmith.grids.grid_file import BUILT_IN_GRIDS, SQUARE, grid_named
from minesmith.grids.layout_file import is_mbf_name, parse_mbf
from minesmith.grids.rule import BLANK, COVERED, Cells, Rule
from minesmith.grids.rules.named import rule_from, rule_named
from minesmith.grids.symbols import DOT_MEANINGS, STAR_MEANINGS, Signs, cell_words
from minesmith.grids.windows import neighbour_counts
from minesmith.support.errors import InputError, errors_at
from minesmith.support.foreign import ForeignFormat, refuse_foreign
from minesmith.support.reading import PathLike, decode_text, display_name, plain_lines, read_bytes
from minesmith.support.writing import write_file

_FIRST_LINE = re.compile(rb"([-0-9a-z_+ ]{3,400})\r?\n")
_NO_CELL = 255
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


@dataclass(frozen=True)
class BoardOptions:
    """The options of `read_board`."""

    grid: Grid | str | None = None
    mines: int | None = None
    dot: str | None = None
    star: str | None = None
    rules: Rule | PathLike | None = None


def parse_board(text: str, name: str = "<board>", **options: Annotated[Any, BoardOptions]) -> Board:
    """The board that a text describes. The options are those of `read_board`.

    >>> parse_board("? 1 0\\n? 1 0", mines=1) == parse_board("3x2x1\\nH10\\nH10")
    True
    """
    return _Reader(name, BoardOptions(**options)).typed(plain_lines(text))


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


def read_board_with(
    path: PathLike, options: BoardOptions, known: Rule | None = None, checks_numbers: bool = True
) -> Board:
    """`known` is a user's rule or grid that the header may name. It does not serve where that names none.

    Without `checks_numbers` a number may exceed its cell's neighbours, for a verifier to refuse.
    """
    reader = _Reader(display_name(path), options, known, checks_numbers)
    data = read_bytes(path, "board")
    if is_mbf_name(path):
        layout = parse_mbf(data, reader.name)
        cells = np.full(layout.shape, COVERED, np.uint8)
        return reader.board(cells, int(layout.sum()), reader.rule(None), lines=())
    if board := reader.as_written(data):
        return board
    # A replay is no text, so its name is looked at before it is decoded.
    refuse_foreign(_FOREIGN_FORMATS, "", reader.name)
    text = decode_text(data, reader.name)
    del data
    return reader.typed(text)


def board_bytes(board: Board) -> bytes:
    """A board in the `.mine` format. Under any rule but the plain one, cells stand apart by spaces."""
    header = f"{board.width}x{board.height}"
    if board.mines is not None:
        header += f"x{board.mines}"
    if not board.rule.is_plain:
        header += f" {board.grid.name} {board.rule.name}"
    elif board.grid != SQUARE:
        header += f" {board.grid.name}"
    words = {value: word.encode() for value, word in cell_words(board.rule).items()}
    if board.rule.is_plain:
        table = b"".join(words.get(value, b"\n") for value in range(256))
        blocks = (board.cells[rows] for rows in row_blocks(board.cells))
        ended = (np.pad(block, ((0, 0), (0, 1)), constant_values=_NO_CELL) for block in blocks)
        lines = (block.tobytes().translate(table) for block in ended)
    else:
        lines = (b" ".join(map(words.__getitem__, row.tolist())) + b"\n" for row in board.cells)
    return b"".join([f"{header}\n".encode(), *lines])


def write_board(board: Board, path: PathLike) -> None:
    """Write a `.mine` file, or a `.mine.gz` file if it is so named."""
    write_file(path, board_bytes(board), ["board"])


class _Reader:
    """Reads the file `name`, with options for what it leaves unsaid."""

    def __init__(
        self, name: str, options: BoardOptions, known: Rule | None = None, checks_numbers: bool = True
    ) -> None:
        self.name = name
        self.options = options
        self.known = known
        self.checks_numbers = checks_numbers
        rule_grid = options.rules.grid if isinstance(options.rules, Rule) else None
        self.grid = rule_grid if options.grid is None else grid_named(options.grid)
        given = filter(None, (known.grid if known else None, self.grid))
        # The grids that a header may name.
        self.grids = BUILT_IN_GRIDS | {grid.name.lower(): grid for grid in given}

    def as_written(self, data: bytes) -> Board | None:
        """The board in a file that is just as a program writes it, and otherwise None."""
        stream, cells = io.BytesIO(data), bytearray()
        first = _FIRST_LINE.fullmatch(stream.readline(_SIGNATURE_LENGTH))
        header = parse_header(first[1].decode(), self.name, 1, self.grids) if first else None
        if not header or (header.rules and not header.grid):
            return None
        rule = self.rule(header)
        values = {word.encode(): value for value, word in cell_words(rule).items()}
        table = bytes(values.get(bytes([byte]), _NO_CELL) for byte in range(256))
        for line in stream:
            if rule.is_plain:
                row = line.rstrip(b"\r\n").translate(table)
            else:
                row = bytes([values.get(word, _NO_CELL) for word in line.split()])
            if len(row) != header.width or _NO_CELL in row:
                return None
            cells += row
        if len(cells) != header.width * header.height:
            return None
        rows = np.frombuffer(cells, np.uint8).reshape(header.height, header.width)
        return self.board(rows, header.mines, rule, range(2, header.height + 2))

    def typed(self, text: str) -> Board:
        options = self.options
        for meaning, meanings in ((options.dot, DOT_MEANINGS), (options.star, STAR_MEANINGS)):
            if meaning not in (None, *meanings):
                raise InputError(f"unknown meaning {meaning!r}: choose from {', '.join(meanings)}")
        refuse_foreign(_FOREIGN_FORMATS, text[:_SIGNATURE_LENGTH], self.name)
        parts = BoardText(text, self.name, self.grids)
        header = parts.header
        if options.rules is None and not (header and header.rules):
            refuse_named_rule(parts.remarks, self.name)
        mines = header.mines if header else None
        if mines is None and options.mines is None:
            mines = total_among(parts.remarks, self.name)
        rule = self.rule(header)
        cells = Signs(parts, rule).cells(options.dot, options.star)
        return self.board(cells, mines, rule, [row.line for row in parts.rows])

    def rule(self, header: Header | None) -> Rule:
        """The rule and grid that the header names, and where it is silent those of the options."""
        if header and header.grid and self.grid not in (None, header.grid):
            cause = f"the header's grid is {header.grid.name}, not the one given"
            raise InputError(cause, self.name, header.line)
        asked = rule_named(self.options.rules, (header and header.grid) or self.grid or SQUARE)
        if not header or not header.rules:
            return asked
        with errors_at(self.name, header.line):
            known = self.known.sources if self.known else ()
            rule = rule_from(header.rules, (*known, *asked.sources), asked.grid)
            if self.options.rules is not None and rule != asked:
                raise InputError(f"the header's rule is {rule.name}, not {asked.name}")
        return rule

    def board(self, cells: Cells, mines: int | None, rule: Rule, lines: Sequence[int]) -> Board:
        """The board of rows that stand on these lines."""
        if (self.options.mines or 0) < 0:
            raise InputError("the mine total cannot be negative")
        # A board copies cells that could still be changed.
        cells.flags.writeable = False
        if self.options.mines is not None:
            mines = self.options.mines
        board = Board(rule.grid, cells, mines, rule)
        if self.checks_numbers and rule.counts_neighbours and (cell := _too_high(board)):
            most = len(board.neighbours(cell))
            cause = f"cell {cell_name(cell)} shows {board[cell]}, but has only {most} neighbours"
            raise InputError(f"{cause} on this {rule.grid.name} board", self.name, lines[cell[1]])
        return board


def _too_high(board: Board) -> Cell | None:
    """The first cell whose number is above its count of neighbours."""
    # Neighbours are counted on a board with `cut` rows fewer, to save memory. Row y is `alike[y]` there:
    # of the same kinds of cell, and as near to the rim.
    period, reach = board.grid.period[1], board.grid.reach[1]
    ys = np.arange(board.height)
    cut = max(0, (board.height - 2 * reach) // period - 1) * period
    alike = np.maximum(np.minimum(ys, reach + (ys - reach) % period), ys - cut)
    most = neighbour_counts(board.grid, np.ones((board.height - cut, board.width), bool))
    for rows in row_blocks(board.cells):
        block = board.cells[rows]
        too_high = (block > most[alike[rows]]) & (block < BLANK)
        if too_high.any():
            return first_cell(too_high, rows.start)
    return None
