"""Everyday commands, run in turn by this checkout and by another installation, such as the last release.

    python benchmarks/beside.py --data DIR OTHER [WORD...]

OTHER is that installation's `minesmith`, and DIR is as for area.py. With words, only the commands that hold
one are shown. Each figure is a ratio, this to the other, and the exit status is 1 if any is over 1.1.
Both programs read the other's boards, so that a smaller board does not hide slower code.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from timing import THIS, head, row, run

ALLOWED_RATIO = 1.1
BOARDS = {
    "small.mine": "reduce pp DIR/circuits/fulladder.bench --output s",
    "large.mine": "reduce count DIR/data/bench/c880.bench --effort 0",
}
COMMANDS = [
    "reduce count a&b -o out/b.mine",
    "reduce count DIR/circuits/fulladder.bench -o out/b.mine",
    "reduce count DIR/data/bench/c432.bench -o out/b.mine",
    "reduce np DIR/data/cnf/uf20-01.cnf -o out/b.mine",
    "reduce count DIR/data/bench/c17.bench --textbook -o out/b.mine",
    "verify small.mine",
    "verify large.mine",
    "certify large.mine -o out",
    "solve DIR/positions/expert_000.mine",
    "solve small.mine",
    "play small.mine",
    "generate expert --no-guess -o out/b.mine",
    "gadget check and",
    "gadget find splitter --grid hex -o out/splitter.gadget",
    "prove --grid hex",
    "prove -o out",
    "draw small.mine -o out/b.pdf",
    "draw large.mine -o out/b.svg",
    "draw large.mine -o out/b.html",
    "figures -o out",
]


def words_of(line, data):
    return [word.replace("DIR", str(data.resolve())) for word in line.split()]


def figures_of(program, words, folder):
    """CPU seconds, megabytes, and the bytes written."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    (folder / "out").mkdir()
    _, seconds, megabytes = run(program, *words, folder=folder)
    return seconds, megabytes, sum(file.stat().st_size for file in folder.glob("out/**/*") if file.is_file())


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("--runs", type=int, default=3, help="of each command; the best counts")
    parser.add_argument("other", type=Path, metavar="OTHER")
    parser.add_argument("words", nargs="*", metavar="WORD")
    args = parser.parse_args()
    programs, worst = (THIS, [args.other.resolve()]), 0
    with tempfile.TemporaryDirectory() as name:
        for board, line in BOARDS.items():
            run(programs[1], *words_of(line, args.data), "-o", board, folder=name)
        head("command", "seconds, other's", "time", "memory", "bytes written")
        for line in COMMANDS:
            if args.words and set(args.words).isdisjoint(line.split()):
                continue
            words = words_of(line, args.data)
            rounds = [[figures_of(one, words, Path(name)) for one in programs] for _ in range(args.runs)]
            ours, theirs = ([*map(min, zip(*runs, strict=True))] for runs in zip(*rounds, strict=True))
            ratios = [mine / other for mine, other in zip(ours, theirs, strict=True) if other]
            row(line, f"{ours[0]:.2f}, {theirs[0]:.2f}", *(f"{ratio:.2f}" for ratio in ratios))
            worst = max(worst, *ratios)
    return int(worst > ALLOWED_RATIO)


if __name__ == "__main__":
    raise SystemExit(main())
