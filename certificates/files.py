"""The files from which the checker proves a board, for a board that the verifier has accepted."""

from dataclasses import replace

from minesmith.certificates.board_signals import BoardSignals
from minesmith.certificates.circuit_steps import CircuitSteps
from minesmith.certificates.claim import CertifiedClaim, with_netlist_as_source, with_relations_as_source
from minesmith.certificates.existence import Existence
from minesmith.certificates.gate_graph import aiger_text
from minesmith.certificates.uniqueness import Uniqueness
from minesmith.certificates.writer import ProofWriter
from minesmith.checkers import certificate as checker
from minesmith.circuits.circuit import TRUE, Circuit
from minesmith.circuits.formula import Formula
from minesmith.grids.board import Board
from minesmith.grids.board_file import board_bytes
from minesmith.grids.grid_file import grid_text
from minesmith.grids.rule import FLAG, Rule
from minesmith.grids.rules.tables import TABLES_FILE, rule_tables
from minesmith.manifests.construction import Construction
from minesmith.verifier.against import Pairing
from minesmith.verifier.network import CellNetwork
from minesmith.verifier.parts import Parts
from minesmith.verifier.sat_time import SatTime


def certificate_files(
    construction: Construction, against: Circuit | Formula | None, sat_time: SatTime
) -> dict[str, bytes]:
    """The content of each file, by name. The circuit is `against` if given, otherwise the manifest's."""
    board, manifest = construction.board, construction.manifest
    network = CellNetwork(Parts(construction.unsettled()))
    if manifest.kind == "inference":
        manifest, against = with_netlist_as_source(network), None
    if against is not None:
        circuit = Pairing(manifest, against).circuit
        source = against.circuit if isinstance(against, Formula) else against
    else:
        manifest = manifest if manifest.source else with_relations_as_source(network)
        assert manifest.source is not None
        circuit = source = manifest.source
    texts = {"circuit.aag": aiger_text(source)}
    if not board.rule.is_plain:
        texts[TABLES_FILE] = rule_tables(board.rule)
    elif board.grid.name not in checker.GRIDS:
        texts["board.grid"] = grid_text(board.grid)
    texts["certificate.txt"] = _certificate_text(board, network, CertifiedClaim(manifest, circuit), sat_time)
    return {"board.mine": board_bytes(board)} | {name: text.encode() for name, text in texts.items()}


def _checkers_rule(rule: Rule) -> checker.Rule:
    """The rule as the checker will hold it."""
    if rule.is_plain:
        return checker.PlainRule(dict(zip(rule.grid.kinds, rule.grid.steps, strict=True)))
    file = checker.TextFile({TABLES_FILE: rule_tables(rule).encode()}, TABLES_FILE)
    return checker.TableRule(checker.read_rule(file, rule.name))


def _certificate_text(board: Board, network: CellNetwork, claim: CertifiedClaim, sat_time: SatTime) -> str:
    rule = _checkers_rule(board.rule)
    signals = BoardSignals(network, claim)
    if claim.manifest.kind == "assembled":
        peeks = [(signals.signal(peek.guard), signals.signal(peek.shown)) for peek in claim.manifest.peeks]
        claim.signals = replace(claim.signals, peeks=peeks)
    proof = ProofWriter(board, claim.graph)
    steps = CircuitSteps(proof)
    for cell in claim.manifest.settled:
        steps.require_constant(signals.cells[network.conditions.place(*cell)], int(board[cell] == FLAG))
    steps.merge(claim.gates, signals.placed, signals.steps())
    uniqueness = Uniqueness(proof, signals, network.parts, sat_time)
    uniqueness.write()
    if ties := [tie for tie in claim.signals.ties if tie != TRUE]:
        uniqueness.write_demands()
        steps.spread_truths()
    for tie in ties:
        steps.require_true(tie)
    del uniqueness
    Existence(proof, steps, claim, signals, network, rule).write()
    head = [f"minesmith certificate {rule.version}", f"wires {claim.graph.wires}"]
    gates = (f"gate {gate} {left} {right}" for gate, (left, right) in claim.graph.operands.items())
    return "\n".join([*head, *gates, *claim.lines(), *proof.case_lines(), *proof.lines, "end\n"])
