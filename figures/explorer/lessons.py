"""What a page teaches about its kind of board, to a reader who has nothing else."""

import re
from typing import NamedTuple

from minesmith.figures.board.view import Position
from minesmith.figures.explorer.formula_text import variable_text
from minesmith.figures.scene.fonts import printable
from minesmith.figures.scene.names import free_wire_names, target_cells
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board
from minesmith.manifests.manifest import FreeWire, Manifest
from minesmith.support.text import counted


class Lesson(NamedTuple):
    """A page's words. Those of `_LESSONS` have the fields {source}, {f}, {o} and {goal}."""

    title: str
    # What the board is.
    setting: str
    # What to do with it.
    task: str = ""
    question: str = ""
    # The theorem, and then the paragraphs of its proof.
    theorem: str = ""
    proof: tuple[str, ...] = ()
    size: str = ""


_LAYOUT = "A layout is a way to place mines so that every number is right."
_ANY_FORMULA = "Any formula can be built into such a board quickly, at a size polynomial in its own."
_SILENT = (
    "Every covered cell but the ringed peek cells is silent: what it can show is the same in all the layouts "
    "where it is safe, so opening it teaches nothing more. The mine total is the same in all layouts too."
)
_UNSATISFIABLE = "To tell that a formula cannot be satisfied is the standard hard problem of the class coNP."

