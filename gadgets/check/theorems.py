"""Which properties of the gadgets each theorem needs, beyond their relations."""

from collections.abc import Collection

PARSIMONIOUS, BALANCED, SELF_EVIDENT, SILENT = "parsimonious", "balanced", "self-evident", "silent"
BOARD_PROPERTIES = (PARSIMONIOUS, BALANCED, SELF_EVIDENT, SILENT)
# The check of a single gadget that gives each. An affine mine count will do, since ballast cancels it.
CHECK_FOR = {
    PARSIMONIOUS: "parsimony",
    BALANCED: "mine count",
    SELF_EVIDENT: "self-evidence",
    SILENT: "silence",
}
# Not a property, but a gadget that the theorems about play need.
PEEK = "peek"

_PLAY = (PARSIMONIOUS, BALANCED, SILENT, PEEK)
# Without balance a board has no mine counter. No theorem needs self-evidence: flags may be given.
NEEDS: dict[str, tuple[str, ...]] = {
    "np": (),
    "count": (PARSIMONIOUS,),
    "inference": (PARSIMONIOUS, SILENT),
    "solvable": _PLAY,
    "pp": _PLAY,
    "pspace": _PLAY,
}
STATEMENTS = {
    "np": "Deciding whether a position has a layout is NP-complete.",
    "count": "Counting layouts, and finding a cell's mine probability, are #P-hard.",
    "inference": "Deciding whether any cell is provably safe is coNP-complete.",
    "solvable": "Deciding whether a game can be won without a guess is coNP-complete.",
    "pp": "Finding a best move is PP-hard, even where best play wins at least half the time.",
    "pspace": "Deciding whether best play wins with a given probability is PSPACE-complete.",
}


def unmet_needs(theorem: str, held: Collection[str]) -> list[str]:
    """
    >>> unmet_needs("inference", [PARSIMONIOUS, BALANCED])
    ['silent']
    """
    return [need for need in NEEDS[theorem] if need not in held]
