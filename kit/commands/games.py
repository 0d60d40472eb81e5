"""Ordinary games: `minesmith generate`, `open`, `solvable` and `study`."""

import os
from dataclasses import replace
from typing import Any

import numpy as np

import minesmith
from minesmith.commands import flags
from minesmith.commands.board_input import BOARD, LAYOUT, BoardFile
from minesmith.commands.declaring import Flag, Outcome, command
from minesmith.grids.board_file import board_bytes
from minesmith.grids.grid import Cell, cell_name, cell_names
from minesmith.grids.grid_file import SQUARE
from minesmith.grids.layout_file import is_mbf_name, layout_bytes, layout_path
from minesmith.grids.rule import COVERED
from minesmith.solver.first_click import RULES
from minesmith.solver.games.dealing import PRESETS, STARTS
from minesmith.solver.games.generate import Game
from minesmith.solver.games.strengths import LOGICS
from minesmith.solver.games.study import GAMES, ClearRate
from minesmith.support.errors import InputError
from minesmith.support.exact import exact_text
from minesmith.support.inputs import allow_update
from minesmith.support.progress import warn
from minesmith.support.reading import display_name
from minesmith.support.text import counted, defined, table
from minesmith.support.writing import check_writable, write_files


def _start(text: str) -> Cell | str:
    return flags.parse_cell(text) if "," in text else text.lower().replace("center", "centre")


_SIZES = f"WIDTHxHEIGHTxMINES or one of {', '.join(PRESETS)}"
_START = Flag("--first-click CELL", f"X,Y or one of {', '.join(STARTS)}", type=_start, default="centre")
_DEALING = [flags.grid_flag("square"), flags.RULES, _START, flags.SEED]


@command(
    ["minesmith generate expert --no-guess --seed 7 -o game.mine"],
    Flag("SIZE", _SIZES, nargs="?", default="beginner"),
    *_DEALING,
    Flag("--rule", f"{defined(RULES)} (default: zero, or safe if --rules allows no zero)", choices=RULES),
    Flag("--no-guess", "a game that logic clears from the first click"),
    Flag("--logic", "the logic that --no-guess may need (default: full)", choices=LOGICS),
    flags.output_flag("the position after the first click, with a .layout beside it; or the mines as .mbf"),
    Flag("--layout FILE", "write the mines here instead, as .layout or .mbf"),
    flags.seconds_flag(),
)
def run_generate(output: str | None, layout: str | None, logic: str | None, **options: Any) -> Outcome:
    if logic and not options["no_guess"]:
        raise InputError("--logic needs --no-guess")
    game = minesmith.generate(logic=logic or "full", **options)
    board = game.board
    files = _game_files(game, output, layout)
    if any(map(is_mbf_name, files)) and board.grid != SQUARE:
        warn(f"an .mbf file does not record its grid: read it with --grid {board.grid.name}")
    write_files(dict(files.items()))
    data: dict[str, Any] = {"width": board.width, "height": board.height, "mines": board.mines}
    data |= {"grid": board.grid.name, "rules": board.rule.name, "first_click": game.first_click}
    data |= {"given": game.given, "files": list(files)}
    if not output:
        position = board_bytes(board).decode()
        return Outcome(data | {"board": position}, position)
    lines = [f"wrote {' and '.join(files)}; the first click is {cell_name(game.first_click)}"]
    if game.given:
        lines.append(f"so that no guess is needed, these cells are open too: {cell_names(game.given)}")
    if board.rule.sources:
        lines.append(
            f"the board names its rule but does not hold it: read it with --rules {options['rules']}"
        )
    return Outcome(data, "\n".join(lines))


def _game_files(game: Game, output: str | None, layout: str | None) -> dict[str, bytes]:
    """An `.mbf` output is the layout itself. Any other is the position, and has the layout beside it."""
    files = {}
    if output and is_mbf_name(output):
        if not game.board.rule.is_plain:
            raise InputError("an .mbf file cannot record a rule: write a .mine file", output)
        files[output] = layout_bytes(game.layout, output)
    elif output:
        layout = layout or os.fspath(layout_path(output))
        if os.path.abspath(output) == os.path.abspath(layout):
            raise InputError("the position and the layout need different names", output)
        files[output] = board_bytes(game.board)
    if layout:
        files[layout] = layout_bytes(game.layout, layout)
    return files


