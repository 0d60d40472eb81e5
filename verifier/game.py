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
from minesmith.verifier.specification import FAIR, Variable, picked_output, rewritten, variables_of
from minesmith.verifier.wording import Refusal


def check_game(construction: Construction, source: Circuit, max_layouts: int) -> str:
    """Play the board and compare with the theorem. Raises LimitError if the game is too large."""
    manifest = construction.manifest
    coins = [Variable(name, FAIR) for name in source.inputs if name not in manifest.options.fix]
    variables = coins if manifest.kind == "pp" else variables_of(manifest, source)
    # A chance a/b keeps b of the numbers that its bits can hold.
    sizes = [chance.denominator for _, chance in variables if chance is not None]
    bits = sum((size - 1).bit_length() for size in sizes)
    layouts = prod(sizes) * 2 ** (len(manifest.free_wires) - bits)
    if layouts > max_layouts:
        size = f"at least 2^{layouts.bit_length() - 1} layouts"
        raise LimitError(f"it has {size}, and --max-layouts is {max_layouts:,}")
    win, good_bets = _theorem(manifest, source, variables)
    played = play(construction.board, max_layouts=max_layouts)
    if (played.layouts, played.win) != (layouts, win):
        finding = f"best play wins {exact_text(played.win)} of {counted(played.layouts, 'layout')}"
        raise Refusal(f"{finding}, but the theorem gives {exact_text(win)} of {layouts:,}")
    for bet, cell in enumerate(manifest.bets or ()):
        if (cell in played.best) != (bet in good_bets):
            raise Refusal(f"best play and the theorem disagree on whether to bet on {bet}", cell)
    games = f"the games on {counted(layouts, 'layout')}"
    return f"best play wins {exact_text(win)} of {games}, as the theorem says"


def _theorem(manifest: Manifest, source: Circuit, variables: list[Variable]) -> tuple[Fraction, set[int]]:
    """The chance that best play wins, and the values on which it may bet."""
    builder = Builder(map(str, range(len(variables))))
    signals = dict(zip(variables, builder.inputs.values(), strict=True))
    inputs = {variable.name: signal for variable, signal in signals.items()} | dict(manifest.options.fix)
    images = builder.include(source, [inputs[name] for name in source.inputs])
    _, output = picked_output(manifest, source)
    f = images[output]
    prefix = tuple(
        Quantifier("exists", name) if chance is None else Quantifier("random", name, chance)
        for name, (_, chance) in zip(builder.inputs, variables, strict=True)
    )
    played = rewritten(builder, manifest, f, signals)
    formula = Formula(prefix, builder.build([("f", f), ("played", played)]))
    true = value(formula, output="f")
    if manifest.kind == "pp":
        chances = (1 - true, true)
        return max(chances), {bet for bet in (0, 1) if chances[bet] == max(chances)}
    guesses = sum(chance is None for _, chance in variables)
    return FAIR**guesses * (1 + value(formula, output="played")) / 2, {int(true == 1)}
