"""The table of wanted gadgets: what the tools search for.

A variant's file is named after its row. It has no file where a turn or mirror image of another does the
same, or where no search has found it.
"""

from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from minesmith.circuits.relation import relation_from
from minesmith.gadgets.files.gadget_file import gadget_text
from minesmith.gadgets.search.crossing import standard_crossing
from minesmith.gadgets.search.request import Request
from minesmith.gadgets.search.sites import Setting
from minesmith.gadgets.standard import Box, standard_for
from minesmith.grids.rule import plain_rule
from minesmith.placement.adapt.families import Requirement
from minesmith.placement.supply.stock import SideRelation
from minesmith.support.writing import write_file

PICTURES = Path(__file__).resolve().parents[1] / "gadgets" / "pictures"


class Wanted(NamedTuple):
    """A row of the table. `phases`, `weights` and `shift` are those of `minesmith gadget find`."""

    family: str
    relation: str
    # A letter for each port's side.
    sides: str
    phases: tuple | None = None
    weights: tuple | None = None
    shift: tuple | None = None
    # A word that tells rows apart which agree in all else.
    form: str = ""

    def file_stem(self, unfolds):
        """Such as `splitter_nse_p011_w1_unfolds`: sides, phases (x for any), and the first port's weight."""
        words = [self.family, self.form, self.sides]
        if self.phases:
            words.append("p" + "".join("x" if phase is None else str(phase) for phase in self.phases))
        if self.weights:
            words.append(f"w{self.weights[0]}")
        if self.shift:
            words.append("e{}s{}".format(*self.shift))
        if unfolds:
            words.append("unfolds")
        return "_".join(filter(None, words))

    def request(self, grid, box):
        sides = tuple(map("eswn".index, self.sides))
        terms = {"phases": self.phases, "weights": self.weights, "shift": self.shift}
        crossing = standard_crossing(Setting(plain_rule(grid)))
        relation = relation_from(self.relation)
        return Request(crossing, relation, sides, box, peek=self.family == "peek", changes=2, **terms)

    def is_in(self, stock, grid):
        request = self.request(grid, None)
        relation = SideRelation(request.sides, request.relation.rows, request.peek)
        return Requirement(relation, self.phases, self.weights).met_by(stock)

    def path(self, grid, unfolds):
        return PICTURES / grid.name / "stock" / f"{self.file_stem(unfolds)}.gadget"

    def save(self, gadget, unfolds, use):
        path = self.path(gadget.grid, unfolds)
        path.parent.mkdir(parents=True, exist_ok=True)
        notes = {"family": self.family, "use": use, **gadget.notes}
        write_file(path, gadget_text(replace(gadget, name=path.stem, notes=notes)))


def principal_gadgets(grid):
    """The gadgets that papers draw. Each file is named after its family alone."""
    standard = standard_for(grid)
    shift = standard_crossing(Setting(plain_rule(grid))).least_shift
    yield Wanted("wire", "a = b", "we", (0, 0), (0, 0))
    yield Wanted("curve", "a = b", "ws", None, (0, 0))
    yield Wanted("shifter", "a = b", "we", None, (0, 0), shift)
    yield Wanted("inverter", "a != b", "we", (0, 0), (0, 0))
    yield Wanted("ballast", "a = b", "we", (0, 0), (1, 0))
    yield Wanted("splitter", "a = b = c", "wns", None, (0, 0, 0))
    yield Wanted("terminal", "a | ~a", "e", None, (0,))
    yield Wanted("constant", "a", "e", (int(standard.mouth(0, Box(2, 2, 2, 2))[1]),))
    yield Wanted("junction", "one(a, b, c)", "wes", None, (0, 0, 0))
    yield Wanted("and", "c = a & b", "wes")
    yield Wanted("adder", "c = a ^ b", "wes")
    yield Wanted("crossover", "a = b, c = d", "wens")
    yield Wanted("peek", "(g | ~g) & (z | ~z)", "we")


def fittings():
    """Pieces of wire in every phase and weight, which let the placer do without inverters and ballast."""
    for weight, flip in product((0, 1, -1, 2, -2), (0, 1)):
        for side in "" if flip else "eswn":
            yield Wanted("terminal", "a | ~a", side, (0,), (weight,))
        for sides in ("we", "ns", "ne", "nw", "se", "sw"):
            family = "curve" if sides not in ("we", "ns") else "inverter" if flip else "ballast"
            yield Wanted(family, "a = b", sides, (0, flip), (weight, None))
        for side, through in product("ew", (0, 1)):
            if abs(weight) + through < 3:
                yield Wanted("splitter", "a = b = c", "ns" + side, (0, through, flip), (weight, None, None))
    for side, phase in product("eswn", (0, 1)):
        yield Wanted("constant", "a", side, (phase,))


def gates():
    """Gates and peeks that stand on a vertical wire, which ends there or passes through.

    The form `in` has an input on that wire, where the other ANDs have their output.
    """
    for end in "ns":
        yield Wanted("and", "c = a & b", "we" + end)
        yield Wanted("adder", "c = a ^ b", "we" + end)
    for side, end in product("we", "ns"):
        yield Wanted("peek", "(a | ~a) & (b | ~b)", side + end)
    for side in "we":
        yield Wanted("peek", "(a | ~a) & (b <-> c)", side + "ns")
    for phase, (near, far) in product((0, 1), ("we", "ew")):
        yield Wanted("and", "b = a & c, c = d", near + far + "ns", (None, None, phase, None), form="in")
        for end in "ns":
            yield Wanted("and", "b = a & c", near + far + end, (None, None, phase), form="in")
            yield Wanted("clause", "a | b", near + end, (None, phase))
        for other, weight in product((0, 1), (0, 1, -1)):
            yield Wanted("clause", "a | b, b = c", near + "ns", (other, phase, None), (weight, None, None))
    for phase in (0, 1):
        yield Wanted("and", "c = a & b, c = d", "wens", (None, None, phase, None))
    yield Wanted("adder", "c = a ^ b, c = d", "wens")


def ring_parts():
    """Junctions and splitters on every three sides, from which find_composites.py builds its rings."""
    for sides in ("wen", "wes", "nse", "nsw"):
        yield Wanted("junction", "one(a, b, c)", sides)
        yield Wanted("splitter", "a = b = c", sides)


def rings():
    """Adders of three junctions and a curve. The form names the ring's corner that holds the curve."""
    for corner, sides in (("sw", "wes"), ("nw", "nwe"), ("se", "wes"), ("ne", "nwe")):
        yield Wanted("adder", "c = ~(a ^ b)", sides, form=f"ring-{corner}")


def off_lattice(grid):
    """Shifters and curves for wires laid by hand. The form `inverted` starts on the other kind of cell."""
    along = range(-1, 2) if standard_for(grid).period > 2 else [0]
    shapes = [("shifter", "we", shift, "") for shift in product(along, (0, 1)) if any(shift)]
    if len(along) > 1:
        shapes += [("curve", "ws", shift, "") for shift in product(along, along) if any(shift)]
    if grid.parity((1, 0)):
        shapes += [("shifter", "we", (0, south), "inverted") for south in (-1, 0, 1)]
        shapes += [("curve", sides, (0, 0), "inverted") for sides in ("ws", "wn")]
    for (family, sides, shift, form), flip in product(shapes, (0, 1)):
        yield Wanted(family, "a = b", sides, (0, flip), None, shift if any(shift) else None, form)
