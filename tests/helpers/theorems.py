"""Seeded random formulas, and what the theorems say of them, by plain recursion."""

from fractions import Fraction

from minesmith.circuits.circuit import Circuit, Gate
from minesmith.circuits.formula import Formula, Quantifier

HALF = Fraction(1, 2)


def random_circuit(chance, inputs):
    """A tree over all the inputs, some of them twice. Now and then f is a constant or ignores inputs."""
    names = tuple(f"v{index}" for index in range(inputs))
    pool = list(range(2, 2 * inputs + 2, 2)) or [0]
    pool += chance.choices(pool, k=chance.randint(0, 3))
    gates = []
    while len(pool) > 1:
        chance.shuffle(pool)
        left, right = (pool.pop() ^ chance.getrandbits(1) for _ in range(2))
        gates.append(Gate(chance.choice(["and", "and", "xor"]), left, right))
        pool.append(2 * (inputs + len(gates)))
    output = pool[0] if chance.random() < 0.9 else chance.randrange(pool[0] + 1)
    return Circuit(names, tuple(gates), (("f", output ^ chance.getrandbits(1)),))


def random_formula(chance, kinds):
    """Each kind is "exists", "forall" or a coin's probability."""
    circuit = random_circuit(chance, len(kinds))
    names = chance.sample(circuit.inputs, len(kinds))
    prefix = [
        Quantifier(kind, name) if isinstance(kind, str) else Quantifier("random", name, kind)
        for kind, name in zip(kinds, names, strict=True)
    ]
    return Formula(tuple(prefix), circuit)


def plain_value(formula, fix=None, wanted=1):
    def below(prefix, values):
        if not prefix:
            return Fraction(formula.circuit(values)["f"] == wanted)
        kind, name, probability = prefix[0]
        if name in values:
            return below(prefix[1:], values)
        zero, one = (below(prefix[1:], {**values, name: bit}) for bit in (0, 1))
        return max(zero, one) if kind == "exists" else (1 - probability) * zero + probability * one

    return below(formula.prefix, fix or {})


def chance_of_one(circuit, fix=None):
    return plain_value(Formula(tuple(Quantifier("random", name) for name in circuit.inputs), circuit), fix)


def pp_win(circuit, fix=None):
    ones = chance_of_one(circuit, fix)
    return max(ones, 1 - ones)


def pspace_win(formula, fix=None, predict=False, switch=False):
    kinds = [kind for kind, name, _ in formula.prefix if name not in (fix or {})]
    guesses, value = kinds.count("exists") + predict + switch, plain_value(formula, fix)
    if predict:
        value = max(value, plain_value(formula, fix, wanted=0))
    if switch and value < 1:
        return (1 - HALF ** (kinds.count("forall") + 2)) / 2**guesses
    return (1 + value) / 2 ** (guesses + 1)


def variants(kinds):
    """The options that a prefix takes."""
    yield {}
    if "forall" not in kinds and "exists" not in kinds[kinds.count("exists") :]:
        yield {"predict": True}
    if all(isinstance(kind, str) for kind in kinds):
        yield {"switch": True}
