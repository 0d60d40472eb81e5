"""`.mine` files."""

import re

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.tilings import SQUARE, grid_named
from minesmith.support.reading import PathLike, display_name, read_text
from minesmith.support.writing import write_file

SYMBOLS = b"0123456789abcHF"


def parse_board(text: str, name: str = "<board>") -> Board:
    """The board that a `.mine` file's text describes."""
    header, *rows = text.split("\n")
    match = re.fullmatch(r"(\d+)x(\d+)(?:x(\d+))?(?: (\w+))?", header)
    assert match
    codes = "".join(rows).encode().translate(bytes.maketrans(SYMBOLS, bytes(range(len(SYMBOLS)))))
    cells = np.frombuffer(codes, np.uint8).reshape(int(match[2]), int(match[1]))
    return Board(grid_named(match[4] or "square"), cells, int(match[3]) if match[3] else None)


def read_board(path: PathLike) -> Board:
    """The board in a `.mine` or `.mine.gz` file, or on standard input for `-`."""
    return parse_board(read_text(path), display_name(path))


def board_bytes(board: Board) -> bytes:
    """A board in the `.mine` format."""
    header = f"{board.width}x{board.height}"
    if board.mines is not None:
        header += f"x{board.mines}"
    if board.grid != SQUARE:
        header += f" {board.grid.name}"
    rows = np.pad(board.cells, ((0, 0), (0, 1)), constant_values=len(SYMBOLS))
    table = bytes.maketrans(bytes(range(len(SYMBOLS) + 1)), SYMBOLS + b"\n")
    return f"{header}\n".encode() + rows.tobytes().translate(table)


def write_board(board: Board, path: PathLike) -> None:
    """Write a `.mine` file, or a `.mine.gz` file if it is so named."""
    write_file(path, board_bytes(board))
