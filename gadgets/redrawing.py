"""One search for other cells in part of a gadget's picture. The rest, and the ports' wires, stay."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from minesmith.gadgets.check.embedding import OpenField
from minesmith.gadgets.check.report import GadgetReport
from minesmith.gadgets.from_rows import framed, sketched
from minesmith.gadgets.gadget import Case, Gadget
from minesmith.gadgets.motions import in_reading_order
from minesmith.gadgets.search.encoding import Encoding
from minesmith.gadgets.search.sites import Candidate, Demands, Setting, Site, Stub, bans_within
from minesmith.grids.grid import Cell


class Redrawing:
    """The site that frees some cells of a checked gadget, its encoding, and the gadget of each solution.

    The covered cells that are not freed keep their values, so each row of the demands must have a layout.
    """

    def __init__(
        self, report: GadgetReport, cells: Collection[Cell], demands: Demands, keeps_flags: bool
    ) -> None:
        self._report, self._gadget, self._rows = report, report.gadget, demands.rows
        self._field = OpenField(report.gadget)
        self.encoding = Encoding(self._site(cells, keeps_flags), demands)

    @cached_property
    def _stubs(self) -> list[Stub]:
        wires = {index: wire.through(self._field.field).cells for index, wire in self._field.wires.items()}
        return [
            Stub({port.cell: 1, **wires.get(index, {})}, port.cell)
            for index, port in enumerate(self._gadget.ports)
        ]

    def _site(self, cells: Collection[Cell], keeps_flags: bool) -> Site:
        gadget, field, rule = self._gadget, self._field, self._gadget.rule
        picture = in_reading_order(gadget.picture)
        in_wires = {cell for stub in self._stubs for cell in stub.cells}
        in_wires.update(*(wire.through(gadget.bounds).opened for wire in field.wires.values()))
        # No clue outside the picture may come to change, so a cell that one sees is a flag or open.
        free = {
            cell: gadget.picture.issuperset(rule.seen_by(cell))
            for cell in picture
            if cell in cells and cell not in in_wires
        }
        kept = [cell for cell in field.covered if cell not in free and cell not in in_wires]
        layouts = [self._report.row_layouts[row] for row in self._rows] if kept else []
        return Site(
            Setting(rule, None, gadget.background),
            self._stubs,
            free=free,
            room=list(free),
            own=in_reading_order({*picture, *field.stubs, *field.flags}),
            watched=(*picture, *field.outer_cells),
            showing=in_reading_order({*picture, *field.stubs, *field.outside(picture)}),
            counted=(*picture, *field.period_ends),
            bans=bans_within(rule, {cell for row in field.field.rows() for cell in row}),
            flags=in_reading_order(field.given.difference(free, in_wires)),
            fixed={cell: tuple(int(cell in mines) for mines in layouts) for cell in kept},
            telling=in_reading_order({*free, *gadget.peeks}),
            keeps_flags=keeps_flags,
        )

    def differences(self, original: Gadget) -> list[int]:
        """For each cell that could come to differ from a picture, a literal that is true if it does."""
        encoding, rule, clauses = self.encoding, original.rule, self.encoding.clauses
        literals = [-encoding.is_flag(cell) for cell in sorted(original.flags)]
        literals += [-encoding.is_covered(cell) for cell in original.covered]
        watching = {near for cell in encoding.site.free for near in (cell, *rule.seen_by(cell))}
        for cell, code in original.numbers.items():
            if cell in watching:
                circuit, differs = encoding.circuit(cell), clauses.variable()
                at_least = circuit.outcome(clauses, [encoding.mine(seen, 0) for seen in rule.sees(cell)])
                clauses.add(differs, encoding.is_open(cell))
                for index in (index for index, codes in enumerate(circuit.sets) if code not in codes):
                    clauses.add(differs, -at_least[index], at_least[index + 1])
                literals.append(differs)
        return literals

    def gadget(self, solution: Candidate) -> Gadget:
        """A solution in the old picture, with the same ports."""
        old = self._gadget
        cases = map(Case, self._rows, map(old.picture.intersection, solution.layouts))
        bare = replace(old, numbers={}, peeks=tuple(solution.peeks))
        new = framed(
            sketched(bare, cases, old.picture.intersection(solution.covered), old.picture), old.picture
        )
        return replace(
            old,
            numbers={cell: code for cell, code in new.numbers.items() if cell in old.picture},
            flags=new.flags & old.picture,
            covered={cell: label for cell, label in new.covered.items() if cell in old.picture},
            relation=new.relation,
            peeks=new.peeks,
            notes={key: note for key, note in old.notes.items() if key != "found"},
        )
