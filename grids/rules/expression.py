"""The expressions of a `.rules` file. Python's parser reads them, but Python never runs them."""

import ast
import operator
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from minesmith.grids.grid import MAX_REACH, Cell
from minesmith.support.errors import InputError
from minesmith.support.reading import quoted

MAX_LENGTH = 2_000
MAX_DEPTH = 100
MAX_NUMBER = 10**18
MAX_ITEMS = 64

# What an expression asks of the board, such as `("mine", (1, 0))`, or `("count", (0, 0))`.
Question = tuple[str, Cell]
Answers = Mapping[Question, Any]
Evaluator = Callable[[Answers], Any]

NEIGHBOUR_NAMES = ("count", "coloured", "runs")
_STEP_CALLS = ("mine", "inside")
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "len": len,
    "sum": sum,
    "sorted": lambda items: tuple(sorted(items)),
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: lambda left, right: _product(left, right),
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_ALLOWED = (
    "an expression has whole numbers, tuples, sets, + - * // %, comparisons, and, or, not, if else, "
    f"{', '.join(NEIGHBOUR_NAMES)}, x, y, mine(dx, dy), inside(dx, dy), {', '.join(_FUNCTIONS)}"
)


def parsed(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise InputError(f"an expression has at most {MAX_LENGTH:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.lower().replace("colored", "coloured"), mode="eval").body
    except SyntaxError as error:
        raise InputError(f"cannot read {quoted(text)}: {error.msg}") from None
    except (RecursionError, MemoryError, ValueError):
        raise InputError(f"cannot read {quoted(text)}: it is nested too deeply") from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH):
        level = [part for node in level for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    if level:
        raise InputError(f"an expression is nested at most {MAX_DEPTH} deep")
    return tree


class PlacedExpression:
    """An expression at one cell of the period. `questions` are all that it may ask of the board.

    >>> formula = PlacedExpression(parsed("2 + mine(x, -1)"), (1, 0))
    >>> formula.questions, formula({("mine", (1, -1)): 1})
    ([('mine', (1, -1))], 3)
    """

    def __init__(self, tree: ast.expr, place: Cell) -> None:
        self._place = place
        self._constants = {"x": place[0], "y": place[1], "true": 1, "false": 0}
        self.questions: list[Question] = []
        self._evaluate = self._compile(tree)

    def __call__(self, answers: Answers) -> Any:
        try:
            return self._evaluate(answers)
        except ZeroDivisionError:
            raise InputError("it divides by zero") from None
        except InputError:
            raise
        except (TypeError, ValueError) as error:
            raise InputError(f"it cannot be worked out: {str(error).replace('frozenset', 'set')}") from None

    def _compile(self, node: ast.expr) -> Evaluator:
        match node:
            case ast.Constant(int(number)):
                _bounded(number)
                return lambda _: number
            case ast.Name(name) if name in self._constants:
                return lambda _: self._constants[name]
            case ast.Name(name) if name in NEIGHBOUR_NAMES:
                return self._ask((name, (0, 0)))
            case ast.Call(ast.Name(name), arguments, []) if name in _STEP_CALLS:
                return self._ask((name, self._step(name, arguments)))
            case ast.Call(ast.Name(name), arguments, []) if name in _FUNCTIONS:
                return self._applied(_FUNCTIONS[name], arguments)
            case ast.Tuple(items) | ast.List(items):
                return self._applied(lambda *values: values, items)
            case ast.Set(items):
                return self._applied(lambda *values: frozenset(values), items)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return self._applied(_OPERATORS[type(sign)], [left, right])
            case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
                return self._applied(_OPERATORS[type(sign)], [operand])
            case ast.Compare(first, signs, others) if all(type(sign) in _OPERATORS for sign in signs):
                tests = [_OPERATORS[type(sign)] for sign in signs]
                return partial(_chain_holds, tests, list(map(self._compile, [first, *others])))
            case ast.BoolOp(sign, operands):
                return partial(_first_that_is, isinstance(sign, ast.Or), list(map(self._compile, operands)))
            case ast.IfExp():
                test, then, otherwise = map(self._compile, (node.test, node.body, node.orelse))
                return lambda answers: then(answers) if test(answers) else otherwise(answers)
        raise InputError(f"{quoted(ast.unparse(node))} is not allowed: {_ALLOWED}")

    def _ask(self, question: Question) -> Evaluator:
        self.questions.append(question)
        return operator.itemgetter(question)

    def _step(self, name: str, arguments: list[ast.expr]) -> Cell:
        lengths = [PlacedExpression(argument, self._place) for argument in arguments]
        match [None if length.questions else length({}) for length in lengths]:
            case [int(dx), int(dy)] if max(abs(dx), abs(dy)) <= MAX_REACH:
                return int(dx), int(dy)
        raise InputError(f"{name}(dx, dy) takes two fixed whole numbers, from -{MAX_REACH} to {MAX_REACH}")

    def _applied(self, function: Callable[..., Any], arguments: list[ast.expr]) -> Evaluator:
        parts = list(map(self._compile, arguments))
        return lambda answers: _bounded(function(*[part(answers) for part in parts]))


def _chain_holds(tests: list[Callable[..., Any]], sides: list[Evaluator], answers: Answers) -> bool:
    left = sides[0](answers)
    for test, side in zip(tests, sides[1:], strict=True):
        right = side(answers)
        if not test(left, right):
            return False
        left = right
    return True


def _first_that_is(truth: bool, parts: list[Evaluator], answers: Answers) -> Any:
    """The value of the first part that is true, or false; failing that, of the last."""
    for part in parts:
        if bool(value := part(answers)) == truth:
            break
    return value


def _product(left: Any, right: Any) -> Any:
    """A product. A repeated tuple is measured before it is made."""
    for items, times in ((left, right), (right, left)):
        if isinstance(items, tuple) and isinstance(times, int) and times > MAX_ITEMS:
            raise InputError(f"a tuple or set has at most {MAX_ITEMS} items")
    return left * right


def _bounded(value: Any) -> Any:
    """The value, if it is small enough that any operation on it is quick."""
    if isinstance(value, int):
        if abs(value) > MAX_NUMBER:
            raise InputError(f"a number is at most {MAX_NUMBER:,}")
    elif _items_in(value) > MAX_ITEMS:
        raise InputError(f"a tuple or set has at most {MAX_ITEMS} items")
    return value


def _items_in(value: Any) -> int:
    return 0 if isinstance(value, int) else len(value) + sum(map(_items_in, value))
