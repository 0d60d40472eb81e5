"""The sites with their gates and wires, as arrays that compiled code changes.

A site has a track across and a track down. Tracks may be overused while the search runs, at a price that
grows with the site's history of conflict, as in PathFinder. Every net is connected at all times.
"""

from typing import Any, NamedTuple

import numpy as np

from minesmith.placement.plane.compiled import Array, inner, wide

# How many nets can be on one site at a time.
SLOTS = 4
NOBODY = -1

# A net's state on a site. The low four bits are the sides by which its wire leaves.
SIDE_BITS = 15
# The side bits of a straight wire across, and of one down.
WEST_EAST, NORTH_SOUTH = 0b0101, 0b1010
# The wire needs the whole site, for an inverter or ballast. On a gate's own site that is a conflict.
INLINE = 16
# From this bit on, the sides on which the site's gate has a port for the net.
PORT_SHIFT = 8

# A site's tracks are numbered by their axes. What takes either also takes a third, to price crossings.
ACROSS_TRACK, DOWN_TRACK, SHARED_TRACK = range(3)
BOTH_TRACKS = 1 << ACROSS_TRACK | 1 << DOWN_TRACK
# The price of a crossing that counts as overuse.
FORBIDDEN = -1
# How many pins a gate can have.
PINS = 3

# The price of one track, and of each other user of it.
TRACK_PRICE = 8
CONFLICT_PRICE = 24

SITE = np.dtype(
    [
        # The users of each track.
        ("users", "i2", 3),
        ("wall", "u1"),
        ("listed", "u1"),
        ("x", "i4"),
        ("y", "i4"),
        ("history", "i4"),
        ("gate", "i4"),
        ("nets", "i4", SLOTS),
        ("states", "i2", SLOTS),
        # For the router: marks that are valid while they equal the current stamp, and its search tree.
        ("joined", "i4"),
        ("seen", "i4", 2),
        ("cost", "i4", 2),
        ("back", "i1", 2),
        ("back_axis", "i1", 2),
    ],
    align=True,
)
GATE = np.dtype(
    [
        ("site", "i4"),
        ("pose", "i4"),
        ("first_pose", "i4"),
        ("last_pose", "i4"),
        # For each pin: its net, whether it is negated, and whether the net has just one other pin.
        ("nets", "i4", PINS),
        ("negated", "i1", PINS),
        ("paired", "i1", PINS),
        # For each pin: whether its wire must keep a site for an inverter or ballast, wherever it leads.
        ("reserving", "i1", PINS),
    ],
    align=True,
)
POSE = np.dtype(
    [
        # For each pin: its sides, those of them in phase 1, and its weight.
        ("ports", "i1", PINS),
        ("phases", "i1", PINS),
        ("weights", "i1", PINS),
        ("price", "i2"),
        ("first_claim", "i4"),
        ("last_claim", "i4"),
    ],
    align=True,
)
CLAIM = np.dtype([("dx", "i4"), ("dy", "i4"), ("tracks", "i4")])
# A net on a site, with its earlier state where it is an entry of the journal.
PLACE = np.dtype([("site", "i4"), ("net", "i4"), ("state", "i4")])
# Where a gate stood before a move, and how.
LIFTED = np.dtype([("gate", "i4"), ("site", "i4"), ("pose", "i4")])
# One side of a gate's site, for one pin: the likely cost of its wire, and the port that it faces.
OUTLOOK = np.dtype([("cost", "i8"), ("facing", "i8")])
STATE = np.dtype(
    [
        # The sites in a row, and what the stock and the caller ask for.
        *((name, "i8") for name in ("stride", "neutral_crossings", "crossing_price", "temperature")),
        *((name, "i8") for name in ("stir_until", "wired", "seed", "cost", "work")),
        # The current marks of the router's tree and of its search.
        *((name, "i8") for name in ("stamp", "searches")),
        # How much of each list is in use.
        *((name, "i8") for name in ("conflicts", "ends", "journal", "lifted")),
    ]
)


class Fabric(NamedTuple):
    """All that the compiled code works on. Sites are numbered in reading order."""

    state: Any
    sites: Array
    gates: Array
    poses: Array
    claims: Array
    # The sites that may be overused.
    conflicts: Array
    # The loose ends of wire, and the changes, of the move that is being tried.
    ends: Array
    journal: Array
    # The one or two gates that the move has lifted.
    lifted: Array
    # Room for the router's heap and for its tree of joined sites.
    heap: Array
    tree: Array
    # Room for the outlook from each side of a gate that is being posed, for each pin.
    outlooks: Array
    # The gates of each net in turn, and where each net's begin.
    net_gates: Array
    net_starts: Array


