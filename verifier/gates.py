"""The parts' relations say exactly this: each wired gate has its value, and each tie holds."""

from collections.abc import Iterable

from minesmith.circuits.circuit import all_ones, variable_tables
from minesmith.manifests.manifest import Manifest, Part
from minesmith.support.text import counted
from minesmith.verifier.equivalence import cone, conjuncts
from minesmith.verifier.wording import Refusal, net_name, node_name, part_name, when


def check_gates(manifest: Manifest) -> str:
    netlist, parts = manifest.netlist, manifest.parts
    tables: dict[tuple[int, tuple[int, ...]], int] = {}
    for part in parts:
        nodes = list(dict.fromkeys(signal >> 1 for signal in part.signals))
        wiring = tuple(2 * nodes.index(signal >> 1) + (signal & 1) for signal in part.signals)
        if (part.shape, wiring) not in tables:
            tables[part.shape, wiring] = _table_of_rows(manifest.shapes[part.shape].rows, wiring, len(nodes))
        _check_role(manifest, part, nodes, tables[part.shape, wiring])
    wired = {signal >> 1: part for part in reversed(parts) for signal in part.signals}
    computed = {part.gate for part in parts if part.gate is not None}
    free = set(range(1, netlist.first_gate))
    if absent := free - wired.keys():
        raise Refusal(f"the free wire {node_name(manifest, min(absent))} is not on the board")
    if loose := wired.keys() - free - computed:
        raise Refusal(f"no part computes {node_name(manifest, min(loose))}", wired[min(loose)].origin)
    enforced = conjuncts(netlist.gates, netlist.first_gate, (one.tie for one in parts if one.tie is not None))
    if unmatched := enforced ^ conjuncts(netlist.gates, netlist.first_gate, manifest.ties):
        tie = min(unmatched)
        fault = "is not among the manifest's ties" if tie in enforced else "is enforced by no part"
        raise Refusal(f"the tie {node_name(manifest, tie >> 1)}={1 - (tie & 1)} {fault}")
    gates, ties = counted(len(computed), "wired gate"), counted(len(enforced), "tie")
    return f"the parts are the netlist's {gates} and {ties}"


def _table_of_rows(rows: Iterable[tuple[int, ...]], wiring: tuple[int, ...], nodes: int) -> int:
    """The truth table, over a part's distinct nodes, of its relation."""
    tables, ones, allowed = variable_tables(nodes), all_ones(nodes), 0
    for row in rows:
        matches = ones
        for literal, value in zip(wiring, row, strict=True):
            matches &= tables[literal >> 1] ^ (0 if value ^ (literal & 1) else ones)
        allowed |= matches
    return allowed


def _check_role(manifest: Manifest, part: Part, nodes: list[int], allowed: int) -> None:
    """Compare the truth table of a part's relation with that of its gate and its tie."""
    ones = wanted = all_ones(len(nodes))
    ports = dict(zip(nodes, variable_tables(len(nodes)), strict=True))
    if part.gate is not None:
        if part.gate not in ports:
            raise Refusal(f"{part_name(manifest, part)} has no port for its gate", part.origin)
        others = {node: table for node, table in ports.items() if node != part.gate}
        wanted ^= ports[part.gate] ^ _table_of(manifest, part, 2 * part.gate, others, ones)
    if part.tie is not None:
        wanted &= _table_of(manifest, part, part.tie, ports, ones)
    if wrong := allowed ^ wanted:
        row = wrong & -wrong
        values = {net_name(manifest, node): int(table & row != 0) for node, table in ports.items()}
        fault = "has a layout" if allowed & row else "has no layout"
        raise Refusal(f"{part_name(manifest, part)} {fault} {when(values)}, unlike the netlist", part.origin)


def _table_of(manifest: Manifest, part: Part, literal: int, ports: dict[int, int], ones: int) -> int:
    """A literal as a function of ports. Its cone holds only earlier nodes, so no gate rests on itself."""
    netlist, tables = manifest.netlist, {0: 0} | ports

    def table(signal: int) -> int:
        return tables[signal >> 1] ^ ones * (signal & 1)

    for node in cone(netlist, [literal >> 1], tables):
        if node < netlist.first_gate:
            fault = f"has no port for {node_name(manifest, node)}, which it needs"
            raise Refusal(f"{part_name(manifest, part)} {fault}", part.origin)
        operator, left, right = netlist.gates[node - netlist.first_gate]
        tables[node] = table(left) & table(right) if operator == "and" else table(left) ^ table(right)
    return table(literal)
