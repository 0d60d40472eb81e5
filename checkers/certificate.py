"""Checks a certificate that a Minesweeper board computes a circuit. Run: python -I -S check.py FOLDER

It reads board.mine, circuit.aag and certificate.txt (and board.grid, unless the grid is square, hex or tri).
It prints what it has proved and exits 0, or names the first fault and exits 1. Here is why it is sound.

Signals. From the circuit and the certificate's claim, this file builds AND gates over some free wires. They
give the circuit's inputs and outputs, the ties, and the peeks. An assignment of the wires is allowed if it
makes every tie 1. The certificate may add gates, which only name more functions of the wires. It then gives
each covered or flagged cell a signal, meant as "a mine here". A flag's signal must be the constant 1.

Facts. A fact bounds a weighted sum of 0/1 literals. A gate is a fact, and so are a number of the board and
a literal known to be 1. The only rule is `Reasoner.require`: a goal follows from some facts if unit
propagation refutes both too low and too high a sum. It may first rule out some listed cases in the same way.
The certificate picks facts and cases, but never states a fact.

1. From gates alone, some signals are proved equal, and one is then written for the other.
2. Take any layout of the numbers alone, with flags unknown and no mine total. Each wire has a cell whose
   signal is that wire or its complement; read the wires' values off those cells. From gates and numbers,
   every other cell is proved equal to its signal, and every tie is proved 1. So the layout is the one that
   the signals give for an allowed assignment, and it has a mine under each flag.
3. Take any allowed assignment. From gates and ties, and no numbers, the signals are proved to meet every
   number. So they give a layout, from which the assignment can be read back. With 2, layouts and allowed
   assignments correspond one to one, and whatever else is proved here holds in every layout: the named
   cells, the mine total, what each peek shows, and that any other safe cell shows one number only.
A certificate may waive a property, and the output then says so. Without self-evidence, 2 takes the flags as
given. Without parsimony, 2 skips some cells, and only the named cells are claimed of every layout.

Games. If all layouts have one total, opening a cell whose number is certain can be put off at no loss. So
only peeks matter. In pp, the first one opened is a bet on f, and a right bet shows every input. In pspace,
a random variable is the XOR of one share for each earlier choice, and a share is seen only by guessing that
choice. Each guess survives with chance 1/2 and knows only earlier variables. After the last, the shares of
(coin and f) give the coin away if f holds; otherwise it takes one more guess. A solvable board is the pp
board of (f and s), so a peek's cell is certainly safe only if f is never 1.

Limits. Every loop is over the input or is charged to an allowance in proportion to it.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import product
from pathlib import Path

Cell = tuple[int, int]
# A literal is twice a variable, plus 1 for its complement. Variable 0 is always 0.
FALSE, TRUE = 0, 1
# Terms are pairs (weight, literal). A fact (terms, low, high) says that low <= their sum <= high.
Terms = Sequence[tuple[int, int]]
Fact = tuple[Terms, int, int]

BASE_ALLOWANCE, ALLOWANCE_PER_BYTE = 30_000_000, 30
TOO_MUCH_WORK = "the certificate takes too much work for its size"
PROPERTIES = {
    "parsimonious": "Parsimonious: no assignment has a second layout.",
    "balanced": "Balanced: every layout of the numbers has the header's total.",
    "self-evident": "Self-evident: the numbers force every flag.",
    "silent": "Silent: no covered cell can show two numbers, unless it is listed below as showing a signal.",
}

ORTHOGONAL = [(1, 0), (-1, 0), (0, 1), (0, -1)]
SQUARE = [*ORTHOGONAL, (1, 1), (1, -1), (-1, 1), (-1, -1)]
TRI_UP = [*SQUARE, (2, 0), (-2, 0), (2, 1), (-2, 1)]
TRI_DOWN = [(dx, -dy) for dx, dy in TRI_UP]
# A grid is a table that repeats across the board. Each entry lists the steps to a cell's neighbours.
GRIDS = {
    "square": [[SQUARE]],
    "hex": [[[*ORTHOGONAL, (-1, -1), (-1, 1)]], [[*ORTHOGONAL, (1, -1), (1, 1)]]],
    "tri": [[TRI_UP, TRI_DOWN], [TRI_DOWN, TRI_UP]],
}


class Rejection(Exception):
    """The folder does not prove its claim."""


def need(condition: object, fault: str) -> None:
    if not condition:
        raise Rejection(fault)


def below(stop: int, word: str) -> int:
    """The number in a word, which must lie in range(stop)."""
    need(0 <= int(word) < stop, "a number is out of range")
    return int(word)


def pair(word: str, between: str = ",") -> tuple[int, int]:
    first, second = word.split(between)
    return int(first), int(second)


def at(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


def read_lines(path: Path) -> list[str]:
    need(path.is_file(), f"there is no file {path.name}")
    return path.read_text(encoding="utf-8-sig").rstrip().split("\n")


class BoardFile:
    """The position in board.mine. `hidden` has its covered cells (H) and flags (F), in reading order."""

    def __init__(self, folder: Path) -> None:
        first, *self.rows = read_lines(folder / "board.mine")
        header = re.fullmatch(r"([0-9]+)x([0-9]+)(?:x([0-9]+))?(?: (\S+))?", first)
        if header is None:
            raise Rejection("board.mine has no proper header")
        self.width, self.height, self.grid = int(header[1]), int(header[2]), header[4] or "square"
        self.mines = None if header[3] is None else int(header[3])
        fits = (len(row) == self.width and re.fullmatch("[0-9a-cHF]+", row) for row in self.rows)
        need(len(self.rows) == self.height and all(fits), "the rows of board.mine do not fit its header")
        table = GRIDS.get(self.grid) or read_grid(folder / "board.grid")
        self.steps = [[sorted(set(steps), key=lambda step: step[::-1]) for steps in row] for row in table]
        self.hidden = {cell: symbol for cell, symbol in self.cells() if symbol in "HF"}

    def cells(self) -> Iterator[tuple[Cell, str]]:
        return (((x, y), symbol) for y, row in enumerate(self.rows) for x, symbol in enumerate(row))

    def symbol(self, cell: Cell) -> str:
        need(0 <= cell[0] < self.width and 0 <= cell[1] < self.height, "a cell is off the board")
        return self.rows[cell[1]][cell[0]]

    def hidden_neighbours(self, cell: Cell) -> list[Cell]:
        x, y = cell
        row = self.steps[y % len(self.steps)]
        return [(x + dx, y + dy) for dx, dy in row[x % len(row)] if (x + dx, y + dy) in self.hidden]


def read_grid(path: Path) -> list[list[list[Cell]]]:
    fields = dict(line.partition(":")[::2] for line in read_lines(path))
    columns, rows = (range(size) for size in pair(fields["period"], "x"))
    need(columns and rows, "the grid has no period")
    table = [[[*map(pair, fields[f"neighbours {x},{y}"].split())] for x in columns] for y in rows]
    need(all(len(steps) <= 12 for row in table for steps in row), "a cell has over 12 neighbours")
    return table


class AigerFile:
    """The circuit in circuit.aag: ASCII AIGER with no latches, each gate after those that it reads."""

    def __init__(self, folder: Path) -> None:
        lines = iter(read_lines(folder / "circuit.aag"))
        mark, _, inputs, latches, outputs, gates = next(lines).split()
        is_aiger = mark == "aag" and latches == "0" and (inputs + outputs + gates).isdecimal()
        need(is_aiger, "circuit.aag is not ASCII AIGER without latches")
        self.inputs = [int(next(lines)) for _ in range(int(inputs))]
        self.outputs = [int(next(lines)) for _ in range(int(outputs))]
        self.gates = [[int(word) for word in next(lines).split()] for _ in range(int(gates))]
        symbols = [line.split(" ", 1) for line in iter(lines.__next__, "c")]
        self.symbols, defined = dict(symbols), self.inputs + [gate[0] for gate in self.gates]
        once = len({*defined}) == len(defined) and sum(key[0] in "io" for key in self.symbols) == len(symbols)
        need(once and all(one > 0 and one % 2 == 0 for one in defined), "circuit.aag has a bad definition")

    def name(self, side: str, index: int) -> str:
        """An input or output by its number, and by its name too if that is one plain word."""
        plain = re.fullmatch(r"[\w.\[\]]{1,40}", self.symbols.get(f"{side[0]}{index}", ""), re.ASCII)
        return f"{side} {index}" + (f" ({plain[0]})" if plain else "")


class CertificateFile:
    """The lines of certificate.txt, which are taken in order. A line is words, then `by` and a reason."""

    def __init__(self, folder: Path) -> None:
        self.lines, self.taken = read_lines(folder / "certificate.txt"), 0

    def take(self, start: str, optional: bool = False) -> list[str]:
        """The rest of the next line, which must start with these words unless it is optional."""
        line = self.lines[self.taken] if self.taken < len(self.lines) else ""
        found = line == start or line.startswith(f"{start} ")
        need(found or optional, f"the next line should start with `{start}`")
        self.taken += found
        return line[len(start) :].split() if found else []

    def each(self, *starts: str) -> Iterator[list[str]]:
        """The next lines, for as long as their first word is one of these."""
        while self.taken < len(self.lines) and self.lines[self.taken].partition(" ")[0] in starts:
            self.taken += 1
            yield self.lines[self.taken - 1].split()


class AndGraph:
    """Variables 1 to `wires` are the free wires. Each later one is an AND of two earlier literals."""

    def __init__(self, wires: int) -> None:
        self.wires, self.wires_used = wires, 0
        self.gates: list[tuple[int, int]] = []
        self.known: dict[tuple[int, int], int] = {}

    def literal(self, word: str) -> int:
        return below(2 * (1 + self.wires + len(self.gates)), word)

    def new_wire(self) -> int:
        need(self.wires_used < self.wires, "the claim needs more wires")
        self.wires_used += 1
        return 2 * self.wires_used

    def and_(self, left: int, right: int) -> int:
        gate = min(left, right), max(left, right)
        if gate not in self.known:
            self.gates.append(gate)
            self.known[gate] = 2 * (self.wires + len(self.gates))
        return self.known[gate]

    def or_(self, left: int, right: int) -> int:
        return self.and_(left ^ 1, right ^ 1) ^ 1

    def xor(self, left: int, right: int) -> int:
        return self.and_(self.and_(left, right) ^ 1, self.or_(left, right))

    def less(self, bits: list[int], bound: int) -> int:
        """Whether the number with these bits, lowest first, is less than the bound."""
        if bound >> len(bits):
            return TRUE
        less = FALSE
        for place, bit in enumerate(bits):
            less = self.or_(bit ^ 1, less) if (bound >> place) & 1 else self.and_(bit ^ 1, less)
        return less

    def include(self, circuit: AigerFile, inputs: list[int]) -> list[int]:
        """The outputs of a circuit that is fed with these literals."""
        image = {FALSE: FALSE, **dict(zip(circuit.inputs, inputs, strict=True))}
        for gate, *operands in circuit.gates:
            left, right = (image[operand & ~1] ^ (operand & 1) for operand in operands)
            image[gate] = self.and_(left, right)
        return [image[output & ~1] ^ (output & 1) for output in circuit.outputs]


class Theorem:
    """What is claimed: the signals of the inputs, outputs, ties and peeks, and the claim in words."""

    def __init__(self, lines: CertificateFile, circuit: AigerFile, graph: AndGraph) -> None:
        self.lines, self.circuit, self.graph = lines, circuit, graph
        self.ties: list[int] = []
        self.peeks: list[tuple[int, int]] = []  # (guard, shown)
        self.sentences: list[str] = []
        self.say = self.sentences.append
        (self.kind,), self.waived = lines.take("kind"), set(lines.take("waive", optional=True))
        self.inputs = {below(len(circuit.inputs), i): below(2, value) for _, i, value in lines.each("fix")}
        for index, value in self.inputs.items():
            self.say(f"The circuit's {circuit.name('input', index)} is fixed at {value}.")
        kinds = {"circuit": self.plain, "pp": self.majority, "solvable": self.solvable, "pspace": self.ssat}
        kinds[self.kind]()
        need(graph.wires_used == graph.wires, "the claim has no use for some wires")

    def free_inputs(self) -> list[int]:
        free = [index for index in range(len(self.circuit.inputs)) if index not in self.inputs]
        self.inputs.update((index, self.graph.new_wire()) for index in free)
        self.say(f"The free wires are the circuit's {len(free)} inputs that are not fixed.")
        return [self.inputs[index] for index in free]

    def evaluate(self) -> None:
        need(len(self.inputs) == len(self.circuit.inputs), "an input has no quantifier")
        self.outputs = self.graph.include(self.circuit, [signal for _, signal in sorted(self.inputs.items())])

    def played_output(self) -> int:
        self.evaluate()
        index = below(len(self.outputs), *self.lines.take("play"))
        self.say(f"f is the circuit's {self.circuit.name('output', index)}.")
        return self.outputs[index]

    def plain(self) -> None:
        self.free_inputs()
        self.evaluate()
        for _, word, value in self.lines.each("tie"):
            index, bit = below(len(self.outputs), word), below(2, value)
            self.ties.append(self.outputs[index] ^ bit ^ 1)
            self.say(f"An allowed assignment must give {self.circuit.name('output', index)} = {bit}.")
        self.say("Nothing else is required." if self.ties else "Every assignment is allowed.")
        literal = self.graph.literal
        self.peeks += ((literal(guard), literal(shown)) for _, guard, shown in self.lines.each("peek"))

    def majority(self) -> None:
        wires, f = self.free_inputs(), self.played_output()
        self.peeks += ((f, wire) for wire in wires)
        self.say("Every assignment is allowed, and best play wins max(Pr[f = 0], Pr[f = 1]).")

    def solvable(self) -> None:
        wires, f, s = self.free_inputs(), self.played_output(), self.graph.new_wire()
        self.peeks += ((self.graph.and_(f, s), wire) for wire in [*wires, s])
        self.say("One more wire is s. Every assignment is allowed, and (f and s) guards a peek at each wire.")
        self.say("The game can be won without a guess exactly when f is 1 for no assignment.")

    def ssat(self) -> None:
        graph, choices, coins, prefix = self.graph, [], [], []
        extra: dict[str, int] = {}
        # A variable is an input's number, or the t, s or w of a rewrite.
        for kind, variable, *chance in self.lines.each("exists", "random"):
            if kind == "exists":
                signal = graph.new_wire()
                choices.append(signal)
            else:
                ones, size = pair(chance[0], "/")
                signal = self.shared_out(ones, size, choices)
                coins.append(signal)
                kind = f"random {ones}/{size}"
            if variable in ("t", "s", "w") and variable not in extra:
                extra[variable] = signal
                prefix.append(f"{kind} {variable}")
            else:
                index = below(len(self.circuit.inputs), variable)
                need(index not in self.inputs, "an input is fixed or quantified twice")
                self.inputs[index] = signal
                prefix.append(f"{kind} {self.circuit.name('input', index)}")
        f, formula = self.played_output(), "f"
        if "t" in extra:
            f, formula = graph.xor(f, extra["t"]) ^ 1, "f = t"
        elif "s" in extra:
            s, some, formula = extra["s"], reduce(graph.or_, coins), "(f if s, else any random variable)"
            f = graph.or_(graph.and_(s, f), graph.and_(s ^ 1, some))
        shares = [graph.new_wire() for _ in choices[1:]]
        shares.append(graph.xor(reduce(graph.xor, shares, FALSE), graph.and_(graph.new_wire(), f)))
        self.peeks += zip(choices or [TRUE], shares, strict=True)
        self.say(f"The {graph.wires} free wires are the choices, the shares and a coin.")
        self.say("An assignment is allowed if the number behind each chance a/b is below b.")
        self.say(f"Let v be the highest chance of {formula} under the prefix: {'; '.join(prefix)}.")
        self.say(f"Best play wins 2^-{len(choices)} * (1 + v)/2.")

    def shared_out(self, ones: int, size: int, choices: list[int]) -> int:
        """Whether a number below `size` is below `ones`. Each choice sees a share of each of its bits."""
        need(0 <= ones <= size and size > 0, "a chance is not between 0 and 1")
        bits = []
        for _ in range((size - 1).bit_length()):
            peeks = [(guard, self.graph.new_wire()) for guard in choices or [TRUE]]
            self.peeks += peeks
            bits.append(reduce(self.graph.xor, (share for _, share in peeks)))
        self.ties.append(self.graph.less(bits, size))
        return bits[0] if (ones, size) == (1, 2) else self.graph.less(bits, ones)


def merged(terms: Iterable[tuple[int, int]]) -> tuple[dict[int, int], int]:
    """A sum of literals, as a nonzero weight for each of some variables, and a constant."""
    weights: dict[int, int] = defaultdict(int)
    constant = 0
    for weight, literal in terms:
        constant += weight * (literal & 1)
        weights[literal >> 1] += -weight if literal & 1 else weight
    return {variable: weight for variable, weight in weights.items() if variable and weight}, constant


def negated(terms: Terms) -> Terms:
    return [(-weight, literal) for weight, literal in terms]


class Propagator:
    """Inequalities "the sum is at most a bound", with positive weights, and unit propagation on them."""

    def __init__(self, allowance: int) -> None:
        self.allowance = allowance
        self.containing: dict[int, list[tuple[Terms, int]]] = defaultdict(list)
        self.settled: set[int] = set()
        self.contradictory = False

    def add(self, terms: Terms, bound: int) -> None:
        weights, constant = merged(terms)
        # A negative weight on a variable is a positive one on its complement, less a constant.
        positive = [(abs(weight), 2 * variable + (weight < 0)) for variable, weight in weights.items()]
        inequality = positive, bound - constant - sum(min(weight, 0) for weight in weights.values())
        for _, literal in positive:
            self.containing[literal].append(inequality)
        self.contradictory |= self.propagate(self.settled, [inequality])

    def refutes(self, case: list[int]) -> bool:
        """Whether these literals cannot all be 1."""
        true = self.settled | set(case)
        self.allowance -= len(true) + len(case)
        if self.contradictory or any(literal ^ 1 in true for literal in case):
            return True
        return self.propagate(true, [one for literal in set(case) for one in self.containing[literal]])

    def propagate(self, true: set[int], pending: list[tuple[Terms, int]]) -> bool:
        """Add the literals that are forced to `true`. Returns whether an inequality is broken."""
        while pending:
            terms, bound = pending.pop()
            self.allowance -= 1 + len(terms)
            need(self.allowance > 0, TOO_MUCH_WORK)
            slack = bound - sum(weight for weight, literal in terms if literal in true)
            if slack < 0:
                self.allowance -= len(pending)
                return True
            for weight, literal in terms:
                if weight > slack and literal not in true and literal ^ 1 not in true:
                    true.add(literal ^ 1)
                    pending += self.containing[literal ^ 1]
        return False


class Reasoner:
    """Proves goals from the facts that a reason lists. A reason is `by CASES CASES FACT...`."""

    def __init__(self, board: BoardFile, graph: AndGraph, lines: CertificateFile) -> None:
        self.board, self.graph = board, graph
        lists = [["cases"], *lines.each("cases")]
        self.case_lists = [[[*map(int, case.split(","))] for case in cases] for _, *cases in lists]
        self.allowance = BASE_ALLOWANCE + ALLOWANCE_PER_BYTE * sum(map(len, lines.lines + board.rows))
        # What stands for each literal of the graph, and for each hidden cell: at first a variable of its own.
        self.same = list(range(2 * (1 + graph.wires + len(graph.gates))))
        self.mine = {cell: len(self.same) + 2 * index for index, cell in enumerate(board.hidden)}
        self.true = {TRUE}
        self.numbers_hold = False
        self.proved: set[object] = set()

    def signal(self, word: str) -> int:
        return self.same[self.graph.literal(word)]

    def mines_round(self, cell: Cell) -> list[tuple[int, int]]:
        return [(1, self.mine[other]) for other in self.board.hidden_neighbours(cell)]

    def fact(self, word: str) -> Fact:
        if word[0] == "g":
            gate = self.graph.literal(word[1:])
            need(gate % 2 == 0 and gate > 2 * self.graph.wires, "a reason names a gate that does not exist")
            left, right = self.graph.gates[gate // 2 - self.graph.wires - 1]
            return [(1, self.same[left]), (1, self.same[right]), (-2, self.same[gate])], 0, 1
        if word[0] == "t":
            need(int(word[1:]) in self.true, "a reason names a literal that is not known to be 1")
            return [(1, self.signal(word[1:]))], 1, 1
        symbol = self.board.symbol(pair(word))
        need(self.numbers_hold and symbol not in "HF", "a reason names a number that may not be used")
        return self.mines_round(pair(word)), int(symbol, 16), int(symbol, 16)

    def require(self, what: str, terms: Terms, value: int, reason: list[str], safe: int = FALSE) -> None:
        """Prove that the terms add up to the value wherever the literal `safe` is 0."""
        by, low, high, *hints = reason or ["by", "0", "0"]
        need(by == "by", "a reason must start with `by`")
        facts = [*map(self.fact, hints), ([(1, safe)], 0, 0), (terms, value, value)]
        # Literals are renamed in order of first use, so a step that recurs elsewhere is checked only once.
        names = {FALSE: FALSE, TRUE: TRUE}
        for fact_terms, _, _ in facts:
            for _, literal in fact_terms:
                if literal not in names:
                    names[literal], names[literal ^ 1] = len(names), len(names) + 1
        shape = tuple((tuple((w, names[one]) for w, one in some), least, most) for some, least, most in facts)
        if (shape, low, high) not in self.proved:
            *premises, (goal, _, _) = shape
            sides = (low, goal, value - 1), (high, negated(goal), -value - 1)
            need(all(self.impossible(premises, *side) for side in sides), f"it is not proved that {what}")
            self.proved.add((shape, low, high))

    def impossible(self, facts: Sequence[Fact], cases: str, terms: Terms, bound: int) -> bool:
        """Whether the numbered list of cases shows that, given the facts, the sum exceeds the bound."""
        propagator = Propagator(self.allowance)
        propagator.add(terms, bound)
        for fact_terms, low, high in facts:
            propagator.add(fact_terms, high)
            propagator.add(negated(fact_terms), -low)
        for case in self.case_lists[below(len(self.case_lists), cases)]:
            if not propagator.refutes(case):
                return False
            propagator.add([(1, literal) for literal in case], len(case) - 1)
        self.allowance = propagator.allowance
        return propagator.contradictory

    def require_equal(self, what: str, one: int, other: int, reason: list[str]) -> None:
        self.require(what, [(1, one), (-1, other)], 0, reason)


class Argument(Reasoner):
    """The goals, in the order of the opening comment."""

    def __init__(self, board: BoardFile, theorem: Theorem) -> None:
        super().__init__(board, theorem.graph, theorem.lines)
        self.theorem, self.lines, self.waived = theorem, theorem.lines, theorem.waived
        self.picked: dict[Cell, int] = {}

    def merge_signals(self) -> None:
        for _, word, other, *reason in self.lines.each("equal"):
            literal, signal = self.graph.literal(word), self.signal(other)
            self.require_equal("the signals are equal", self.same[literal], signal, reason)
            self.same[literal], self.same[literal ^ 1] = signal, signal ^ 1

    def learn_truths(self) -> None:
        for _, word, *reason in self.lines.each("true"):
            self.require("this literal is 1", [(1, self.signal(word))], 1, reason)
            self.true.add(int(word))

    def no_other_layout(self) -> None:
        unsettled, wires = dict(self.board.hidden), set(range(1, self.graph.wires + 1))
        self.numbers_hold = True
        for kind, place, word, *reason in self.lines.each("wire", "cell", "pick"):
            cell, signal = pair(place), self.signal(word)
            need(cell in unsettled, "this cell is open, or has a signal already")
            is_flag = unsettled.pop(cell) == "F"
            need(not is_flag or (kind, signal) == ("cell", TRUE), "a flag's signal must be 1")
            if kind == "pick":
                need("parsimonious" in self.waived, "a cell's signal is picked, and not proved")
                self.picked[cell] = signal
                continue
            if kind == "wire":
                need(signal >> 1 in wires, "this signal is no wire, or its wire has a cell already")
                wires.remove(signal >> 1)
            elif not (is_flag and "self-evident" in self.waived):
                self.require_equal(f"cell {at(cell)} has this signal", self.mine[cell], signal, reason)
            self.mine[cell] = signal
        need(not wires, "a wire has no cell")
        need(not unsettled, f"cell {at(min(unsettled, default=(0, 0)))} has no signal")
        self.learn_truths()
        need(self.true.issuperset(self.theorem.ties), "a tie is not proved of every layout")

    def layouts_exist(self) -> None:
        self.lines.take("allowed")
        self.numbers_hold, self.true = False, {TRUE, *self.theorem.ties}
        self.mine.update(self.picked)
        self.learn_truths()
        for cell, symbol in self.board.cells():
            if symbol not in "HF" and ((mines := self.mines_round(cell)) or symbol != "0"):
                reason = self.lines.take(f"number {at(cell)}", optional=True)
                self.require(f"the number at {at(cell)} holds", mines, int(symbol, 16), reason)

    def named_cells(self) -> Iterator[str]:
        for side, word, place, *reason in self.lines.each("input", "output"):
            signals = self.theorem.inputs if side == "input" else self.theorem.outputs
            index, cell = below(len(signals), word), pair(place)
            need(cell not in self.picked, "a named cell must have its signal in every layout")
            mine = self.mine[cell] if self.board.symbol(cell) in "HF" else FALSE
            sentence = f"{at(cell)} is a mine exactly when {self.theorem.circuit.name(side, index)} is 1"
            self.require_equal(sentence, mine, self.same[signals[index]], reason)
            yield f"Cell {sentence}."

    def shown_numbers(self) -> Iterator[str]:
        """Each peek's cells show its signal, and every other covered cell shows one number only."""
        theorem, telling = self.theorem, set()
        names = {signal: theorem.circuit.name("output", i) for i, signal in enumerate(theorem.outputs)}
        names.update((signal, theorem.circuit.name("input", i)) for i, signal in theorem.inputs.items())
        for (guard, shown), value in product(theorem.peeks, (0, 1)):
            place, *reason = self.lines.take("guard")
            need(self.board.symbol(cell := pair(place)) == "H", "a peek's cell must be covered")
            self.require_equal("the peek has this guard", self.mine[cell], self.same[guard] ^ value, reason)
            number, step, *reason = self.lines.take("tells")
            need(int(step) != 0, "a peek must show two different numbers")
            terms = [*self.mines_round(cell), (-int(step), self.same[shown])]
            self.require("the peek shows its signal", terms, int(number), reason, self.mine[cell])
            telling.add(cell)
            first, second = (names.get(one, f"signal {one}") for one in (guard, shown))
            yield f"Cell {at(cell)} is safe exactly when {first} is {value}, and then shows just {second}."
        for cell in (
            cell for cell, state in self.board.hidden.items() if state == "H" and cell not in telling
        ):
            mine, mines = self.mine[cell], self.mines_round(cell)
            # Where no line gives the number, it is the count with this cell safe and all other variables 0.
            plain = sum(one != mine if one >> 1 == mine >> 1 > 0 else one & 1 for _, one in mines)
            number, *reason = self.lines.take(f"shows {at(cell)}", optional=True) or [str(plain)]
            self.require(f"cell {at(cell)} is silent", mines, int(number), reason, mine)

    def total(self, mines: int) -> None:
        """A multiple of (all signals, less the total) must be the sum of some sums that are each proved 0."""
        (scale,) = map(int, self.lines.take("total"))
        need(scale != 0, "the total's multiple must not be 0")
        rest = [(scale, signal) for signal in self.mine.values()]
        for _, word, *reason in self.lines.each("zero"):
            terms = [(int(w), self.signal(one)) for w, one in (term.split("*") for term in word.split(","))]
            self.require("this sum is 0", terms, 0, reason)
            rest += negated(terms)
        need(merged(rest) == ({}, scale * mines), "the signals do not add up to the header's total")


