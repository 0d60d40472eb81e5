"""The files from which the checker proves a board, for a board that the verifier has accepted."""

from minesmith.certificates.board_signals import BoardSignals
from minesmith.certificates.claim import (
    CertifiedClaim,
    aiger_text,
    with_netlist_as_source,
    with_relations_as_source,
)
from minesmith.certificates.existence import Existence
from minesmith.certificates.uniqueness import Uniqueness
from minesmith.certificates.writer import ProofWriter
from minesmith.checkers import certificate as checker
from minesmith.grids.board import Board
from minesmith.grids.board_file import board_bytes
from minesmith.grids.grid_file import grid_text
from minesmith.grids.rule import FLAG
from minesmith.grids.rules.tables import TABLES_FILE, rule_tables
from minesmith.manifests.construction import Construction
from minesmith.verifier.against import Pairing
from minesmith.verifier.network import Network
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.verify import Given


def certificate_files(construction: Construction, against: Given, sat_time: SatTime) -> dict[str, bytes]:
    """The content of each file, by name. The circuit is `against` if given, otherwise the manifest's."""
    board, manifest, network = construction.board, construction.manifest, Network(construction)
    if manifest.kind == "inference":
        manifest, against = with_netlist_as_source(network), None
    elif manifest.source is None and against is None:
        manifest = with_relations_as_source(network)
    given = against or manifest.source
    assert given is not None
    pairing = Pairing(manifest, given)
    files = {"board.mine": board_bytes(board), "circuit.aag": aiger_text(pairing.given).encode()}
    if not board.rule.is_plain:
        files[TABLES_FILE] = rule_tables(board.rule).encode()
    elif board.grid.name not in checker.GRIDS:
        files["board.grid"] = grid_text(board.grid).encode()
    rule = checker.rule_of(board.grid.name, None if board.rule.is_plain else board.rule.name, files)
    signals = BoardSignals(network, CertifiedClaim(manifest, pairing.circuit))
    return files | {"certificate.txt": _certificate_text(board, signals, rule, sat_time).encode()}


def _certificate_text(board: Board, signals: BoardSignals, rule: checker.Rule, sat_time: SatTime) -> str:
    claim, proof = signals.claim, ProofWriter(board, signals.claim.graph)
    if claim.manifest.kind == "assembled":
        claim.peeks = [
            (signals.signal(peek.guard), signals.signal(peek.shown)) for peek in claim.manifest.peeks
        ]
    for cell in claim.manifest.settled:
        proof.require_constant(signals.cells[proof.conditions.place(*cell)], int(board[cell] == FLAG))
    proof.merge(claim.gates, signals.placed, signals.steps())
    Uniqueness(proof, signals, sat_time).write()
    Existence(proof, signals, rule).write()
    lists = (" ".join(",".join(map(str, case)) for case in cases) for cases in proof.case_numbers if cases)
    head = [f"minesmith certificate {rule.version}", *claim.lines(), *(f"cases {words}" for words in lists)]
    return "\n".join([*head, *proof.lines, "end\n"])
