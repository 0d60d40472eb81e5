"""What must hold before any proof can start. A manifest that was made in Python has met no reader."""

from typing import get_args

from minesmith.grids.board import Board
from minesmith.grids.rule import Rule
from minesmith.grids.rules.named import rule_from
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Kind, Manifest, Promise
from minesmith.manifests.ranges import ManifestFault, check_ranges
from minesmith.support.errors import InputError, LimitError
from minesmith.verifier.wording import Refusal, one_word, rule_name

MAX_PORTS = 12

# The promises that a construction's theorem can do without. Any other kind needs all four.
_WAIVABLE = {
    "np": set(get_args(Promise)),
    "count": {"balanced", "self-evident", "silent"},
    "inference": {"balanced", "self-evident"},
    "solvable": {"self-evident"},
    "pp": {"self-evident"},
    "pspace": {"self-evident"},
}


def check_well_formed(construction: Construction) -> None:
    board, manifest = construction.board, construction.manifest
    if manifest.grid != board.grid:
        own = one_word(board.grid.name)
        claimed = one_word(manifest.grid.name)
        raise Refusal(f"the board's grid is {own}, and the manifest's {claimed}")
    _check_rule(board, manifest.rule)
    for name, body, ports, rows, covered, _ in manifest.shapes:
        if len(ports) > MAX_PORTS:
            raise LimitError(f"the gadget {one_word(name)} has more than {MAX_PORTS} ports")
        if not rows or ("parsimonious" not in manifest.waived and len(set(rows)) != len(rows)):
            raise Refusal(f"the gadget {one_word(name)} does not have distinct rows with one layout each")
        if not set(covered) <= set(body):
            raise Refusal(f"the gadget {one_word(name)} has a covered cell outside its body")
    try:
        check_ranges(manifest, board)
    except ManifestFault as fault:
        raise Refusal(f"in the manifest's {fault}", fault.cell) from None


def _check_rule(board: Board, claimed: Rule) -> None:
    rule = board.rule
    if claimed != rule:
        raise Refusal(f"the board's rule, {rule_name(rule)}, is not the manifest's, {rule_name(claimed)}")
    try:
        named = rule_from(rule.name, claimed.sources, board.grid)
    except InputError:
        named = None
    # The statement gives the rule by its name and formulas, so those must give its tables.
    if named != rule:
        raise Refusal(f"the tables of the board's rule are not those of the rule {rule_name(rule)}")


def check_keys(manifest: Manifest) -> None:
    """Refuse the keys and options that no check of this kind of board would cover."""
    kind, options = manifest.kind, manifest.options
    if kind != "assembled" and (kind not in get_args(Kind) or manifest.source is None):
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
