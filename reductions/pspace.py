"""Best play is PSPACE-hard: a board whose win probability gives the value v of a stochastic formula.

- A chosen variable is a free wire. The player chooses it by guessing it, and survives half the time.
- A random variable is the XOR of shares, one behind a peek of each earlier choice, so it stays hidden
  until all of those are made.
- A free wire c is the last coin. `c and f` is shared among all e choices. If f holds, the player
  learns c; if not, must guess it.

    win = 2^-e * (1/2 + v/2)

The theorem is from M. de Bondt, "The computational complexity of Minesweeper" (arXiv 1204.4659);
the construction is this project's own.
"""

from collections.abc import Sequence

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import TRUE, chosen_output
from minesmith.circuits.formula import Formula
from minesmith.manifests.manifest import FreeWire, Options
from minesmith.reductions.design import Design
from minesmith.reductions.shares import FAIR, ShareWiring, Turn
from minesmith.support.errors import InputError

# The variables that the variants add: the choice t or s, and the coin w.
_EXTRA_CHOICE = Turn(None, None)
_EXTRA_COIN = Turn(None, FAIR)


def pspace_design(source: Formula, options: Options) -> Design:
    """The game of the formula, or of its rewrite by `options.predict` or `options.switch`."""
    circuit = source.circuit
    output, literal = chosen_output(circuit, options.output, options.fix)
    turns = _turns(source, options)
    wiring = ShareWiring(turns)
    builder = wiring.builder
    signals = {turn: wiring.signal(turn) for turn in turns}
    named = {turn.variable: signal for turn, signal in signals.items()}
    inputs = {name: int(options.fix[name]) if name in options.fix else named[name] for name in circuit.inputs}
    images = builder.include(circuit, list(inputs.values()))
    goal = f = images[literal]
    if options.predict:
        goal = builder.xor(f, signals[_EXTRA_CHOICE]) ^ 1
    if options.switch:
        coins = [signals[turn] for turn in turns if turn.probability is not None]
        goal = _switched(builder, signals[_EXTRA_CHOICE], f, coins)

    free_shares = [(wire.holder, share) for wire, share in wiring.wires.items() if "share" in wire.role]
    mask = builder.parity_of(share for wire, share in wiring.wires.items() if wire.role == "result share")
    last_share = builder.xor(mask, builder.and_(wiring.wires[FreeWire("coin")], goal))
    choices = [signals[turn] for turn in turns if turn.probability is None]
    peeks = [(TRUE if holder is None else choices[holder], share) for holder, share in free_shares]
    peeks.append((choices[-1] if choices else TRUE, last_share))
    return Design(
        kind="pspace",
        source=circuit,
        options=options,
        builder=builder,
        free_wires=tuple(wiring.wires),
        images=images,
        inputs=inputs,
        outputs={output: f},
        ties=tuple(wiring.ties),
        peeks=tuple(peeks),
        prefix=source.prefix,
        guesses=len(choices),
        # s is the first choice, so it guards the first peek.
        has_bets=options.switch,
    )


def _turns(source: Formula, options: Options) -> list[Turn]:
    """The prefix without its fixed variables, and with a variant's extra ones."""
    prefix = [one for one in source.prefix if one.variable not in options.fix]
    kinds = [one.kind for one in prefix]
    turns = [Turn(name, None if kind == "exists" else chance) for kind, name, chance in prefix]
    if options.predict and options.switch:
        raise InputError("--predict and --switch cannot be used together")
    if options.predict:
        chosen = kinds.count("exists")
        if any(kind != "random" for kind in kinds[chosen:]):
            raise InputError("--predict needs a prefix of `exists` variables followed by `random` ones")
        return [*turns[:chosen], _EXTRA_CHOICE, *turns[chosen:]]
    if options.switch:
        if "random" in kinds:
            raise InputError(
                f"--switch needs a QBF, but {prefix[kinds.index('random')].variable!r} is random"
            )
        return [_EXTRA_CHOICE, *turns, _EXTRA_COIN]
    return turns


def _switched(builder: Builder, s: int, f: int, coins: Sequence[int]) -> int:
    """With s = 0 the goal fails on one throw of the coins: worse than a true QBF, better than a false one."""
    return builder.or_(builder.and_(s, f), builder.and_(s ^ 1, builder.any_of(coins)))
