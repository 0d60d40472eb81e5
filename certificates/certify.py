"""The public `verify` and `certify`: the verifier's proof, and the checker's as a second one."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import resources
from typing import NamedTuple

from minesmith.certificates.board_signals import BoardSignals
from minesmith.certificates.claim import (
    CertifiedClaim,
    aiger_text,
    with_netlist_as_source,
    with_relations_as_source,
)
from minesmith.certificates.existence import Existence
from minesmith.certificates.uniqueness import Uniqueness
from minesmith.certificates.writer import ProofWriter, Unproved
from minesmith.checkers import certificate as checker
from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula
from minesmith.grids.board import Board
from minesmith.grids.board_file import board_bytes
from minesmith.grids.grid_file import grid_text
from minesmith.grids.rule import FLAG
from minesmith.grids.rules.tables import TABLES_FILE, rule_tables
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest
from minesmith.solver.budget import SECONDS
from minesmith.support.errors import LimitError
from minesmith.support.folders import OutputFolder
from minesmith.support.progress import Progress, warn
from minesmith.support.reading import PathLike
from minesmith.verifier import verify as verifier
from minesmith.verifier.against import Pairing
from minesmith.verifier.network import Network
from minesmith.verifier.one_click import claims_one_click
from minesmith.verifier.report import Check, Report
from minesmith.verifier.sat_time import SatTime

# Up to this many cells, `verify` runs the checker without being asked.
MAX_CELLS_UNASKED = 100_000


class _SecondProof(NamedTuple):
    """A certificate's files, what the checker said of them, and the claims that they leave out."""

    files: dict[str, bytes]
    accepted: bool
    verdict: str
    outside: list[str]

    def added_to(self, report: Report, statement: str, gap: str) -> Report:
        if self.accepted:
            lines = self.files["certificate.txt"].count(b"\n")
            detail = f"the checker accepts a certificate of {lines:,} lines"
            statement += "".join(f"{gap}The certificate does not show {claim}." for claim in self.outside)
        else:
            detail = f"the verifier and the checker disagree, which is a bug in minesmith. {self.verdict}"
            statement = f"Refused (certificate): {detail}"
        check = Check("certificate", self.accepted, "the stand-alone checker", detail)
        return replace(report, statement=statement, checks=(*report.checks, check))


def verify(
    construction: Construction,
    *,
    against: Circuit | Formula | PathLike | None = None,
    seconds: float = SECONDS,
    max_layouts: int = verifier.MAX_LAYOUTS,
    certificate: bool | None = None,
) -> Report:
    """Prove, from the board's own cells, all that its manifest claims, or say where it goes wrong.

    `against`, which may be a file's name or an expression, must be equivalent to the board's circuit.
    Signals are paired by name, or by position if no name is shared.
    Hard SAT questions may take `seconds` in all, after which LimitError is raised. A pp or pspace
    board with at most `max_layouts` layouts is also played. `certificate` says whether the stand-alone
    checker proves the board a second time; by default it does on boards of up to 100,000 cells.
    """
    given = verifier.read_given(against)
    report = verifier.verify(construction, against=given, seconds=seconds, max_layouts=max_layouts)
    if not report:
        return report
    why_not = ""
    if certificate is None and construction.board.cells.size > MAX_CELLS_UNASKED:
        why_not = f": the board has over {MAX_CELLS_UNASKED:,} cells"
    elif certificate is not False:
        try:
            second = _prove_again(construction, given, seconds)
            part = "part of it" if second.outside else "it"
            statement = f"{report.statement} The stand-alone checker has proved {part} a second time."
            return second.added_to(report, statement, " ")
        except LimitError as limit:
            if certificate:
                raise
            why_not = f": {limit.cause}"
    return replace(report, statement=f"{report.statement} The checker was not run{why_not}.")


