"""Check that a set of Minesweeper tiles proves hardness theorems.      Usage: python check.py FOLDER

It reads tileset.txt, tiles/NAME.tile and diagrams.txt, believes only the grid's table of neighbours, and
prints what it proved (exit status 0) or the first fault (exit status 1).

TILES. Two translations that keep the grid cut it into tiles. A tile's *picture* is its cells and those
within `collar` steps of them. In a picture `*` is a flag, a letter a covered cell and `.` a zero; `-` is an
open cell that sees beyond the picture, whose number is never used. A side of a tile is blank or is a *port*.
The straight tiles wire-we and wire-ns define the two wires: at *level* 1 their plain letters are mines, and
at level 0 their primed ones. No other letter is believed. An arrangement of tiles and blanks is *matched* if
each port faces a port. It is a board, once each open cell has the number from its own tile's picture.

HYPOTHESES, checked for each tile. Its *cases* are the ways to put mines on its own cells that extend to a
layout of its picture, with the flags given and the covered cells beyond the tile left free.
  0. Round the tile, its picture shows straight wire at the ports and nothing else. Each of its cells that
     lies in the picture of another tile is what that picture takes it for, and in each case those at a port
     are the wire at one level. The levels of the ports are the case's *row*; the rows are its *relation*.
  1. Each case fits the picture's numbers, with the wires beyond the tile at the levels of its row.
  2. In each layout of the picture, some covered cell beyond each port is at that port's level.

LEMMA. The layouts of a matched arrangement are the choices of a case for each tile whose rows agree at
facing ports. Proof. By 0 the board looks like a tile's picture all round that tile. So do its numbers: a
cell that has one in two pictures sees only the wire between those tiles, which gives it one number at both
levels by 1 for the straight tile. So a layout of the board is a layout of each picture, and puts each tile
in a case. By 2 a cell of the next tile is at the port's level, so by 0 facing ports agree. Conversely, cases
that agree fit every number, by 0 and 1.

A board then has each of these PROPERTIES that all tiles have.
  parsimonious  Each row has one case.
  balanced      All cases have equally many mines, so a mine counter tells nothing.
  self-evident  With the picture's flags unknown too, 2 holds and the numbers allow no further case.
  silent        A covered cell shows one number in all cases where it is safe. A *peek* has two exceptions:
                one is safe when its first port is 0, one when it is 1, and each then shows its second port.

UNIVERSALITY. A *diagram* is a rectangle of tiles and earlier diagrams. Lengthening their wires with straight
tiles makes it a matched arrangement, so it acts as a larger tile whose relation is the join of theirs. The
relations in MATRIX lay out any circuit of N gates in O(N^2) tiles, with a column for each signal and a row
for each gate. theorem.tex has that layout, and derives each of THEOREMS from the properties that it needs.
"""

import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

Cell = tuple[int, int]
Mines = dict[Cell, int]  # 1 for a mine, 0 for a safe cell
Case = frozenset[Cell]
Relation = set[frozenset[tuple[str, int]]]  # a set of rows, each of which gives a level to every column

SIDES = {"e": (1, 0), "s": (0, 1), "w": (-1, 0), "n": (0, -1)}
FLAG = 2  # in place of the level that makes a wire's cell a mine
# What the layout of a circuit needs: a kind, the sides of its ports in order, and its rows.
MATRIX = [
    ("wire", "we ns", "00 11"),
    ("curve", "ne nw ws", "00 11"),
    ("inverter", "we", "01 10"),
    ("splitter", "nse nsw", "000 111"),
    ("terminal", "s w n", "0 1"),
    ("constant", "s w n", "1"),
    ("and", "wes", "000 010 100 111"),
    ("adder", "wes", "000 011 101 110"),
    ("crossover", "wens", "0000 0011 1100 1111"),
]
# A peek's rows have two more columns: its guard g, and the level z that its telling cells show.
PEEKS = [("peek", "wegz ewgz", "0000 0101 1010 1111")]
PROPERTIES = ["parsimonious", "balanced", "self-evident", "silent"]
PLAY = ["parsimonious", "balanced", "silent", "peek"]
THEOREMS = {
    "np": ([], "Deciding whether a position has a layout is NP-complete."),
    "count": (["parsimonious"], "Counting layouts, and finding a cell's mine probability, are #P-hard."),
    "inference": (["parsimonious", "silent"], "Deciding whether any cell is provably safe is coNP-complete."),
    "solvable": (PLAY, "Deciding whether a game can be won without a guess is coNP-complete."),
    "pp": (PLAY, "Finding a best move is PP-hard, even where best play wins at least half the time."),
    "pspace": (PLAY, "Deciding whether best play wins with a given probability is PSPACE-complete."),
}


