"""One view of a board, a construction or a gadget: its cells, the window shown, and its signals."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count, product
from math import prod
from typing import NamedTuple

import numpy as np

from minesmith.circuits.circuit import Circuit
from minesmith.figures.board.geometry import Ints, cell_rows
from minesmith.figures.board.signal_tracing import INNER, places_in, trace
from minesmith.figures.scene.names import HUES, Names, free_wire_names, hues
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import common_period
from minesmith.grids.background import EMPTY, Background
from minesmith.grids.board import Board
from minesmith.grids.grid import MAX_PERIOD, Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG, Cells, Mask, Rule
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest
from minesmith.support.errors import InputError

Position = Board | Construction | Gadget
# A mask of the board, or the cells that are mines.
Mines = Mask | Collection[Cell]
# In a gadget, so many cells with one letter are a wire, even if it reaches no port.
_SHORTEST_WIRE = 12
_FEWEST_REPEATS = 4


class CellSignals(NamedTuple):
    """The signal that each covered cell carries, with the signals' names and colours."""

    # For the covered cells in reading order: the literal that makes each a mine, and its part or -1.
    literals: Ints
    parts: Ints
    names: Names
    # Each node's colour. One with none stays grey.
    hues: Ints
    # The cells at which to write signals' names.
    named: Mapping[Cell, list[str]]


@dataclass(frozen=True, eq=False)
class BoardView:
    """A subject's cells as a board, and the window of them that a figure shows.

    A gadget's cells may have negative coordinates, so `shift` is added to them to give those of `board`.
    """

    subject: Position
    board: Board
    window: Rectangle
    shift: Cell = (0, 0)

    @cached_property
    def covered(self) -> Ints:
        """The flat indices of the board's covered cells, in reading order."""
        return np.flatnonzero(self.board.cells == COVERED)

    @cached_property
    def covered_in_window(self) -> tuple[Ints, Ints]:
        """The window's covered cells: their places in `covered`, and their flat indices in the window."""
        if self.window == self.board.bounds:
            return np.arange(len(self.covered)), self.covered
        mask = self.board.cells[self.window.slices] == COVERED
        return self.places(self.window.cells(mask)), np.flatnonzero(mask)

    @property
    def ports(self) -> dict[str, Cell]:
        """The subject's own cell of each of its ports, or of its inputs and outputs."""
        if isinstance(self.subject, Construction):
            return {**self.subject.manifest.inputs, **self.subject.manifest.outputs}
        return (
            {port.name: port.cell for port in self.subject.ports} if isinstance(self.subject, Gadget) else {}
        )

    @property
    def constants(self) -> dict[str, int]:
        """The values of a construction's inputs and outputs that are tied or fixed."""
        ports = self.ports if isinstance(self.subject, Construction) else {}
        states = {name: self.board[cell] for name, cell in ports.items()}
        return {name: int(state == FLAG) for name, state in states.items() if state != COVERED}

    @cached_property
    def in_background(self) -> Mask:
        """The window's cells that are as in the background, so that a figure can let them recede."""
        subject, rule, states = self.subject, self.board.rule, self.board.cells[self.window.slices]
        background = subject.background if isinstance(subject, Gadget) else _margin_background(self.board)
        # A typed puzzle has no background, and plain zeros are blank already.
        if isinstance(subject, Board) or (background == EMPTY and rule.counts_neighbours):
            return np.zeros(states.shape, np.bool_)
        return states == _repeated(background_cells(rule, background), self.window)

    def places(self, cells: Iterable[Cell] | Ints) -> Ints:
        """Where cells of `board` stand in `covered`, or -1."""
        return places_in(self.covered, cell_rows(cells) @ (1, self.board.width))

    def to_board(self, cell: Cell) -> Cell:
        """A cell of the subject as a cell of `board`."""
        return cell[0] + self.shift[0], cell[1] + self.shift[1]

    def mask(self, mines: Mines) -> Mask:
        """A layout as a mask of `board`."""
        if isinstance(mines, np.ndarray) and mines.dtype == np.bool_:
            if mines.shape != self.board.cells.shape:
                raise InputError(
                    f"the layout is not of the board's size, {self.board.width}x{self.board.height}"
                )
            return mines
        mask = np.zeros(self.board.cells.shape, np.bool_)
        for x, y in filter(self.board.__contains__, map(self.to_board, mines)):
            mask[y, x] = True
        return mask

    @cached_property
    def signals(self) -> CellSignals:
        if isinstance(self.subject, Construction):
            return _construction_signals(self, self.subject)
        return (
            _gadget_signals(self, self.subject) if isinstance(self.subject, Gadget) else _bare_signals(self)
        )


