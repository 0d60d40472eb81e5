"""Random matched arrangements of tiles, and their boards' layouts by a plain enumeration."""

from itertools import product

from pysat.solvers import Cadical195

from minesmith.gadgets.motions import plus
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, STEPS, WEST
from minesmith.grids.board import cells_of
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.tiles.stamping import stamp_tiles


def random_arrangement(tiles, rng, size=4):
    """Tiles in a square of slots, such that every port faces a port."""
    while True:
        placed = {}
        for y, x in product(range(size), repeat=2):
            west, north = (placed.get(slot) for slot in ((x - 1, y), (x, y - 1)))
            ports = {WEST: bool(west and EAST in west.sides), NORTH: bool(north and SOUTH in north.sides)}
            ports |= {side: False for side, at in ((EAST, x), (SOUTH, y)) if at == size - 1}
            fitting = [t for t in tiles if all((side in t.sides) == there for side, there in ports.items())]
            if fitting:
                placed[x, y] = rng.choice(fitting)
            elif any(ports.values()):
                break
        else:
            return placed


def count_solutions(placed):
    """The choices of a case for every tile that agree on the seams."""
    found = [{}]
    for (x, y), tile in placed.items():
        seams = [plus((2 * x, 2 * y), STEPS[side]) for side in tile.sides]
        rows = [dict(zip(seams, case.row, strict=True)) for case in tile.cases]
        found = [old | row for old in found for row in rows if all(old.get(s, row[s]) == row[s] for s in row)]
    return len(found)


def layouts_of(board, most, trust_flags):
    """A board's layouts without its counter, from the rule's tables at each of its cells."""
    variables = {cell: index for index, cell in enumerate(cells_of(board.cells >= COVERED), 1)}
    clauses = [[variables[cell]] for cell in cells_of(board.cells == FLAG) if trust_flags]
    for cell in product(range(board.width), range(board.height)):
        clue = [board.rule.clue(cell, board[cell])] if board[cell] < BLANK else []
        for whole in (*clue, *board.rule.forbidden(cell, board.bounds)):
            rest = whole.given({at: 0 for at in whole.cells if at not in variables})
            clauses += rest.clauses([variables[at] for at in rest.cells])
    found = []
    if [] not in clauses:
        with Cadical195(bootstrap_with=[*clauses, *([v, -v] for v in variables.values())]) as solver:
            while len(found) < most and solver.solve():
                model = solver.get_model()
                found.append({cell for cell, variable in variables.items() if model[variable - 1] > 0})
                solver.add_clause([-literal for literal in model])
    return found


def assert_the_lemma_holds(frame, placed, properties):
    """The board of sound tiles has their solutions as layouts, and their properties. Returns how many."""
    board, origin = stamp_tiles(frame, placed)
    wanted = count_solutions(placed)
    layouts = layouts_of(board, wanted + 1, "self-evident" not in properties)
    assert len(layouts) == wanted
    if "balanced" in properties:
        assert all(len(mines) == board.mines for mines in layouts)
    if "silent" in properties:
        peeks = {
            plus(plus(origin, frame.origin(s)), cell) for s, tile in placed.items() for cell in tile.peeks
        }
        for cell in set(cells_of(board.cells == COVERED)) - peeks:
            assert len({board.rule.shows(cell, mines) for mines in layouts if cell not in mines}) <= 1
    return wanted
