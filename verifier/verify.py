"""Proving that a board keeps its manifest's promises. docs/verifier.md has the argument."""

from collections.abc import Callable
from typing import ParamSpec

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula
from minesmith.circuits.source import read_source
from minesmith.grids.board import Board, layout_fault
from minesmith.grids.rule import Mask
from minesmith.manifests.construction import Construction
from minesmith.solver.budget import SECONDS
from minesmith.solver.unfold.unfold import Unfolding
from minesmith.support.errors import LimitError
from minesmith.support.reading import PathLike
from minesmith.support.text import counted
from minesmith.verifier.against import Pairing, check_against
from minesmith.verifier.assembled import check_assembly, check_bare_nets
from minesmith.verifier.balance import check_balance
from minesmith.verifier.claim import Claim, check_gates
from minesmith.verifier.inference import check_inference
from minesmith.verifier.layouts import check_numbers, check_parsimony, check_silence
from minesmith.verifier.lemmas import check_evidence
from minesmith.verifier.network import Network
from minesmith.verifier.one_click import check_one_click, claims_one_click
from minesmith.verifier.report import Check, Report, sentences
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.well_formed import check_keys, check_well_formed
from minesmith.verifier.wording import Refusal

MAX_LAYOUTS = 1 << 16

Given = Circuit | Formula | None
_Args = ParamSpec("_Args")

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


def read_given(against: Given | PathLike) -> Given:
    return against if isinstance(against, Given) else read_source(against)


def verify(
    construction: Construction,
    *,
    against: Given | PathLike = None,
    seconds: float = SECONDS,
    max_layouts: int = MAX_LAYOUTS,
) -> Report:
    """The verifier's half of the public `verify`, which has the checker's proof too."""
    proof = _BoardProof(construction, read_given(against), SatTime(seconds))
    try:
        proof.run(max_layouts)
    except LimitError:
        if proof.ok:
            raise
    if failures := [check for check in proof.checks if not check.ok]:
        failed = next((check for check in failures if check.cell), failures[0])
        said = [f"Refused ({failed.name}): {failed.detail}"]
    else:
        said = [
            *sentences(construction, any(check.name == "circuit" for check in proof.checks)),
            *proof.notes,
        ]
    return Report(" ".join(f"{sentence}." for sentence in said), tuple(proof.checks), *proof.unfoldings)


class _BoardProof:
    """The checks of one board, in order. A check runs only if those that it rests on have passed."""

    def __init__(self, construction: Construction, against: Given, sat_time: SatTime) -> None:
        self._construction = construction
        self._against = against
        self._sat_time = sat_time
        self.checks: list[Check] = []
        self.notes: list[str] = []
        self.unfoldings: list[Unfolding] = []

    @property
    def ok(self) -> bool:
        return all(check.ok for check in self.checks)

    def run(self, max_layouts: int) -> None:
        construction = self._construction
        against = self._against
        sat_time = self._sat_time
        manifest, source = construction.manifest, construction.manifest.source
        no_other_layout = "layouts" if "parsimonious" in manifest.waived else "parsimonious"
        if not (
            self._check("structure", self._trace)
            and self._check("numbers", check_numbers, self._network)
            and self._check(no_other_layout, check_parsimony, self._network)
        ):
            return
        if "balanced" in manifest.waived:
            self._check("counter", _check_no_counter, construction.board)
        else:
            self._check("balanced", check_balance, self._network)
        if "silent" not in manifest.waived:
            self._check("silent", check_silence, self._network)
        self._check_circuit(self._network, against)
        # On a large board the network is worth freeing before the next arrays are made.
        del self._network
        if "self-evident" not in manifest.waived:
            self._check("self-evident", check_evidence, construction.unsettled().board, sat_time)
        if construction.hidden_layout is not None:
            self._check("hidden", _check_hidden, construction.board, construction.hidden_layout)
        if self.ok and against is not None and source is not None:
            self._check("against", check_against, manifest, source, against, sat_time)
        if self.ok and claims_one_click(manifest):
            self._check("one-click", check_one_click, construction, self.unfoldings.append)
        if self.ok and source is not None and manifest.kind in ("pp", "pspace"):
            self._play(source, max_layouts)
        if self.ok and against is not None:
            self.notes.append(Pairing(manifest, against).conclude())

    def _check(
        self, name: str, proof: Callable[_Args, str], *args: _Args.args, **kwargs: _Args.kwargs
    ) -> bool:
        try:
            self.checks.append(Check(name, True, _METHODS[name], proof(*args, **kwargs)))
        except Refusal as refusal:
            self.checks.append(Check(name, False, _METHODS[name], str(refusal), refusal.cell))
        return self.checks[-1].ok

    def _trace(self) -> str:
        check_well_formed(self._construction)
        check_keys(self._construction.manifest)
        self._network = network = Network(self._construction, self._sat_time)
        cells = counted(len(network.places) - 1, "covered cell")
        parts = counted(len(network.group_of), "part")
        return f"each of {cells} is in one of {parts} or on a wire to one"

    def _check_circuit(self, network: Network, given: Given) -> None:
        manifest, source = network.manifest, network.manifest.source
        if manifest.kind != "assembled":
            if self._check("gates", check_gates, manifest) and source is not None:
                self._check("circuit", lambda: Claim(network, source).check())
                # This runs even on a wrong circuit, so as to name a cell that it gives away.
                if manifest.kind == "inference":
                    self._check("inference", check_inference, network, self._construction.board)
        elif self._check("nets", check_bare_nets, network):
            if source is not None:
                self._check("circuit", check_assembly, network, source)
            elif given is not None:
                self._check("circuit", lambda: check_assembly(network, Pairing(manifest, given).circuit))

    def _play(self, source: Circuit, max_layouts: int) -> None:
        from minesmith.verifier.game import check_game

        try:
            self._check("play", check_game, self._construction, source, max_layouts)
            self.notes.append(f"Proved by structure, and also played: {self.checks[-1].detail}")
        except LimitError as limit:
            self.notes.append(f"Proved by structure only, and not played: {limit.cause}")


def _check_no_counter(board: Board) -> str:
    if board.mines is not None:
        raise Refusal("the header (line 1) gives a total, but the manifest does not claim balance")
    return "the board has no counter, so no total can rule a layout out"


def _check_hidden(board: Board, layout: Mask) -> str:
    if fault := layout_fault(board, layout):
        raise Refusal(f"the hidden layout does not fit the board: {fault}")
    return "the hidden layout is one of the board's"