_LESSONS = {
    "np": Lesson(
        "Is there a layout?",
        f"{_LAYOUT} This Minesweeper position was built from {{source}}. It has a layout just when "
        "some values of the inputs satisfy that: when they make {f} what it must be.",
        "Switch the inputs between 0 and 1, and look for values under which mines fit every gadget.",
        "Does this position have a layout?",
        "Telling whether a Minesweeper position has a layout is NP-complete.",
        (
            "A layout is easy to check, number by number. That is what it means for the problem to be in NP.",
            "Each input is a wire that can be 0 or 1. The gadgets compute the formula from them, and some "
            "have no place for their mines unless it holds. So every layout gives satisfying inputs, and "
            "all satisfying inputs give a layout.",
            f"{_ANY_FORMULA} A fast test for layouts would therefore solve SAT, the problem of satisfying a "
            "formula, and through it every problem in NP. No such test is known.",
        ),
    ),
    "count": Lesson(
        "How likely is a mine?",
        f"{_LAYOUT} This position computes {{source}}: each setting of the inputs gives one layout, and "
        "there the cell of {f} is a mine just when {f} = 1. All layouts are equally likely.",
        "Switch the inputs between 0 and 1, and count the settings that put a mine on the cell of {f}.",
        "What is the chance that the cell of {f} is a mine?",
        "Working out the exact chance that a cell is a mine is #P-hard.",
        (
            "With n inputs there are 2ⁿ settings, and exactly one layout for each. So the chance of a mine "
            "on the cell of {f}, times 2ⁿ, is the number of settings that make {f} = 1.",
            f"{_ANY_FORMULA} Exact chances would therefore count the solutions of any formula. That is the "
            "standard hard problem of the class #P, and at least as hard as finding one solution.",
        ),
    ),
    "pp": Lesson(
        "Bet on the likelier value",
        "This Minesweeper game hides random inputs to {source}. Only the ringed peek cells can tell you "
        "them. Half of those are safe if {f} = 0 and the others if {f} = 1, so to open one is to bet on {f}. "
        "A right bet shows every input, and wins.",
        "In Explore, see how often {f} is 1. Then press Play, and bet.",
        "Which is the better bet?",
        "Finding a best move in Minesweeper is PP-hard, even where best play wins half of all games or more.",
        (
            f"There is one layout for each setting of the inputs. {_SILENT}",
            "So a player can do no better than to bet on {f} at once. The bet wins as often as {f} has that "
            "value, and the best move names the value that most settings give.",
            f"{_ANY_FORMULA} Best play would therefore tell whether most settings satisfy a formula. That is "
            "the standard hard problem of the class PP, which contains NP.",
        ),
    ),
    "pspace": Lesson(
        "A formula played as a game",
        "To play this Minesweeper position is to play {source} against chance, from left to right. You "
        "choose each ∃ variable, and coins decide the others (R, or ∀). Your goal is {goal}. Meet it and "
        "you are shown one last coin; miss it and you must guess that too.",
        "Press Play. You choose a value by betting on it, and survive half the time whichever you pick. A "
        "right bet shows the coins that are thrown next.",
        "How often does best play win?",
        "Best play in Minesweeper is PSPACE-hard.",
        (
            _SILENT,
            "Each choice is a wire that nothing gives away, so it must be guessed. The games that go on are "
            "those in which it has the value that you picked: in effect, you chose it.",
            "A coin is split into shares, one behind a peek of each earlier choice, so nobody can see it "
            "before its turn. The last coin is hidden in the same way, and shows only if the goal is met.",
            "With e choices, best play thus wins (1 + v) / 2ᵉ⁺¹ of games, where v is the best chance of "
            f"meeting the goal. {_ANY_FORMULA} To find v is as hard as any problem that can be solved in "
            "polynomial memory: the class PSPACE, which contains NP and PP.",
        ),
    ),
    "inference": Lesson(
        "Can any cell be proved?",
        f"{_LAYOUT} A cell is provable if it is safe in every layout, or a mine in every one. This position "
        "was built from {source}, so that the cell of {o} can be a mine just when some inputs make that 1.",
        "In Explore, look for inputs that put a mine on {o}. Or press Play, and open a cell that you are "
        "sure of.",
        "Is any covered cell provable?",
        "Telling whether any cell of a Minesweeper position is provable is coNP-complete.",
        (
            "If no inputs satisfy the formula, the cell of {o} is safe in every layout, and so is provable.",
            "If some do, no other cell may give itself away. So the formula is cut into small checks, and "
            "each is XORed with a free wire, its mask. Then {o} says that every masked check is 1 and every "
            "mask is 0. The masks let the other wires take both values whatever the formula is, and the few "
            "cells that are still forced have been opened or flagged.",
            f"{_ANY_FORMULA} {_UNSATISFIABLE} And two layouts for each cell show that none is provable, "
            "which puts the question in coNP.",
        ),
    ),
    "solvable": Lesson(
        "Can it be won without a guess?",
        "This Minesweeper game hides the inputs to {source}, and one more wire, a switch. Only the ringed "
        "peek cells can tell you them. Half of those are safe if {o} = 0, where {o} is 1 just when both {f} "
        "and the switch are.",
        "Try to win with no guess. The page says of each move whether it was one. In Explore, see whether "
        "{o} can be 1.",
        "Can this game be won without a guess?",
        "Telling whether a Minesweeper game can be won without a guess is coNP-complete.",
        (
            _SILENT,
            "If no inputs satisfy the formula, {o} is 0 in every layout. Its peek cells for 0 are then "
            "provably safe. They show every input, and logic does the rest.",
            "If some inputs do, the switch lets {o} be either 0 or 1. No peek cell is provably safe, and "
            "sooner or later the player must guess.",
            f"{_ANY_FORMULA} {_UNSATISFIABLE}",
        ),
    ),
    "custom": Lesson(
        "A circuit made of mines",
        f"{_LAYOUT} This position computes {{source}}: it has one layout for each setting of the inputs "
        "that meets the required values.",
    ),
    "assembled": Lesson(
        "Gadgets joined by hand",
        "This Minesweeper position is made of gadgets joined by wires. Each wire has two layouts of mines, "
        "for 0 and 1, and the gadgets allow only some of their combinations.",
    ),
}
_GAME = "Open every cell that is not a mine, going by the numbers."
_GADGET = (
    "This piece of a Minesweeper position has a wire at each port. Its numbers allow just those values of "
    "the ports that meet the relation below."
)
_PAPER_NAMES = {
    "and": "AND gate",
    "or": "OR gate",
    "xor": "XOR gate",
    "adder": "XOR gate",
    "inverter": "NOT gate",
    "shifter": "phase shifter",
}


