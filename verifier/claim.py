"""The netlist, its ties, its named cells and its peeks are those that the construction calls for."""

from collections.abc import Mapping

from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.grids.grid import Cell
from minesmith.manifests.manifest import Manifest
from minesmith.support.text import counted
from minesmith.verifier.equivalence import Prover, Unequal
from minesmith.verifier.inference import inference_specification
from minesmith.verifier.network import CellNetwork
from minesmith.verifier.pspace import pspace_specification
from minesmith.verifier.report import Refusal
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.specification import (
    Drafting,
    FreeWires,
    circuit_specification,
    pp_specification,
    solvable_specification,
)
from minesmith.verifier.wording import node_name, one_word, some_names, when

SPECIFICATIONS = {
    "np": circuit_specification,
    "count": circuit_specification,
    "custom": circuit_specification,
    "pp": pp_specification,
    "pspace": pspace_specification,
    "inference": inference_specification,
    "solvable": solvable_specification,
}


# The promises that a construction's theorem can do without. Any other kind needs all four.
_WAIVABLE = {
    "np": {"parsimonious", "balanced", "self-evident", "silent"},
    "count": {"balanced", "self-evident", "silent"},
    "inference": {"balanced", "self-evident"},
    "solvable": {"self-evident"},
    "pp": {"self-evident"},
    "pspace": {"self-evident"},
}


def check_keys(manifest: Manifest) -> None:
    """Refuse the keys and options that no check of this kind of board would cover."""
    kind, options = manifest.kind, manifest.options
    if kind != "assembled" and (kind not in SPECIFICATIONS or manifest.source is None):
        raise Refusal(f"a board of kind {one_word(kind)} without a source is no construction")
    for key, present, kinds in (
        ("a prefix", manifest.prefix, ["pspace"]),
        ("guesses", manifest.guesses is not None, ["pspace"]),
        ("--predict or --switch", options.predict or options.switch, ["pspace"]),
        ("bets", manifest.bets is not None, ["pp", "pspace", "solvable"]),
        ("a target or settled cells", manifest.target is not None or manifest.settled, ["inference"]),
        ("named peeks", manifest.named_peeks, ["custom"]),
    ):
        if present and kind not in kinds:
            raise Refusal(f"the manifest has {key}, which no {kind} board can have")
    if needed := sorted(set(manifest.waived) - _WAIVABLE.get(kind, set())):
        raise Refusal(f"the manifest waives {one_word(needed[0])}, which every {kind} board must be")
    if kind == "assembled" and options.output is not None:
        raise Refusal("the manifest has --output, which no assembled board can have")
    if manifest.source is None and options.fix:
        raise Refusal("the manifest has --fix, but no circuit whose signals could be fixed")


def check_names(role: str, named: Mapping[str, Cell], expected: Mapping[str, int]) -> None:
    if named.keys() != expected.keys():
        odd = some_names(sorted(named.keys() ^ expected.keys()))
        raise Refusal(f"the manifest's {role}s and the source's differ in {odd}")


