"""The phrases that reports share."""

from collections.abc import Iterable, Mapping

from minesmith.grids.tiling import Cell
from minesmith.manifests.manifest import Manifest, Part

_LISTED = 64


def at(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Iterable[str]) -> str:
    shown = list(words)
    rest = f" and {len(shown) - _LISTED:,} more" if len(shown) > _LISTED else ""
    return " ".join(shown[:_LISTED]) + rest if shown else "none"


def settings(values: Mapping[str, int]) -> str:
    return listed(f"{name}={value}" for name, value in values.items())


def when(values: Mapping[str, int]) -> str:
    if len(values) > _LISTED:
        ones = " ".join(name for name, value in values.items() if value)
        return f"when just these are 1: {ones or 'none'}"
    return f"when {settings(values)}" if values else "in any case"


def node_name(manifest: Manifest, node: int) -> str:
    inputs = manifest.netlist.inputs
    if node == 0:
        return "constant"
    return inputs[node - 1] if node <= len(inputs) else f"gate{node}"


def part_name(manifest: Manifest, part: Part) -> str:
    return f"the {manifest.shapes[part.shape].name} at {at((part.x, part.y))}"
