import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit, Gate, all_ones, variable_tables
from minesmith.circuits.readers.expression import parse_expression
from minesmith.circuits.simplify.optimise import optimise
from minesmith.circuits.source import read_source


def random_circuit(seed, inputs, gates, reach):
    rng = random.Random(seed)

    def operand(node):
        anywhere = rng.random() < 0.3
        return rng.randrange(0 if anywhere else 2 * max(0, node - reach), 2 * node)

    nodes = range(inputs + 1, inputs + gates + 1)
    made = tuple(Gate(rng.choice(["and", "and", "xor"]), operand(node), operand(node)) for node in nodes)
    outputs = tuple((f"o{index}", operand(nodes.stop)) for index in range(rng.randint(1, 6)))
    return Circuit(tuple(f"x{index}" for index in range(inputs)), made, outputs)


def simplified(circuit, effort=1):
    return optimise(circuit, [literal for _, literal in circuit.outputs], effort)


def assert_images_agree(circuit, result, images, words, ones):
    old, new = circuit.simulate(words, ones), result.simulate(words, ones)
    assert len(images) == len(old)
    assert all(image is None or new[image] == value for image, value in zip(images, old, strict=True))
    assert result.outputs == tuple((name, images[literal]) for name, literal in circuit.outputs)


@given(st.builds(random_circuit, st.integers(), st.integers(0, 11), st.integers(0, 90), st.integers(3, 30)))
@settings(max_examples=120)
def test_every_image_equals_its_signal(circuit):
    sizes = [len(circuit.gates)]
    for effort in (0, 1):
        result, images = simplified(circuit, effort)
        count = len(circuit.inputs)
        assert_images_agree(circuit, result, images, variable_tables(count), all_ones(count))
        assert result.inputs == circuit.inputs
        assert images[: 2 * count + 2] == list(range(2 * count + 2))
        used = {literal >> 1 for gate in result.gates for literal in gate[1:]}
        used |= {literal >> 1 for _, literal in result.outputs}
        assert used >= set(range(result.first_gate, result.node_count))
        sizes.append(len(result.gates))
    assert sizes == sorted(sizes, reverse=True)


def test_results_repeat():
    circuit = random_circuit(1, 9, 200, 30)
    assert simplified(circuit) == simplified(circuit)


@pytest.mark.parametrize(
    "text, gates",
    [
        ("~(~(a & ~(a & b)) & ~(b & ~(a & b)))", 1),
        ("a & b | a & c | a & d", 3),
        ("a & b | a & c | b & c", 4),
        ("a & b & c | a & b & ~c | a & ~b", 0),
        ("(a | b) & (~a | b) & ~b", 0),
        ("(a | b | c) & (a | ~b | ~c) & (~a | b | ~c) & (~a | ~b | c)", 2),
    ],
)
def test_reaches_the_least_size(text, gates):
    assert len(simplified(parse_expression(text))[0].gates) == gates


def test_nine_nors_become_a_full_adder_of_five_gates():
    builder = Builder("abc")

    def nor(left, right):
        return builder.or_(left, right) ^ 1

    def half(left, right):
        neither = nor(left, right)
        return nor(nor(left, neither), nor(right, neither)), neither

    same, neither = half(2, 4)
    total, other = half(same, 6)
    adder = builder.build([("sum", total), ("carry", nor(neither, other))])
    assert [len(simplified(adder, effort)[0].gates) for effort in (0, 1)] == [9, 5]


def test_a_circuit_that_cannot_shrink_is_left_alone():
    circuit = parse_expression("a & b & c & d | e ^ f ^ g")
    assert simplified(circuit)[0] == circuit


@pytest.mark.parametrize("operator", ["&", "^"])
def test_long_chains_keep_their_links(operator):
    terms = [f"(x{index // 2} | y{index})" for index in range(60)]
    circuit = parse_expression(operator.join(terms))
    assert None not in simplified(circuit)[1]


def test_matched_signals_stay_near_each_other():
    """Collapsing all of this to a function of three inputs would leave one proof over 3,000 gates."""
    builder, rng = Builder("abc"), random.Random(1)
    chain = 2
    for _ in range(1000):
        chain = builder.xor(builder.and_(builder.xor(chain, 2), rng.choice([4, 6])), chain ^ rng.randrange(2))
    circuit = builder.build([("f", chain)])
    _, images = simplified(circuit)
    matched = [node for node in range(circuit.node_count) if images[2 * node] is not None]
    assert max(later - earlier for earlier, later in zip(matched, matched[1:], strict=False)) < 200


@pytest.mark.parametrize("name, most", [("c432", 130), ("c1908", 215)])
def test_public_circuits_shrink(shared, name, most):
    circuit = read_source(shared / f"data/bench/{name}.bench")
    result, images = simplified(circuit)
    rng = random.Random(0)
    assert_images_agree(
        circuit, result, images, [rng.getrandbits(1 << 14) for _ in circuit.inputs], all_ones(14)
    )
    assert len(result.gates) <= most
