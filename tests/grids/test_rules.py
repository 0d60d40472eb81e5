import pickle
import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mangling import SAVINGS
from random_rules import meaning, random_rule_text

from minesmith.grids.background import parse_background
from minesmith.grids.board import Board, layout_fault
from minesmith.grids.board_file import parse_board, read_board
from minesmith.grids.constraint import Constraint
from minesmith.grids.grid_file import SQUARE, grid_named
from minesmith.grids.layout_file import parse_layout
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.grids.rules.named import built_in_rules, parse_rules, rule_from, rule_named
from minesmith.grids.rules.number_sets import numbers_text, parse_numbers
from minesmith.support.errors import InputError, MinesmithError

HEAD = "format: 1\nname: mine\n"
TEXTS = st.integers(0, 60).map(random_rule_text) | st.sampled_from(
    [file.text for file in built_in_rules().values()]
)


def scattered(seed):
    chance = random.Random(seed)
    width, height, density = chance.randint(1, 6), chance.randint(1, 6), chance.choice([0.2, 0.5, 0.8])
    return np.array([[chance.random() < density for _ in range(width)] for _ in range(height)])


@given(TEXTS, st.integers(0, 10**6))
def test_tables_mean_what_python_means(text, seed):
    rule, layout = parse_rules(text), scattered(seed)
    height, width = layout.shape
    mines = {(x, y) for y, x in np.argwhere(layout).tolist()}
    outcomes, broken, numbers = rule.outcomes(layout), rule.broken(layout), rule.numbers(layout)
    for cell in product(range(width), range(height)):
        clues, is_forbidden = meaning(text, mines, width, height, cell)
        is_broken = is_forbidden or (cell not in mines and not clues)
        assert broken[cell[::-1]] == is_broken
        assert (
            all(one.holds(mines) for one in rule.forbidden(cell, Rectangle(0, 0, width, height))) != is_broken
        )
        if cell not in mines:
            codes = rule.shows(cell, mines)
            assert set(map(rule.clue_text, codes)) == clues
            assert rule.clue_sets[outcomes[cell[::-1]]] == codes
            assert numbers[cell[::-1]] == min(codes, default=BLANK)
            assert {code for code in range(len(rule.clues)) if rule.clue(cell, code).holds(mines)} == codes
        assert all(cell in rule.seen_by(other) and other in rule.near(cell) for other in rule.sees(cell))


@given(TEXTS, st.integers(0, 10**6))
def test_a_position_s_constraints_allow_just_its_layouts(text, seed):
    rule, layout = parse_rules(text), scattered(seed)
    cells = np.where(layout, FLAG, rule.numbers(layout))
    covered = random.Random(seed).choices(list(np.ndindex(layout.shape)), k=4)
    cells[tuple(zip(*covered, strict=True))] = COVERED
    board = Board(SQUARE, cells, None, rule)
    constraints = [one for y, x in np.ndindex(layout.shape) for one in board.constraints((x, y))]
    for values in product((False, True), repeat=len(covered)):
        layout[tuple(zip(*covered, strict=True))] = values
        mines = {(x, y) for y, x in np.argwhere(layout).tolist()}
        assert all(one.holds(mines) for one in constraints) == (layout_fault(board, layout) is None)


@given(st.integers(0, 5), st.integers(0, 2**32 - 1))
def test_clauses_allow_just_the_table(size, bits):
    constraint = Constraint(tuple((x, 0) for x in range(size)), bits % (1 << (1 << size)))
    clauses = constraint.clauses(range(1, size + 1))
    for pattern in range(1 << size):
        true = {index + 1 if pattern >> index & 1 else -index - 1 for index in range(size)}
        assert all(true & set(clause) for clause in clauses) == (pattern in constraint.patterns)


def test_comparisons_chain():
    rule = parse_rules(HEAD + "clue: 1 < count < 3")
    assert [rule.shows((0, 0), {(x, 1) for x in range(-1, last)}) for last in range(3)] == [{0}, {1}, {0}]


