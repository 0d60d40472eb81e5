"""The answer to a page's question, worked out from the circuit when the page is made."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.relation import Row
from minesmith.circuits.ssat import value
from minesmith.circuits.witnesses import dimacs, gate_clauses
from minesmith.figures.board.view import BoardView
from minesmith.figures.explorer.formula_text import variable_text
from minesmith.figures.explorer.lessons import lesson_kind, output_name
from minesmith.figures.scene.names import target_cells
from minesmith.grids.grid import Cell, cell_name
from minesmith.manifests.manifest import Manifest
from minesmith.support import sat
from minesmith.support.errors import LimitError
from minesmith.support.text import counted

# Beyond so many variables the page gives the rule for a chance, without its value.
_MOST_VARIABLES = 22
_MOST_SAMPLES = 256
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
    witness: Row | None = None
    # Cells that it proves safe.
    safe: tuple[Cell, ...] = ()


def answer_for(view: BoardView, manifest: Manifest) -> Answer | None:
    """None for a board whose lesson asks no question."""
    match lesson_kind(manifest):
        case "np":
            return _consistency(manifest)
        case "count" if manifest.outputs:
            return _mine_chance(manifest)
        case "pp":
            return _better_bet(manifest)
        case "pspace":
            return _best_pspace(manifest)
        case "inference" | "solvable" if (target := target_literal(view, manifest)) is not None:
            return _provability(manifest, target)
    return None


def target_literal(view: BoardView, manifest: Manifest) -> int | None:
    """The netlist's literal on which an inference or a solvable board's question turns."""
    places = view.places(target_cells(manifest).values())
    literal = int(view.signals.literals[places[0]]) if len(places) and places[0] >= 0 else -1
    return literal if literal >= 0 else None


def tied_inputs(netlist: Circuit, ties: Sequence[int], most: int = _MOST_SAMPLES) -> tuple[list[Row], bool]:
    """Some values of the free wires that meet the ties, and whether that is all.

    The circuit is searched, since it is far smaller than the board. Each search gets one slice of
    conflicts, so a hard formula cannot hold up its page.
    """
    wires, found = range(2, len(netlist.inputs) + 2), list[Row]()
    with sat.new_solver([*gate_clauses(netlist), *([tie] for tie in dimacs(ties))]) as solver:
        while (answer := sat.solve(solver, deadline=0.0)) and len(found) < most:
            true = set(solver.get_model())
            found.append(tuple(int(wire in true) for wire in wires))
            solver.add_clause([-wire if wire in true else wire for wire in wires])
    return found, answer is False


def _consistency(manifest: Manifest) -> Answer:
    found, complete = tied_inputs(manifest.netlist, manifest.ties, most=1)
    if found:
        text = f"Yes: {_satisfied(manifest, found[0])}, and that gives a layout."
        return Answer(text, _YES_NO, 0, found[0])
    if not complete:
        return Answer(_UNSETTLED)
    text = "No: no inputs satisfy the formula, so wherever the mines go, some gadget's numbers are wrong."
    return Answer(text, _YES_NO, 1)


def _provability(manifest: Manifest, target: int) -> Answer:
    ((o, cell),) = target_cells(manifest).items()
    found, complete = tied_inputs(manifest.netlist, [target], most=1)
    if manifest.kind == "solvable":
        after_no = "So no peek cell is provably safe. No other cell tells anything, and a player must guess."
        after_yes = " It is a peek cell: the peeks then show every input, and logic does the rest."
    else:
        after_no = "The masks do the same for every other covered cell, so none is provable."
        after_yes = ""
    if found:
        reason = f"so one layout has a mine on the cell of {o}, while others have none"
        return Answer(f"No: {_satisfied(manifest, found[0])}, {reason}. {after_no}", _YES_NO, 1, found[0])
    if not complete:
        return Answer(_UNSETTLED)
    reason = f"so {o} = 0 in every layout, and its cell {cell_name(cell)} is provably safe"
    text = f"Yes: no inputs satisfy the formula, {reason}.{after_yes}"
    return Answer(text, _YES_NO, 0, safe=(cell,))


def _satisfied(manifest: Manifest, wires: Row) -> str:
    """That the user's inputs among some values of the free wires satisfy the formula."""
    values = [
        f"{variable_text(wire.variable)} = {bit}"
        for wire, bit in zip(manifest.free_wires, wires, strict=True)
        if wire.role == "input" and wire.variable is not None
    ]
    setting = f"a setting of its {len(values)} inputs" if len(values) > _MOST_NAMED else ", ".join(values)
    return f"the formula is satisfied by {setting or 'its fixed inputs'}"