class Fault(Exception):
    """A reason to refuse the folder."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Fault(reason)


def pairs(text: str) -> list[Cell]:
    return [(int(x), int(y)) for x, y in re.findall(r"(-?[0-9]+)[,x](-?[0-9]+)", text)]


class Document:
    """A file's `key: value` lines, and its other lines as rows of words."""

    def __init__(self, read: Callable[[str], str], name: str) -> None:
        self.name, lines = name, [line.partition(":") for line in read(name).splitlines() if line.strip()]
        self.rows = [words.split() for words, colon, _ in lines if not colon]
        self.values = {key.strip(): " ".join(value.split()) for key, colon, value in lines if colon}
        require(len(self.rows) + len(self.values) == len(lines), f"{name}: a key is given twice")

    def get(self, key: str, pattern: str) -> str:
        """A key's value, which must match a pattern. In that, N stands for a number from 1 to 299."""
        value, pattern = self.values.get(key, ""), pattern.replace("N", "([1-9][0-9]?|[12][0-9][0-9])")
        require(re.fullmatch(pattern, value, re.ASCII), f"{self.name}: `{key}` is missing or malformed")
        return value


class Frame:
    """The grid, and the cells that all tiles share. The tile in column 0 and row 0 stands for all."""

    def __init__(self, index: Document, west_east: Document, north_south: Document) -> None:
        [(self.columns, self.rows)] = pairs(index.get("period", "NxN"))
        kinds = [(x, y) for y in range(self.rows) for x in range(self.columns)]
        steps = r"(-?\d,-?\d\b ?){1,12}"
        self.steps = {(x, y): pairs(index.get(f"neighbours {x},{y}", steps)) for x, y in kinds}
        [(self.width, self.height)] = pairs(index.get("size", "NxN"))
        self.shear = int(index.get("shear", "0|-?N"))
        for x, y in kinds:
            near = self.neighbours((x, y))
            mutual = all(self.neighbours(other).count((x, y)) == 1 for other in near) and (x, y) not in near
            require(mutual, f"the neighbours of cell {x},{y} are not mutual")
            for dx, dy in (self.width, 0), (self.shear, self.height):
                moved = {(a + dx, b + dy) for a, b in near}
                require(moved == set(self.neighbours((x + dx, y + dy))), "a translation changes the grid")

        self.own = {(self.indent(y) + x, y) for y in range(self.height) for x in range(self.width)}
        self.picture = set(self.own)
        for _ in range(int(index.get("collar", "[1-4]"))):
            self.picture |= {near for cell in self.picture for near in self.neighbours(cell)}
        self.inner = {cell for cell in self.picture if self.picture.issuperset(self.neighbours(cell))}
        self.xs, self.ys = (range(min(along), max(along) + 1) for along in zip(*self.picture, strict=True))
        # For each side, the flags and covered cells of its straight tile, with their levels.
        self.wires = dict.fromkeys("we", self.wire(west_east)) | dict.fromkeys("ns", self.wire(north_south))

    def neighbours(self, cell: Cell) -> list[Cell]:
        x, y = cell
        return [(x + dx, y + dy) for dx, dy in self.steps[x % self.columns, y % self.rows]]

    def indent(self, y: int) -> int:
        return self.shear * y // self.height

    def locate(self, cell: Cell) -> tuple[int, int, Cell]:
        """The column and row of the tile that owns a cell of the picture, and the cell's address in it."""
        row, y = divmod(cell[1], self.height)
        column, x = divmod(cell[0] - row * self.shear - self.indent(y), self.width)
        require(abs(column) < 2 and abs(row) < 2, "a picture reaches past the eight tiles round it")
        return column, row, (self.indent(y) + x, y)

    def words(self, document: Document) -> dict[Cell, str]:
        """The word for each cell of the rectangle round a picture."""
        fits = [len(row) for row in document.rows] == [len(self.xs)] * len(self.ys)
        require(fits, f"{document.name}: a picture has {len(self.ys)} rows of {len(self.xs)} cells")
        return {(x, y): document.rows[j][i] for j, y in enumerate(self.ys) for i, x in enumerate(self.xs)}

    def wire(self, document: Document) -> dict[Cell, int]:
        words = {cell: word for cell, word in self.words(document).items() if cell in self.own}
        levels = {cell: int("'" not in word) for cell, word in words.items() if sort_of(word) == "covered"}
        return levels | {cell: FLAG for cell, word in words.items() if word == "*"}

    def name(self, cells: Iterable[Cell]) -> str:
        """Cells as column,row of a picture, counted from 0 at its top left."""
        return " ".join(f"{x - self.xs[0]},{y - self.ys[0]}" for x, y in sorted(cells)) or "none"


