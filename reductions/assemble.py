"""From a design to a board and its manifest."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

from minesmith.circuits.circuit import TRUE, Circuit
from minesmith.manifests.construction import Construction
from minesmith.placement.finish.floorplan import DEFAULT_LIMITS, MAX_EFFORT, PlacerOptions, SizeLimits
from minesmith.placement.logic.bars import TiedCircuit
from minesmith.reductions.design import Design
from minesmith.reductions.evidence import Evidence, constant_cells, manifest_of
from minesmith.reductions.padding import started
from minesmith.support.errors import InputError


class Supply(Protocol):
    """What boards are built from: a catalogue of gadgets, or a tile set."""

    def lay_out(self, design: Design, logic: TiedCircuit, options: PlacerOptions) -> Evidence: ...


def check_room_for_inputs(circuit: Circuit, fix: Mapping[str, int], limits: SizeLimits) -> None:
    """Refuse a circuit whose free inputs alone, at two covered cells each, would pass the limit."""
    limits.check_cells(2 * (len(circuit.inputs) - len(fix)), "at least ")


def assemble(design: Design, supply: Supply, limits: SizeLimits = DEFAULT_LIMITS) -> Construction:
    """A design's board, with the manifest from which it can be proved."""
    if design.options.effort not in range(MAX_EFFORT + 1):
        raise InputError(f"the effort must be a whole number from 0 to {MAX_EFFORT}")
    options = PlacerOptions(design.options.effort, design.options.one_click, limits)
    kept = [literal for literal in design.named if literal > TRUE]
    logic = TiedCircuit(design.logic, kept, design.ties, design.peeks)
    evidence = supply.lay_out(design, logic, options)
    if TRUE in design.named and TRUE not in constant_cells(evidence.board):
        # With no flag to stand for the constant 1, it needs a wire.
        evidence = supply.lay_out(design, replace(logic, kept=[*kept, TRUE]), options)
    construction = Construction(evidence.board, manifest_of(design, evidence))
    return started(construction, limits) if options.unfolds else construction