def _mine_chance(manifest: Manifest) -> Answer:
    f, chance = output_name(manifest), _value(manifest)
    settings = 2 ** len(manifest.free_wires)
    if chance is None:
        return Answer(f"It is the share of the settings that make {f} = 1. There are too many to try here.")
    if settings >= _LONGEST_DENOMINATOR:
        return Answer(f"It is {_short(chance)}: that share of the settings make {f} = 1.")
    layouts = f"There are {counted(settings, 'layout')}, one for each setting of the inputs"
    return Answer(f"It is {chance}. {layouts}, and {f} = 1 in {int(chance * settings):,} of them.")


def _better_bet(manifest: Manifest) -> Answer:
    f, chance = output_name(manifest), _value(manifest)
    if chance is None:
        text = f"Best play wins as often as {f} has its likelier value. There are too many settings to try."
        return Answer(text)
    choices = (f"{f} = 0", f"{f} = 1", "Neither")
    right = 2 if chance == Fraction(1, 2) else round(chance)
    verdict = "both bets are as good" if right == 2 else f"the better bet is {choices[right]}"
    reason = f"The chance that {f} = 1 is {_short(chance)}, so {verdict}."
    return Answer(f"Best play wins {_share(max(chance, 1 - chance))}. {reason}", choices, right)


def _best_pspace(manifest: Manifest) -> Answer:
    guesses, options = manifest.guesses or 0, manifest.options
    goal = _value(manifest)
    if goal is None:
        share = f"(1 + v) / 2^{guesses + 1} of games"
        return Answer(f"Best play wins {share}, where v is its chance of meeting the goal.")
    if options.predict:
        goal = max(goal, _value(manifest, negated=True) or goal)
    if options.switch:
        coins = sum(one.kind == "forall" and one.variable not in options.fix for one in manifest.prefix)
        goal = max(goal, 1 - Fraction(1, 2 ** (coins + 1)))
    bets = f"must survive {counted(guesses, 'even bet')}, and " if guesses else ""
    missed = "" if goal == 1 else " If it misses the goal, it still guesses the last coin half the time."
    reason = f"it {bets}meets the goal with probability {_short(goal)}.{missed}"
    return Answer(f"Best play wins {_share((1 + goal) / 2 ** (guesses + 1))}: {reason}")


def _value(manifest: Manifest, negated: bool = False) -> Fraction | None:
    """The best chance that the board's output is 1, or if `negated` 0. None if it has too many inputs."""
    source, output = manifest.source, next(iter(manifest.outputs))
    assert source is not None
    circuit = replace(source, outputs=((output, dict(source.outputs)[output] ^ negated),))
    coins = tuple(Quantifier("random", name) for name in source.inputs)
    formula = Formula(manifest.prefix if manifest.kind == "pspace" else coins, circuit)
    try:
        return value(formula, fix=manifest.options.fix, max_variables=_MOST_VARIABLES)
    except LimitError:
        return None


def _short(chance: Fraction) -> str:
    return str(chance) if chance.denominator < _LONGEST_DENOMINATOR else f"about {float(chance):.4g}"


def _share(chance: Fraction) -> str:
    return "every game" if chance == 1 else f"{_short(chance)} of games ({100 * float(chance):.3g}%)"