@command(
    ["minesmith generate -o game.mine", "minesmith open game.mine 0,0 --layout game.layout -o next.mine"],
    BOARD,
    Flag("X,Y", "the cell to open", dest="cell", type=flags.parse_cell),
    LAYOUT,
    Flag("--flag", "flag the cell instead"),
    flags.output_flag("the new position (default: standard output)"),
)
def run_open(file: BoardFile, cell: Cell, layout: str | None, flag: bool, output: str | None) -> Outcome:
    board = file.read()
    allow_update(file.path)
    mines = file.layout(board, layout)
    is_mine = board[cell] >= COVERED and bool(mines[cell[::-1]])
    data = {"cell": cell, "mine": is_mine, "opened": 0, "won": False}
    if is_mine != flag:
        return Outcome(data, f"{cell_name(cell)} is {'not ' if flag else ''}a mine", 1)
    after = (minesmith.flag_cell if flag else minesmith.open_cell)(board, cell, mines)
    is_open = after.cells < COVERED
    opened = int(np.count_nonzero(is_open & (board.cells == COVERED)))
    data |= {"opened": opened, "won": bool((mines | is_open).all())}
    if not output:
        text = board_bytes(after).decode()
        return Outcome(data | {"board": text}, text)
    minesmith.write_board(after, output)
    done = "flagged 1 cell" if flag else f"opened {counted(opened, 'cell')}"
    return Outcome(data, f"{done}{'; the game is won' if data['won'] else ''}; wrote {output}")


@command(
    ["minesmith generate --no-guess -o game.mine", "minesmith solvable game.mine"],
    BOARD,
    LAYOUT,
    Flag("--first-click X,Y", "open this cell first, without a proof", type=flags.parse_cell),
    Flag("--covered", "cover every cell, and begin with the first click"),
    flags.output_flag("write the position where play ends"),
    flags.seconds_flag(),
)
def run_solvable(
    file: BoardFile, layout: str | None, covered: bool, output: str | None, **play: Any
) -> Outcome:
    board = file.read()
    mines = file.layout(board, layout)
    if output:
        check_writable(output)
    if covered and not play["first_click"]:
        built = file.construction(board, "its start is not used")
        if built is None or built.manifest.start is None:
            cause = "--covered needs --first-click, or a board made with --one-click"
            raise InputError(cause, display_name(file.path))
        play["first_click"] = built.manifest.start
    if covered:
        board = replace(board, cells=np.full_like(board.cells, COVERED))
    game = minesmith.solvable(board, mines, **play)
    left = int(np.count_nonzero((game.position.cells == COVERED) & ~mines))
    data = {"solvable": game.won, "rounds": game.rounds, "left": left}
    lines = [f"{number}. open {cell_names(cells)}" for number, cells in enumerate(game.rounds, 1)]
    rounds = counted(len(game.rounds), "round")
    if game.won:
        lines.append(f"won without a guess, in {rounds}")
    else:
        lines.append(
            f"stuck after {rounds}: no cell is provably safe, with {counted(left, 'safe cell')} left"
        )
    if output:
        minesmith.write_board(game.position, output)
        lines.append(f"wrote {output}")
    elif not game.won:
        data["board"] = text = board_bytes(game.position).decode()
        lines.append(text)
    return Outcome(data, "\n".join(lines), int(not game.won))


@command(
    ["minesmith study beginner --games 500 --jobs 2 --plot rates.svg"],
    Flag("SIZE", f"{_SIZES} (default: those three)", dest="sizes", nargs="*"),
    *_DEALING,
    Flag("--rule", f"{defined(RULES)} (default: all that --rules allows)", choices=RULES, action="append"),
    Flag("--logic", f"{defined(LOGICS)} (default: all)", choices=LOGICS, action="append"),
    Flag("--games N", "for each row", type=flags.positive, default=GAMES),
    Flag("--plot FILE", "draw the rates as .svg, .pdf or .png"),
    *flags.WORKERS,
)
def run_study(
    sizes: list[str], rule: list[str], logic: list[str], plot: str | None, **options: Any
) -> Outcome:
    if plot:
        from minesmith.figures.paper.study_plot import check_plot_name

        check_plot_name(plot)
    logics = list(dict.fromkeys(logic or LOGICS))
    rates = minesmith.study(sizes or tuple(PRESETS), first_click_rules=rule, logics=logics, **options)
    if plot:
        minesmith.plot_study(rates, plot)
    compared = any(rate.published for rate in rates)
    rows = [["size", "rule", *logics, "published" if compared else ""]]
    for start in range(0, len(rates), len(logics)):
        first = rates[start]
        published = f"{float(first.published):.1%}" if first.published else ""
        rows.append([first.size, first.rule, *map(_rate_text, rates[start : start + len(logics)]), published])
    lines = [f"Games cleared by logic alone, of {options['games']:,} a row, with 95% confidence intervals."]
    lines += table(rows)
    if compared:
        lines.append("* The interval holds the published rate (LK Forge, first click safe).")
    return Outcome({"rates": list(map(_rate_data, rates))}, "\n".join(lines))


def _rate_text(rate: ClearRate) -> str:
    low, high = rate.interval
    return f"{float(rate.share):.1%} ({100 * low:.1f}-{100 * high:.1f}){'*' if rate.agrees else ''}"


def _rate_data(rate: ClearRate) -> dict[str, Any]:
    return {
        **{key: getattr(rate, key) for key in ("grid", "rules", "size", "rule", "logic", "agrees")},
        **{key: exact_text(getattr(rate, key)) for key in ("games", "cleared", "share")},
        "interval": [round(end, 6) for end in rate.interval],
        "published": rate.published and exact_text(rate.published),
    }
