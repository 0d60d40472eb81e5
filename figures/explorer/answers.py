"""The answer to a page's question, worked out from the circuit when the page is made."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.ssat import value
from minesmith.figures.board.view import BoardView
from minesmith.figures.explorer.formula_text import variable_text
from minesmith.figures.explorer.lessons import lesson_kind
from minesmith.figures.explorer.samples import tied_inputs
from minesmith.figures.scene.names import target_cells
from minesmith.grids.grid import Cell
from minesmith.manifests.manifest import Manifest
from minesmith.support.errors import LimitError
from minesmith.support.text import counted

# Beyond so many variables the page gives the rule for a chance, without its value.
_MOST_VARIABLES = 22
_MOST_NAMED = 12
_LONGEST_DENOMINATOR = 10**9
_YES_NO = ("Yes", "No")
_UNSETTLED = "A short search did not settle it. That is the theorem's point: no fast way is known."


class Answer(NamedTuple):
    """An answer with its reason. `right` is its index among the `choices`, if the reader is given any."""

    text: str
    choices: tuple[str, ...] = ()
    right: int | None = None
    # Values of the free wires whose layout shows it.
    witness: tuple[int, ...] | None = None
    # Cells that it proves safe.
    safe: tuple[Cell, ...] = ()


def answer_for(view: BoardView, manifest: Manifest) -> Answer | None:
    """None for a board whose lesson asks no question."""
    match lesson_kind(manifest):
        case "np":
            return _consistency(manifest)
        case "count":
            return _mine_chance(manifest)
        case "pp":
            return _better_bet(manifest)
        case "pspace":
            return _best_pspace(manifest)
        case "inference" | "solvable":
            return _provability(view, manifest)
    return None


def target_literal(view: BoardView, manifest: Manifest) -> int | None:
    """The netlist's literal on which an inference or a solvable board's question turns."""
    places = view.places(target_cells(manifest).values())
    literal = int(view.signals.literals[places[0]]) if len(places) and places[0] >= 0 else -1
    return literal if literal >= 0 else None


def _consistency(manifest: Manifest) -> Answer:
    found, complete = tied_inputs(manifest.netlist, manifest.ties, most=1)
    if found:
        witness = tuple(map(int, found[0]))
        text = f"Yes: the formula is satisfied by {_setting(manifest, witness)}, and that gives a layout."
        return Answer(text, _YES_NO, 0, witness)
    if not complete:
        return Answer(_UNSETTLED)
    text = "No: no inputs satisfy the formula, so wherever the mines go, some gadget's numbers are wrong."
    return Answer(text, _YES_NO, 1)


def _provability(view: BoardView, manifest: Manifest) -> Answer | None:
    if (target := target_literal(view, manifest)) is None:
        return None
    ((o, cell),) = target_cells(manifest).items()
    found, complete = tied_inputs(manifest.netlist, [target], most=1)
    is_game = manifest.kind == "solvable"
    if found:
        witness = tuple(map(int, found[0]))
        result = (
            "So no peek cell is provably safe. No other cell tells anything, and a player must guess."
            if is_game
            else "The masks do the same for every other covered cell, so none is provable."
        )
        text = (
            f"No: the formula is satisfied by {_setting(manifest, witness)}, so one layout has a mine on the "
            f"cell of {o}, while others have none. {result}"
        )
        return Answer(text, _YES_NO, 1, witness)
    if not complete:
        return Answer(_UNSETTLED)
    result = (
        " It is a peek cell: the peeks then show every input, and logic does the rest." if is_game else ""
    )
    text = (
        f"Yes: no inputs satisfy the formula, so {o} = 0 in every layout, and its cell "
        f"{cell[0]},{cell[1]} is provably safe.{result}"
    )
    return Answer(text, _YES_NO, 0, safe=(cell,))


def _setting(manifest: Manifest, wires: tuple[int, ...]) -> str:
    """The user's inputs among some values of the free wires, in words."""
    values = [
        f"{variable_text(wire.variable)} = {bit}"
        for wire, bit in zip(manifest.free_wires, wires, strict=True)
        if wire.role == "input" and wire.variable is not None
    ]
    if len(values) > _MOST_NAMED:
        return f"a setting of its {len(values)} inputs"
    return ", ".join(values) or "its fixed inputs"


