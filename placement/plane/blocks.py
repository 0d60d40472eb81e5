"""A circuit as the plane's placer sees it: gates with their poses, and the nets between them."""

from dataclasses import dataclass
from functools import cached_property

import networkx

from minesmith.gadgets.standard import EAST, SOUTH
from minesmith.placement.finish.inline import inline_pieces_for
from minesmith.placement.finish.room import Pitch
from minesmith.placement.logic.bars import Bar, TiedCircuit, matrix_of
from minesmith.placement.plane.poses import Pose, poses_of

# A pin that leads only to a terminal has no net.
_NO_NET = -1
_MOST_PLANAR = 2_000
_CROSSING_PRICE = 16


@dataclass(frozen=True)
class PlaneBlocks:
    """Ties, peeks and the terminals of unused inputs count as gates here."""

    logic: TiedCircuit
    # Its literal for each node of the logic that the placer was given.
    images: dict[int, int]
    pitch: Pitch
    # For each gate: what it is, the literal and the net at each pin, and its poses.
    bars: list[Bar]
    signals: list[tuple[int, ...]]
    pin_nets: list[tuple[int, ...]]
    poses: list[list[Pose]]
    # The gates on each net.
    nets: list[list[int]]

    @cached_property
    def planar(self) -> bool:
        """Whether it can be drawn with no crossing, and is small enough for that to be tried."""
        edges = [(gate, -1 - net) for net, gates in enumerate(self.nets) for gate in gates]
        return len(self.bars) <= _MOST_PLANAR and bool(networkx.is_planar(networkx.Graph(edges)))

    @property
    def crossing_price(self) -> int:
        """What a crossing costs beyond its tracks. Compaction takes back what a small piece leaves."""
        return _CROSSING_PRICE if self.pitch.is_uneven else 0

    @property
    def neutral_crossings(self) -> bool:
        """Whether a crossover leaves the phase and weight of both wires as they are."""
        inline = inline_pieces_for(self.pitch.stock)
        return all(inline.crossed(side, 0, 1) == (0, 0) for side in (EAST, SOUTH))


def blocks_of(logic: TiedCircuit, pitch: Pitch, images: dict[int, int] | None = None) -> PlaneBlocks | None:
    """None if the stock has no piece for one of the gates. Regrouped logic comes with its `images`."""
    matrix = matrix_of(logic, wide_gates=False, clauses=bool(poses_of("clause", (False, False), pitch)))
    bars: list[Bar] = []
    ended: set[int] = set()
    for bar in matrix.bars:
        # A net's last terminal comes with the pin that it stands at.
        if bar.kind == "terminal" and bar.pins[0].net in ended:
            continue
        ended.update(pin.net for pin in bar.pins)
        bars.append(bar)
    members: list[list[int]] = [[] for _ in matrix.nodes]
    for index, bar in enumerate(bars):
        for pin in bar.pins:
            members[pin.net].append(index)
    wired = [net for net, gates in enumerate(members) if len(gates) > 1]
    numbers = {net: number for number, net in enumerate(wired)}
    pin_nets = [tuple(numbers.get(pin.net, _NO_NET) for pin in bar.pins) for bar in bars]
    poses = [
        poses_of(bar.kind, tuple(net == _NO_NET for net in nets), pitch)
        for bar, nets in zip(bars, pin_nets, strict=True)
    ]
    if not all(poses):
        return None
    signals = [tuple(2 * matrix.nodes[pin.net] + pin.negated for pin in bar.pins) for bar in bars]
    images = images or {node: 2 * node for node in range(logic.circuit.node_count)}
    return PlaneBlocks(logic, images, pitch, bars, signals, pin_nets, poses, [members[net] for net in wired])
