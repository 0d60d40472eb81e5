"""A fabric with its outline: setting it up, and taking seams out of it.

To take out a seam from north to south, the track down is first counted as used on all its sites. The annealer
then clears it of all but wires that run straight across, and those only get shorter when one site of each row
goes. A seam from west to east is the same with the axes exchanged.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

import numpy as np

from minesmith.gadgets.standard import EAST, SOUTH
from minesmith.placement.plane import fabric
from minesmith.placement.plane.compiled import Array
from minesmith.placement.plane.fabric import FORBIDDEN, NOBODY, PINS, SHARED_TRACK
from minesmith.placement.plane.gates import PlaneCircuit, Pose
from minesmith.placement.plane.moves import anneal
from minesmith.support.progress import Progress

# Work between two returns to Python, which is where progress is shown and Ctrl-C is felt.
_SLICE = 20_000_000
# A move looks this far from a conflict, which may lie outside by one site, or as far as a claim reaches.
_LOOK = 3
# All that annealing changes: the sites, the gates and the barred tracks.
_Copy = tuple[Array, Array, Array]


class Floor:
    """`width` by `height` sites inside walls. On a sheared grid every second row starts one site earlier."""

    def __init__(self, circuit: PlaneCircuit, width: int, height: int, places: Array, seed: int) -> None:
        """`places` has each gate's column and row inside the walls. No two may be adjacent."""
        self.circuit, self.width, self.height = circuit, width, height
        self._progress = Progress("routing")
        self._shear = circuit.lattice.shear
        poses, claims, self.gates = _tables(circuit)
        reach = np.abs([claims["dx"], claims["dy"]]).max()
        self._margin = _LOOK + max(1, int(reach))
        self._left = self._margin + self._shear * height // 2
        self.state = np.zeros(1, fabric.STATE)[0]
        self.state["seed"] = seed
        passes = {circuit.lattice.crossed(side, 0, 1) for side in (EAST, SOUTH)}
        self.state["neutral_crossings"] = passes == {(0, 0)}
        self.sites = np.zeros((height + 2 * self._margin, self._left + width + self._margin), fabric.SITE)
        self.sites["gate"] = NOBODY
        columns, rows = places.T
        self.sites["gate"][rows + self._margin, columns + self._start(rows)] = range(len(places))
        self._barred = np.zeros((*self.sites.shape, 2), np.int16)
        count = self.sites.size
        net_gates = [gate for net in circuit.nets for gate in net]
        self._fabric = fabric.Fabric(
            state=self.state,
            sites=self.sites,
            gates=self.gates,
            poses=poses,
            claims=claims,
            conflicts=np.empty(count, np.int32),
            ends=np.empty(4 * len(net_gates) + 1024, fabric.PLACE),
            journal=np.empty(min(64 * count, 4 * count + (1 << 20)), fabric.PLACE),
            lifted=np.empty(2, fabric.LIFTED),
            heap=np.empty(4 * count, np.int64),
            tree=np.empty(count, np.int32),
            outlooks=np.zeros((PINS, 4), fabric.OUTLOOK),
            net_gates=np.array(net_gates, np.int64),
            net_starts=np.array([0, *accumulate(map(len, circuit.nets))], np.int64),
        )
        self._bar(self._outside(width, height))

    @property
    def work(self) -> int:
        return int(self.state["work"])

    def heat(self, temperature: int) -> None:
        self.state["temperature"] = temperature

    def standing(self) -> Iterator[tuple[tuple[int, int], Pose]]:
        """Each gate's column and row in the array, and its pose."""
        gates = self.gates[["site", "pose", "first_pose"]].tolist()
        for poses, (site, pose, first) in zip(self.circuit.poses, gates, strict=True):
            y, x = divmod(site, self.sites.shape[1])
            yield (x, y), poses[pose - first]

    def wires(self) -> list[list[int]]:
        """Each piece of wire that is no gate's port: its column, row, net and state, and its site's users."""
        states = self.sites["states"]
        ys, xs, _ = taken = np.nonzero((states != 0) & (states >> fabric.PORT_SHIFT == 0))
        users = self.sites["users"][ys, xs, :SHARED_TRACK].sum(axis=1)
        return np.column_stack((xs, ys, self.sites["nets"][taken], states[taken], users)).tolist()

    def tops(self) -> list[int]:
        """For each column of the array, the rows above it. On a sheared grid the westmost begin far down."""
        firsts = np.argmin(self.sites["wall"], axis=0)
        return [max(first - self._margin - 1, 0) for first in firsts.tolist()]

    def _start(self, rows: Array) -> Array:
        """The array's first column inside the walls, for rows that are counted from the first inside."""
        return self._left - self._shear * rows // 2

    def places(self, axis: int) -> Array:
        """Each site's column (axis 0) or row, counted from the first that is inside the walls."""
        rows, columns = np.indices(self.sites.shape)
        return rows - self._margin if axis else columns - self._start(rows - self._margin)

    def _outside(self, width: int, height: int) -> Array:
        columns = self.places(0)
        rows = self.places(1)
        outside = (columns < 0) | (columns >= width) | (rows < 0) | (rows >= height)
        return np.repeat(outside[..., None], 2, axis=2)

    def _bar(self, tracks: Array) -> None:
        """Bar just these tracks, and bring up to date all that depends on the array's shape."""
        sites = self.sites
        sites["users"][..., :SHARED_TRACK] += tracks - self._barred
        self._barred = tracks.astype(np.int16)
        sites["wall"] = self._outside(self.width, self.height)[..., 0]
        sites["y"], sites["x"] = np.indices(sites.shape, sparse=True)
        limited = slice(None if self.state["crossing_price"] == FORBIDDEN else SHARED_TRACK)
        sites["listed"] = (sites["users"][..., limited] > 1).any(axis=2)
        conflicts = np.flatnonzero(sites["listed"])
        standing = np.flatnonzero(sites["gate"] != NOBODY)
        self._fabric.conflicts[: len(conflicts)] = conflicts
        self.gates["site"][sites["gate"].reshape(-1)[standing]] = standing
        self.state["conflicts"] = len(conflicts)
        self.state["stride"] = sites.shape[1]

    def _anneal(self, until: int) -> bool:
        return anneal(self._fabric._replace(sites=self.sites.reshape(-1), gates=self.gates), until)

    def wire_up(self, crossing_price: int) -> bool:
        """Route every net, overuse or not. False if that fails. The price may be FORBIDDEN."""
        self.state["crossing_price"] = crossing_price
        wired = self._anneal(0)
        self.state["wired"] = True
        return wired

    def settle(self, work: int) -> bool:
        """Anneal until nothing is overused, or for so much work. Returns which."""
        until = self.work + work
        while self.work < until:
            overused = self.state["conflicts"]
            self._progress.update(f"{self.width} x {self.height} sites, {overused:,} overused")
            if self._anneal(min(until, self.work + _SLICE)):
                return True
        return False

    def stir(self, work: int) -> bool:
        """Anneal for so much work though nothing is overused, and settle again. Returns whether that did."""
        saved = self.saved()
        self.state["stir_until"] = self.work + work
        return self._settled_or_restored(4 * work, saved)

    def reserve(self, pins: Iterable[tuple[int, int]], work: int) -> bool:
        """Keep a site for an inline piece at each of these gates' pins. On failure nothing changes.

        Where one site has not been enough, the gate is moved instead.
        """
        saved = self.saved()
        walls = self._outside(self.width, self.height)
        tracks = walls.copy()
        for gate, pin in sorted(pins):
            if self.gates["reserving"][gate, pin]:
                tracks.reshape(-1, 2)[self.gates["site"][gate]] = True
            self.gates["reserving"][gate, pin] ^= 1
        self._bar(tracks)
        settled = self._settled_or_restored(work, saved)
        self._bar(walls)
        return settled

    def saved(self) -> _Copy:
        return self.sites.copy(), self.gates.copy(), self._barred

    def restore(self, saved: _Copy) -> None:
        """Go back to a copy that was taken at this size. The work stays spent."""
        self.sites, self.gates, self._barred = saved
        self._bar(self._barred)

    def _settled_or_restored(self, work: int, saved: _Copy) -> bool:
        self.sites["history"] //= 2
        if not (settled := self.settle(work)):
            self.restore(saved)
        return settled

    def loads(self, axis: int) -> Array:
        """The users that a seam would have to clear from each site, to shorten the floor along an axis."""
        return self.sites["users"][..., 1 - axis] - self._barred[..., 1 - axis]

    def take_out(self, axis: int, seams: Sequence[Array], work: int) -> bool:
        """Try to take out seams that cross the whole array and share no site. Failure changes nothing."""
        saved, along = self.saved(), 1 - axis
        width = self.width - len(seams) * (1 - axis)
        height = self.height - len(seams) * axis
        doomed = np.zeros(self.sites.shape, np.bool_)
        for seam in seams:
            np.put_along_axis(doomed, seam.argmax(axis=along, keepdims=True), True, along)
        # For each site of the smaller array, its place along the axis in this one.
        doomed_last = doomed.argsort(axis=along, kind="stable")
        kept = np.delete(doomed_last, slice(-len(seams), None), along)
        # What would end up outside the new walls must go too.
        beyond = np.zeros(self.sites.shape, np.bool_)
        rows, columns = kept.shape
        walls = self._outside(width, height)[:rows, :columns, 0]
        np.put_along_axis(beyond, kept, walls, along)
        tracks = self._outside(self.width, self.height) | beyond[..., None]
        tracks[..., along] |= np.any(seams, axis=0)
        self._bar(tracks)
        if not self._settled_or_restored(work, saved):
            return False
        self.sites = np.ascontiguousarray(np.take_along_axis(self.sites, kept, along))
        self._barred = np.take_along_axis(self._barred, kept[..., None], along)
        self.width, self.height = width, height
        self._bar(self._outside(width, height))
        return True


