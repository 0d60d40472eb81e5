"""A board's gadgets, and the netlist that sets their rows, for a page's script."""

from minesmith.circuits.builder import Builder
from minesmith.figures.board.geometry import centres
from minesmith.figures.board.outlines import border, box_cells
from minesmith.figures.board.view import BoardView
from minesmith.figures.explorer.answers import target_literal
from minesmith.figures.explorer.lessons import paper_name
from minesmith.figures.explorer.packing import Data, packed, packed_gates
from minesmith.figures.explorer.samples import tied_inputs
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.manifests.manifest import Manifest

# Pieces that only carry a signal: those that get no outline, and those that are named only close up.
_UNOUTLINED = ("wire", "blank")
_MINOR = ("curve", "phase shifter", "ballast")
# How a free wire starts in Explore. The script picks the user's inputs.
_STARTS = {"input": None, "switch": 1}


def parts_data(view: BoardView, manifest: Manifest) -> Data:
    outlines = _outlines(manifest)
    shapes = [
        {
            "title": paper_name(shape.name),
            "isMinor": paper_name(shape.name) in _MINOR,
            "outlines": outlines.get(index, {}),
            "covered": shape.covered,
            "rows": shape.rows,
            "layouts": shape.layouts,
            "ports": shape.ports,
        }
        for index, shape in enumerate(manifest.shapes)
    ]
    numbers = [number for part in manifest.parts for number in (*part[:3], *part.signals)]
    return {"shapes": shapes, "parts": packed(numbers)}


def _outlines(manifest: Manifest) -> dict[int, dict[int, str]]:
    """For each shape and each kind of cell at which one stands, its outline about that cell's centre."""
    drawn = [bool(shape.body) and paper_name(shape.name) not in _UNOUTLINED for shape in manifest.shapes]
    examples = {
        (part.shape, manifest.grid.kind(part.x, part.y)): part for part in manifest.parts if drawn[part.shape]
    }
    found: dict[int, dict[int, str]] = {}
    for (shape, kind), part in examples.items():
        body = tuple((part.x + x, part.y + y) for x, y in manifest.shapes[shape].body)
        edges = border(manifest.grid, box_cells(manifest.grid, body)) - centres(manifest.grid, [part[1:3]])
        found.setdefault(shape, {})[kind] = packed(edges.round(2), "<f4")
    return found


def netlist_data(view: BoardView, manifest: Manifest) -> Data:
    """`goals` are what the reader is asked to make true, and so what the first layout should miss."""
    netlist = manifest.netlist
    listed, complete = tied_inputs(netlist, manifest.ties) if manifest.ties else ([], False)
    target = target_literal(view, manifest)
    return {
        "wires": len(netlist.inputs),
        "gates": packed_gates(netlist),
        "ties": manifest.ties,
        "listed": listed,
        "complete": complete,
        "goals": manifest.ties if manifest.kind == "np" else [] if target is None else [target],
        "start": [_STARTS.get(wire.role, 0) for wire in manifest.free_wires],
        "followers": _followers(manifest),
    }


def _followers(manifest: Manifest) -> Data | None:
    """The gates that an inference board's free wires stand for, so that those can follow the inputs."""
    source, fix = manifest.source, manifest.options.fix
    if source is None or not any(wire.role == "gate" for wire in manifest.free_wires):
        return None
    builder = Builder(name for name in source.inputs if name not in fix)
    signals = {**builder.inputs, **fix}
    builder.include(source, [int(signals[name]) for name in source.inputs])
    return {
        "inputs": len(builder.inputs),
        "gates": packed_gates(builder.build(())),
        "literals": [
            2 * int(wire.variable or 0) if wire.role == "gate" else -1 for wire in manifest.free_wires
        ],
    }


def gadget_data(view: BoardView, gadget: Gadget) -> Data:
    """One part, whose ports are the free wires."""
    rows = check_gadget(gadget, unfolding=False).row_layouts
    covered, ports = sorted(gadget.covered), len(gadget.ports)
    shape = {
        "title": paper_name(gadget.name),
        "outlines": {},
        "covered": [view.to_board(cell) for cell in covered],
        "rows": list(rows),
        "layouts": [[int(cell in mines) for cell in covered] for mines in rows.values()],
        "ports": [view.to_board(port.cell) for port in gadget.ports],
    }
    netlist = {
        "wires": ports,
        "gates": packed([]),
        "ties": [],
        "listed": ["".join(map(str, row)) for row in rows],
        "complete": True,
        "onlyListed": True,
        "goals": [],
        "start": [0] * ports,
    }
    return {"shapes": [shape], "parts": packed([0, 0, 0, *range(2, 2 * ports + 2, 2)]), "netlist": netlist}
