"""The circuit that a board computes, with each signal in the name and colour of its wire."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.figures.board.view import BoardView
from minesmith.figures.circuit.circuit_scene import EndBox, LabelledCircuit
from minesmith.figures.scene.names import Names, free_wire_names, target_cells
from minesmith.figures.scene.theme import Theme
from minesmith.grids.rule import Mask
from minesmith.manifests.manifest import FreeWire, Manifest
from minesmith.support.errors import InputError

# These boards compute their source and nothing more, and the source is easier to read than its netlist.
_PLAIN_KINDS = ("np", "count", "assembled")
# With more free wires than this, their roles are not listed.
_MOST_WIRES = 16


def board_circuit(view: BoardView, manifest: Manifest, theme: Theme | None) -> LabelledCircuit:
    """The source of an np or count board. Of any other, the netlist, with its shares, coin, ties and peeks.

    Without a theme, the wires are black.
    """
    if manifest.source is None:
        raise InputError("the board was assembled by hand, and its manifest holds no circuit")
    signals = view.signals
    if manifest.kind in _PLAIN_KINDS:
        drawn = LabelledCircuit(manifest.source, prefix=manifest.prefix)
        placed = dict(manifest.steps)
    else:
        drawn = _netlist(view, manifest)
        placed = {node: 2 * node for node in range(manifest.netlist.node_count)}
    placed = {node: one for node, one in placed.items() if one > TRUE and one >> 1 in signals.names}
    outputs = {literal >> 1 for _, literal in drawn.circuit.outputs}
    # A drawn wire has the value of the board's wire of the same name, and never its complement.
    primes = {node: signals.names.symbol(one)[2] for node, one in placed.items()}
    return replace(
        drawn,
        carried={2 * node + primes[node]: one ^ primes[node] for node, one in placed.items()},
        colours={node: theme.pen(signals.hues[one >> 1]) for node, one in placed.items()} if theme else {},
        names={node: signals.names[one >> 1].symbol for node, one in placed.items() if node not in outputs},
        constants=view.constants,
    )


def input_values(view: BoardView, manifest: Manifest, layout: Mask) -> Mapping[str, int]:
    """The value in a layout of each input of the board's circuit."""
    if manifest.kind in _PLAIN_KINDS:
        return {name: int(layout[y, x]) for name, (x, y) in manifest.inputs.items()}
    true = set((view.signals.literals ^ ~layout.ravel()[view.covered]).tolist())
    return {name: int(2 * node in true) for node, name in enumerate(free_wire_names(manifest), 1)}


def _netlist(view: BoardView, manifest: Manifest) -> LabelledCircuit:
    names = view.signals.names
    wires = free_wire_names(manifest)
    outputs, constants = [], view.constants
    for name, cell in {**manifest.outputs, **target_cells(manifest)}.items():
        if name not in constants:
            outputs.append((name, max(FALSE, view.literal_at(cell))))
        elif not manifest.ties:
            outputs.append((name, TRUE if constants[name] else FALSE))
    return LabelledCircuit(
        replace(manifest.netlist, inputs=tuple(wires), outputs=tuple(outputs)),
        prefix=manifest.prefix,
        boxes=[*_boxes(manifest, names)],
        notes=_roles(manifest, wires, names),
    )


def _boxes(manifest: Manifest, names: Names) -> Iterator[EndBox]:
    def named(literal: int) -> tuple[str, int]:
        """A signal's name, and the literal that it stands for. To know a signal is to know its complement."""
        if literal <= TRUE or literal >> 1 not in names:
            return "a constant" if literal <= TRUE else "a wire", literal
        name = names[literal >> 1]
        return name.full, literal & ~1 | name.negated

    for tie in manifest.ties:
        yield EndBox("= 1", "", (tie,))
    for peek in manifest.peeks:
        (guard, guard_literal), (shown, shown_literal) = named(peek.guard), named(peek.shown)
        if peek.guard <= TRUE:
            yield EndBox("peek", f"shows {shown} to anyone", (shown_literal,))
        else:
            yield EndBox("peek", f"{guard} shows {shown}", (guard_literal, shown_literal))


def _roles(manifest: Manifest, wires: list[str], names: Names) -> list[str]:
    """What the signals that the construction adds are for, if they are few enough to list."""
    if len(wires) > _MOST_WIRES:
        return []
    roles = dict(zip(wires, manifest.free_wires, strict=True))
    coin = next((name for name, wire in roles.items() if wire.role == "coin"), None)
    rewritten = manifest.options.predict or manifest.options.switch
    result = f"{coin} ∧ the {'rewritten ' if rewritten else ''}formula"
    groups: dict[str, list[str]] = {}
    for name, wire in roles.items():
        if meaning := _meaning(manifest, name, wire, result):
            groups.setdefault(meaning, []).append(name)
    # The last share of the result is computed, and so is no free wire.
    last = manifest.peeks[-1].shown >> 1 if coin and manifest.peeks else 0
    if last > len(wires) and last in names:
        shared = f"shares of {result}"
        groups.setdefault(shared if shared in groups else result, []).append(names[last].full)
    return [f"{', '.join(members)}: {meaning}" for meaning, members in groups.items()]


def _meaning(manifest: Manifest, name: str, wire: FreeWire, result: str) -> str | None:
    """A free wire's role in words, or None if it is just the user's variable."""
    if wire.role == "share" and name != wire.variable:
        biased = any(other.bit for other in manifest.free_wires if other.variable == wire.variable)
        return f"shares of {'the bits that draw ' if biased else ''}{wire.variable or 'an added coin'}"
    words = {"choice": "chosen by the player", "coin": "the last coin", "result share": f"shares of {result}"}
    return words.get(wire.role)