def certify(
    construction: Construction,
    folder: PathLike,
    *,
    against: Circuit | Formula | PathLike | None = None,
    seconds: float = SECONDS,
    force: bool = False,
) -> Report:
    """Write a folder with the board, its circuit, a certificate and the `check.py` that checks them.

    The report's statement is what the checker proves, and then what is left out. Nothing is written for a
    board that is refused. `against` takes the place of the manifest's circuit, as in `verify`. Unless
    `force` is given, only files that an earlier `certify` wrote, and that are unchanged, are replaced.

    >>> import os, tempfile
    >>> from minesmith import reduce
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     certify(reduce("np", "a & ~b"), folder).ok, sorted(os.listdir(folder))
    (True, ['.minesmith.json', 'board.mine', 'certificate.txt', 'check.py', 'circuit.aag'])
    """
    output = OutputFolder(folder, "certify", [*checker.FILES, "check.py"], force)
    given = verifier.read_given(against)
    report = verifier.verify(construction, against=given, seconds=seconds, max_layouts=0)
    if not report:
        return report
    second = _prove_again(construction, given, seconds)
    if second.accepted:
        script = resources.files("minesmith.checkers").joinpath("certificate.py").read_bytes()
        output.write(second.files | {"check.py": script})
        for claim in second.outside:
            warn(f"the certificate does not show {claim}")
    return second.added_to(report, second.verdict, "\n")


def _prove_again(construction: Construction, against: verifier.Given, seconds: float) -> _SecondProof:
    """The checker's proof of as much as has a short one."""
    manifest = construction.manifest
    try:
        return _checked(construction, against, seconds)
    except LimitError:
        if against is not None and manifest.source is not None:
            second = _prove_again(construction, None, seconds)
            claim = "that the given circuit equals the manifest's, which stands in its place"
        elif manifest.kind == "assembled" and (against or manifest.source):
            bare = replace(manifest, source=None, options=replace(manifest.options, fix={}))
            second = _prove_again(replace(construction, manifest=bare), None, seconds)
            claim = "that the board computes its circuit: the parts' relations stand in its place"
        else:
            raise
    return second._replace(outside=[*second.outside, claim])


def _checked(construction: Construction, against: verifier.Given, seconds: float) -> _SecondProof:
    try:
        files = certificate_files(construction, against, seconds)
    except Unproved as step:
        return _SecondProof({}, False, f"No proof was found for the step `{step}`.", [])
    progress = Progress("running the checker")

    def on_line(taken: int, lines: int) -> None:
        if taken % 256 == 0:
            progress.update(f"line {taken:,} of {lines:,}")

    accepted, verdict = checker.judge(files, on_line)
    if not accepted and checker.TOO_MUCH_WORK in verdict:
        raise LimitError(checker.TOO_MUCH_WORK)
    return _SecondProof(files, accepted, verdict, list(_always_outside(construction.manifest)))


def _always_outside(manifest: Manifest) -> Iterator[str]:
    """The claims of a manifest that the checker has no words for."""
    if claims_one_click(manifest):
        yield "that the board unfolds from one click"
    if manifest.kind == "inference":
        yield "what can be inferred on the board: its circuit is that of the target, and not f"
    for name in ("balanced", "silent"):
        if "parsimonious" in manifest.waived and name not in manifest.waived:
            yield f"that the board is {name}"


def certificate_files(
    construction: Construction, against: verifier.Given, seconds: float
) -> dict[str, bytes]:
    """The files from which the checker proves a board. The circuit is `against`, or else the manifest's."""
    board = construction.board
    manifest = construction.manifest
    network = Network(construction, SatTime(seconds))
    if manifest.kind == "inference":
        manifest = with_netlist_as_source(network)
        against = None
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
    return files | {"certificate.txt": _certificate_text(board, signals, rule).encode()}


def _certificate_text(board: Board, signals: BoardSignals, rule: checker.Rule) -> str:
    claim = signals.claim
    proof = ProofWriter(board, claim.graph)
    if claim.manifest.kind == "assembled":
        claim.peeks = [
            (signals.signal(peek.guard), signals.signal(peek.shown)) for peek in claim.manifest.peeks
        ]
    for cell in claim.manifest.settled:
        proof.require_constant(signals.cells[proof.conditions.place(*cell)], int(board[cell] == FLAG))
    proof.merge(claim.gates, signals.placed, signals.steps())
    Uniqueness(proof, signals).write()
    Existence(proof, signals, rule).write()
    lines = [f"minesmith certificate {rule.version}", *claim.lines()]
    for cases in filter(None, proof.case_numbers):
        words = (",".join(map(str, case)) for case in cases)
        lines.append(f"cases {' '.join(words)}")
    return "\n".join([*lines, *proof.lines, "end\n"])