def sort_of(word: str) -> str:
    patterns = {"a flag": r"\*", "covered": r"[a-z][a-z0-9]*'?", "a number": r"\.|[0-9][0-9]?", "-": "-"}
    return next((sort for sort, pattern in patterns.items() if re.fullmatch(pattern, word)), "no cell")


def solve(numbers: list[tuple[list[Cell], int]], cells: list[Cell], given: Mines) -> Iterator[Mines]:
    """Every way to extend `given` to `cells` so that each number has its count of mines, by backtracking."""
    watching: dict[Cell, list[tuple[list[Cell], int]]] = {cell: [] for cell in cells}
    for seen, count in numbers:
        for cell in seen:
            watching[cell].append((seen, count))
    stack = [(given, list(numbers))]
    for _ in range(20_000):
        if not stack:
            return
        mine, pending = stack.pop()
        while pending:
            seen, count = pending.pop()
            unknown = [cell for cell in seen if cell not in mine]
            lacking = count - sum(mine.get(cell, 0) for cell in seen)
            if not 0 <= lacking <= len(unknown):
                break
            for cell in unknown if lacking in (0, len(unknown)) else ():
                mine[cell] = int(lacking > 0)
                pending += watching[cell]
        else:
            # Any unknown cell would do for a guess. One beside a nearly settled number is the quickest.
            choices = [[cell for cell in seen if cell not in mine] for seen, _ in numbers]
            unknown = min(filter(None, choices), key=len, default=[c for c in cells if c not in mine])
            if unknown:
                stack += [(mine | {unknown[0]: value}, list(watching[unknown[0]])) for value in (0, 1)]
            else:
                yield mine
    raise Fault("a picture has too many layouts to go through")


