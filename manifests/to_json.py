"""A manifest as JSON text, one top-level key to a line."""

import json
from dataclasses import fields
from fractions import Fraction
from typing import Any

from minesmith.circuits.circuit import Circuit
from minesmith.grids.grid_file import grid_text, is_built_in
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Options
from minesmith.manifests.schema import FORMAT, PLAIN_FORMAT
from minesmith.support.exact import exact_text


def manifest_text(construction: Construction) -> str:
    """The content of a construction's manifest file."""
    manifest, board = construction.manifest, construction.board
    summary = {
        "format": PLAIN_FORMAT if manifest.rule.is_plain else FORMAT,
        "kind": manifest.kind,
        "grid": manifest.grid.name,
        "rules": None if manifest.rule.is_plain else manifest.rule.name,
        "width": board.width,
        "height": board.height,
        "inputs": dict(manifest.inputs),
        "outputs": dict(manifest.outputs),
        "guesses": manifest.guesses,
        "bets": manifest.bets and {"0": manifest.bets[0], "1": manifest.bets[1]},
        "target": manifest.target,
        "start": manifest.start,
        "first_click_chance": manifest.first_click_chance,
        "waived": manifest.waived or None,
        "version": manifest.version,
        "options": _options(manifest.options),
    }
    evidence = {
        "grid_file": None if is_built_in(manifest.grid) else grid_text(manifest.grid).splitlines(),
        "rule_files": [text.split("\n") for text in manifest.rule.sources] or None,
        "prefix": manifest.prefix or None,
        "named_peeks": manifest.named_peeks or None,
        "settled": manifest.settled or None,
        "free_wires": manifest.free_wires,
        "ties": manifest.ties,
        "peeks": [peek._asdict() for peek in manifest.peeks],
        "source": manifest.source and _circuit(manifest.source),
        "netlist": _circuit(manifest.netlist),
        "steps": manifest.steps,
        "shapes": [shape._asdict() for shape in manifest.shapes],
        "parts": manifest.parts,
    }
    lines = _lines(summary, (", ", ": ")) + _lines(evidence, (",", ":"))
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _lines(entries: dict[str, Any], separators: tuple[str, str]) -> list[str]:
    return [
        f' "{key}": {json.dumps(value, separators=separators, default=_plain)}'
        for key, value in entries.items()
        if value is not None
    ]


def _plain(value: Any) -> str | int:
    """Fractions, and the integers that come out of arrays."""
    return exact_text(value) if isinstance(value, Fraction) else int(value.__index__())


def _options(options: Options) -> dict[str, Any]:
    values = {field.name: getattr(options, field.name) for field in fields(options)}
    values["fix"] = {name: int(value) for name, value in options.fix.items()}
    return {name: value for name, value in values.items() if value is not None}


def _circuit(circuit: Circuit) -> dict[str, Any]:
    return {"inputs": circuit.inputs, "gates": circuit.gates, "outputs": circuit.outputs}
