"""The netlist, its ties, its named cells and its peeks are those that the construction calls for."""

from collections.abc import Mapping

from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.grids.tiling import Cell
from minesmith.manifests.manifest import Manifest
from minesmith.verifier.budget import Budget
from minesmith.verifier.logic import Logic
from minesmith.verifier.network import Network
from minesmith.verifier.pspace import pspace_specification
from minesmith.verifier.report import Refusal
from minesmith.verifier.specification import Drafting, circuit_specification, pp_specification
from minesmith.verifier.wording import counted, listed, node_name, when

_SPECIFICATIONS = {
    "np": circuit_specification,
    "count": circuit_specification,
    "custom": circuit_specification,
    "pp": pp_specification,
    "pspace": pspace_specification,
}


def check_keys(manifest: Manifest) -> None:
    """Refuse what a manifest of this kind has no business to say, since no proof would cover it."""
    kind, options = manifest.kind, manifest.options
    if kind != "assembled" and (kind not in _SPECIFICATIONS or manifest.source is None):
        raise Refusal(f"a {kind} board without a source is no construction")
    for key, present, kinds in (
        ("a prefix", manifest.prefix, ["pspace"]),
        ("guesses", manifest.guesses is not None, ["pspace"]),
        ("--predict or --switch", options.predict or options.switch, ["pspace"]),
        ("bets", manifest.bets is not None, ["pp", "pspace"]),
        ("named peeks", manifest.named_peeks, ["custom"]),
    ):
        if present and kind not in kinds:
            raise Refusal(f"the manifest has {key}, which a {kind} board cannot have")


def check_names(role: str, named: Mapping[str, Cell], expected: Mapping[str, int]) -> None:
    if named.keys() != expected.keys():
        odd = listed(sorted(named.keys() ^ expected.keys()))
        raise Refusal(f"the manifest's {role}s and the source's differ in {odd}")


class Claim:
    def __init__(self, network: Network, source: Circuit, budget: Budget) -> None:
        self._network, self._manifest = network, network.manifest
        self._logic = logic = Logic(self._manifest.netlist.inputs, budget)
        self._netlist = logic.include(self._manifest.netlist, list(logic.inputs.values()), sweep=False)
        draft = Drafting(self._manifest, source, logic, self._netlist)
        self._wanted = _SPECIFICATIONS[self._manifest.kind](draft)
        draft.wires.check_all_taken()

    def check(self) -> str:
        manifest, wanted = self._manifest, self._wanted
        self._check_ties()
        self._check_signals("input", manifest.inputs, wanted.inputs)
        self._check_signals("output", manifest.outputs, wanted.outputs)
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
        logic, placed = self._logic, [self._netlist[tie] for tie in self._manifest.ties]
        if (assignment := logic.unimplied(placed, self._wanted.ties)) is not None:
            raise Refusal(f"the board has a layout {when(assignment)}, which the construction forbids")
        if (assignment := logic.unimplied(self._wanted.ties, placed)) is not None:
            parts = [part for part in self._manifest.parts if part.tie is not None]
            holding = logic.values((self._netlist[part.tie or 0] for part in parts), assignment)
            cell = next(
                ((part.x, part.y) for part, holds in zip(parts, holding, strict=True) if not holds), None
            )
            raise Refusal(f"the board has no layout {when(assignment)}, which the construction allows", cell)

    def _check_signals(self, role: str, cells: Mapping[str, Cell], wanted: Mapping[str, int]) -> None:
        check_names(role, cells, wanted)
        tied = self._logic.conjuncts(self._wanted.ties)
        for name, cell in cells.items():
            actual = self._netlist[self._network.signal_at(cell)]
            # A flag or an open cell stands for a signal that is tied. Other ties must not help,
            # or on a board with no layout any cell would do for any signal.
            if actual in (FALSE, TRUE) and self._logic.conjuncts([wanted[name] ^ actual ^ 1]) <= tied:
                continue
            if (assignment := self._logic.difference(actual, wanted[name])) is not None:
                raise Refusal(f"this cell is not the {role} {name} {when(assignment)}", cell)

    def _check_peeks(self) -> None:
        """Order does not matter, nor does negating a guard or what it shows."""
        logic, peeks = self._logic, self._manifest.peeks
        missing: dict[tuple[int, int], list[tuple[int, int]]] = {}
        for guard, shown in self._wanted.peeks:
            missing.setdefault((logic.likeness(guard), logic.likeness(shown)), []).append((guard, shown))
        for peek in peeks:
            placed = self._netlist[peek.guard], self._netlist[peek.shown]
            rivals = missing.get((logic.likeness(placed[0]), logic.likeness(placed[1])), [])
            match = next((pair for pair in rivals if all(map(logic.equal_or_opposite, placed, pair))), None)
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
            assignment = self._logic.difference(self._netlist[safe_when[cell]], signal ^ value ^ 1)
            if assignment is not None:
                raise Refusal(f"this cell is no bet on {value} {when(assignment)}", cell)