def lesson_kind(manifest: Manifest) -> str:
    # With a tied output, not every setting of the inputs has a layout.
    return "custom" if manifest.kind == "count" and manifest.ties else manifest.kind


def lesson_for(subject: Position, shown: str | None) -> Lesson:
    """`shown` is how the page gives the board's source, if it does: "formula" or "circuit"."""
    if isinstance(subject, Gadget):
        return Lesson(f"Gadget: {paper_name(subject.name)}", _GADGET, size=f"{subject.grid.name} grid")
    if isinstance(subject, Board):
        return Lesson("Minesweeper", _GAME, size=_size(subject))
    manifest = subject.manifest
    lesson = _LESSONS[lesson_kind(manifest)]
    is_several = manifest.kind == "np" and len(manifest.outputs) > 1
    fields = {
        "source": _source_words(manifest, shown),
        "f": "each output" if is_several else output_name(manifest),
        "o": next(iter(target_cells(manifest)), "o"),
        "goal": _goal(manifest) if manifest.kind == "pspace" else "",
    }
    return lesson._replace(
        setting=" ".join([lesson.setting.format_map(fields), *_remarks(manifest)]),
        task=lesson.task.format_map(fields),
        question=lesson.question.format_map(fields),
        theorem=lesson.theorem and lesson.theorem + _variant(manifest),
        proof=tuple(paragraph.format_map(fields) for paragraph in lesson.proof),
        size=f"{manifest.kind} board, {_size(subject.board)}",
    )


def _source_words(manifest: Manifest, shown: str | None) -> str:
    if shown or manifest.source is None:
        return f"the {shown} below"
    inputs, gates = len(manifest.source.inputs), len(manifest.source.gates)
    return f"a circuit of {counted(inputs, 'input')} and {counted(gates, 'gate')}"


def _variant(manifest: Manifest) -> str:
    """The game that the theorem is about, if it is not the usual one."""
    if manifest.rule.is_plain and manifest.grid.name == "square":
        return ""
    rule = "" if manifest.rule.is_plain else f", under the rule {manifest.rule.name}"
    return f" Here the game is played on the {manifest.grid.name} grid{rule}."


def _remarks(manifest: Manifest) -> list[str]:
    remarks = []
    if "parsimonious" in manifest.waived:
        remarks.append(
            "Its gadgets may fit the same signals in several ways, and the page shows one of them."
        )
    if manifest.start:
        remarks.append("One click and local logic reach it from a covered board.")
    return remarks


def _goal(manifest: Manifest) -> str:
    """What the player of a pspace board is after."""
    f = output_name(manifest)
    if FreeWire("choice") not in manifest.free_wires:
        return f"{f} = 1"
    extra = free_wire_names(manifest)[manifest.free_wires.index(FreeWire("choice"))]
    if manifest.options.predict:
        return f"{f} = {extra}, where {extra} is one more choice, made last"
    return (
        f"{f} = 1 if you first choose {extra} = 1; if you choose {extra} = 0, it is that some ∀ variable "
        "or one extra coin comes up 1"
    )


def _size(board: Board) -> str:
    mines = "" if board.mines is None else f", {counted(board.mines, 'mine')}"
    return f"{board.width} × {board.height} {board.grid.name} cells{mines}"


def output_name(manifest: Manifest) -> str:
    return printable(variable_text(next(iter(manifest.outputs), "f")))


def paper_name(name: str) -> str:
    """What a paper would call a gadget or a tile, without the sides of its ports.

    >>> paper_name("and-wes-negated"), paper_name("crossover"), paper_name("my-gadget")
    ('AND gate', 'crossover', 'my-gadget')
    """
    kind = re.sub(r"-[nesw]{1,4}(-negated)?(-\d+)?$", "", name)
    return _PAPER_NAMES.get(kind, kind)
