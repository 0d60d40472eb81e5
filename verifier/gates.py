"""The parts' relations say exactly this: each wired gate has its value, and each tie holds."""

from collections.abc import Iterable

from minesmith.circuits.circuit import FALSE, all_ones, variable_tables
from minesmith.manifests.manifest import Manifest, Part
from minesmith.support.text import counted
from minesmith.verifier.equivalence import conjuncts
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import net_name, node_name, part_name, when


def check_gates(manifest: Manifest) -> str:
    _check_relations(manifest)
    gates, ties = _check_nets(manifest), _check_ties(manifest)
    return f"the parts are the netlist's {counted(gates, 'wired gate')} and {counted(ties, 'tie')}"


def _check_relations(manifest: Manifest) -> None:
    allowed: dict[tuple[int, tuple[int, ...]], int] = {}
    for part in manifest.parts:
        nodes = list(dict.fromkeys(signal >> 1 for signal in part.signals))
        wiring = tuple(2 * nodes.index(signal >> 1) + (signal & 1) for signal in part.signals)
        if (part.shape, wiring) not in allowed:
            allowed[part.shape, wiring] = _table_of_rows(manifest.shapes[part.shape].rows, wiring, len(nodes))
        if wrong := allowed[part.shape, wiring] ^ _table_of_role(manifest, part, nodes):
            raise _wrong_relation(manifest, part, nodes, wrong, allowed[part.shape, wiring])


def _check_nets(manifest: Manifest) -> int:
    """Check that each free wire is on the board and each other net is computed. Counts the latter."""
    wired = {signal >> 1 for part in manifest.parts for signal in part.signals}
    computed = {part.gate for part in manifest.parts} - {None}
    free = set(range(1, manifest.netlist.first_gate))
    if absent := free - wired:
        raise Refusal(f"the free wire {node_name(manifest, min(absent))} is not on the board")
    if uncomputed := wired - free - computed:
        node = min(uncomputed)
        part = next(part for part in manifest.parts if {2 * node, 2 * node + 1} & set(part.signals))
        raise Refusal(f"no part computes {node_name(manifest, node)}", (part.x, part.y))
    return len(computed)


def _check_ties(manifest: Manifest) -> int:
    """Check that the parts enforce just the manifest's ties, and count them."""
    netlist = manifest.netlist
    enforced = conjuncts(
        netlist.gates, netlist.first_gate, (part.tie for part in manifest.parts if part.tie is not None)
    )
    if unmatched := enforced ^ conjuncts(netlist.gates, netlist.first_gate, manifest.ties):
        tie = min(unmatched)
        fault = "is not among the manifest's ties" if tie in enforced else "is enforced by no part"
        raise Refusal(f"the tie {node_name(manifest, tie >> 1)}={1 - (tie & 1)} {fault}")
    return len(enforced)


def _table_of_rows(rows: Iterable[tuple[int, ...]], wiring: tuple[int, ...], nodes: int) -> int:
    """The truth table, over a part's distinct nodes, of its relation."""
    tables, ones, allowed = variable_tables(nodes), all_ones(nodes), 0
    for row in rows:
        matches = ones
        for literal, value in zip(wiring, row, strict=True):
            matches &= tables[literal >> 1] ^ (0 if value ^ (literal & 1) else ones)
        allowed |= matches
    return allowed


def _table_of_role(manifest: Manifest, part: Part, nodes: list[int]) -> int:
    """The truth table of what the part should enforce."""
    ones = wanted = all_ones(len(nodes))
    ports = dict(zip(nodes, variable_tables(len(nodes)), strict=True))
    if part.gate is not None:
        if part.gate not in ports:
            raise Refusal(f"{part_name(manifest, part)} has no port for its gate", (part.x, part.y))
        others = {node: table for node, table in ports.items() if node != part.gate}
        wanted ^= ports[part.gate] ^ _table_of(manifest, part, 2 * part.gate, others, ones)
    if part.tie is not None:
        wanted &= _table_of(manifest, part, part.tie, ports, ones)
    return wanted


def _table_of(manifest: Manifest, part: Part, literal: int, ports: dict[int, int], ones: int) -> int:
    """A literal as a function of ports. Its cone holds only earlier nodes, so no gate rests on itself."""
    netlist, tables, pending = manifest.netlist, {FALSE: 0} | ports, [literal >> 1]

    def table(signal: int) -> int:
        return tables[signal >> 1] ^ ones * (signal & 1)

    while pending:
        node = pending.pop()
        if node in tables:
            continue
        if node < netlist.first_gate:
            detail = (
                f"{part_name(manifest, part)} has no port for {node_name(manifest, node)}, which it needs"
            )
            raise Refusal(detail, (part.x, part.y))
        operator, left, right = netlist.gates[node - netlist.first_gate]
        if left >> 1 in tables and right >> 1 in tables:
            tables[node] = table(left) & table(right) if operator == "and" else table(left) ^ table(right)
        else:
            pending += (node, left >> 1, right >> 1)
    return table(literal)


def _wrong_relation(manifest: Manifest, part: Part, nodes: list[int], wrong: int, allowed: int) -> Refusal:
    row = wrong & -wrong
    tables = variable_tables(len(nodes))
    values = {
        net_name(manifest, node): int(table & row != 0) for node, table in zip(nodes, tables, strict=True)
    }
    fault = "has a layout" if allowed & row else "has no layout"
    return Refusal(
        f"{part_name(manifest, part)} {fault} {when(values)}, unlike the netlist", (part.x, part.y)
    )
