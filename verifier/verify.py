"""Proving that a board keeps its manifest's promises. docs/verifier.md has the argument."""

from collections.abc import Callable

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula
from minesmith.circuits.source import read_source
from minesmith.grids.board import layout_fault
from minesmith.manifests.construction import Construction
from minesmith.solver.budget import SECONDS
from minesmith.solver.unfold.unfold import Unfolding
from minesmith.support.errors import LimitError
from minesmith.support.reading import PathLike
from minesmith.support.text import counted
from minesmith.verifier.against import Pairing, check_against
from minesmith.verifier.assembled import check_assembly, check_bare_nets
from minesmith.verifier.balance import check_balance
from minesmith.verifier.claim import Claim, check_keys
from minesmith.verifier.gates import check_gates
from minesmith.verifier.inference import check_inference
from minesmith.verifier.nearby import Nearby
from minesmith.verifier.network import CellNetwork
from minesmith.verifier.numbers_hold import check_numbers
from minesmith.verifier.one_click import check_one_click, claims_one_click, run_unfolding
from minesmith.verifier.parsimony import check_parsimony
from minesmith.verifier.parts import Parts
from minesmith.verifier.report import Check, Refusal, Report
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.self_evidence import check_evidence
from minesmith.verifier.silence import check_silence
from minesmith.verifier.statement import statement
from minesmith.verifier.well_formed import check_well_formed

MAX_LAYOUTS = 1 << 16

_METHODS = {
    "structure": "wires traced through the numbers",
    "numbers": "affine identities",
    "parsimonious": "local SAT proofs, and wire equations",
    "layouts": "local SAT proofs, and wire equations",
    "counter": "the header",
    "balanced": "affine identity",
    "silent": "affine identities, and the parts' rows",
    "gates": "truth tables",
    "nets": "affine forms",
    "circuit": "structural hashing, and SAT gate by gate",
    "inference": "simulated assignments, and SAT for the settled cells",
    "hidden": "counting each number's mines",
    "self-evident": "single conditions, and local SAT proofs",
    "against": "simulation, and SAT on signals that look equal",
    "one-click": "unfolding from a covered board",
    "play": "exhaustive best play",
}


def verify(
    construction: Construction,
    *,
    against: Circuit | Formula | PathLike | None = None,
    seconds: float = SECONDS,
    max_layouts: int = MAX_LAYOUTS,
) -> Report:
    """Prove, from the board's own cells, all that its manifest claims, or say where it goes wrong.

    `against`, which may be a file's name or an expression, must be equivalent to the board's circuit.
    Signals are paired by name, or by position if no name is shared.
    Hard SAT questions may take `seconds` in all, after which LimitError is raised. A pp or pspace
    board with at most `max_layouts` layouts is also played.
    """
    if not isinstance(against, Circuit | Formula | None):
        against = read_source(against)
    run = _ProofRun(construction, against, SatTime(seconds))
    try:
        run.prove(max_layouts)
    except LimitError:
        if run.ok:
            raise
    if failures := [check for check in run.checks if not check.ok]:
        failed = next((check for check in failures if check.cell), failures[0])
        text = f"Refused ({failed.name}): {failed.detail}."
    else:
        text = statement(construction, {check.name for check in run.checks}, run.notes)
    return Report(text, tuple(run.checks), run.unfolding)


