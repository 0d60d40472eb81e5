"""What signals are called in a figure, and which colour each has."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minesmith.circuits.circuit import Circuit
from minesmith.figures.scene.fonts import text_width
from minesmith.grids.grid import Cell
from minesmith.manifests.manifest import Manifest

# How many colours the richest theme has.
HUES = 9
# Past this many parts, choosing colours costs more than it shows.
_MOST_COLOURED_PARTS = 20_000
_WIDEST_SYMBOL = 1.25
_LONGEST_NAME = 40
_LETTERS = {"share": "w", "coin": "c", "result share": "u", "switch": "s", "gate": "v", "mask": "e"}


class Symbol(NamedTuple):
    """A name that fits in a cell: a letter or two, and a subscript."""

    letter: str
    subscript: str = ""

    def __str__(self) -> str:
        return self.letter + self.subscript


class Name(NamedTuple):
    """A signal's name in full, and as it is written in cells."""

    full: str
    symbol: Symbol
    # Whether the name belongs to the complement of its node.
    negated: int = 0


def symbol_of(name: str) -> Symbol | None:
    """The name itself as a symbol, if it is short enough. A bare number would read as an open cell.

    >>> symbol_of("x_12"), symbol_of("7"), symbol_of("carry")
    (Symbol(letter='x', subscript='12'), Symbol(letter='x', subscript='7'), None)
    """
    found = re.fullmatch(r"([^\W\d_]{1,3})?[_\[]?([0-9]{0,3})\]?", name)
    if not found or not (found[1] or found[2]) or text_width(found[1] or "", "italic") > _WIDEST_SYMBOL:
        return None
    return Symbol(found[1] or "x", found[2])


class Names:
    """Every node's name. Those that the user did not name are numbered, and no two share a symbol."""

    def __init__(
        self,
        given: Sequence[tuple[str, int]],
        others: Sequence[int],
        letter: str = "g",
        negated: Collection[int] = (),
    ) -> None:
        """`given` pairs names with literals, most important first; `others` are the rest of the nodes.

        Those of the others that are in `negated` have their complements named.
        """
        self._negated = negated
        self._names: dict[int, Name] = {}
        self._taken: set[Symbol] = set()
        # For each letter, its numbered symbols from the first that may still be free.
        self._spare: dict[str, Iterator[Symbol]] = {}
        chosen: dict[int, tuple[str, int]] = {}
        for name, literal in given:
            chosen.setdefault(literal >> 1, (name, literal & 1))
        # Names that fit keep themselves, whatever their place in the order.
        for node, (name, sign) in sorted(chosen.items(), key=lambda item: symbol_of(item[1][0]) is None):
            self._names[node] = Name(name, self._claim(name), sign)
        self.given = list(chosen)
        letters = {symbol.letter for symbol in self._taken}
        self._letter = next((one for one in (letter, *"ghwvq") if one not in letters), "gg")
        unnamed = [node for node in others if node not in chosen]
        self._numbers = {node: number for number, node in enumerate(unnamed, 1)}

    def __getitem__(self, node: int) -> Name:
        if node in self._names:
            return self._names[node]
        symbol = Symbol(self._letter, str(self._numbers[node]))
        return Name(str(symbol), symbol, int(node in self._negated))

    def __contains__(self, node: int) -> bool:
        return node in self._names or node in self._numbers

    def symbol(self, literal: int) -> tuple[str, str, bool]:
        """A literal's letter and subscript, and whether it is primed."""
        name = self[int(literal) >> 1]
        return *name.symbol, bool(name.negated ^ literal & 1)

    def _claim(self, name: str) -> Symbol:
        # A letter that no font has is written as its code point, which no cell has room for.
        letter = next((one for one in name if one.isalpha() and symbol_of(one)), "x")
        likenesses = [symbol_of(name), Symbol(letter, "".join(re.findall("[0-9]", name))[-3:])]
        spare = self._spare.setdefault(letter, (Symbol(letter, str(index)) for index in count(1)))
        symbol = next(one for one in chain(likenesses, spare) if one and one not in self._taken)
        self._taken.add(symbol)
        return symbol


def shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 10]}…{name[-9:]}"


def free_wire_names(manifest: Manifest) -> list[str]:
    """A name for each free wire, in the letters of the theorems where the user gave none."""
    shares = Counter(wire.variable for wire in manifest.free_wires if wire.role == "share")
    letters = _LETTERS | {"choice": "s" if manifest.options.switch else "t"}
    taken = {*manifest.inputs, *manifest.outputs}
    names = []
    indices: dict[str, Iterator[int]] = {}
    for wire in manifest.free_wires:
        variable = None if wire.role in ("gate", "mask") else wire.variable
        if variable is not None and shares[variable] <= 1:
            names.append(variable)
            continue
        stem = variable or letters.get(wire.role, "x")
        is_split = wire.role == "share" and shares[wire.variable] > 1
        first = int(is_split or wire.role in ("result share", "gate", "mask"))
        joint = "." if stem[-1].isdigit() else ""
        choices = (f"{stem}{joint}{index or ''}" for index in indices.setdefault(stem, count(first)))
        names.append(next(name for name in choices if name not in taken))
        taken.add(names[-1])
    return names


def target_cells(manifest: Manifest) -> dict[str, Cell]:
    """The name and cell of the signal on which an inference or a solvable board's question turns."""
    cell = manifest.bets[0] if manifest.kind == "solvable" and manifest.bets else manifest.target
    taken = {*manifest.inputs, *manifest.outputs}
    names = (f"o{index or ''}" for index in count())
    return {} if cell is None else {next(name for name in names if name not in taken): cell}


def or_gates(netlist: Circuit) -> set[int]:
    """The ANDs of two complements. A reader expects their own complements, which are ORs, to be named."""
    nodes: set[int] = set()
    for node, (operator, left, right) in enumerate(netlist.gates, netlist.first_gate):
        if operator == "and" and all(one & 1 != (one >> 1 in nodes) for one in (left, right)):
            nodes.add(node)
    return nodes


def hues(manifest: Manifest, first: Sequence[int]) -> NDArray[np.int8]:
    """A colour for each node: in turn, but skipping those of the nodes that it meets at a part."""
    met: dict[int, set[int]] = {node: set() for node in first}
    for part in manifest.parts if len(manifest.parts) <= _MOST_COLOURED_PARTS else ():
        for literal in part.signals:
            met.setdefault(literal >> 1, set()).update(other >> 1 for other in part.signals)
    chosen: dict[int, int] = {}
    uses = [0] * HUES
    for node, others in met.items():
        near = [chosen[other] for other in others if other in chosen]
        chosen[node] = min(range(HUES), key=lambda hue: (near.count(hue), uses[hue]))
        uses[chosen[node]] += 1
    return np.array([chosen.get(node, node % HUES) for node in range(manifest.netlist.node_count)], np.int8)