def check(board: BoardFile, circuit: AigerFile, lines: CertificateFile) -> list[str]:
    """The sentences that have been proved."""
    need(lines.take("minesmith certificate") == ["1"], "this is not a certificate of format 1")
    graph = AndGraph(below(len(board.hidden) + 1, *lines.take("wires")))
    for _, gate, left, right in lines.each("gate"):
        need(graph.and_(graph.literal(left), graph.literal(right)) == int(gate), "a gate is misnumbered")
    theorem = Theorem(lines, circuit, graph)
    waived = theorem.waived | ({"balanced"} if board.mines is None else set())
    waived |= {"balanced", "silent"} if "parsimonious" in waived else set()
    need(
        theorem.kind == "circuit" or waived <= {"self-evident"}, "a game needs parsimony, balance and silence"
    )
    argument = Argument(board, theorem)
    argument.merge_signals()
    argument.no_other_layout()
    argument.layouts_exist()
    cells = [*argument.named_cells(), *([] if "silent" in waived else argument.shown_numbers())]
    if board.mines is not None:
        argument.total(board.mines)
    need(lines.lines[lines.taken :] == ["end"], "the next line should be the last, and be `end`")
    grid = f"the {board.grid} grid" if board.grid in GRIDS else f"the grid with the steps {board.steps}"
    opening = f"This is proved of the {board.width}x{board.height} board on {grid}."
    layouts = "Each allowed assignment of the free wires has a layout, and each layout comes from one."
    properties = (f"NOT claimed: {name}." if name in waived else text for name, text in PROPERTIES.items())
    return [opening, *theorem.sentences, layouts, *properties, *cells, "Only what is listed is proved."]


def verdict(folder: Path) -> tuple[bool, str]:
    """Whether the folder proves its claim, and what it proves or where it fails."""
    lines = None
    try:
        board, circuit, lines = BoardFile(folder), AigerFile(folder), CertificateFile(folder)
        return True, "\n".join(check(board, circuit, lines))
    except Exception as error:
        fault = error if isinstance(error, Rejection) else f"malformed input ({type(error).__name__})"
        return False, f"Rejected after {lines.taken if lines else 0} lines of the certificate: {fault}."


if __name__ == "__main__":
    proved, text = verdict(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
    print(text)
    sys.exit(0 if proved else 1)