def test_a_weighted_sum_stays_an_equation():
    rest = rule_named("multiple").clue((0, 0), 5).given({(0, -1): 1, (-1, -1): 0})
    assert rest.equation == ((1, 2, 2, 1, 2, 1), 3)
    assert rule_named("liar").clue((0, 0), 3).equation is None


@pytest.mark.parametrize(
    "name, rows, shown",
    [
        ("M", ["**.", "..*", "..."], {"5"}),
        ("L", ["...", "...", "..."], {"1"}),
        ("L", ["***", "*.*", "***"], {"7"}),
        ("N", ["*.*", "..*", "*.."], {"2"}),
        ("W", ["**.", "*.*", "..*"], {"2+3"}),
        ("W'", ["**.", "*.*", "..*"], {"3"}),
        ("P", ["***", "*.*", "***"], {"1"}),
        ("2X", ["*.*", "...", "..."], {"0+2"}),
        ("2M", ["***", "*..", "..."], {"1"}),
    ],
)
def test_built_in_clues(name, rows, shown):
    rule = rule_named(name)
    mines = {(x, y) for y, row in enumerate(rows) for x, sign in enumerate(row) if sign == "*"}
    assert set(map(rule.clue_text, rule.shows((1, 1), mines))) == shown


@pytest.mark.parametrize(
    "name, good, bad",
    [
        ("Q", ["... .*. ...", "..."], ["... ..* ..."]),
        ("T", ["**. **. ..."], ["***", "* * *", "*.. .*. ..*", "..* .*. *.."]),
        ("D", ["**. ..* ..*"], ["*", "***"]),
        ("H", ["*. *."], ["**"]),
        ("U", ["*. .*"], ["**", "* *"]),
        ("A", ["*.* ... *.*"], ["*.. ..*", "..* *..", "*. .. .*", ".* .. *."]),
        ("2H", ["***"], ["* *"]),
        ("2F", ["*.", "**"], [".*", "***"]),
        ("2T", ["..*", ".. .."], ["...", "* * *"]),
    ],
)
def test_built_in_rules_on_mines(name, good, bad):
    for rows in good + bad:
        assert rule_named(name).broken(parse_layout(rows.replace(" ", "\n"))).any() == (rows in bad)


@pytest.mark.parametrize(
    "lines, line, cause",
    [
        ("clue: count +", 3, "cannot read"),
        ("clue: cuont", 3, "'cuont' is not allowed"),
        ("clue: 9 ** 9 ** 9", 3, "not allowed"),
        ("clue: __import__('os').getpid()", 3, "not allowed"),
        ("clue: count / 2", 3, "not allowed"),
        ("clue: " + "(" * 500 + "1" + ")" * 500, 3, "nested"),
        ("clue: " + "-" * 500 + "1", 3, "nested"),
        ("clue: " + "1+" * 2000 + "1", 3, "2,000 characters"),
        ("clue: (1,) * 10000000000", 3, "at most 64 items"),
        ("clue: " + "*".join(["999999999"] * 9), 3, "a number is at most"),
        ("clue: 8 // count", 3, "no mine near, it divides by zero"),
        ("clue: max(runs)", 3, "cannot be worked out"),
        ("clue: ((1, 2), 3)", 3, "no number, tuple"),
        ("clue: inside(1,0)", 3, "only in a `forbid`"),
        ("clue: mine(count,0)", 3, "two fixed whole numbers"),
        ("clue: mine(9,0)", 3, "from -8 to 8"),
        ("clue: count + " + " + ".join(f"mine({x},2)" for x in range(6)), 3, "reads 14 cells"),
        ("clue: " + " + ".join(f"{1 << x} * mine({x},2)" for x in range(9)), 3, "different clues"),
        ("period: 12x12\nclue: x + y + count + " + " + ".join(f"mine({x},2)" for x in range(5)), 4, "steps"),
        ("clue: 1\nclue: 2", 4, "already stands on line 3"),
        ("forbids: 1", 3, "unknown key"),
        ("period: 0x1", 3, "a period has"),
        ("forbid: mine(0,0)\nforbid: not mine(0,0)\nforbid: count", 4, "no board can obey"),
        ("clue: -1\nforbid: mine(0,0)", 4, "no board can obey"),
    ],
)
def test_a_slip_gets_its_line_and_cause(lines, line, cause):
    with pytest.raises(MinesmithError, match=f"^my.rules:{line}: .*{cause}"):
        parse_rules(HEAD + lines, "my.rules")


