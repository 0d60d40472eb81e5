"""What a page says about its board, for a reader who has nothing else."""

from dataclasses import replace
from fractions import Fraction

from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.relation_text import relation_text
from minesmith.circuits.ssat import value
from minesmith.figures.board.view import Position
from minesmith.figures.scene.names import free_wire_names
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board
from minesmith.manifests.manifest import FreeWire, Manifest
from minesmith.support.errors import LimitError
from minesmith.support.text import counted

# Beyond so many variables the page gives the rule for best play, without its value.
_MOST_VARIABLES = 22
_LONGEST_DENOMINATOR = 10**9
_SIGNS = str.maketrans("~&|^", "¬∧∨⊕")

# For each kind of board: its title, and what it is.
_KINDS = {
    "np": (
        "Is there a layout?",
        "Mines can be placed to fit every number of this Minesweeper position just when {source} can be "
        "satisfied, and their layout shows how. So telling whether a position has a layout is NP-complete.",
    ),
    "count": (
        "A circuit made of mines",
        "This Minesweeper position computes {source}: each setting of the inputs gives one layout of mines, "
        "in which an output's cell is a mine just when that output is 1. So exact mine probabilities are "
        "#P-hard.",
    ),
    "pp": (
        "Bet on the likelier value",
        "This Minesweeper position hides random inputs to {source}. Whoever guesses {f} right can read "
        "every input from the peek cells, and wins. So the best move names the likelier value of {f}, which "
        "is PP-hard.",
    ),
    "pspace": (
        "A formula played as a game",
        "To play this Minesweeper position is to play {source} against chance, so best play is PSPACE-hard. "
        "You make each choice by betting on it, and a right bet shows the coins that chance throws next. "
        "Your goal is {goal}. Meet it and you are shown one last coin; miss it and you must guess that too.",
    ),
    "inference": (
        "Can any cell be proved?",
        "This Minesweeper position has a covered cell that is provably safe just when {source} cannot be "
        "satisfied. Otherwise every covered cell can go either way. So inference is coNP-complete.",
    ),
    "solvable": (
        "Can it be won without a guess?",
        "This Minesweeper game can be won without a guess just when {source} cannot be satisfied: only then "
        "is a peek cell provably safe. So that question is coNP-complete.",
    ),
    "custom": (
        "A circuit made of mines",
        "This Minesweeper position computes {source}: it has one layout of mines for each setting of the "
        "inputs that meets the required values.",
    ),
    "assembled": (
        "Gadgets joined by hand",
        "This Minesweeper position is made of gadgets joined by wires. Each wire has two layouts of mines, "
        "for 0 and 1, and the gadgets allow only some of their combinations.",
    ),
}


def heading(subject: Position) -> str:
    if isinstance(subject, Gadget):
        return f"The {subject.name} gadget"
    return "Minesweeper" if isinstance(subject, Board) else _KINDS[subject.manifest.kind][0]


def size_text(subject: Position) -> str:
    if isinstance(subject, Gadget):
        return f"{subject.grid.name} grid"
    board = subject if isinstance(subject, Board) else subject.board
    kind = "" if isinstance(subject, Board) else f"{subject.manifest.kind} board, "
    mines = "" if board.mines is None else f", {counted(board.mines, 'mine')}"
    return f"{kind}{board.width} × {board.height} {board.grid.name} cells{mines}"


def summary(subject: Position, shown: str | None) -> str:
    """What the board is. `shown` is how the page gives its source, if it does: "formula" or "circuit"."""
    if isinstance(subject, Gadget):
        return (
            "This piece of a Minesweeper position has a wire at each port. Its numbers allow just those "
            "values of the ports that meet the relation below."
        )
    if isinstance(subject, Board):
        return "A game of Minesweeper: open every cell that is not a mine, going by the numbers."
    manifest = subject.manifest
    source = f"the {shown} below"
    if not shown and manifest.source:
        inputs, gates = len(manifest.source.inputs), len(manifest.source.gates)
        source = f"a circuit of {counted(inputs, 'input')} and {counted(gates, 'gate')}"
    # With a tied output, not every setting of the inputs has a layout.
    kind = "custom" if manifest.kind == "count" and manifest.ties else manifest.kind
    goal = _goal(manifest) if kind == "pspace" else ""
    sentences = _KINDS[kind][1].format(source=source, f=next(iter(manifest.outputs), "f"), goal=goal)
    if "parsimonious" in manifest.waived:
        sentences += " Its gadgets may fit the same signals in several ways, and the page shows one of them."
    return sentences + (" One click and local logic reach it from a covered board." if manifest.start else "")


def _goal(manifest: Manifest) -> str:
    """What the player of a pspace board is after."""
    f = next(iter(manifest.outputs))
    if FreeWire("choice") not in manifest.free_wires:
        return f"{f} = 1"
    extra = free_wire_names(manifest)[manifest.free_wires.index(FreeWire("choice"))]
    if manifest.options.predict:
        return f"{f} = {extra}, where {extra} is one more choice, made last"
    return (
        f"{f} = 1 if you first choose {extra} = 1; if you choose {extra} = 0, it is that some ∀ variable "
        "or one extra coin comes up 1"
    )


def relation_formula(gadget: Gadget) -> str:
    """The relation that a gadget's numbers force on its ports."""
    return relation_text(check_gadget(gadget, unfolding=False).relation).translate(_SIGNS)


def best_play_text(manifest: Manifest) -> str:
    """How often best play wins a pp or pspace board, by the theorem. Nothing for other boards."""
    if manifest.kind not in ("pp", "pspace"):
        return ""
    try:
        return _best_pp(manifest) if manifest.kind == "pp" else _best_pspace(manifest)
    except LimitError:
        if manifest.kind == "pp":
            return "Best play wins as often as the output has its likelier value."
        halvings = (manifest.guesses or 0) + 1
        return f"Best play wins (1 + v) / 2^{halvings} of games, where v is its chance of meeting the goal."


def _best_pp(manifest: Manifest) -> str:
    assert manifest.source is not None
    chance = _value(manifest, tuple(Quantifier("random", name) for name in manifest.source.inputs))
    return f"Best play wins {_share(max(chance, 1 - chance))}."


def _best_pspace(manifest: Manifest) -> str:
    goal, guesses = _value(manifest, manifest.prefix), manifest.guesses or 0
    if manifest.options.predict:
        goal = max(goal, _value(manifest, manifest.prefix, negated=True))
    if manifest.options.switch:
        coins = sum(
            one.kind == "forall" and one.variable not in manifest.options.fix for one in manifest.prefix
        )
        goal = max(goal, 1 - Fraction(1, 2 ** (coins + 1)))
    bets = f"must survive {counted(guesses, 'even bet')}, and " if guesses else ""
    return (
        f"Best play wins {_share((1 + goal) / 2 ** (guesses + 1))}: "
        f"it {bets}meets the goal with probability {_short(goal)}."
    )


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