class Claim:
    """The netlist and the construction built afresh, side by side in one prover."""

    def __init__(self, network: CellNetwork, source: Circuit, sat_time: SatTime) -> None:
        self._network, self._manifest = network, network.manifest
        self._prover = prover = Prover(self._manifest.netlist.inputs, sat_time)
        self._netlist = prover.include(self._manifest.netlist, list(prover.inputs.values()), merge=False)
        self._source, wires = source, FreeWires(self._manifest)
        draft = Drafting(self._manifest, source, prover, wires.take, self._include_source)
        self._wanted = SPECIFICATIONS[self._manifest.kind](draft)
        wires.check_all_taken()

    def _include_source(self, inputs: dict[str, int]) -> list[int]:
        """Feed the source with these signals, proving the manifest's steps on the way."""
        manifest, source = self._manifest, self._source
        steps = {node: self._netlist[literal] for node, literal in manifest.steps}
        if len(steps) != len(manifest.steps) or not steps.keys() <= set(range(source.node_count)):
            raise Refusal("the manifest's steps are not about distinct signals of the source")
        try:
            return self._prover.include(source, [inputs[name] for name in source.inputs], steps=steps)
        except Unequal as step:
            gate = dict(manifest.steps)[step.node] >> 1
            cell = next(((part.x, part.y) for part in manifest.parts if part.gate == gate), None)
            detail = f"the netlist departs from the source's signal {step.node} {when(step.assignment)}"
            raise Refusal(detail, cell) from None

    def check(self) -> str:
        manifest, wanted = self._manifest, self._wanted
        self._check_ties()
        self._check_signals("input", manifest.inputs, wanted.inputs)
        self._check_signals("output", manifest.outputs, wanted.outputs)
        if wanted.target is not None:
            self._check_target(wanted.target)
        self._check_peeks()
        self._check_bets()
        if manifest.guesses != wanted.guesses:
            raise Refusal(
                f"the manifest says {manifest.guesses} guesses, but there are {wanted.guesses} choices"
            )
        return (
            f"the netlist is the {manifest.kind} construction"
            f" over {counted(len(manifest.free_wires), 'free wire')},"
            f" with its ties, its {counted(len(wanted.peeks), 'peek')}"
            f" and the cells of {counted(len(wanted.inputs), 'input')}"
            f" and {counted(len(wanted.outputs), 'output')}"
        )

    def _check_ties(self) -> None:
        prover, placed = self._prover, [self._netlist[tie] for tie in self._manifest.ties]
        if (assignment := prover.unimplied(placed, self._wanted.ties)) is not None:
            raise Refusal(f"the board has a layout {when(assignment)}, which the construction forbids")
        if (assignment := prover.unimplied(self._wanted.ties, placed)) is not None:
            parts = [part for part in self._manifest.parts if part.tie is not None]
            holding = prover.values((self._netlist[part.tie or 0] for part in parts), assignment)
            cell = next(
                ((part.x, part.y) for part, holds in zip(parts, holding, strict=True) if not holds), None
            )
            raise Refusal(f"the board has no layout {when(assignment)}, which the construction allows", cell)

    def _check_signals(self, role: str, cells: Mapping[str, Cell], wanted: Mapping[str, int]) -> None:
        check_names(role, cells, wanted)
        tied = self._prover.conjuncts(self._wanted.ties)
        for name, cell in cells.items():
            actual = self._netlist[self._network.signal_at(cell)]
            # A flag or an open cell stands for a signal that is tied. Other ties must not help,
            # or on a board with no layout any cell would do for any signal.
            if actual in (FALSE, TRUE) and self._prover.conjuncts([wanted[name] ^ actual ^ 1]) <= tied:
                continue
            if (assignment := self._prover.difference(actual, wanted[name])) is not None:
                raise Refusal(f"this cell is not the {role} {one_word(name)} {when(assignment)}", cell)

    def _check_target(self, wanted: int) -> None:
        cell = self._manifest.target
        if cell is None:
            raise Refusal("the manifest names no target")
        actual = self._netlist[self._network.signal_at(cell)]
        if (assignment := self._prover.difference(actual, wanted)) is not None:
            raise Refusal(f"this cell is not the conjunction of the masked checks {when(assignment)}", cell)

    def _check_peeks(self) -> None:
        """Match the board's peeks with the construction's, in any order and up to negation."""
        prover, peeks = self._prover, self._manifest.peeks
        missing: dict[tuple[int, int], list[tuple[int, int]]] = {}
        for guard, shown in self._wanted.peeks:
            missing.setdefault((prover.likeness(guard), prover.likeness(shown)), []).append((guard, shown))
        for peek in peeks:
            placed = self._netlist[peek.guard], self._netlist[peek.shown]
            rivals = missing.get((prover.likeness(placed[0]), prover.likeness(placed[1])), [])
            match = next((pair for pair in rivals if all(map(prover.equal_or_opposite, placed, pair))), None)
            if match is None:
                guard_name, shown_name = (node_name(self._manifest, side >> 1) for side in peek[:2])
                detail = f"the construction has no peek by which {guard_name} shows {shown_name}"
                raise Refusal(detail, peek.cells[0])
            rivals.remove(match)
        if len(peeks) != len(self._wanted.peeks):
            raise Refusal(
                f"the board has {counted(len(peeks), 'peek')}, and the construction {len(self._wanted.peeks)}"
            )

    def _check_bets(self) -> None:
        bets, signal = self._manifest.bets, self._wanted.bet
        if bets is None or signal is None:
            if bets is not None or signal is not None:
                raise Refusal(f"the manifest should {'not ' if signal is None else ''}have bets")
            return
        safe_when = {
            cell: peek.guard ^ value ^ 1
            for peek in self._manifest.peeks
            for value, cell in enumerate(peek.cells)
        }
        for value, cell in enumerate(bets):
            if cell not in safe_when:
                raise Refusal(f"the bet on {value} is not a peek's cell", cell)
            assignment = self._prover.difference(self._netlist[safe_when[cell]], signal ^ value ^ 1)
            if assignment is not None:
                raise Refusal(f"this cell is no bet on {value} {when(assignment)}", cell)
