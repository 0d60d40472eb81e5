"""Every layout comes from a solution: each part is in one of its rows, and each net has one value."""

import numpy as np

from minesmith.support.progress import Progress
from minesmith.support.text import counted, listed
from minesmith.verifier.forms import Integers
from minesmith.verifier.lemmas import Lemma, StrayLayout, prove
from minesmith.verifier.network import CellNetwork
from minesmith.verifier.parts import PartGroup, Parts
from minesmith.verifier.report import Refusal
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.wording import at, node_name


def check_parsimony(network: CellNetwork, sat_time: SatTime) -> str:
    parts, progress = network.parts, Progress("proving gadgets")
    for done, group in enumerate(parts.groups):
        row_lemmas(parts, group, sat_time)
        progress.update(f"{done:,} of {len(parts.groups):,} shapes")
    nets = _check_joined(network)
    each = "one or more" if "parsimonious" in network.manifest.waived else "one"
    return (
        f"the layouts are exactly the solutions of {counted(len(parts.group_of), 'part')}"
        f" on {counted(nets, 'net')}, {each} for each"
    )


def row_lemmas(parts: Parts, group: PartGroup, sat_time: SatTime) -> list[tuple[Integers, Lemma]]:
    """Lemmas that hold the parts of a group to their rows, each with the members to which it applies."""
    allowed = [row + layout for row, layout in zip(group.shape.rows, group.shape.layouts, strict=True)]
    offsets = np.append(group.ports, group.covered)
    members, lemmas = np.arange(len(group.parts)), []
    while members.size:
        anchor = int(group.origins[members[0]])
        proof = prove(parts.conditions, anchor, (anchor + offsets).tolist(), allowed, sat_time)
        if isinstance(proof, StrayLayout):
            raise _extra_layout(parts, group, members[0], proof)
        applies = proof.applies(parts.conditions, group.origins[members])
        lemmas.append((members[applies], proof))
        members = members[~applies]
    return lemmas


def _extra_layout(parts: Parts, group: PartGroup, member: int, counterexample: StrayLayout) -> Refusal:
    ports = len(group.ports)
    row, layout = tuple(counterexample.values[:ports]), counterexample.values[ports:]
    cells = [
        parts.conditions.cell(place)
        for place in group.origins[member] + np.append(group.covered, group.ports)
    ]
    mines = listed(at(cell) for cell, mine in zip(cells, layout, strict=False) if mine)
    if row in group.shape.rows:
        expected = group.shape.layouts[group.shape.rows.index(row)]
        cells = [cell for cell, one, other in zip(cells, layout, expected, strict=False) if one != other]
    fault = "a second layout" if row in group.shape.rows else "a layout outside its relation"
    return Refusal(
        f"the numbers round {parts.name(group.parts[member])} allow {fault}:"
        f" ports {listed(map(str, row))}, mines {mines}",
        cells[0],
    )


def _check_joined(network: CellNetwork) -> int:
    """Check that the numbers make all ports of a net agree. Returns the number of nets."""
    columns = [np.zeros((3, 0), np.int64)]
    for group in network.parts.groups:
        literals, slots = (array[:, : len(group.ports)] for array in (group.literals, group.slots))
        ports = literals >> 1, network.classes[slots] ^ (literals & 1), group.origins[:, None] + group.ports
        columns.append(np.reshape(ports, (3, -1)))
    table = np.concatenate(columns, axis=1)
    nets, classes, places = table[:, np.lexsort((table[2], table[0]))]
    if (apart := (nets[1:] == nets[:-1]) & (classes[1:] != classes[:-1])).any():
        port = apart.argmax()
        name, other = node_name(network.manifest, nets[port] - 1), network.conditions.cell(places[port])
        raise Refusal(
            f"this port and the one at {at(other)} should both carry {name}, but no wire makes them agree",
            network.conditions.cell(places[port + 1]),
        )
    return len(np.unique(nets))