def view_of(subject: Position, window: tuple[int, int, int, int] | None = None) -> BoardView:
    """The view of a whole subject, or of a window (x, y, width, height) in the subject's own coordinates."""
    if isinstance(subject, Gadget):
        view = gadget_view(subject)
    else:
        board = subject if isinstance(subject, Board) else subject.board
        view = BoardView(subject, board, board.bounds)
    if window is None:
        return view
    window = Rectangle(*view.to_board((window[0], window[1])), *window[2:]).within(view.window)
    if min(window.width, window.height) < 1:
        raise InputError(f"the window holds no cell of the {view.window.width}x{view.window.height} board")
    return BoardView(subject, view.board, window, view.shift)


def gadget_view(gadget: Gadget, frame: Rectangle | None = None) -> BoardView:
    """The view of a rectangle of a gadget: by default, the least that leaves out only background."""
    rule, background = gadget.rule, gadget.background
    states = {**gadget.numbers, **dict.fromkeys(gadget.flags, FLAG), **dict.fromkeys(gadget.covered, COVERED)}
    blank = background_cells(rule, background)
    rows, columns = blank.shape
    unusual = [(x, y) for (x, y), state in states.items() if state != blank[y % rows, x % columns]]
    frame = frame or Rectangle.around(unusual or [(0, 0)])
    whole = Rectangle.around([*unusual, frame.corner, (frame.right - 1, frame.bottom - 1)])
    left, top = whole.x - whole.x % columns, whole.y - whole.y % rows
    cells = _repeated(blank, Rectangle(0, 0, whole.right - left, whole.bottom - top))
    for x, y in unusual:
        cells[y - top, x - left] = states[x, y]
    board = Board(gadget.grid, cells, None, rule)
    return BoardView(gadget, board, frame._replace(x=frame.x - left, y=frame.y - top), (-left, -top))


@cache
def background_cells(rule: Rule, background: Background) -> Cells:
    """One period of a background: its flags, and the least clue of each other cell."""

    def state(cell: Cell) -> int:
        return FLAG if cell in background else min(rule.shows(cell, background), default=BLANK)

    period = Rectangle(0, 0, *common_period(rule, background))
    return np.array([[*map(state, row)] for row in period.rows()], np.uint8)


