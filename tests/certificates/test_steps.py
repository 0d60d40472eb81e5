"""The checker's one rule of proof, and the search for its cases, beside brute force."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from minesmith.certificates.cases import find_cases
from minesmith.checkers.certificate import BASE_ALLOWANCE, IS_ZERO, Reasoner, Sum, Table, renamed

VARIABLES = 4
LITERALS = st.integers(0, 2 * VARIABLES + 1)


@st.composite
def facts(draw):
    literals = draw(st.lists(LITERALS, min_size=1, max_size=4))
    if draw(st.booleans()):
        return Table(draw(st.integers(0, 2**2 ** len(literals) - 1))), literals
    low = draw(st.integers(-2, 2))
    weights = tuple(draw(st.integers(-2, 2)) for _ in literals)
    return Sum(weights, low, low + draw(st.integers(0, 2))), literals


def holds(fact, row):
    statement, literals = fact
    values = [(0, *row)[literal >> 1] ^ (literal & 1) for literal in literals]
    if isinstance(statement, Table):
        return statement.patterns >> sum(value << index for index, value in enumerate(values)) & 1
    total = sum(weight * value for weight, value in zip(statement.weights, values, strict=True))
    return statement.low <= total <= statement.high


@settings(max_examples=200)
@given(
    st.lists(facts(), max_size=3), facts(), st.lists(st.lists(LITERALS, min_size=1, max_size=2), max_size=3)
)
def test_a_goal_is_proved_just_if_it_follows(premises, goal, any_cases):
    rows = product((0, 1), repeat=VARIABLES)
    follows = all(holds(goal, row) for row in rows if all(holds(fact, row) for fact in premises))
    assert follows or not Reasoner([any_cases], BASE_ALLOWANCE).require(goal, premises, (0, 0))
    assumption = IS_ZERO, [0]
    found = find_cases(renamed([*premises, assumption, goal]))
    assert (found is not None) == follows
    if found:
        reasoner = Reasoner([list(map(list, cases)) for cases in found.cases], BASE_ALLOWANCE)
        assert reasoner.require(goal, [*(premises[index] for index in found.needed), assumption], (0, 1))
