"""Assignments that show which values the signals of a masked conjunction can take together.

The *target* is an AND of masked checks `c xor e` and of negated masks `not e`, where each mask e is an
input of its own. These are its *atoms*, and an AND of atoms is a *chain*. Setting every mask to `not c`
makes all atoms of the first sort true, and setting it to 0 all of the second, whatever the other inputs
are. So a few signals' values either need the checks themselves to hold, or come down to a truth table on
a few inputs. Nothing here searches for a model of the checks.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import reduce
from itertools import islice, product
from operator import and_
from random import Random
from typing import Literal, NamedTuple

from minesmith.circuits.circuit import Circuit, all_ones, and_fanins, conjuncts, variable_tables
from minesmith.support.progress import Progress

# Literals that are to be true together.
Case = frozenset[int]

# A signal on at most this many inputs is local.
_LOCAL_INPUTS = 8
_TABLE_INPUTS = 18
_MOST_LEAVES = 8
_ATOMS_TRIED = 8
_RANDOM_PATTERNS = 256
_BATCH = 4096


class Patterns(NamedTuple):
    """Assignments side by side, as `Circuit.simulate` takes them: a word for each input."""

    words: list[int]
    ones: int


class Findings(NamedTuple):
    """What is known of some cases. One that is not listed holds in a pattern, or where the target does."""

    patterns: list[Patterns]
    impossible: set[Case]
    undecided: set[Case]


class _Witness(NamedTuple):
    """Values for a few input nodes. The other masks make their masked checks true, or else are 0."""

    values: dict[int, int]
    masked_checks_hold: bool


_Answer = _Witness | Literal["with the target", "undecided", "impossible"]


def find_witnesses(circuit: Circuit, target: int, masks: Collection[int], cases: Iterable[Case]) -> Findings:
    """Decide which cases can occur. `masks` are the input nodes that are masks."""
    conjunction = _Conjunction(circuit, target, masks)
    found = Findings([conjunction.random_patterns()], set(), set())
    witnesses, progress = [], Progress("finding witnesses")
    words, ones = found.patterns[0]
    values = circuit.simulate(words, ones)
    for case in cases:
        if reduce(and_, (values[literal] for literal in case), ones):
            continue
        witness = conjunction.decide(case)
        if isinstance(witness, _Witness):
            witnesses.append(witness)
        elif witness != "with the target":
            (found.impossible if witness == "impossible" else found.undecided).add(case)
        progress.update(f"{len(witnesses):,} found")
    for start in range(0, len(witnesses), _BATCH):
        found.patterns.append(conjunction.patterns(witnesses[start : start + _BATCH]))
    return found


def _best(answers: Iterable[_Answer]) -> _Answer:
    """The answer for a case that holds if one of several narrower ones does."""
    seen = set()
    for answer in answers:
        if isinstance(answer, _Witness):
            return answer
        seen.add(answer)
    if "with the target" in seen:
        return "with the target"
    return "undecided" if "undecided" in seen else "impossible"


class _Conjunction:
    """A circuit's signals, sorted into chains, local signals, and mixtures of those.

    A set of atoms is an integer with a bit for each.
    """

    def __init__(self, circuit: Circuit, target: int, masks: Collection[int]) -> None:
        self._circuit, self._masks = circuit, frozenset(masks)
        self._atoms = conjuncts(circuit, [target])
        self._chains = {atom: 1 << index for index, atom in enumerate(self._atoms)}
        # The inputs that each local node reads.
        self._supports = {node: frozenset({node} - {0}) for node in range(circuit.first_gate)}
        for node, (_, left, right) in enumerate(circuit.gates, circuit.first_gate):
            if and_fanins(circuit, 2 * node) and left in self._chains and right in self._chains:
                self._chains[2 * node] = self._chains[left] | self._chains[right]
            if left >> 1 in self._supports and right >> 1 in self._supports:
                support = self._supports[left >> 1] | self._supports[right >> 1]
                if len(support) <= _LOCAL_INPUTS:
                    self._supports[node] = support
        self._negated_masks = sum(self._chains[atom] for atom in self._atoms if atom >> 1 in self._masks)
        self._masked_checks = {
            mask: atom
            for atom in self._atoms
            for mask in self._supports.get(atom >> 1, frozenset()) & self._masks - {atom >> 1}
        }

    def random_patterns(self) -> Patterns:
        """Three sorts, equally many: with random masks, with every masked check true, and with masks 0."""
        chance, third = Random(0), (1 << _RANDOM_PATTERNS) - 1
        words = {
            node: chance.getrandbits(3 * _RANDOM_PATTERNS) for node in range(1, self._circuit.first_gate)
        }
        words |= {mask: words[mask] & third for mask in self._masks}
        holding = dict.fromkeys(self._masks, third << _RANDOM_PATTERNS)
        return self._with_masks_set(words, holding, 3 * _RANDOM_PATTERNS)

    def patterns(self, witnesses: Sequence[_Witness]) -> Patterns:
        words = dict.fromkeys(range(1, self._circuit.first_gate), 0)
        given = dict(words)
        for index, witness in enumerate(witnesses):
            for node, value in witness.values.items():
                words[node] |= value << index
                given[node] |= 1 << index
        holding = sum(witness.masked_checks_hold << index for index, witness in enumerate(witnesses))
        return self._with_masks_set(
            words, {mask: holding & ~given[mask] for mask in self._masks}, len(witnesses)
        )

    def _with_masks_set(self, words: dict[int, int], holding: dict[int, int], count: int) -> Patterns:
        """The words, with each mask flipped where its masked check is to hold and does not."""
        ones = (1 << count) - 1
        values = self._circuit.simulate(list(words.values()), ones)
        flips = {mask: holding[mask] & values[atom ^ 1] for mask, atom in self._masked_checks.items()}
        return Patterns([word ^ flips.get(node, 0) for node, word in words.items()], ones)

    def decide(self, case: Case) -> _Answer:
        """Try each setting of the chains and local signals that the case's literals are made of."""
        leaves = self._leaves(case)
        if leaves is None:
            return "undecided"
        rows = self._table(case, leaves)
        return _best(
            self._decide_leaves([2 * node + 1 - (row >> place & 1) for place, node in enumerate(leaves)])
            for row in _ones(rows)
        )

    def _leaves(self, case: Case) -> list[int] | None:
        """The nearest nodes below a case that are chains or local, if they are few."""
        leaves, pending = [], sorted(literal >> 1 for literal in case)
        seen: set[int] = set()
        while pending and len(seen) <= 4 * _MOST_LEAVES:
            node = pending.pop()
            if node not in seen:
                seen.add(node)
                if node in self._supports or 2 * node in self._chains:
                    leaves.append(node)
                else:
                    pending += (
                        fanin >> 1 for fanin in self._circuit.gates[node - self._circuit.first_gate][1:]
                    )
        return None if pending or len(leaves) > _MOST_LEAVES else leaves

    def _decide_leaves(self, literals: list[int]) -> _Answer:
        """Try each way to make the false chains false, by one atom apiece."""
        held = 0
        for literal in literals:
            held |= self._chains.get(literal, 0)
        rest = [literal for literal in literals if literal not in self._chains]
        if not rest:
            return "with the target" if self._has_both_sorts(held) else self._decide_locally([], held)
        local = [literal for literal in rest if literal ^ 1 not in self._chains]
        breakable = [self._chains[literal ^ 1] & ~held for literal in rest if literal ^ 1 in self._chains]
        choices = product(*(islice(_ones(atoms), _ATOMS_TRIED) for atoms in breakable))
        answer = _best(
            self._decide_locally([*local, *(self._atoms[index] ^ 1 for index in choice)], held)
            for choice in choices
        )
        untried = all(breakable) and any(atoms.bit_count() > _ATOMS_TRIED for atoms in breakable)
        return "undecided" if answer == "impossible" and untried else answer

    def _has_both_sorts(self, atoms: int) -> bool:
        return bool(atoms & self._negated_masks and atoms & ~self._negated_masks)

    def _decide_locally(self, literals: list[int], held: int) -> _Answer:
        """Make some local literals true, and the atoms `held`. The masks see to the commoner sort of atom."""
        checks, negated_masks = held & ~self._negated_masks, held & self._negated_masks
        rarer, commoner = sorted((checks, negated_masks), key=int.bit_count)
        literals = [*literals, *(self._atoms[index] for index in islice(_ones(rarer), _TABLE_INPUTS + 1))]
        if any(literal >> 1 not in self._supports for literal in literals):
            return "undecided"
        for mask in self._support(literals) & self._masks:
            atoms = 2 * mask + 1, self._masked_checks.get(mask, 0)
            literals += (atom for atom in atoms if self._chains.get(atom, 0) & commoner)
        inputs = sorted(self._support(literals))
        if len(inputs) > _TABLE_INPUTS:
            return "undecided"
        for row in _ones(self._table(literals, inputs)):
            return _Witness({node: row >> place & 1 for place, node in enumerate(inputs)}, commoner == checks)
        return "impossible"

    def _support(self, literals: Iterable[int]) -> frozenset[int]:
        return frozenset().union(*(self._supports[literal >> 1] for literal in literals))

    def _table(self, literals: Iterable[int], leaves: Sequence[int]) -> int:
        """The truth table of a conjunction of literals, over nodes that cut it off from the inputs."""
        circuit, ones = self._circuit, all_ones(len(leaves))
        tables = {0: 0} | dict(zip(leaves, variable_tables(len(leaves)), strict=True))

        def table_of(literal: int) -> int:
            node = literal >> 1
            if node not in tables:
                operator, left, right = circuit.gates[node - circuit.first_gate]
                one, other = table_of(left), table_of(right)
                tables[node] = one & other if operator == "and" else one ^ other
            return tables[node] ^ ones * (literal & 1)

        rows = ones
        for literal in literals:
            rows &= table_of(literal)
        return rows


def _ones(bits: int) -> Iterator[int]:
    """The positions of the ones, highest first."""
    while bits:
        yield (position := bits.bit_length() - 1)
        bits ^= 1 << position