def _margin_background(board: Board) -> Background:
    """The pattern of flags that repeats all along a construction's top and left, which its manifest omits."""
    periods = (range(1, min(MAX_PERIOD, side // _FEWEST_REPEATS) + 1) for side in (board.width, board.height))
    for columns, rows in sorted(product(*periods), key=prod):
        block = board.cells[:rows, :columns] == FLAG
        edges = Rectangle(0, 0, board.width, rows), Rectangle(0, 0, columns, board.height)
        if block.any() and all(
            np.array_equal(_repeated(block, one), board.cells[one.slices] == FLAG) for one in edges
        ):
            return Background(tuple("".join(np.where(row, "*", ".")) for row in block))
    return EMPTY


def _repeated(block: Ints, area: Rectangle) -> Ints:
    rows, columns = block.shape
    return block[np.arange(area.y, area.bottom) % rows][:, np.arange(area.x, area.right) % columns]


def _gadget_signals(view: BoardView, gadget: Gadget) -> CellSignals:
    """A signal for each letter of a gadget's picture."""
    at_ports = [gadget.covered[port.cell].letter for port in gadget.ports if port.cell in gadget.covered]
    letters = dict.fromkeys([*at_ports, *sorted(label.letter for label in gadget.covered.values())])
    letters.pop("", None)
    nodes = {letter: node for node, letter in enumerate(letters)}
    literals = np.empty(len(view.covered), np.int32)
    literals[view.places(map(view.to_board, gadget.covered))] = [
        2 * nodes[letter] + primed if letter else INNER for letter, primed in gadget.covered.values()
    ]
    sizes = Counter(label.letter for label in gadget.covered.values())
    wired = [letter in at_ports or not at_ports or sizes[letter] >= _SHORTEST_WIRE for letter in nodes]
    colours = np.where(wired, (np.cumsum(wired) - 1) % HUES, INNER).astype(np.int8)
    names = Names([(letter, 2 * node) for letter, node in nodes.items()], ())
    return CellSignals(literals, np.full_like(literals, -1), names, colours, {})


def _construction_signals(view: BoardView, construction: Construction) -> CellSignals:
    """The signals that the manifest's parts give their cells, followed along the wires."""
    manifest = construction.manifest
    literals, parts = trace(construction, view.covered)
    named, given = _interface_names(view, manifest, literals)
    if manifest.kind != "assembled":
        wires = [(name, 2 * node) for node, name in enumerate(free_wire_names(manifest), 1)]
        known = {literal >> 1 for _, literal in given}
        for name, literal in wires:
            if literal >> 1 not in known and len(places := np.flatnonzero(literals == literal)):
                y, x = divmod(int(view.covered[places[0]]), view.board.width)
                named[x, y] = [name]
        given = [*wires, *given, *_last_peek_name(manifest)]
    nodes = np.unique(literals[literals != INNER] >> 1).tolist()
    if 0 in nodes:
        given.append(("true", 1))
    names = Names(given, nodes, negated=_or_gates(manifest.netlist))
    colours = (np.arange(manifest.netlist.node_count) % HUES).astype(np.int8)
    for node, hue in hues(names.given, [part.signals for part in manifest.parts]).items():
        if node < len(colours):
            colours[node] = hue
    return CellSignals(literals, parts, names, colours, named)


def _or_gates(netlist: Circuit) -> set[int]:
    """The ANDs of two complements. A reader expects their own complements, which are ORs, to be named."""
    nodes: set[int] = set()
    for node, (operator, *operands) in enumerate(netlist.gates, netlist.first_gate):
        if operator == "and" and all(one & 1 != (one >> 1 in nodes) for one in map(int, operands)):
            nodes.add(node)
    return nodes


def target_cells(manifest: Manifest) -> dict[str, Cell]:
    """The name and cell of the signal on which an inference or a solvable board's question turns."""
    cell = manifest.bets[0] if manifest.kind == "solvable" and manifest.bets else manifest.target
    taken = {*manifest.inputs, *manifest.outputs}
    return {} if cell is None else {next(one for one in _target_names() if one not in taken): cell}


def _target_names() -> Iterator[str]:
    return (f"o{index or ''}" for index in count())


def _interface_names(
    view: BoardView, manifest: Manifest, literals: Ints
) -> tuple[dict[Cell, list[str]], list[tuple[str, int]]]:
    """The names of the inputs and outputs that are not constant: by cell, and paired with their literals."""
    named: dict[Cell, list[str]] = {}
    given = []
    for name, cell in (*manifest.inputs.items(), *manifest.outputs.items(), *target_cells(manifest).items()):
        if view.board[cell] == COVERED:
            named.setdefault(cell, []).append(name)
            if (literal := int(literals[view.places([cell])[0]])) != INNER:
                given.append((name, literal))
    return named, given


def _last_peek_name(manifest: Manifest) -> list[tuple[str, int]]:
    """The name and literal of the last share of the result, which a pspace board's last peek shows."""
    if manifest.kind != "pspace" or not manifest.peeks or manifest.peeks[-1].shown <= 1:
        return []
    return [(f"u{manifest.guesses if (manifest.guesses or 0) > 1 else ''}", manifest.peeks[-1].shown)]


def _bare_signals(view: BoardView) -> CellSignals:
    """The signals of a board with no manifest: each is a set of cells that the numbers tie together."""
    from minesmith.solver.count.presolve import presolve

    merged = presolve(view.board)
    if not merged.consistent:
        raise InputError("the board has no layout, so it has no wires to colour")
    variables, firsts, inverse, sizes = np.unique(
        merged.literals >> 1, return_index=True, return_inverse=True, return_counts=True
    )
    wired = (sizes > 1) & (variables > 0)
    ranks = np.argsort(np.argsort(np.where(wired, firsts, len(inverse))))
    primes = (merged.literals ^ merged.literals[firsts][inverse]) & 1
    literals = np.where(wired[inverse], 2 * ranks[inverse] + primes, INNER)
    wires = int(wired.sum())
    given = [(letter, 2 * node) for node, letter in enumerate("xyz"[: wires * (wires <= 3)])]
    colours = (np.arange(wires) % HUES).astype(np.int8)
    return CellSignals(literals, np.full_like(literals, -1), Names(given, range(wires), "x"), colours, {})
