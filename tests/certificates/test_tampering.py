"""Seeded changes to board, circuit and certificate: the checker accepts only what enumeration finds true.

For the long run: CHANGES=10000 pytest -s tests/certificates/test_tampering.py
"""

import contextlib
import os
import random
import re
from collections import Counter
from dataclasses import replace

import pytest
from certificate_truth import is_true
from forgery import forged
from handmade import conjunction, crossing

from minesmith.certificates.certify import certificate_files
from minesmith.certificates.writer import Unproved
from minesmith.checkers.certificate import judge
from minesmith.grids.grid_file import GRIDS
from minesmith.reductions.reduce import reduce
from minesmith.support.errors import LimitError
from minesmith.verifier.wording import Refusal

CHANGES = int(os.environ.get("CHANGES", 120))
SOURCES = [
    ("np", "(a | b) & ~a & ~b", "square"),
    ("np", "a | ~b", "tri"),
    ("count", "a ^ b", "hex"),
    ("pp", "a & b", "hex"),
    ("pspace", "exists y; random 1/3 x: y ^ x", "square"),
]


def texts_of(construction):
    return {name: data.decode() for name, data in certificate_files(construction, None, 9).items()}


def bend_number(chance, text, pattern=r"\d+"):
    match = chance.choice(list(re.finditer(pattern, text)) or [None])
    if match is None:
        return text
    old = int(match[0])
    new = chance.choice([old ^ 1, old ^ 1, old + 1, old - 1, old + 2, old - 2, 0, 1])
    return f"{text[: match.start()]}{new}{text[match.end() :]}"


def change_board(chance, files):
    header, body = files["board.mine"].split("\n", 1)
    if chance.random() < 0.1:
        header = bend_number(chance, header)
    else:
        place = chance.choice([match.start() for match in re.finditer(r"[^0\n]|0(?=[1-9])", body)] or [0])
        body = body[:place] + chance.choice("0123HF") + body[place + 1 :]
    files["board.mine"] = f"{header}\n{body}"


def change_circuit(chance, files):
    files["circuit.aag"] = bend_number(chance, files["circuit.aag"])


def change_certificate(chance, files):
    """Each kind of line is as likely to be hit as any other, so the few lines of the claim often are."""
    lines = files["certificate.txt"].splitlines()
    word = chance.choice(sorted({line.split()[0] for line in lines}))
    index = chance.choice([index for index, line in enumerate(lines) if line.split()[0] == word])
    line, other = lines[index], chance.choice(lines)
    goal, by, reason = line.partition(" by ")
    lines[index : index + 1] = chance.choice(
        [
            *[[bend_number(chance, goal) + by + reason]] * 4,
            [goal + by + bend_number(chance, reason)],
            [f"{line} {other.split()[-1]}"],
            [line.replace("exists", "random").replace("pp", "circuit").replace("cell", "wire")],
            [line, line],
            [other, line],
            [],
        ]
    )
    files["certificate.txt"] = "\n".join(lines) + "\n"


def negate_output_and_claim(chance, files):
    """A change to two files that is sometimes true: an output is negated, and so is what is said of it."""
    header, *lines = files["circuit.aag"].split("\n")
    output = max(index for index, line in enumerate(lines) if line.isdecimal())
    lines[output] = str(int(lines[output]) ^ 1)
    files["circuit.aag"] = "\n".join([header, *lines])
    files["certificate.txt"] = bend_number(
        chance, files["certificate.txt"], r"(?<=\ntie 0 )\d|(?<=\noutput 0 )\d+"
    )


def change_table_board(chance, files):
    header, *rows = (line.split() for line in files["board.mine"].splitlines())
    row = chance.choice(rows)
    row[chance.randrange(len(row))] = chance.choice(["H", "F", "-", "0", "1", "2", *chance.choice(rows)])
    files["board.mine"] = "".join(f"{' '.join(words)}\n" for words in (header, *rows))


def change_rule(chance, files):
    """A small board meets only the patterns with few mines, so those are the ones that are changed."""
    lines = files["rule.txt"].splitlines()
    sparse = [
        index for index, line in enumerate(lines) if "shows" in line and line.split()[0].count("1") <= 2
    ]
    others = [index for index, line in enumerate(lines) if index > 3 and line and "shows" not in line]
    index = chance.choice(chance.choice([sparse, others]))
    words = lines[index].split()
    changes = [
        words[:-1],
        [*words, chance.choice("012")],
        [bend_number(chance, lines[index])],
        [words[0][::-1], *words[1:]],
    ]
    lines[index : index + 1] = filter(None, [" ".join(chance.choice(changes))])
    files["rule.txt"] = "\n".join(lines) + "\n"


def accepts_rightly(files):
    """Whether the checker accepts these files. It must not if they are false."""
    accepted, text = judge({name: text.encode() for name, text in files.items()})
    assert not accepted or is_true(files), text
    return accepted


def test_no_change_gets_a_false_claim_accepted():
    chance, accepted = random.Random(0), 0
    built = [reduce(kind, source, grid=grid, effort=0) for kind, source, grid in SOURCES]
    originals = [*map(texts_of, [*built, conjunction(), crossing()])]
    changes = [change_board, change_circuit, change_certificate, change_certificate, negate_output_and_claim]
    for _ in range(CHANGES):
        files = dict(chance.choice(originals))
        while files in originals:
            for change in chance.sample(changes, chance.choice([1, 1, 1, 2, 3])):
                change(chance, files)
        accepted += accepts_rightly(files)
    print(f"{accepted} of {CHANGES} changed folders are accepted, and true")
    assert 0 < accepted < CHANGES / 2


def test_nor_does_a_certificate_written_for_a_forged_board():
    """The verifier is left out, so the writer does its best for claims that are mostly false."""
    chance, verdicts = random.Random(0), Counter()
    for _ in range(max(30, CHANGES // 10)):
        with contextlib.suppress(Refusal, Unproved, LimitError):
            files = texts_of(forged(chance, chance.choice(list(GRIDS.values()))))
            verdicts[accepts_rightly(files)] += 1
    print(verdicts)
    assert verdicts[True]


@pytest.mark.parametrize("rules", ["liar", "wall+triplet", "negation+horizontal"])
def test_nor_does_a_change_under_another_rule(rules):
    chance, originals, verdicts = random.Random(rules), [], Counter()
    while len(originals) < 2:
        with contextlib.suppress(Refusal, Unproved, LimitError):
            if accepts_rightly(files := texts_of(forged(chance, GRIDS["square"], rules))):
                originals.append(files)
    for _ in range(CHANGES // 4):
        files = dict(chance.choice(originals))
        chance.choice([change_table_board, change_rule, change_rule, change_certificate])(chance, files)
        verdicts[accepts_rightly(files)] += 1
    print(verdicts)
    assert verdicts[True] and verdicts[False]
    assert not is_true(originals[0] | {"board.mine": re.sub(r"x\d+ ", "x99 ", originals[0]["board.mine"])})


def test_the_judge_can_fail():
    right = reduce("pp", "a & b", effort=0)
    files = texts_of(right)
    assert is_true(files)
    assert not is_true(files | {"circuit.aag": texts_of(reduce("pp", "a | b", effort=0))["circuit.aag"]})
    assert not is_true(files | {"certificate.txt": files["certificate.txt"].replace("\nguard", "\nx")})
    assert not is_true(texts_of(replace(right, board=replace(right.board, mines=right.board.mines + 1))))