class Tile:
    """A picture that meets hypotheses 0 to 2. `lacks` says why, for each property that it does not have."""

    def __init__(self, frame: Frame, name: str, document: Document) -> None:
        self.frame, self.name, self.lacks = frame, name, dict[str, str]()
        ports = document.get("ports", "((east|south|west|north) ?){1,4}").split()
        self.sides = list(dict.fromkeys(word[0] for word in ports))
        self.read_picture(frame.words(document))
        # A case is the set of the tile's own mines. It maps to its row.
        self.cases: dict[Case, tuple[int, ...]] = {}
        for case, mine in self.layouts(given=self.flags):
            self.cases[case] = tuple(self.level(side, case) for side in self.sides)
            require(not (cut := self.cut_wire(case, mine)), cut)
        for case in self.cases:
            for cell, number in self.numbers.items():
                self.demand(self.count(case, cell) == number, [cell], "its number does not fit a case", case)
        rows = sorted({"".join(map(str, row)) for row in self.cases.values()})
        found = f"tile {name}: the numbers allow {' '.join(rows) or 'no row'}, not the rows that it declares"
        require(rows == sorted(document.get("rows", "[01 ]+").split()), found)
        self.relation = relation(self.sides, rows)

        peeks = pairs(document.get("peeks", "((0|N),(0|N) (0|N),(0|N))?"))
        self.peeks = [(frame.xs[0] + x, frame.ys[0] + y) for x, y in peeks]
        for guard, cell in enumerate(self.peeks):
            self.demand(cell in self.own and rows == ["00", "01", "10", "11"], [cell], "this is no peek")
            for case, row in self.cases.items():
                self.demand((cell in case) == (row[0] != guard), [cell], "it does not follow the guard", case)
            told = {(self.count(case, cell), row[1]) for case, row in self.cases.items() if cell not in case}
            self.demand(len(told) == len(dict(told)) == 2, [cell], "it does not show the second port")
            self.relation = relation([*self.sides, "g", "z"], [row + row for row in rows])
        self.find_lacks()

    def fault(self, cells: Iterable[Cell], reason: str, mines: Collection[Cell] = ()) -> str:
        example = f" (with mines at {self.frame.name(mines)})" if mines else ""
        return f"tile {self.name}, cell {self.frame.name(sorted(cells)[:1])}: {reason}{example}"

    def demand(self, holds: bool, cells: Iterable[Cell], reason: str, mines: Collection[Cell] = ()) -> None:
        if not holds:
            raise Fault(self.fault(cells, reason, mines))

    def read_picture(self, words: dict[Cell, str]) -> None:
        """Hypothesis 0, as far as it says which cells are flags, covered and open."""
        frame, port_at = self.frame, {SIDES[side]: side for side in self.sides}
        sorts = {cell: sort_of(word) for cell, word in words.items()}
        self.flags = {cell for cell in frame.picture if sorts[cell] == "a flag"}
        self.closed = self.flags | {cell for cell in frame.picture if sorts[cell] == "covered"}
        self.own = self.closed & frame.own
        # Each cell round the tile, and its twin: the tile's own cell in the picture of the opposite tile.
        wanted = [(cell, "open") for cell in words if cell not in self.closed]
        self.beyond: dict[str, dict[Cell, int]] = {side: {} for side in self.sides}
        self.mouth: dict[str, dict[Cell, int]] = {side: {} for side in self.sides}
        for outer in sorted(frame.picture - frame.own):
            column, row, twin = frame.locate(outer)
            for cell, place, wire in (outer, (column, row), self.beyond), (twin, (-column, -row), self.mouth):
                if place in port_at and twin in frame.wires[port_at[place]]:
                    level = wire[port_at[place]][cell] = frame.wires[port_at[place]][twin]
                    wanted.append((cell, "a flag" if level == FLAG else "covered"))
                else:
                    wanted.append((cell, "open"))
        for cell, sort in wanted:
            sort = sort if sort != "open" else "a number" if cell in frame.inner else "-"
            self.demand(sorts[cell] == sort, [cell], f"it must be {sort}, but is {sorts[cell]}")
        self.numbers = {at: int(words[at].replace(".", "0")) for at in sorted(frame.inner - self.closed)}

    def layouts(self, given: Iterable[Cell]) -> Iterator[tuple[Case, Mines]]:
        """Each layout of the tile's cells and those that a number sees, after the set of its own mines."""
        seen = {at: sorted(self.closed.intersection(self.frame.neighbours(at))) for at in self.numbers}
        numbers = [(seen[at], number) for at, number in self.numbers.items() if seen[at] or number]
        for mine in solve(numbers, sorted(self.own.union(*seen.values())), dict.fromkeys(given, 1)):
            yield frozenset(cell for cell in self.own if mine[cell]), mine

    def level(self, side: str, case: Case) -> int:
        """The rest of hypothesis 0: the tile's cells at a port are the wire at one level."""
        levels = {on if cell in case else 1 - on for cell, on in self.mouth[side].items() if on != FLAG}
        self.demand(len(levels) == 1, self.mouth[side], f"port {side} is not at one level", case)
        return min(levels)

    def cut_wire(self, case: Case, mine: Mines) -> str:
        """Why hypothesis 2 fails for one layout of the picture. Empty if it holds."""
        for (side, beyond), level in zip(self.beyond.items(), self.cases[case], strict=True):
            if not any(mine.get(cell) == (on == level) for cell, on in beyond.items() if on != FLAG):
                return self.fault(self.mouth[side], f"no number ties port {side} to the next tile", case)
        return ""

    def count(self, case: Case, cell: Cell) -> int:
        """The mines round a cell in a case, with the wires beyond the tile at the levels of its row."""
        near, wires = self.frame.neighbours(cell), zip(self.beyond.values(), self.cases[case], strict=True)
        outside = sum(beyond.get(other) in (FLAG, level) for beyond, level in wires for other in near)
        return len(case.intersection(near)) + outside

    def find_lacks(self) -> None:
        first, case_for = next(iter(self.cases)), {row: case for case, row in self.cases.items()}
        for case, row in self.cases.items():
            if case != case_for[row]:
                self.lacks["parsimonious"] = self.fault(case ^ case_for[row], "it varies within a row", case)
            if len(case) != len(first):
                self.lacks["balanced"] = self.fault(case ^ first, "the mine total changes with it", case)
        self.largest = max(self.numbers.values(), default=0)
        for cell in sorted(self.own):
            shown = sorted({self.count(case, cell) for case in self.cases if cell not in case})
            self.largest = max([self.largest, *shown])
            if len(shown) > 1 and cell not in self.peeks:
                self.lacks["silent"] = self.fault([cell], f"it can show {' or '.join(map(str, shown))}")
        for case, mine in self.layouts(given=()):
            doubtful = (self.flags & self.own) - case or case ^ first
            stray = "" if case in self.cases else self.fault(doubtful, "it rests on a given flag", case)
            if reason := stray or self.cut_wire(case, mine):
                self.lacks["self-evident"] = reason
                break


