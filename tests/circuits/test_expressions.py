import itertools
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesmith.circuits.readers.expression import parse_expression
from minesmith.circuits.relation import Relation, relation_from, relation_text
from minesmith.circuits.signals import circuit, inputs
from minesmith.support.errors import InputError

# Python binds these operators in the same order.
EXPRESSIONS = st.recursive(
    st.sampled_from("abcabc01"),
    lambda inner: st.one_of(
        st.builds("~{}".format, inner),
        st.builds("({})".format, inner),
        st.builds("{}{}{}".format, inner, st.sampled_from(["&", " ^ ", "|"]), inner),
    ),
)


def rows(names):
    return [dict(zip(names, row, strict=True)) for row in itertools.product((0, 1), repeat=len(names))]


def truth(text):
    parsed = parse_expression(f"(a|b|c|1) & ({text})")
    return [parsed(row)["f"] for row in rows("abc")]


@given(EXPRESSIONS)
@settings(max_examples=80)
def test_text_and_operators_agree_with_python(text):
    expected = [eval(text, dict(row)) & 1 for row in rows("abc")]
    assert truth(text) == expected
    signals = dict(zip("abc", inputs(*"abc"), strict=True))
    signals.update(zero=signals["a"] & 0, one=1 | signals["a"])
    built = circuit(f=eval(text.replace("0", "zero").replace("1", "one"), signals))
    assert [built(row)["f"] for row in rows("abc")] == expected


@pytest.mark.parametrize(
    "text, same",
    [
        ("a -> b -> c", "~a | ~b | c"),
        ("a | b -> c", "~(a | b) | c"),
        ("a<->b->c", "~(a ^ (~b | c))"),
        ("NOT a And b or c", "~a & b | c"),
        ("¬a ∧ b → c", "a | ~b | c"),
        ("!a && b || False", "~a & b"),
        ("one(a, b, c)", "(a ^ b ^ c) & ~(a & b)"),
    ],
)
def test_arrows_and_other_spellings(text, same):
    assert truth(text) == truth(same)


def test_inputs_stand_in_order_of_first_use():
    assert parse_expression("z & हिंदी | x[3] ^ Z & z & phone").inputs == ("z", "हिंदी", "x[3]", "Z", "phone")


def test_quantifiers():
    formula = parse_expression("Exists y, u; random 1/3 x; random .25 v w; ∀z: (y ^ x) | z | free")
    assert [(kind, variable) for kind, variable, _ in formula.prefix] == [
        ("exists", "free"),
        *(("exists", variable) for variable in "yu"),
        *(("random", variable) for variable in "xvw"),
        ("forall", "z"),
    ]
    assert [chance for kind, _, chance in formula.prefix if kind == "random"] == [Fraction(1, 3), 0.25, 0.25]
    assert parse_expression("random x: x").prefix[0].probability == Fraction(1, 2)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "empty"),
        ("a &", "1:4: expected a signal, found the end"),
        ("a b", "1:3: expected an operator"),
        ("(a & b", "1:1: .*never closed"),
        ("a)", "expected an operator"),
        ("(a, b)", "expected an operator"),
        ("a + b", r"write \| or \^"),
        ("a & b'", "write ~x"),
        ("a & 2", "'2' is not a name"),
        ("a = b", "expected an operator"),
        ("a & exists x: x", "go in front"),
        ("exists x; forall x: x", "quantified twice"),
        ("exists x x & y", "quantified twice"),
        ("exists x ~x", "expected ':'"),
        ("exists: x", "a variable to quantify"),
        ("random 3/2 x: x", "not a probability"),
        ("exists x:", "expected a signal"),
    ],
)
def test_faults(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_expression(text)


@pytest.mark.parametrize(
    "text, table",
    [
        ("c = a & b", "000 010 100 111"),
        ("a = b = c", "0 0 0, 1 1 1"),
        ("one(~a, b, c)", "0,0,0; 1,0,1; 1,1,0"),
        ("c = 1, a = ~b", "011\n101"),
        ("a = b", "000 001 110 111"),
        ("a | ~b | c", "000 001 011 100 101 110 111"),
        ("c = ~(a ^ b)", "001 010 100 111"),
        ("a = b | c", "000 101 110 111"),
        ("free", "000 001 010 011 100 101 110 111"),
    ],
)
def test_relations(text, table):
    assert relation_from(text, "abc") == relation_from(table, "abc")
    assert relation_text(relation_from(table)) == text


def test_unequal_ports():
    assert relation_from("b != a") == Relation(("a", "b"), ((0, 1), (1, 0)))


@pytest.mark.parametrize("text", ["c = a & z", "c =", "00 11", "", "a = b,", "c = (a = b)", "one(a, b"])
def test_faulty_relations(text):
    with pytest.raises(InputError):
        relation_from(text, "abc")


def test_every_small_relation_survives_as_text():
    for ports in ((), ("free",), ("x'", "and"), ("b", "a"), ("a", "b", "c")):
        every = list(itertools.product((0, 1), repeat=len(ports)))
        for chosen in itertools.product((0, 1), repeat=len(every)):
            relation = Relation(ports, tuple(itertools.compress(every, chosen)))
            assert relation_from(relation_text(relation), ports) == relation


@given(st.sets(st.tuples(*[st.integers(0, 1)] * 5), max_size=9))
@settings(max_examples=80)
def test_wider_relations_survive_as_text(chosen):
    relation = Relation(tuple("abcde"), tuple(chosen))
    assert relation_from(relation_text(relation), "abcde") == relation


def test_signals():
    a, b, unused = inputs("a", "b", "unused")
    built = circuit({"s[0]": b != a}, same=a == b, zero=0)
    assert built.inputs == ("a", "b", "unused")
    assert built(a=1, b=0, unused=0) == {"s[0]": 1, "same": 0, "zero": 0}
    with pytest.raises(TypeError, match="no truth value"):
        circuit(f=a and b)
    for wrong in (
        lambda: a & 2,
        lambda: circuit(a),
        circuit,
        lambda: inputs("a", "a"),
        lambda: circuit(f="a"),
    ):
        with pytest.raises(InputError):
            wrong()


def test_a_long_chain_of_signals():
    a, b = inputs("a", "b")
    chain = a
    for _ in range(4000):
        chain = chain & b ^ a
    assert len(circuit(f=chain).gates) == 8000
