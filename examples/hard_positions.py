"""Write a graded family of positions with known answers, to test a solver on.

    python examples/hard_positions.py DIR [GRADES]

Grade n asks whether n + 1 pigeons fit in n holes, and whether n do. The first is famously hard for
resolution, and so for SAT solvers. Each question gives an inference board and a solvable board, and the
answers in DIR/answers.json come from the theorems: nothing is solved here.
"""

import functools
import json
import sys
from itertools import combinations
from operator import and_, or_
from pathlib import Path

from minesmith import Circuit, circuit, inputs, reduce, save


def pigeonhole(pigeons: int, holes: int) -> Circuit:
    """Every pigeon has a hole, and no two share one."""
    sits = [[*inputs(*(f"p{pigeon}h{hole}" for hole in range(holes)))] for pigeon in range(pigeons)]
    housed = [functools.reduce(or_, row) for row in sits]
    apart = [~(one[hole] & other[hole]) for hole in range(holes) for one, other in combinations(sits, 2)]
    return circuit(f=functools.reduce(and_, housed + apart))


def write_family(folder: Path, grades: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    answers = {}
    for holes in range(1, grades + 1):
        for pigeons in (holes, holes + 1):
            formula, impossible = pigeonhole(pigeons, holes), pigeons > holes
            for kind, question in (("inference", "has_safe_cell"), ("solvable", "solvable")):
                built, name = reduce(kind, formula), f"{kind}-{pigeons}-in-{holes}.mine"
                save(built, folder / name)
                answers[name] = {"grade": holes, question: impossible}
                print(f"{name}: {built.board.width}x{built.board.height}, {question} = {impossible}")
    (folder / "answers.json").write_text(json.dumps(answers, indent=1) + "\n")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    write_family(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 5)