def _mine_chance(manifest: Manifest) -> Answer | None:
    if not manifest.outputs:
        return None
    f, settings = _output_name(manifest), 2 ** len(manifest.free_wires)
    try:
        chance = _chance_of_one(manifest)
    except LimitError:
        return Answer(f"It is the share of the settings that make {f} = 1. There are too many to try here.")
    if settings >= _LONGEST_DENOMINATOR:
        return Answer(f"It is {_short(chance)}: that share of the settings make {f} = 1.")
    return Answer(
        f"It is {chance}. There are {counted(settings, 'layout')}, one for each setting of the inputs, and "
        f"{f} = 1 in {int(chance * settings):,} of them."
    )


def _better_bet(manifest: Manifest) -> Answer:
    f = _output_name(manifest)
    try:
        chance = _chance_of_one(manifest)
    except LimitError:
        return Answer(
            f"Best play wins as often as {f} has its likelier value. There are too many settings to try."
        )
    choices = (f"{f} = 0", f"{f} = 1", "Neither")
    right = 2 if chance == Fraction(1, 2) else round(chance)
    verdict = "both bets are as good" if right == 2 else f"the better bet is {choices[right]}"
    text = (
        f"Best play wins {_share(max(chance, 1 - chance))}. The chance that {f} = 1 is {_short(chance)}, "
        f"so {verdict}."
    )
    return Answer(text, choices, right)


def _best_pspace(manifest: Manifest) -> Answer:
    guesses = manifest.guesses or 0
    try:
        goal = _goal_chance(manifest)
    except LimitError:
        return Answer(
            f"Best play wins (1 + v) / 2^{guesses + 1} of games, where v is its chance of meeting the goal."
        )
    bets = f"must survive {counted(guesses, 'even bet')}, and " if guesses else ""
    missed = "" if goal == 1 else " If it misses the goal, it still guesses the last coin half the time."
    return Answer(
        f"Best play wins {_share((1 + goal) / 2 ** (guesses + 1))}: "
        f"it {bets}meets the goal with probability {_short(goal)}.{missed}"
    )


def _goal_chance(manifest: Manifest) -> Fraction:
    goal = _value(manifest, manifest.prefix)
    if manifest.options.predict:
        goal = max(goal, _value(manifest, manifest.prefix, negated=True))
    if manifest.options.switch:
        coins = sum(
            one.kind == "forall" and one.variable not in manifest.options.fix for one in manifest.prefix
        )
        goal = max(goal, 1 - Fraction(1, 2 ** (coins + 1)))
    return goal


def _output_name(manifest: Manifest) -> str:
    return variable_text(next(iter(manifest.outputs)))


def _chance_of_one(manifest: Manifest) -> Fraction:
    assert manifest.source is not None
    return _value(manifest, tuple(Quantifier("random", name) for name in manifest.source.inputs))


def _value(manifest: Manifest, prefix: tuple[Quantifier, ...], negated: bool = False) -> Fraction:
    """The best chance that the board's output is 1, or if `negated` 0."""
    source, output = manifest.source, next(iter(manifest.outputs))
    assert source is not None
    circuit = replace(source, outputs=((output, dict(source.outputs)[output] ^ negated),))
    return value(Formula(prefix, circuit), fix=manifest.options.fix, max_variables=_MOST_VARIABLES)


def _short(chance: Fraction) -> str:
    return str(chance) if chance.denominator < _LONGEST_DENOMINATOR else f"about {float(chance):.4g}"


def _share(chance: Fraction) -> str:
    return "every game" if chance == 1 else f"{_short(chance)} of games ({100 * float(chance):.3g}%)"
