"""Factor a number with Minesweeper: fix a multiplier's outputs, then read a layout off the board.

python examples/factor.py 143
"""

import sys

from minesmith import circuit, decode, inputs, reduce, verify


def multiplier(bits):
    """Inputs p0... and q0..., and their product n0..., lowest bit first."""
    p, q = (inputs(*(f"{name}{i}" for i in range(bits))) for name in "pq")
    total = [0] * (2 * bits)
    for shift, factor_bit in enumerate(q):
        carry = 0
        for place, bit in enumerate(p, shift):
            term = bit & factor_bit
            half = total[place] ^ term
            total[place], carry = half ^ carry, total[place] & term | half & carry
        total[shift + bits] = carry
    return circuit({f"n{i}": bit for i, bit in enumerate(total)})


def factor(number):
    """Two factors above 1, or None for a prime."""
    # One bit fewer than the number has rules out 1 times itself.
    bits = number.bit_length() - 1
    fix = {f"n{i}": number >> i & 1 for i in range(2 * bits)}
    construction = reduce("np", multiplier(bits), fix=fix)
    print(f"a board of {construction.board.width} x {construction.board.height} cells")
    if not verify(construction):
        raise SystemExit("the board failed its proof")
    found = decode(construction)
    return found and tuple(sorted(sum(found.inputs[f"{name}{i}"] << i for i in range(bits)) for name in "pq"))


if __name__ == "__main__":
    wanted = int(sys.argv[1]) if sys.argv[1:] else 143
    if wanted < 4:
        raise SystemExit("give a number of at least 4")
    factors = factor(wanted)
    print(
        f"{wanted} = {factors[0]} x {factors[1]}"
        if factors
        else f"{wanted} is prime: the board has no layout"
    )