def _tables(circuit: PlaneCircuit) -> tuple[Array, Array, Array]:
    """The poses, their claims and the gates, as the compiled code reads them."""
    poses: list[tuple[object, ...]] = []
    claims: list[tuple[int, int, int]] = []
    ranges: dict[int, tuple[int, int]] = {}
    for choices in {id(choices): choices for choices in circuit.poses}.values():
        ranges[id(choices)] = len(poses), len(poses) + len(choices)
        for pose in choices:
            ports = [0] * PINS
            phases = [0] * PINS
            weights = [0] * PINS
            for side, pin, phase, weight in zip(pose.relation.sides, pose.pins, *pose.match[1:], strict=True):
                ports[pin] |= 1 << side
                phases[pin] |= phase << side
                weights[pin] += weight
            first = len(claims)
            claims += [(dx, dy, tracks) for (dx, dy), tracks in pose.claims.items()]
            poses.append((ports, phases, weights, pose.price, first, len(claims)))
    gates = np.zeros(len(circuit.bars), fabric.GATE)
    for gate, bar, choices in zip(gates, circuit.bars, circuit.poses, strict=True):
        gate["first_pose"], gate["last_pose"] = ranges[id(choices)]
        gate["pose"] = gate["first_pose"]
        gate["nets"] = NOBODY
        for pin, net in enumerate(bar.nets):
            gate["nets"][pin] = net
            gate["negated"][pin] = bar.literals[pin] & 1
            gate["paired"][pin] = net != NOBODY and len(circuit.nets[net]) == 2
    return np.array(poses, fabric.POSE), np.array(claims, fabric.CLAIM), gates