def relation(columns: Iterable[str], rows: list[str]) -> Relation:
    return {frozenset(zip(columns, map(int, row), strict=True)) for row in rows}


def join(name: str, rows: list[list[str]], blocks: dict[str, Relation]) -> Relation:
    """The relation of a diagram, which must be matched and have one solution for each of its rows."""
    require(len({len(row) for row in rows}) == 1, f"diagram {name} is no rectangle")
    placed = {(x, y): word for y, row in enumerate(rows) for x, word in enumerate(row) if word != "."}
    require(set(placed.values()) <= set(blocks), f"diagram {name} needs a tile that is missing")
    columns = {place: dict(next(iter(blocks[word]))) for place, word in placed.items()}
    # Each column of the result, with its place; and the ways to give levels to all the edges so far.
    exits: dict[str, Cell] = {}
    solutions: list[dict[str, int]] = [{}]
    for (x, y), word in placed.items():
        edge = {}
        for column in columns[x, y]:
            dx, dy = SIDES.get(column, (0, 0))
            if column in SIDES and 0 <= x + dx < len(rows[0]) and 0 <= y + dy < len(rows):
                facing = [SIDES.get(other) for other in columns.get((x + dx, y + dy), ())]
                require((-dx, -dy) in facing, f"diagram {name}: a port faces no port")
                edge[column] = f"{2 * x + dx},{2 * y + dy}"
            else:
                require(column not in exits, f"diagram {name} has two ports on one side, or two peeks")
                edge[column], exits[column] = column, (x, y)
        ways = [{edge[column]: level for column, level in row} for row in blocks[word]]
        solutions = [a | b for a in solutions for b in ways if all(a.get(e, b[e]) == b[e] for e in b)]
        require(0 < len(solutions) < 5000, f"diagram {name} has no solution, or too many")
    in_line = {exits[s][1] for s in "we" if s in exits}, {exits[s][0] for s in "ns" if s in exits}
    require(max(map(len, in_line)) < 2, f"diagram {name}: opposite ports are not in line")
    result = {frozenset((column, solution[column]) for column in exits) for solution in solutions}
    require(len(result) == len(solutions), f"diagram {name} has two solutions for one row")
    return result


