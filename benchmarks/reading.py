"""Time the readers on very large files, and the logic optimiser on the ISCAS-85 circuits.

    python benchmarks/reading.py [--data DIR]

Times are CPU seconds. Each file is read in a process of its own, so that its peak memory shows.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from pathlib import Path

import numpy as np

from minesmith.circuits.circuit import Circuit, Gate
from minesmith.circuits.simplify.optimise import optimise
from minesmith.circuits.source import read_source
from minesmith.grids.board import Board
from minesmith.grids.board_file import read_board, write_board
from minesmith.grids.grid_file import SQUARE
from minesmith.grids.rule import COVERED
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest, Part, Shape
from minesmith.manifests.manifest_file import load, save

LINKS = 100_000
SIDE = 10_000
PARTS = 500_000


def write_chains(folder):
    """A chain of XOR gates, or as many clauses, in each format."""
    links = range(1, LINKS + 1)
    inputs = [f"x{link}" for link in links]
    texts = {
        "chain.bench": f"INPUT(n0)\nOUTPUT(n{LINKS})\n"
        + "".join(f"INPUT(x{i})\nn{i} = XOR(n{i - 1}, x{i})\n" for i in links),
        "chain.blif": f".model chain\n.inputs n0 {' '.join(inputs)}\n.outputs n{LINKS}\n"
        + "".join(f".names n{i - 1} x{i} n{i}\n01 1\n10 1\n" for i in links)
        + ".end\n",
        "chain.v": f"module chain(input n0, {', '.join(inputs)}, output n{LINKS});\n"
        + "".join(f"xor (n{i}, n{i - 1}, x{i});\n" for i in links)
        + "endmodule\n",
        "chain.aag": f"aag {LINKS + 2} 2 0 1 {LINKS}\n2\n4\n{2 * LINKS + 4}\n"
        + "".join(f"{2 * i + 4} {2 * i + 3} 2\n" for i in links),
        "chain.cnf": f"p cnf {LINKS + 2} {LINKS}\n" + "".join(f"{i} -{i + 1} {i + 2} 0\n" for i in links),
        "chain.expr": " ^ ".join(inputs),
    }
    for name, text in texts.items():
        (folder / name).write_text(text)


def write_boards(folder):
    cells = np.zeros((SIDE, SIDE), np.uint8)
    cells[::3, ::3] = COVERED
    board = Board(SQUARE, cells, 0)
    write_board(board, folder / "clean.mine.gz")
    netlist = Circuit(("a", "b"), tuple(Gate("and", 2, 2 * node + 4) for node in range(LINKS)), ())
    shape = Shape("part", ((0, 0),), ((0, 0),) * 3, ((0, 0, 0),), ((0, 0),), ((0,),))
    parts = tuple(Part(0, index % SIDE, index // SIDE, (2, 4, index % LINKS)) for index in range(PARTS))
    manifest = Manifest("count", SQUARE, {}, {}, netlist, netlist, (), (shape,), parts)
    save(Construction(board, manifest), folder / "clean.mine")
    (folder / "titled.mine").write_bytes(b"A title\n" + (folder / "clean.mine").read_bytes())


def measure(read, path):
    started = time.process_time()
    read(path)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{read.__name__:12} {path.name:14} {time.process_time() - started:5.1f} s {megabytes:5} MB")


def apart(function, *arguments):
    process = multiprocessing.get_context("spawn").Process(target=function, args=arguments)
    process.start()
    process.join()


def time_optimiser(path):
    circuit = read_source(path)
    started = time.process_time()
    result, _ = optimise(circuit, [literal for _, literal in circuit.outputs])
    seconds = time.process_time() - started
    print(
        f"optimise     {path.name:14} {seconds:5.1f} s  {len(circuit.gates):,} to {len(result.gates):,} gates"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, help="a folder that holds data/bench/c*.bench")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        apart(write_chains, folder)
        apart(write_boards, folder)
        for path in sorted(folder.glob("chain.*")):
            apart(measure, read_source, path)
        for path in sorted(folder.glob("*.mine*")):
            apart(measure, read_board, path)
        apart(measure, load, folder / "clean.mine")
        time_optimiser(folder / "chain.bench")
    for path in sorted(args.data.glob("data/bench/c*.bench")) if args.data else ():
        time_optimiser(path)


if __name__ == "__main__":
    main()
