"""Playing a small pp or pspace board, and setting the result beside the theorem."""

from fractions import Fraction
from math import prod

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.ssat import value
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest
from minesmith.solver.play.best import play
from minesmith.support.errors import LimitError
from minesmith.support.exact import exact_text
from minesmith.support.text import counted
from minesmith.verifier.pspace import FAIR, rewritten, variables_of
from minesmith.verifier.report import Refusal
from minesmith.verifier.specification import picked_output


def layout_count(manifest: Manifest, source: Circuit) -> int:
    """How many layouts the construction has. A chance a/b keeps b of the numbers that its bits can hold."""
    variables = variables_of(manifest, source) if manifest.kind == "pspace" else []
    sizes = [variable.chance.denominator for variable in variables if variable.chance is not None]
    return prod(sizes) * 2 ** (len(manifest.free_wires) - sum((size - 1).bit_length() for size in sizes))


def check_game(construction: Construction, source: Circuit, max_layouts: int) -> str:
    """Play the board and compare with the theorem. Raises LimitError if the game is too large."""
    manifest = construction.manifest
    layouts = layout_count(manifest, source)
    if layouts > max_layouts:
        raise LimitError(
            f"it has at least 2^{layouts.bit_length() - 1} layouts, and --max-layouts is {max_layouts:,}"
        )
    win, good_bets = (_pp_theorem if manifest.kind == "pp" else _pspace_theorem)(manifest, source)
    played = play(construction.board, max_layouts=max_layouts)
    if (played.layouts, played.win) != (layouts, win):
        raise Refusal(
            f"best play wins {exact_text(played.win)} of {counted(played.layouts, 'layout')},"
            f" but the theorem gives {exact_text(win)} of {layouts:,}"
        )
    for bet, cell in enumerate(manifest.bets or ()):
        if (cell in played.best) != (bet in good_bets):
            raise Refusal(f"best play and the theorem disagree on whether to bet on {bet}", cell)
    return (
        f"best play wins {exact_text(win)} of the games on {counted(layouts, 'layout')}, as the theorem says"
    )


def _pp_theorem(manifest: Manifest, source: Circuit) -> tuple[Fraction, set[int]]:
    coins = Formula(tuple(Quantifier("random", name) for name in source.inputs), source)
    true = value(coins, output=picked_output(manifest, source), fix=manifest.options.fix)
    chances = (1 - true, true)
    return max(chances), {bet for bet in (0, 1) if chances[bet] == max(chances)}


def _pspace_theorem(manifest: Manifest, source: Circuit) -> tuple[Fraction, set[int]]:
    variables = variables_of(manifest, source)
    builder = Builder(map(str, range(len(variables))))
    signals = dict(zip(variables, builder.inputs.values(), strict=True))
    inputs = {variable.name: signal for variable, signal in signals.items()} | dict(manifest.options.fix)
    images = builder.include(source, [inputs[name] for name in source.inputs])
    f = images[dict(source.outputs)[picked_output(manifest, source)]]
    circuit = builder.build([("f", f), ("played", rewritten(builder, manifest, f, signals))])
    prefix = tuple(
        Quantifier("exists", name) if chance is None else Quantifier("random", name, chance)
        for name, (_, chance) in zip(builder.inputs, variables, strict=True)
    )
    formula, guesses = Formula(prefix, circuit), sum(variable.chance is None for variable in variables)
    return FAIR**guesses * (1 + value(formula, output="played")) / 2, {int(value(formula, output="f") == 1)}