def lacking(needed: list[tuple[str, str, str]], present: Collection[Relation]) -> str:
    """The names of the needed relations that are not present."""
    each = [(kind, sides, rows.split()) for kind, choices, rows in needed for sides in choices.split()]
    return " ".join(f"{kind}-{sides}" for kind, sides, rows in each if relation(sides, rows) not in present)


def check(read: Callable[[str], str]) -> Iterator[str]:
    """The lines of what the files prove. `read` gives the text of a file of the folder."""
    index = Document(read, "tileset.txt")
    index.get("format", "1")
    names = dict.fromkeys(["wire-we", "wire-ns", *index.get("tiles", r"[\w -]+").split()])
    documents = {name: Document(read, f"tiles/{name}.tile") for name in names}
    frame = Frame(index, documents["wire-we"], documents["wire-ns"])
    tiles = [Tile(frame, name, document) for name, document in documents.items()]
    require(not lacking(MATRIX[:1], [tile.relation for tile in tiles[:2]]), "a straight tile is no wire")
    blocks = {tile.name: tile.relation for tile in tiles}
    _, *diagrams = re.split(r"(?ma)^diagram ([\w-]+)\s*$", read("diagrams.txt"))
    for name, body in zip(diagrams[::2], diagrams[1::2], strict=True):
        blocks[name] = join(name, [line.split() for line in body.splitlines() if line.strip()], blocks)
    require(not (missing := lacking(MATRIX, blocks.values())), f"the set is not universal: no {missing}")

    lacks = {name: reason for tile in reversed(tiles) for name, reason in tile.lacks.items()}
    lacks |= {"peek": "the set has no peek"} if lacking(PEEKS, blocks.values()) else {}
    for name, (needs, _) in THEOREMS.items():
        if unmet := [need for need in needs if need in lacks]:
            lacks[name] = lacks["peek"] if unmet == ["peek"] else f"the tiles are not {unmet[0]}"
    for claim in index.get("claims", "[a-z -]*").split():
        require(claim in PROPERTIES or claim in THEOREMS, "tileset.txt makes a claim that is unknown")
        require(claim not in lacks, f"the claim `{claim}` is false: {lacks.get(claim)}")

    yield f"On the grid of period {frame.columns}x{frame.rows} with these steps to the neighbours:"
    for (x, y), steps in frame.steps.items():
        yield f"  cell {x},{y}: {' '.join(f'{dx},{dy}' for dx, dy in steps)}"
    yield f"{len(tiles)} tiles meet the hypotheses of the lemma, and they lay out every circuit."
    yield f"No cell shows more than {max(tile.largest for tile in tiles)}."
    for name in PROPERTIES:
        yield f"Boards need not be {name}: {lacks[name]}" if name in lacks else f"All boards are {name}."
    yield f"The theorems hold {'without' if 'balanced' in lacks else 'with or without'} a mine counter."
    for name, (_, statement) in THEOREMS.items():
        yield f"not proved  {name}: {lacks[name]}" if name in lacks else f"PROVED      {name}: {statement}"


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
    try:
        print(*check(lambda name: (folder / name).read_text("utf-8-sig")), sep="\n")
    except (Fault, OSError, UnicodeError) as fault:
        print(f"REFUSED: {fault}")
        sys.exit(1)
