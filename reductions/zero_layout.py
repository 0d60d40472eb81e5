"""One layout of a board that has no ties, found without search."""

from minesmith.grids.rule import Mask
from minesmith.manifests.construction import Construction
from minesmith.solver.layouts import find_layout


def zero_layout(construction: Construction) -> Mask:
    """The layout in which every free wire is 0."""
    manifest = construction.manifest
    values = manifest.netlist.simulate([0] * len(manifest.netlist.inputs))
    ports = {
        (part.x + dx, part.y + dy): bool(values[signal])
        for part in manifest.parts
        for (dx, dy), signal in zip(manifest.shapes[part.shape].ports, part.signals, strict=True)
    }
    layout = find_layout(construction.board, ports)
    assert layout is not None
    return layout