@pytest.mark.parametrize(
    "rules, grid, cause",
    [
        ("wall", "knight", "does not fit the knight grid"),
        ("quad", "hex", "does not fit the hex grid"),
        ("liar+wall", None, "both say what a clue shows"),
        ("eyesight", None, "not supported"),
        ("S", None, "snake is not supported"),
        ("2D", None, "--grid deviation"),
        ("lair", None, "unknown rule"),
        ("lair.rules", None, "no such file"),
    ],
)
def test_a_name_that_gives_no_rule(rules, grid, cause):
    with pytest.raises(InputError, match=cause):
        rule_named(rules, grid)


def test_a_built_in_name_means_only_the_built_in_rule():
    with pytest.raises(InputError, match="choose another name"):
        rule_from("liar", ["format: 1\nname: liar\nclue: count + 1"], SQUARE)
    assert parse_rules("format: 1\nname: modulo\nclue: (count + 3) % 3") == rule_named("modulo")


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_user_s_file_travels_whole(tmp_path, saving):
    text = "Format: 1\nName: Twice  # a comment\nClue: 2 * COUNT\n"
    (tmp_path / "a.rules").write_bytes(SAVINGS[saving](text))
    rule = rule_named(f"quad+{tmp_path / 'a.rules'}")
    assert (rule.name, rule.weights((0, 0))) == ("twice+quad", (2,) * 8)
    assert rule == rule_from(rule.name, rule.sources, SQUARE) == pickle.loads(pickle.dumps(rule))


def test_slides_that_keep_a_rule_or_a_background():
    assert [rule_named("multiple").keeps(step) for step in ((1, 0), (1, 1), (2, 0))] == [False, True, True]
    assert [parse_background("*. .*").keeps(step) for step in ((1, 0), (1, 1))] == [False, True]


def test_steps_may_lead_one_way():
    grid = grid_named("2D")
    assert not grid.is_mutual and grid.reach == (1, 2)
    assert layout_fault(parse_board("1x3 deviation\nH\n1\n1"), parse_layout("*\n.\n.")) is None
    assert layout_fault(parse_board("1x2 deviation\n0\nH"), parse_layout(".\n*")) is None


@given(st.frozensets(st.integers(0, 12), min_size=1))
def test_sets_of_numbers_there_and_back(numbers):
    assert parse_numbers(numbers_text(numbers)) == numbers


@pytest.mark.parametrize("text", ["", "3-1", "1,,2", "a", "-1", "999"])
def test_no_set_of_numbers(text):
    with pytest.raises(InputError):
        parse_numbers(text)


def test_published_puzzles_have_their_solutions(shared):
    for path in shared.glob("data/puzzles/*.mine"):
        layout = parse_layout(path.with_suffix(".solution").read_text())
        assert layout_fault(read_board(path), layout) is None


def test_the_command_lists_the_rules_and_shows_each_by_a_board_that_obeys_it(cli):
    listed = cli("rules", "--json").json["rules"]
    assert {rule["name"] for rule in listed} == set(built_in_rules())
    for rule in listed:
        board = parse_board(cli("rules", rule["name"], "--json").json["example"])
        assert board.rule.name == rule["name"] and layout_fault(board, board.cells == FLAG) is None
        assert ("would break the rule" in cli("rules", rule["name"]).out) == (rule["on"] == "mines")
