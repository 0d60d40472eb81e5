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


def unmet_needs(theorem: str, held: Collection[str]) -> list[str]:
    """
    >>> unmet_needs("inference", [PARSIMONIOUS, BALANCED])
    ['silent']
    """
    return [need for need in NEEDS[theorem] if need not in held]
