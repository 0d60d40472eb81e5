"""The readers against the files that Yosys and ABC really write."""

import itertools
import random
import re
import shlex
import shutil
import subprocess

import pytest

from minesmith.circuits.readers.gates import YOSYS_CELLS
from minesmith.circuits.source import read_source
from minesmith.support.errors import InputError

ABC = shutil.which("berkeley-abc") or shutil.which("yosys-abc")
pytestmark = pytest.mark.skipif(not (shutil.which("yosys") and ABC), reason="needs yosys and berkeley-abc")

DESIGN = """
module add(input a, b, c, output s, carry, spare); assign {carry, s} = a + b + c; endmodule
module top(input [1:0] p, q, input s, output [2:0] y, output m, one);
  wire c;
  add low(p[0], q[0], 1'b0, y[0], c, ), high(p[1], q[1], c, y[1], y[2], );
  assign m = s ? p[0] : q[1], one = 1;
endmodule
"""
# Each file is written by the commands beside it, which run in this order.
BY_YOSYS = {
    "nested.blif": "synth -auto-top; write_blif",
    "nested.v": "write_verilog",
    "nested_cells.v": "write_verilog -noexpr",
    "flat.blif": "flatten; opt_clean; write_blif",
    "cells.blif": "write_blif -icells -conn -impltf -attr -cname",
    "gates.blif": "write_blif -icells -gates",
    "flat.v": "write_verilog",
    "cmos.v": "abc -g cmos4; write_verilog -noexpr",
    "yosys.aag": "aigmap; write_aiger -ascii -symbols",
    "yosys.aig": "write_aiger -symbols",
    "design.json": "write_json",
    "design.txt": "write_rtlil",
}
BY_ABC = {
    "tables.bench": "write_bench",
    "abc.v": "write_verilog",
    "abc.bench": "strash; write_bench -l",
    "abc.blif": "write_blif",
    "abc.aig": "write_aiger -s",
    "extended.aig": "&get -n; &if -K 4; &w",
    "compact.aig": "write_aiger -c",
    "design.eqn": "write_eqn",
}
FOREIGN = {"design.json": "Yosys JSON", "design.txt": "RTLIL", "compact.aig": "compact", "design.eqn": "EQN"}


def run(folder, *command):
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def script(files):
    return "; ".join(f"{commands} {name}" for name, commands in files.items())


def follow_the_advice(path):
    """The circuit that comes of running the command which the file's refusal recommends."""
    with pytest.raises(InputError) as refusal:
        read_source(path)
    run(path.parent, *shlex.split(re.search("yosys -p .*", refusal.value.cause)[0]))
    return read_source(path.parent / "design.blif")


def assert_is_the_design(circuit):
    for p, q, s in itertools.product(range(4), range(4), range(2)):
        outputs = circuit({"p[0]": p & 1, "p[1]": p >> 1, "q[0]": q & 1, "q[1]": q >> 1, "s": s})
        total = {f"y[{bit}]": (p + q) >> bit & 1 for bit in range(3)}
        assert outputs == {**total, "m": p & 1 if s else q >> 1, "one": 1}


def test_what_the_tools_write(tmp_path):
    (tmp_path / "design.v").write_text(DESIGN)
    assert_is_the_design(follow_the_advice(tmp_path / "design.v"))
    run(tmp_path, "yosys", "-p", script(BY_YOSYS), "design.v")
    run(tmp_path, ABC, "-q", f"read design.blif; {script(BY_ABC)}")
    for name in [*BY_YOSYS, *BY_ABC]:
        if name in FOREIGN:
            with pytest.raises(InputError, match=f"this is .*{FOREIGN[name]}"):
                read_source(tmp_path / name)
        else:
            assert_is_the_design(read_source(tmp_path / name))


def test_the_advice_for_library_cells_mends_the_file(tmp_path):
    (tmp_path / "cells.lib").write_text(
        "library(l) { cell(NAND) { pin(A) { direction: input; } pin(B) { direction: input; }\n"
        'pin(Y) { direction: output; function: "!(A&B)"; } } }\n'
    )
    (tmp_path / "m.v").write_text("module m(input p, q, output y); NAND g(.Y(y), .A(p), .B(q)); endmodule")
    circuit = follow_the_advice(tmp_path / "m.v")
    assert [circuit(p=p, q=q)["y"] for p in (0, 1) for q in (0, 1)] == [1, 1, 1, 0]


def test_built_in_cells_mean_what_they_do_in_yosys(tmp_path):
    ports = sorted({port for inputs, _ in YOSYS_CELLS.values() for port in inputs})
    uses = "".join(
        f"\\{name} g{index}({''.join(f'.{port}({port}), ' for port in inputs)}.Y(y[{index}]));\n"
        for index, (name, (inputs, _)) in enumerate(YOSYS_CELLS.items())
    )
    header = f"module m(input {', '.join(ports)}, output [{len(YOSYS_CELLS) - 1}:0] y);\n"
    (tmp_path / "m.v").write_text(f"{header}{uses}endmodule\n")
    commands = "read_verilog +/simcells.v; hierarchy -top m; flatten; techmap; write_blif m.blif"
    run(tmp_path, "yosys", "-p", commands, "m.v")
    ours, theirs = read_source(tmp_path / "m.v"), read_source(tmp_path / "m.blif")
    chance = random.Random(1)
    for _ in range(200):
        values = {port: chance.getrandbits(1) for port in ports}
        assert ours(values) == theirs(values)