@inner
def is_straight(bits: int) -> bool:
    return bits in (WEST_EAST, NORTH_SOUTH)


@inner
def step(state: Any, side: int) -> int:
    """What the number of a site changes by towards a side."""
    return (state.stride if side & 1 else 1) * (1 - (side & 2))


@inner
def distance(site: Any, other: Any) -> int:
    return abs(site.x - other.x) + abs(site.y - other.y)


@inner
def degree(bits: int) -> int:
    return (bits & 1) + (bits >> 1 & 1) + (bits >> 2 & 1) + (bits >> 3 & 1)


@inner
def price(site: Any, track: int) -> int:
    """What one more user pays for a track."""
    return TRACK_PRICE + (site.history >> 3) + site.users[track] * (CONFLICT_PRICE + site.history)


@inner
def sharing_price(state: Any, site: Any) -> int:
    """What one more user pays for being on a site with others."""
    each = CONFLICT_PRICE + site.history if state.crossing_price == FORBIDDEN else state.crossing_price
    return site.users[SHARED_TRACK] * each


@inner
def overused(state: Any, site: Any) -> bool:
    crossed = state.crossing_price == FORBIDDEN and site.users[SHARED_TRACK] > 1
    return site.users[ACROSS_TRACK] > 1 or site.users[DOWN_TRACK] > 1 or crossed


@inner
def occupy(fabric: Fabric, index: int, tracks: int, change: int) -> None:
    """Add a user to some tracks of a site, or with a change of -1 take one away."""
    state, site = fabric.state, fabric.sites[index]
    if tracks and state.crossing_price:
        tracks |= 1 << SHARED_TRACK
    for track in range(SHARED_TRACK + 1):
        if tracks >> track & 1:
            # A user pays for the others, and not for itself.
            site.users[track] += min(change, 0)
            state.cost += change * (
                sharing_price(state, site) if track == SHARED_TRACK else price(site, track)
            )
            site.users[track] += max(change, 0)
    if not site.listed and overused(state, site):
        site.listed = 1
        fabric.conflicts[state.conflicts] = index
        state.conflicts += 1


@inner
def tracks_of(bits: int) -> int:
    """The tracks that a net takes in this state. A gate's ports are in the gate's own claim."""
    if bits & INLINE:
        return BOTH_TRACKS
    if bits >> PORT_SHIFT:
        return 0
    return (1 << ACROSS_TRACK if bits & WEST_EAST else 0) | (1 << DOWN_TRACK if bits & NORTH_SOUTH else 0)


@inner
def slot_of(site: Any, net: int) -> int:
    """A net's slot on a site, or else a free one, or else NOBODY."""
    free = NOBODY
    for slot in range(SLOTS):
        if not site.states[slot]:
            free = slot
        elif site.nets[slot] == net:
            return slot
    return free


@inner
def state_of(site: Any, net: int) -> int:
    slot = slot_of(site, net)
    return 0 if slot == NOBODY else site.states[slot]


@inner
def _write(fabric: Fabric, index: int, net: int, bits: int) -> None:
    site = fabric.sites[index]
    slot = slot_of(site, net)
    before, after = tracks_of(site.states[slot]), tracks_of(bits)
    if before != after:
        occupy(fabric, index, before, -1)
        occupy(fabric, index, after, 1)
    site.nets[slot], site.states[slot] = net, bits


@inner
def set_state(fabric: Fabric, index: int, net: int, bits: int) -> None:
    """Change a net's state on a site, and note the change in the journal."""
    change = fabric.journal[fabric.state.journal]
    change.site, change.net, change.state = index, net, state_of(fabric.sites[index], net)
    fabric.state.journal += 1
    _write(fabric, index, net, bits)


@inner
def undo(fabric: Fabric) -> None:
    """Take back the journal's changes to the wires."""
    for position in range(fabric.state.journal - 1, -1, -1):
        change = fabric.journal[position]
        _write(fabric, wide(change.site), wide(change.net), wide(change.state))
    fabric.state.journal = 0


@inner
def add_end(fabric: Fabric, index: int, net: int) -> None:
    end = fabric.ends[fabric.state.ends]
    end.site, end.net, end.state = index, net, 0
    fabric.state.ends += 1
