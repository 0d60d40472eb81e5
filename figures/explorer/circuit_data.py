"""The formula and the circuit that a page shows, and what its script needs to evaluate them."""

from dataclasses import replace

from minesmith.circuits.circuit import Circuit
from minesmith.figures.board.view import BoardView
from minesmith.figures.circuit.board_circuit import board_circuit
from minesmith.figures.circuit.circuit_scene import circuit_scene
from minesmith.figures.explorer.formula_text import output_terms, prefix_text, variable_text
from minesmith.figures.explorer.packing import Data, packed_gates
from minesmith.figures.options import FigureOptions
from minesmith.figures.render.svg import svg_text
from minesmith.manifests.manifest import Manifest

# A larger circuit is drawn only on request.
_MOST_NODES = 200


def formula_data(manifest: Manifest, source: Circuit) -> Data:
    terms, required = output_terms(source), required_outputs(manifest)
    # No wire of an inference board carries its output.
    shown = manifest.outputs or [
        name for name, _ in source.outputs if manifest.options.output in (None, name)
    ]
    return {
        "prefix": prefix_text(manifest.prefix) if manifest.kind == "pspace" else "",
        **_gate_data(source),
        "outputs": [
            {
                "name": name,
                "label": variable_text(name),
                "literal": literal,
                "required": required.get(name),
                "terms": terms.get(name),
            }
            for name, literal in source.outputs
            if name in shown or name in required
        ],
    }


def required_outputs(manifest: Manifest) -> dict[str, int]:
    """The values to which the board ties outputs."""
    fixed = {name: int(bit) for name, bit in manifest.options.fix.items() if name not in manifest.inputs}
    return dict.fromkeys(manifest.outputs, 1) if manifest.kind == "np" and not fixed else fixed


def schematic(view: BoardView, manifest: Manifest, options: FigureOptions) -> tuple[str, Data | None]:
    """The board's circuit as SVG, and its gates for the script. Nothing if it is too large to help."""
    source = manifest.source
    if source is None or (
        max(source.node_count, manifest.netlist.node_count) > _MOST_NODES and not options.circuit
    ):
        return "", None
    drawn = board_circuit(view, manifest, None if options.wires is False else options.colours)
    circuit = drawn.circuit
    labelled = replace(
        drawn,
        circuit=replace(circuit, inputs=tuple(map(variable_text, circuit.inputs))),
        constants={
            variable_text(name): bit for name, bit in drawn.constants.items() if name in circuit.inputs
        },
        # The page has its own words for these.
        prefix=(),
        notes=(),
    )
    data = _gate_data(circuit) | {"outputs": circuit.outputs, "carried": list(drawn.carried.items())}
    return svg_text(circuit_scene(labelled, None, max_gates=options.max_gates)), data


def _gate_data(circuit: Circuit) -> Data:
    return {"inputs": circuit.inputs, "gates": packed_gates(circuit)}
