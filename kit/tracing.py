"""One game under best play, told in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell, cell_name
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import FreeWire, Manifest
from minesmith.solver.budget import MEGABYTES, SECONDS, Budget
from minesmith.solver.play.best import MAX_LAYOUTS, best_first_click, best_play, check_unopened
from minesmith.solver.play.game import ListedGame, game_of
from minesmith.verifier.belonging import check_belongs


@dataclass(frozen=True)
class TracedMove:
    """A move of a game: `cell` was safe with probability `chance`, showed `number`, and left `layouts`.

    Where clues are not numbers, `number` is the code that the rule's `clue_text` reads.
    """

    cell: Cell
    number: int
    chance: Fraction
    layouts: int
    words: str


def trace(
    subject: Construction | Board,
    *,
    seed: int = 0,
    first_click_safe: bool = False,
    max_layouts: int = MAX_LAYOUTS,
    seconds: float | None = SECONDS,
    megabytes: int = MEGABYTES,
) -> list[TracedMove]:
    """One game that best play wins, up to the move that leaves a single layout.

    `seed` picks the numbers that cells show. Given a construction, the words name its variables.

    >>> from minesmith.grids.board_file import parse_board
    >>> for step in trace(parse_board("2x1x1\\nHH")):
    ...     print(step.words)
    Guess: open 0,0, safe with probability 1/2. It shows 1.
    """
    if isinstance(subject, Construction):
        check_belongs(subject)
    board, manifest = (subject, None) if isinstance(subject, Board) else (subject.board, subject.manifest)
    if first_click_safe:
        check_unopened(board)
    budget = Budget(seconds, megabytes)
    game = game_of(board, max_layouts, budget)
    if game is None:
        return []
    narrator, chance = _Narrator(game, manifest), Random(seed)
    moves = []
    first = best_first_click(game, budget).best[0] if first_click_safe else None
    layouts = game.everything if first is None else game.safe[game.literal(first)]
    while first or layouts.bit_count() > 1:
        cell = first or _next_cell(game, layouts, narrator.favourites, budget)
        first = None
        # Numbers are drawn with their true odds.
        outcomes = {number: layouts & shown for number, shown in game.outcomes(cell).items()}
        (number,) = chance.sample(list(outcomes), 1, counts=[part.bit_count() for part in outcomes.values()])
        moves.append(narrator.step(cell, number, layouts, outcomes[number]))
        layouts = outcomes[number]
    return moves


def _next_cell(game: ListedGame, layouts: int, favourites: Sequence[Cell], budget: Budget) -> Cell:
    """A safe cell that teaches something, or else a best guess. Between equals, the earliest favourite."""
    moves = game.informative
    telling = [cell for cell in (*favourites, *moves) if cell in moves and moves[cell].tells_apart(layouts)]
    for cell in telling:
        if layouts & moves[cell].safe == layouts:
            return cell
    best = dict.fromkeys(best_play(game, layouts, budget)[1])
    ranked = (cell for cell in (*telling, *favourites, *best) if cell in best)
    return next(cell for cell in ranked if layouts & ~game.safe[game.literal(cell)])


class _Narrator:
    """Puts moves into words. The manifest supplies only names and cells; values come from the layouts."""

    def __init__(self, game: ListedGame, manifest: Manifest | None) -> None:
        self._game = game
        self.favourites: list[Cell] = []
        # Signals by name, and what each peek's cells show, with the layouts in which that is 1.
        self._signals: list[tuple[str, int]] = []
        self._shown: dict[Cell, tuple[str, int]] = {}
        if manifest is not None:
            self._learn_names(manifest)

    def step(self, cell: Cell, number: int, before: int, after: int) -> TracedMove:
        """The move on which a cell showed a number. The sets hold the layouts possible before and after."""
        safe = self._game.safe[self._game.literal(cell)]
        chance = Fraction((before & safe).bit_count(), before.bit_count())
        guard, place = next(self._equal_to(safe), None), cell_name(cell)
        if chance < 1:
            words = f"Guess{f' {guard}' if guard else ''}: open {place}, safe with probability {chance}."
        else:
            words = f"Open {place}, which is safe{f' because {guard}' if guard else ''}."
        words += f" It shows {self._game.board.rule.clue_text(number)}"
        told = [guard]
        if cell in self._shown and (bit := _value(self._shown[cell][1], after)) is not None:
            words += f", so {self._shown[cell][0]} is {bit}"
            told.append(f"{self._shown[cell][0]} = {bit}")
        if news := [fact for fact in self._learnt(before, after) if fact not in told]:
            words += f". Now known: {', '.join(dict.fromkeys(news))}"
        return TracedMove(cell, number, chance, after.bit_count(), f"{words}.")

    def _learnt(self, before: int, after: int) -> Iterator[str]:
        for name, ones in self._signals:
            if _value(ones, before) is None and (bit := _value(ones, after)) is not None:
                yield f"{name} = {bit}"

    def _equal_to(self, safe: int) -> Iterator[str]:
        """Statements about signals that hold in exactly these layouts."""
        for name, ones in self._signals:
            if safe != self._game.everything and safe in (ones, ones ^ self._game.everything):
                yield f"{name} = {int(safe == ones)}"

    def _learn_names(self, manifest: Manifest) -> None:
        wires = dict(enumerate(manifest.free_wires, 1))
        ports = _ports(manifest)
        own = [
            (_own_name(wire, manifest), *ports[node])
            for node, wire in wires.items()
            if wire.role in ("choice", "coin") and node in ports
        ]
        named = [
            *own,
            *((name, cell, 0) for name, cell in (*manifest.outputs.items(), *manifest.inputs.items())),
        ]
        self._signals = [(name, self._mines(cell, negated)) for name, cell, negated in named]
        for peek in manifest.peeks:
            if peek.shown >> 1 in ports:
                cell, negated = ports[peek.shown >> 1]
                ones = self._mines(cell, negated ^ peek.shown & 1)
                names = [name for name, signal in self._signals if signal == ones]
                name = _share_name(wires.get(peek.shown >> 1), manifest) or ["the wire behind it", *names][-1]
                self._shown |= dict.fromkeys(peek.cells, (name, ones))
        self.favourites = [*self._shown, *(cell for _, cell, _ in named)]

    def _mines(self, cell: Cell, negated: int) -> int:
        return self._game.safe[self._game.literal(cell) ^ 1 ^ negated]


def _value(ones: int, layouts: int) -> int | None:
    """A signal's value, if it is the same in all these layouts."""
    return {0: 0, layouts: 1}.get(ones & layouts)


def _ports(manifest: Manifest) -> dict[int, tuple[Cell, int]]:
    """For each node on the board, a cell on its wire, and whether a mine there means 0."""
    return {
        literal >> 1: ((part.x + dx, part.y + dy), literal & 1)
        for part in manifest.parts
        for literal, (dx, dy) in zip(part.signals, manifest.shapes[part.shape].ports, strict=True)
    }


def _own_name(wire: FreeWire, manifest: Manifest) -> str:
    if wire.role == "coin":
        return "the last coin"
    return wire.variable or ("the switch s" if manifest.options.switch else "the prediction t")


def _share_name(wire: FreeWire | None, manifest: Manifest) -> str | None:
    if manifest.kind != "pspace":
        return None
    if wire is None or wire.role != "share":
        return "a share of the result"
    if wire.variable is None:
        return "a share of the extra coin w"
    fair = any(name == wire.variable and chance == Fraction(1, 2) for _, name, chance in manifest.prefix)
    return (
        f"a share of {wire.variable}"
        if fair
        else f"a share of bit {wire.bit} of the number behind {wire.variable}"
    )