class _ProofRun:
    """The checks of one board, in order. A check runs only if those that it rests on have passed."""

    def __init__(
        self, construction: Construction, against: Circuit | Formula | None, sat_time: SatTime
    ) -> None:
        self._construction, self._manifest = construction, construction.manifest
        self._against, self._sat_time = against, sat_time
        self._pairing: Pairing | None = None
        self.checks: list[Check] = []
        self.notes: list[str] = []
        self.unfolding: Unfolding | None = None

    @property
    def ok(self) -> bool:
        return all(check.ok for check in self.checks)

    def prove(self, max_layouts: int) -> None:
        manifest, source = self._manifest, self._manifest.source
        if not (self._check("structure", self._trace) and self._prove_layouts()):
            return
        self._prove_circuit()
        # On a large board the network is worth freeing before the next arrays are made.
        del self._network
        if "self-evident" not in manifest.waived:
            self._check(
                "self-evident", lambda: check_evidence(self._construction.unsettled().board, self._sat_time)
            )
        if self._construction.hidden_layout is not None:
            self._check("hidden", self._check_hidden_layout)
        if self.ok and self._against is not None and source is not None:
            self._check("against", lambda: check_against(manifest, source, self._pair(), self._sat_time))
        if self.ok and claims_one_click(manifest):
            self._check("one-click", self._unfold)
        if self.ok and source is not None and manifest.kind in ("pp", "pspace"):
            self._play(source, max_layouts)
        if self.ok and self._pairing is not None:
            self.notes.append(self._pairing.conclude())

    def _check(self, name: str, proof: Callable[[], str]) -> bool:
        try:
            self.checks.append(Check(name, True, _METHODS[name], proof()))
        except Refusal as refusal:
            self.checks.append(Check(name, False, _METHODS[name], str(refusal), refusal.cell))
        return self.checks[-1].ok

    def _trace(self) -> str:
        check_well_formed(self._construction)
        check_keys(self._manifest)
        parts = Parts(self._construction.unsettled())
        self._network = CellNetwork(parts)
        cells = counted(len(parts.places) - 1, "covered cell")
        return f"each of {cells} is in one of {counted(len(parts.group_of), 'part')} or on a wire to one"

    def _prove_layouts(self) -> bool:
        """Check the layouts, balance and silence. Returns whether the layouts are the parts' solutions."""
        network, nearby = self._network, Nearby(self._network)
        waived = self._manifest.waived
        no_other_layout = "layouts" if "parsimonious" in waived else "parsimonious"
        if not (
            self._check("numbers", lambda: check_numbers(network, nearby))
            and self._check(no_other_layout, lambda: check_parsimony(network, self._sat_time))
        ):
            return False
        if "balanced" in waived:
            self._check("counter", self._check_no_counter)
        else:
            self._check("balanced", lambda: check_balance(network))
        if "silent" not in waived:
            self._check("silent", lambda: check_silence(network, nearby))
        return True

    def _check_no_counter(self) -> str:
        if self._construction.board.mines is not None:
            raise Refusal("the header (line 1) gives a total, but the manifest does not claim balance")
        return "the board has no counter, so no total can rule a layout out"

    def _check_hidden_layout(self) -> str:
        assert self._construction.hidden_layout is not None
        if fault := layout_fault(self._construction.board, self._construction.hidden_layout):
            raise Refusal(f"the hidden layout does not fit the board: {fault}")
        return "the hidden layout is one of the board's"

    def _prove_circuit(self) -> None:
        network, source, sat_time = self._network, self._manifest.source, self._sat_time
        if self._manifest.kind != "assembled":
            if self._check("gates", lambda: check_gates(self._manifest)) and source is not None:
                self._check("circuit", lambda: Claim(network, source, sat_time).check())
                # This runs even on a wrong circuit, so as to name a cell that it gives away.
                if self._manifest.kind == "inference":
                    self._check(
                        "inference", lambda: check_inference(network, self._construction.board, sat_time)
                    )
        elif self._check("nets", lambda: check_bare_nets(network)) and (source or self._against):
            self._check("circuit", lambda: check_assembly(network, source or self._pair().circuit, sat_time))

    def _pair(self) -> Pairing:
        assert self._against is not None
        self._pairing = Pairing(self._manifest, self._against)
        return self._pairing

    def _unfold(self) -> str:
        self.unfolding = run_unfolding(self._construction)
        return check_one_click(self._construction, self.unfolding)

    def _play(self, source: Circuit, max_layouts: int) -> None:
        from minesmith.verifier.game import check_game

        try:
            self._check("play", lambda: check_game(self._construction, source, max_layouts))
            self.notes.append(f"Proved by structure, and also played: {self.checks[-1].detail}")
        except LimitError as limit:
            self.notes.append(f"Proved by structure only, and not played: {limit.cause}")
