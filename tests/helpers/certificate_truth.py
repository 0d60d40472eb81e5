"""Whether the claim of a certificate's folder is true, by listing all layouts. No proof step is read."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import compress, product

from plain_sat import PlainBoard

_MOST_LAYOUTS = 600


def is_true(files):
    """`files` has the texts of a folder that the checker accepted, with a counter and no waived property."""
    lines = [line.split() for line in files["certificate.txt"].splitlines()]
    words = defaultdict(list)
    for first, *rest in filter(None, lines):
        words[first].append(rest)
    board = _TableBoard(files) if "rule.txt" in files else _CountBoard(files["board.mine"])
    layouts = [frozenset(mines) for mines in board.layouts(_MOST_LAYOUTS)]
    shown = {
        cell: {board.shows(cell, mines) for mines in layouts if cell not in mines} for cell in board.hidden
    }
    telling = {cell for cell in board.hidden if len(shown[cell]) > 1}
    return (
        all(len(mines) == board.mines and mines >= board.flags for mines in layouts)
        and telling <= {_cell(rest[0]) for rest in words["guard"]}
        and _computes(_circuit(files["circuit.aag"]), words, lines, layouts, _win(board, layouts, telling))
    )


class _CountBoard(PlainBoard):
    def shows(self, cell, mines):
        return len(mines.intersection(self.neighbours(*cell)))

    def layouts(self, most):
        self.cells = {cell: symbol for cell, symbol in self.cells.items() if symbol != "-"}
        numbers = [(cell, int(symbol, 16)) for cell, symbol in self.cells.items() if symbol not in "HF"]
        if any(number > self.shows(cell, set(self.hidden)) for cell, number in numbers):
            return []
        return super().layouts(most)


class _TableBoard:
    """A board with few hidden cells, under the rule in `rule.txt`."""

    def __init__(self, files):
        header, *rows = files["board.mine"].splitlines()
        self.mines = int(header.split()[0].split("x")[2])
        self.cells = {(x, y): word for y, row in enumerate(rows) for x, word in enumerate(row.split())}
        self.hidden = [cell for cell, word in self.cells.items() if word in ("H", "F")]
        self.flags = {cell for cell in self.hidden if self.cells[cell] == "F"}
        head, *kinds = files["rule.txt"].split("cell: ")
        self.period = [int(size) for size in head.split()[-1].split("x")]
        self.laws = {}
        for text in kinds:
            (kind, sees, *lines), *bans = (part.strip("\n").split("\n") for part in text.split("forbid:"))
            table = {words[0]: frozenset(words[2:]) for words in map(str.split, lines)}
            self.laws[_cell(kind)] = sees, table, bans

    def _law(self, cell):
        return self.laws[cell[0] % self.period[0], cell[1] % self.period[1]]

    def _at(self, cell, line):
        return [(cell[0] + dx, cell[1] + dy) for dx, dy in map(_cell, line.split(":")[-1].split())]

    def _pattern(self, cell, line, mines):
        return "".join(str(int(one in mines)) for one in self._at(cell, line)) or "-"

    def shows(self, cell, mines):
        sees, table, _ = self._law(cell)
        return table[self._pattern(cell, sees, mines)]

    def _holds(self, cell, mines):
        clues = self.shows(cell, mines)
        if cell not in mines and not (clues and self.cells[cell] in {"H", "F", "-", *clues}):
            return False
        return not any(
            all(one in self.cells for one in self._at(cell, inside))
            and not any(one in self.cells for one in self._at(cell, outside))
            and self._pattern(cell, steps, mines) in patterns
            for steps, inside, outside, *patterns in self._law(cell)[2]
        )

    def layouts(self, _):
        choices = (set(compress(self.hidden, row)) for row in product((0, 1), repeat=len(self.hidden)))
        return [mines for mines in choices if all(self._holds(cell, mines) for cell in self.cells)]


def _cell(word):
    return tuple(map(int, word.split(",")))


def _circuit(text):
    """The number of inputs, and a function from their values to the outputs'."""
    header, *lines = (line.split() for line in text.splitlines())
    inputs, _, outputs, gates = map(int, header[2:])

    def evaluate(bits):
        values = {0: 0} | {int(line[0]): bit for line, bit in zip(lines, bits, strict=False)}

        def value(word):
            return values[int(word) & ~1] ^ (int(word) & 1)

        for gate, left, right in lines[inputs + outputs :][:gates]:
            values[int(gate)] = value(left) & value(right)
        return [value(line[0]) for line in lines[inputs:][:outputs]]

    return inputs, evaluate


def _computes(circuit, words, lines, layouts, win):
    (inputs, evaluate), [[kind]] = circuit, words["kind"]
    fixed = {int(index): int(value) for index, value in words["fix"]}
    rows = [
        {"input": bits, "output": evaluate(bits)}
        for bits in product((0, 1), repeat=inputs)
        if all(bits[index] == value for index, value in fixed.items())
        and all(evaluate(bits)[int(index)] == int(value) for index, value in words["tie"])
    ]
    named = [(side, int(rest[0]), _cell(rest[1])) for side in ("input", "output") for rest in words[side]]
    wanted = sorted(tuple(row[side][index] for side, index, _ in named) for row in rows)
    seen = sorted(tuple(int(cell in mines) for _, _, cell in named) for mines in layouts)
    if kind == "circuit":
        return seen == wanted
    f = int(words["play"][0][0])
    ones = Fraction(sum(row["output"][f] for row in rows), len(rows))
    if kind == "pp":
        return seen == wanted and win == max(ones, 1 - ones)
    if kind == "solvable":
        return seen == sorted(wanted * 2) and (win == 1) == (ones == 0)
    prefix = [line for line in lines if line[:1] in (["exists"], ["random"])]

    def value(prefix, values, coins):
        if not prefix:
            played = evaluate([values[str(index)] for index in range(inputs)])[f]
            if "t" in values:
                return played == values["t"]
            return played if values.get("s", 1) else any(coins)
        (quantifier, name, *chance), *rest = prefix
        is_coin = quantifier == "random"
        zero, one = (value(rest, values | {name: bit}, coins + [bit] * is_coin) for bit in (0, 1))
        return zero + Fraction(chance[0]) * (one - zero) if is_coin else max(zero, one)

    chance = value(prefix, {str(index): bit for index, bit in fixed.items()}, [])
    return set(seen) <= set(wanted) and win == Fraction(1 + chance) / 2 ** (1 + len(words["exists"]))


def _win(board, layouts, telling):
    """The chance that best play wins, where only the telling cells are worth opening early."""

    @cache
    def won(possible):
        best = 1
        for cell in telling:
            by_number = defaultdict(list)
            for mines in possible:
                if cell not in mines:
                    by_number[board.shows(cell, mines)].append(mines)
            if len(by_number) > 1:
                best = max(best, sum(won(tuple(some)) for some in by_number.values()))
        return best

    return Fraction(won(tuple(layouts)), len(layouts)) if layouts else None
