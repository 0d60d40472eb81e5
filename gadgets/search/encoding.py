"""A picture in the making as clauses: one literal for each cell and row, "a mine in this row"."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import combinations, product

from minesmith.gadgets.check.theorems import BALANCED, SELF_EVIDENT, SILENT
from minesmith.gadgets.search.clue_clauses import ClueCircuit, clue_circuits, table_clauses
from minesmith.gadgets.search.sites import Candidate, Demands, Site, varying
from minesmith.gadgets.weights import row_balances
from minesmith.grids.grid import Cell
from minesmith.grids.rules.number_sets import codes_within
from minesmith.support.cardinality import FALSE, TRUE, Clauses


class Encoding:
    """All the demands on a site but that its rows be its only layouts, which is left to refinement.

    Each recorded command of the catalogue finds its picture only while the clauses keep their order.
    """

    def __init__(self, site: Site, demands: Demands) -> None:
        self.site, self.demands, self.rule, self.rows = site, demands, site.setting.rule, demands.rows
        self.clauses = Clauses()
        self._circuits = clue_circuits(self.rule)
        self._alike: set[tuple[object, ...]] = set()
        self.properties = site.setting.properties
        self.mines: dict[Cell, list[int]] = {}
        self.open: dict[Cell, int] = {}
        # The cells that stay covered, even if they are the same in every row.
        self.wire_cells: list[Cell] = []
        self.phases = [self._literal_for(stub.phase) for stub in site.stubs]
        self._lay_fixed_cells()
        self._lay_free_cells()
        # For each value of a peek's guard, literals that choose the cell which shows the other port.
        self._telling = [self._choose_telling_cell(guard) for guard in (0, 1) if demands.peek]
        for cell in site.showing:
            self._keep_steady(cell)
        if BALANCED in self.properties:
            self._count_mines()
        self._keep_zeros_away()
        self._keep_to_numbers()
        self._obey_bans()
        self._keep_in_sight()

    def _literal_for(self, value: int | None) -> int:
        return self.clauses.variable() if value is None else TRUE if value else FALSE

    def mine(self, cell: Cell, row: int, is_mine: bool = True) -> int:
        """A literal: a cell is a mine in a row, or else that it is not."""
        literal = self.mines[cell][row] if cell in self.mines else FALSE
        return literal if is_mine else -literal

    def is_open(self, cell: Cell) -> int:
        return self.open.get(cell, TRUE)

    def is_flag(self, cell: Cell) -> int:
        return FALSE if cell in self.wire_cells else self.clauses.all_of(self.mines.get(cell, [FALSE]))

    def is_covered(self, cell: Cell) -> int:
        return self.clauses.all_of([-self.is_flag(cell), -self.is_open(cell)])

    def is_given(self, cell: Cell) -> int:
        """A literal: the cell needs no proof, since it is open, or a flag where flags are given."""
        return self.is_open(cell) if SELF_EVIDENT in self.properties else -self.is_covered(cell)

    def at_most(self, cells: int) -> int:
        """A literal: at most so many cells of the room differ from the background."""
        background = self.site.setting.background
        unused = [self.is_flag(cell) if cell in background else self.is_open(cell) for cell in self.site.room]
        used = self.clauses.counter([-literal for literal in unused])
        return -used[min(cells + 1, len(used) - 1)]

    def circuit(self, cell: Cell) -> ClueCircuit:
        return self._circuits[self.rule.kind(*cell)]

    def _around(self, cell: Cell, row: int) -> list[int]:
        return [self.mine(seen, row) for seen in self.rule.sees(cell)]

    def _outcome(self, cell: Cell, row: int) -> list[int]:
        return self.circuit(cell).outcome(self.clauses, self._around(cell, row))

    def _lay_fixed_cells(self) -> None:
        for port, (stub, phase) in enumerate(zip(self.site.stubs, self.phases, strict=True)):
            for cell, level in stub.cells.items():
                mines = [-phase if row[port] == level else phase for row in self.rows]
                self._lay(cell, None if level is None else mines)
        for cell, values in self.site.fixed.items():
            self._lay(cell, [*map(self._literal_for, values)])
        for cell in self.site.flags:
            self._lay(cell, None)

    def _lay(self, cell: Cell, mines: list[int] | None) -> None:
        """Fix a covered cell, or with None a flag."""
        self.mines[cell], self.open[cell] = mines or [TRUE] * len(self.rows), FALSE
        if mines:
            self.wire_cells.append(cell)

    def _lay_free_cells(self) -> None:
        site, clauses = self.site, self.clauses
        for cell, may_be_covered in site.free.items():
            if may_be_covered and cell in site.follows:
                by_value = clauses.variable(), clauses.variable()
                self.mines[cell] = [by_value[row[site.follows[cell]]] for row in self.rows]
            elif may_be_covered:
                self.mines[cell] = [clauses.variable() for _ in self.rows]
            else:
                self.mines[cell] = [clauses.variable()] * len(self.rows)
            # Without silence a cell that is safe in every row may stay covered, to hide a clue that changes.
            may_hide = may_be_covered and SILENT not in self.properties and not site.copies
            is_safe = [-mine for mine in self.mines[cell]]
            self.open[cell] = clauses.all_of([*is_safe, clauses.variable() if may_hide else TRUE])
        for cell, original in site.copies.items():
            self.mines[cell], self.open[cell] = self.mines[original], self.open[original]
        for symmetry, cell in product(site.symmetries, site.room):
            for row, image in enumerate(symmetry.rows):
                clauses.equate(self.mine(cell, row), self.mine(symmetry.cells[cell], image))

    def _choose_telling_cell(self, guard: int) -> dict[Cell, int]:
        """One cell is safe just when the first port has this value, and its clues then give the second."""
        clauses = self.clauses
        chosen = {cell: clauses.variable() for cell in self.site.telling}
        clauses.exactly(list(chosen.values()), 1)
        low, high = (row for row, values in enumerate(self.rows) if values[0] == guard)
        for cell, choice in chosen.items():
            for row, values in enumerate(self.rows):
                clauses.add(-choice, self.mine(cell, row, values[0] != guard))
            one = self._outcome(cell, low)
            other = self._outcome(cell, high)
            for (i, codes), (j, other_codes) in product(enumerate(self.circuit(cell).sets), repeat=2):
                if codes & other_codes:
                    clauses.add(-choice, -one[i], one[i + 1], -other[j], other[j + 1])
        return chosen

    def _keep_steady(self, cell: Cell) -> None:
        """An open cell has the same clues in all rows. For silence, so has any cell wherever it is safe."""
        exempt = [chosen[cell] for chosen in self._telling if cell in chosen]
        around = [self._around(cell, row) for row in range(len(self.rows))]
        for one, other in combinations(range(len(self.rows)), 2):
            if around[one] == around[other]:
                continue
            if SILENT in self.properties:
                unless = [self.mine(cell, one), self.mine(cell, other), *exempt]
                self._show_alike(self.circuit(cell), around[one], around[other], unless)
            elif one == 0:
                self._show_alike(self.circuit(cell), around[one], around[other], [-self.is_open(cell)])

    def _show_alike(
        self, circuit: ClueCircuit, before: list[int], after: list[int], unless: list[int]
    ) -> None:
        key = circuit, *before, *after, *unless
        clauses, changes = self.clauses, self.demands.most_changes
        # Where cells follow one port, most pairs of rows ask the same.
        if self.site.follows and key in self._alike:
            return
        self._alike.add(key)
        if circuit.weights and (circuit.is_sum or self.demands.keeps_sums):
            before = circuit.terms(before)
            after = circuit.terms(after)
            cap = None if changes is None else changes * max(map(abs, circuit.weights))
            clauses.equal_counts(self._gained(before, after), self._gained(after, before), unless, cap)
        elif TRUE not in unless:
            if changes is not None:
                self._limit_changes(before, after, circuit.silent_changes(changes), unless)
            rungs = zip(circuit.outcome(clauses, before), circuit.outcome(clauses, after), strict=True)
            for one, other in dict.fromkeys(rungs):
                clauses.equate(one, other, unless)

    def _limit_changes(
        self, before: list[int], after: list[int], allowed: Collection[tuple[int, int]], unless: Sequence[int]
    ) -> None:
        """The mines gained and lost are an allowed pair. That prunes early, since it leaves flags out."""
        most = max(map(max, allowed))
        gained = self.clauses.counter(self._gained(before, after), most)
        lost = self.clauses.counter(self._gained(after, before), most)
        self.clauses.add(*unless, -gained[-1])
        self.clauses.add(*unless, -lost[-1])
        for i, j in product(range(most + 1), repeat=2):
            if (i, j) not in allowed:
                self.clauses.add(*unless, -gained[i], gained[i + 1], -lost[j], lost[j + 1])

    def _gained(self, before: Iterable[int], after: Iterable[int]) -> list[int]:
        """Which literals become true between two rows. Counting these, not mines, keeps flags out of it."""
        gains = [self.clauses.all_of([-old, new]) for old, new in zip(before, after, strict=True)]
        return [gain for gain in gains if gain != FALSE]

    def _count_mines(self) -> None:
        """The counted mines are an affine function of the ports, with the weights that are asked for."""
        mines = [[self.mine(cell, row) for cell in self.site.counted] for row in range(len(self.rows))]
        for terms, surplus in row_balances(self.rows, self.demands.weights):
            # The factors add up to 0, so the rows pair off.
            added, taken = ([row for row in terms for _ in range(sign * terms[row])] for sign in (1, -1))
            pairs = [(mines[before], mines[after]) for before, after in zip(taken, added, strict=True)]
            left = [gain for before, after in pairs for gain in self._gained(before, after)]
            right = [gain for before, after in pairs for gain in self._gained(after, before)]
            if surplus is None:
                self.clauses.add(-self.clauses.parity(left + right))
            else:
                self.clauses.equal_counts(left + [TRUE] * -surplus, right + [TRUE] * surplus)

    def _keep_zeros_away(self) -> None:
        """No free cell is a zero beside a wire, which it would open. Only constants risk that."""
        for cell in {watcher for wire in self.wire_cells for watcher in self.rule.seen_by(wire)}:
            if cell in self.site.free:
                self.clauses.add(-self.is_open(cell), *self._around(cell, 0))

    def _keep_to_numbers(self) -> None:
        if self.site.setting.numbers is None:
            return
        allowed = codes_within(self.rule, self.site.setting.numbers)
        for cell, row in product(self.site.showing, range(len(self.rows))):
            if (mine := self.mine(cell, row)) != TRUE:
                self.restrict(cell, row, allowed.issuperset, unless=mine)

    def restrict(self, cell: Cell, row: int, fits: Callable[[frozenset[int]], bool], unless: int) -> None:
        """The set of clues that a cell may show in a row must fit, unless a literal is true."""
        outcome = self._outcome(cell, row)
        for index, codes in enumerate(self.circuit(cell).sets):
            if not fits(codes):
                self.clauses.add(unless, -outcome[index], outcome[index + 1])

    def _obey_bans(self) -> None:
        nowhere = [FALSE] * len(self.rows)
        for ban in self.site.bans:
            rows = zip(*(self.mines.get(cell, nowhere) for cell in ban.cells), strict=True)
            for literals in dict.fromkeys(rows):
                for clause in table_clauses(ban.allowed, literals):
                    self.clauses.add(*clause)

    def _keep_in_sight(self) -> None:
        least = self.demands.least_watchers
        for cell in self.site.free if least else ():
            watchers = self.clauses.counter([*map(self.is_open, self.rule.seen_by(cell))], least)
            self.clauses.add(self.is_given(cell), watchers[least])

    def solution(self, model: Collection[int]) -> Candidate:
        """The picture in a model. What could as well be open is opened, which only helps."""
        site, setting = self.site, self.site.setting
        layouts = [
            frozenset(cell for cell, mines in self.mines.items() if mines[row] in model)
            for row in range(len(self.rows))
        ]

        def is_steady(cell: Cell) -> bool:
            return len({self.rule.shows(cell, mines) for mines in layouts}) == 1

        safe = set(site.free).difference(*layouts)
        hidden = [cell for cell in safe if self.open[cell] not in model and not is_steady(cell)]
        # In a constant a flag may be what forces the wire, and in any other setting a clue may depend on it.
        is_plain = self.rule.is_plain and setting.numbers is None and not setting.background.has_flags
        if is_plain and len(self.rows) > 1 and not site.keeps_flags:
            flags = {*site.free, *site.copies}.intersection(site.own, *layouts)
            needless = set(filter(is_steady, flags))
            layouts = [mines - needless for mines in layouts]
        return Candidate(
            tuple(layouts),
            varying(layouts).union(self.wire_cells, hidden),
            tuple(cell for chosen in self._telling for cell in chosen if chosen[cell] in model),
            tuple(int(phase in model) for phase in self.phases),
        )
