import io
import itertools
import random
import re
from fractions import Fraction

import networkx
import pytest
from hypothesis import given, settings
from mangling import SAVINGS, damaged

from minesmith.circuits.circuit import all_ones, variable_tables
from minesmith.circuits.formula import Formula
from minesmith.circuits.source import parse_source, read_source
from minesmith.support.errors import InputError, LimitError, MinesmithError

# Each computes y = (a and not b) or c.
SAMPLES = {
    "t.cnf": "c note\np cnf 3 2\n1 3 0\n-2 3 0\n",
    "t.bench": "INPUT(α)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\ny = OR(t, c)\nn = NOT(b)\nt = AND(α, n)\n",
    "t.blif": ".model top\n.inputs α b \\\nc\n.outputs y\n.subckt half p=α q=b r=t\n"
    ".names t c y\n00 0\n.end\n.model half\n.inputs p q\n.outputs r\n.names p q r\n10 1\n.end\n",
    "t.aag": "aag 5 3 0 1 2\n2\n4\n6\n11\n10 9 7\n8 2 5\ni0 α\no0 y\nc\nnote\n",
    "t.v": "module top(y, α, b, c);\ninput α, b, c;\noutput y;\nwire [1:0] t;\n"
    "half h(.p(α), .q(b), .r(t[0]));\nor (y, t[0], c); // last\nendmodule\n"
    "module half(input p, q, output r);\nassign r = q ? 1'b0 : p;\nendmodule\n",
    "t.txt": "α and not b\n  | c\n",
}
BINARY = b"aig 5 3 0 1 2\n11\n\x03\x03\x01\x02i0 a\n"
EXPECTED = [0b11110010]
KEYWORDS = (
    r"\b(p cnf|input|output|or|not|and|model|inputs|outputs|subckt|names|end|aag|(end)?module|wire|assign)\b"
)


def read(text, name="t"):
    return parse_source(text if isinstance(text, bytes) else text.encode(), name)


def tables(circuit):
    values = circuit.simulate(variable_tables(len(circuit.inputs)), all_ones(len(circuit.inputs)))
    return [values[literal] for _, literal in circuit.outputs]


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", SAMPLES)
def test_however_saved_and_named(tmp_path, caplog, name, saving):
    for path in (tmp_path / name, tmp_path / name.upper(), tmp_path / "unnamed", tmp_path / "misnamed.cnf"):
        if (name, path.stem) != ("t.txt", "misnamed"):
            path.write_bytes(SAVINGS[saving](SAMPLES[name]))
            assert tables(read_source(path)) == EXPECTED
    assert not caplog.text


@pytest.mark.parametrize("name", SAMPLES)
def test_keywords_in_any_case(name):
    assert read(re.sub(KEYWORDS, lambda word: word[0].title(), SAMPLES[name], flags=re.I)) == read(
        SAMPLES[name]
    )


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(BINARY)))
    circuit = read_source("-")
    assert (circuit.inputs, tables(circuit)) == (("a", "i1", "i2"), EXPECTED)


@pytest.mark.parametrize(
    "name", ["adder.bench", "dir/adder", "adder", "c17", "my adder (1).v", "~/a", "a-b", "R&D.cnf"]
)
def test_a_mistyped_file_is_no_variable(name):
    with pytest.raises(InputError, match="no such file"):
        read_source(name)


@pytest.mark.parametrize("text", ["a", "x1", "(adder)", "~adder", "α", "a" * 5000 + "&1"], ids=len)
def test_a_lone_variable(text):
    assert len(read_source(text).inputs) == 1


@pytest.mark.parametrize(
    "text, models, warning",
    [
        ("p cnf 2  2 \n 1 2 0\n-1 -2 0\n%\n0\n\n", 2, ""),
        ("p cnf 2 2\n1 2 0\n0\n", 0, ""),
        ("p cnf 2 2\n1 0\n-1 0\n", 0, ""),
        ("p cnf 3 3\n1 2\n3 0 c why\n-1 0 -2 0\n", 1, ""),
        ("p cnf 3 0\n", 8, ""),
        ("% title\np cnf 2 1\n+1 -1 1 0\n", 4, ""),
        ("1 2 0\n-1 0\n", 1, "no `p cnf`"),
        ("p cnf 1 1\n1 2 0\n", 3, "2 is used"),
        ("p cnf 2 1\n1 2 0\n-1 0\n", 1, "there are 2"),
        ("p cnf 2 2\n1 2 0\n-1\n", 1, "closing 0"),
        ("p cnf 2 2\n1\n2 0\n-1\n", 1, "closing 0"),
        ("p cnf 2 2\n1 2\n-1 0\n", 1, "closing 0"),
        ("p cnf 3 2\nx1 -2 0\n1 3 0\n", 3, ""),
        ("p cnf 3 1\nX 1 2\n3 0\n-1 0\n", 2, ""),
        ("x -1 2 0\np cnf 3 1\n1 3 0\n", 3, ""),
        ("p cnf 2 1\nx 0\n", 0, ""),
        ("p cnf 2 1\nx1 1 2 0\n", 2, ""),
        ("x1 2 0\n", 2, "no `p cnf`"),
        ("p cnf 2 1\nc p show 1 0\n1 2 0", 3, "t:2: warning: ignoring `c p show`: the count is neither"),
        ("c ind 1 0\np cnf 2 1\n1 2 0", 3, "t:1: warning: ignoring `c ind`"),
        ("p cnf 2 1\n1 2 0\nc p weight -1 1e-3 0", 3, "t:3: warning: ignoring `c p weight`"),
        ("p cnf 2 1\nw 1 0.3\n1 2 0", 3, "neither projected nor weighted"),
        ("c index of 3 files\np cnf 2 1\n1 2 0", 3, ""),
    ],
)
def test_dimacs(text, models, warning, caplog):
    assert tables(read(text))[0].bit_count() == models
    assert warning in caplog.text and bool(warning) == bool(caplog.text)


def test_a_cnf_that_is_cut_off_anywhere_is_refused():
    text = "p cnf 12 3\na 1 0\n1 -12\n0\n2 3 0\n-10 11 0"
    assert isinstance(read(text), Formula)
    for length in range(len(text)):
        with pytest.raises(InputError):
            read(text[:length], "t.qdimacs")


def test_quantifier_lines():
    formula = read("p cnf 5 1\nr 0.670 2 0 \nA 1 0\t\ne 4\n5 0\n1 2 0\n")
    half = Fraction(1, 2)
    assert formula.prefix == (
        ("exists", "3", half),
        ("random", "2", Fraction(67, 100)),
        ("forall", "1", half),
        ("exists", "4", half),
        ("exists", "5", half),
    )
    assert isinstance(read("p cnf 0 0", "t.qdimacs.gz"), Formula)


@pytest.mark.parametrize(
    "text, expected",
    [
        (
            "INPUT(a, b)\nOUTPUT(a)\nOUTPUT(y)\nOUTPUT(z)\ny = xnor(a,\n b);\nz = vdd",
            [0b1010, 0b1001, 0b1111],
        ),
        ("INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\ny = LUT 0x2d (a, b, c)", [0x2D]),
        ("INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\ny = MUX(c, a, b)", [0b11001010]),
        (".inputs a\n.outputs p q r s\n.names p\n.names q\n 1\n.names r\n0\n.conn a s\n.end", [0, 3, 0, 2]),
        (".model m\n.inputs a b\n.outputs y\n.area 4\n.names a b y\n1 - 0\n-1 0\n.exdc\n.names y\n.end", [1]),
        (".inputs a\n.outputs y\n.names u t\n1 1\n.names t a s\n11 1\n.names a y\n0 1\n.end", [1]),
        (".inputs a b c\n.outputs y\n.gate $_OAI3_ A=a B=b C=c Y=y\n.end", [0b00011111]),
        (".inputs a b c\n.outputs y\n.gate $_AOI4_ A=a B=b C=c D=a Y=y\n.end", [0b01010111]),
        (".inputs a b c\n.outputs y\n.gate $_NMUX_ A=a B=b S=c Y=y\n.end", [0b00110101]),
        (".inputs a b\n.outputs y\n.gate $_ORNOT_ A=a B=b Y=y\n.end", [0b1011]),
        (".inputs s t\n.outputs y\n.gate $_MUX4_ A=$false B=$true C=$false D=s S=s T=t Y=y\n.end", [0b1010]),
        (".inputs a\n.outputs y\n.gate $_ANDNOT_ A=$true B=a Y=y\n.end", [1]),
        ("module m(input a, output y); wire [2:0] t = {2'bx1, a}; assign y = t[1] ^ t[0]; endmodule", [1]),
        ("module m(input a, output y); \\$_NOT_ g(a, y); endmodule", [1]),
        (b"aig 1 1 0 1 0\n3\ncm\0\0\0\1\n\xff", [1]),
        ("aag 1 1 0 3 0\n2\n0\n1\n3\n", [0, 3, 1]),
        ("aag 1 1 0 0 0 1\n2\n3\n", [1]),
        (
            "module m(y, c, a, b); input a, b, c; output y; nand (y, w, c); xor g(w, a, b, c); endmodule",
            [0x7D],
        ),
        ("module m(input a, output y, z); not #(1, 2) (w, v, a), g(y, w); buf (z, v); endmodule", [2, 1]),
        ("module m(input [1:0] a, output [0:1] y); assign y = a; endmodule", [0b1010, 0b1100]),
        (
            "`timescale 1ns/1ps\n(* top *) module m(input \\a[0] , output y); supply1 s;"
            " wire y = s ^ \\a[0] ; endmodule",
            [1],
        ),
        (
            "module AND(input a, output y); not (y, a); endmodule\n"
            "module m(input a, output y); AND g(a, y); endmodule",
            [1],
        ),
        # An instance's output may feed its own input, where no bit depends on itself.
        (
            "module m(input a, output y); n g({t, a}, {y, t}); endmodule\n"
            "module n(input [1:0] i, output [1:0] o); assign o = ~i; endmodule",
            [2],
        ),
    ],
)
def test_netlists(text, expected):
    assert tables(read(text)) == expected


@pytest.mark.parametrize(
    "text, function",
    [
        ("~s", lambda a, b, s: ~s),
        ("a ~^ b", lambda a, b, s: ~(a ^ b)),
        ("a | b ^ a & s", lambda a, b, s: a | b ^ a & s),
        ("s ? a : b[0] ? 3'd5 : 'hA", lambda a, b, s: a if s else 5 if b & 1 else 10),
        ("s ? b ? 1 : 2 : 3", lambda a, b, s: (1 if b else 2) if s else 3),
        ("{a[0], {2{s}}, !b}", lambda a, b, s: (a & 1) * 8 + s * 6 + (not b)),
        ("{&a, ~|b, ^a, a != b}", lambda a, b, s: (a == 3) * 8 + (b == 0) * 4 + (a in (1, 2)) * 2 + (a != b)),
        ("a && b || s", lambda a, b, s: bool(a and b or s)),
        ("{~a == 0, ~a == 2'b00}", lambda a, b, s: a == 3),
    ],
)
def test_verilog_expressions(text, function):
    circuit = read(f"module m(input [1:0] a, b, input s, output [3:0] y); assign y = {text}; endmodule")
    for a, b, s in itertools.product(range(4), range(4), range(2)):
        outputs = circuit({"a[0]": a & 1, "a[1]": a >> 1, "b[0]": b & 1, "b[1]": b >> 1, "s": s})
        assert sum(outputs[f"y[{bit}]"] << bit for bit in range(4)) == function(a, b, s) & 15


def test_qcir():
    text = (
        "A title\n#QCIR-G14 9\nFORALL(f, 2)\nfree(c)\noutput(-g)\n"
        "g = ite(f, -2,\n h) # why\nh = or(k, z)\nk = xor(t, - c)\nt = and()\nz = or()\n"
    )
    formula = read(text)
    assert [quantifier[:2] for quantifier in formula.prefix] == [
        ("exists", "c"),
        ("forall", "f"),
        ("forall", "2"),
    ]
    for f, two, c in itertools.product((0, 1), repeat=3):
        assert formula.circuit({"f": f, "2": two, "c": c}) == {"f": two if f else 1 - c}


@pytest.mark.parametrize(
    "name, text, title",
    [
        ("t.wcnf", "5 1 2 0\n", "WCNF"),
        ("t.WCNF.gz", "5 1 2 0\n", "WCNF"),
        ("t.cnf", "h 1 2 0\n5 1 0\n", "WCNF"),
        ("t", "p wcnf 2 1\n5 1 0", "WCNF"),
        ("t", "p dnf 2 1\n1 2 0", "DNF"),
        ("t", "p knf 2 1\nk 1 1 2 0", "KNF"),
        ("t", "p cnf 2 1\na 1 0\nd 2 1 0\n1 2 0", "DQDIMACS"),
        ("t", "* #variable= 1 #constraint= 1\n+1 x1 >= 1;", "OPB"),
        ("t", "(declare-const p Bool)\n(assert p)", "SMT-LIB"),
        ("t", ".i 1\n.o 1\n1 1\n.e", "PLA"),
        ("t.vhd", "library ieee;\nuse ieee.all;", "VHDL"),
    ],
)
def test_known_formats_are_refused_by_name(name, text, title):
    with pytest.raises(InputError, match=f"this is {title}"):
        read(text, name)


def test_the_graph_of_a_circuit_computes_it():
    source = read("INPUT(a, b, c)\nOUTPUT(y, k, a)\ny = XOR(t, c)\nt = OR(a, b)\nk = vdd")
    graph = source.to_networkx()
    for bits in itertools.product((0, 1), repeat=3):
        given, values = dict(zip("abc", bits, strict=True)), {}
        for node in networkx.topological_sort(graph):
            kind, name = graph.nodes[node]["kind"], graph.nodes[node].get("name")
            operands = [values[tail] ^ negated for tail, _, negated in graph.in_edges(node, data="negated")]
            values[node] = (
                given[name] if kind == "input" else all(operands) if kind == "and" else sum(operands) % 2
            )
        outputs = {
            data["name"]: values[node] for node, data in graph.nodes.items() if data["kind"] == "output"
        }
        assert outputs == source(given)


BENCH = "INPUT(a)\nOUTPUT(y)\n"
BLIF = ".model m\n.inputs a\n.outputs y\n"
VERILOG = "module m(input a, output y);\n"


@pytest.mark.parametrize(
    "text, line, cause",
    [
        (" \n", 1, "empty"),
        (b"ab\n\0\1", 2, "not a text file"),
        ("a &\n& b", 2, "expected a signal"),
        ("p cnf 2 3\n1 2 0\n-1", 3, "truncated"),
        ("p cnf 2 3\n", 1, "truncated"),
        ("p cnf 2 3\n1 2 0\n-1 0\n", 3, "gives 3 clauses, but there are 2: is the file truncated"),
        ("p cnf 2 2\nx1 2 0\nx1 0\n-1 0\n", 4, "gives 2 clauses, but there are 3"),
        ("p cnf 2 2\n1 2 0\n-1", 3, "no closing 0: is the file truncated"),
        (VERILOG + "\\$_NOT_ g(a, y, .A(a));\nendmodule", 2, "'A' is connected twice"),
        ("p cnf 2 1\n1 2 0\n0\n", 3, "lone 0"),
        ("p cnf 2 1\n1 x 0", 2, "expected a literal"),
        ("p cnf 2\n1 0", 1, "expected `p cnf"),
        ("p cnf 2 1\n1\nx1 2 0\n2 0", 4, "before an XOR clause"),
        ("p cnf 2 2\nx1 0 2 0", 2, "a line of its own"),
        ("k 1 1 2 0\np cnf 2 1\n2 0", 1, "before"),
        ("exists(a)\noutput(g)\ng = and(a, b)", 3, "'b' is undefined"),
        ("exists(a)\nforall(a)\noutput(a)", 2, "quantified twice"),
        ("exists(a)\noutput(a)\noutput(-a)", 3, "one output"),
        ("exists(a)\noutput(g)\ng = ite(a, a)", 3, "expected"),
        ("#QCIR-G14\noutput(g)\ng = forall(a; a)", 3, "non-prenex"),
        (BLIF + ".names a u t\n11 1\n.names t y\n1 1\n.end", 4, "'u' is undefined"),
        (BLIF + ".subckt $_AND_ A=a Y=y\n.end", 4, "port B of .* is undefined"),
        (BLIF + ".subckt $_NOT_ A=a Z=y\n.end", 4, "no port 'Z'"),
        (BLIF + ".subckt $_FF_ D=a Q=y\n.end", 4, "first latch is 'y'"),
        (VERILOG + "NOR g(.A(a), .B(a), .Y(y));\nendmodule", 2, "'NOR' is undefined.*read_liberty"),
        ("p cnf 2 1\n1 0\np cnf 2 1", 3, "second"),
        ("1 0\np cnf 2 1\n2 0", 1, "before"),
        ("p cnf 2 1\ne 1 0\na 1 0\n1 0", 3, "quantified twice"),
        ("p cnf 2 1\n1 0\ne 1 0", 3, "after the first clause"),
        ("p cnf 2 1\nr 1.5 1 0\n1 0", 2, "not a probability"),
        ("p cnf 2 1\nr 1/0 1 0\n1 0", 2, "not a probability"),
        (BENCH + "y = AND(a, t)\nt = NOT(y)", 4, "loop runs through 'y', 't'"),
        (BENCH + "y = AND(a, A)", 3, "'A' is undefined"),
        (BENCH, 2, "'y' is undefined"),
        (BENCH + "y = NOT(a)\ny = BUF(a)", 4, "driven twice: first on line 3"),
        (BENCH + "a = NOT(y)", 3, "driven twice"),
        (BENCH + "y = NOT(a, a)", 3, "takes 1"),
        (BENCH + "y = AND()", 3, "at least 1"),
        (BENCH + "y = AMD(a, a)", 3, "unknown gate"),
        (BENCH + "y = AND(a, a", 3, "expected"),
        (BENCH + "q = DFF(y)\ny = DFF(a)", 3, "first latch is 'q'"),
        ("OUTPT(y)\nINPUT(a)", 1, "expected"),
        ("INPUT(a)", 1, "no output"),
        (BLIF + ".latch a q re clock 2", 4, "first latch is 'q'"),
        (BLIF + ".subckt $_DFF_P_ C=a Q=y D=a\n.end", 4, "first latch is 'y'"),
        (BLIF + ".names a y\n11 1\n.end", 5, "expected 1 of"),
        (BLIF + ".names a y\n1 1\n0 0\n.end", 6, "both 0 and 1"),
        (BLIF + ".names a y", 4, "truncated"),
        (BLIF + ".names y y\n1 1\n.end", 4, "loop"),
        (BLIF + ".subckt m a=a y=y\n.end", 4, "contains itself"),
        (BLIF + ".gate nand2 a=a y=y\n.end", 4, "'nand2' is undefined"),
        (BLIF + ".subckt n z=y\n.end\n.model n\n.end", 4, "no port 'z'"),
        (BLIF + ".subckt n z=y\n.end\n.model n\n.outputs z\n.blackbox\n.end", 4, "'n' is undefined"),
        ("aag 2 1 1 1 0\n2\n4 2\n4\nl0 state", 3, "first latch is 'state'"),
        ("aag 3 2 0 1 1\n2\n4\n6\n", 4, "truncated"),
        ("aag 3 1 0 1 1\n2\n6\n6 2 4\n", 4, "'literal 4' is undefined"),
        ("aag 2 1 0 1 1\n2\n4\n4 2 5\n", 4, "loop"),
        ("aag 2 1 0 1 1\n2\n2\n2 0 1\n", 4, "driven twice"),
        ("aag 3 1 0 1 0\n2\n2\n4 2 2\n", 4, "counts are met"),
        ("aag 1 1 0 1 0 0 1\n2\n2\n3\n", 1, "constraints"),
        (BINARY[:19], 2, "truncated"),
        (BINARY.replace(b"\x01", b"\x7f"), 2, "damaged"),
        (VERILOG + "always @(*) y = a;\nendmodule", 2, "behavioural.*yosys -p .*write_blif"),
        (VERILOG + "assign y = a + a;\nendmodule", 2, "behavioural.*yosys"),
        (VERILOG + "always @(posedge a)\n if (a) q[0] <= a;\nendmodule", 3, "first latch is 'q'"),
        (VERILOG + "DFFX1 state(.Q(y));\nendmodule", 2, "first latch is 'state'"),
        (VERILOG + "not (y, a);", 2, "truncated"),
        (VERILOG + "not (y, a); /* and", 2, "never closed"),
        (VERILOG + "assign y = a;\nassign y = 0;\nendmodule", 3, "driven twice"),
        (VERILOG + "assign y = ~y;\nendmodule", 2, "loop runs through 'y'"),
        (VERILOG + "assign y = 1'bx;\nendmodule", 2, "x or z bit"),
        (VERILOG + "wire [3:0] t = 4'bx1;\nassign y = t[3];\nendmodule", 2, "x or z bit"),
        (VERILOG + "assign y = 1'b2;\nendmodule", 2, "unsigned constant"),
        (VERILOG + "wire [1:0] t;\nassign y = t[2];\nendmodule", 3, "no such part"),
        (VERILOG + "wire [1:0] t;\nand (y, t, a);\nendmodule", 3, "one bit"),
        (VERILOG + "wire [1:0] t = a;\nassign y = \\t[0] ;\nendmodule", 3, "names both"),
        (VERILOG + "assign ~y = a;\nendmodule", 2, "named signal"),
        ("module m(a, y);\noutput y;\nendmodule", 1, "neither input nor output"),
    ],
)
def test_faults_have_file_line_and_cause(text, line, cause):
    with pytest.raises(InputError, match=f"^t:{line}:.*{cause}"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "p cnf 1000000000 1\n1 0",
        "p cnf 1 1\n99999999999 0",
        "p cnf 1 1\nr 0." + "3" * 5000 + " 1 0\n1 0",
        "aig 999999999 999999999 0 0 0\n",
        VERILOG + "wire [999999999:0] t;",
        VERILOG + "assign y = {99999{{99999{a}}}};",
        "(" * 100_001 + "a" + ")" * 100_001,
        "".join(f".model m{i}\n.inputs a\n" + f".subckt m{i + 1} a=a\n" * 2 * (i < 99) for i in range(100)),
    ],
    ids=lambda text: text[:20],
)
def test_limits(text):
    with pytest.raises(LimitError, match="limit of"):
        read(text)


def test_a_long_chain_is_no_nesting():
    links = list(zip(range(4000, 0, -1), "ab" * 2000, strict=True))
    texts = [
        "INPUT(a)\nINPUT(b)\nOUTPUT(n4000)\nn0=BUF(a)\n"
        + "".join(f"n{i}=XOR(n{i - 1},{v})\n" for i, v in links),
        "module m(input a,b,output y); assign y = a" + "".join(f"^{v}" for _, v in links) + "; endmodule",
        "(" * 4000 + "a" + "".join(f"^{v})" for _, v in links),
    ]
    assert [tables(read(text)) for text in texts] == [[0b1010]] * 3


@given(
    damaged(
        [
            BINARY,
            b"p cnf 2 1\ne 1 0\nr 1/3 2 0\n1 2 0\nx1 2 0",
            b"forall(a)\noutput(-g)\ng = ite(a, -a, a)",
            *(text.encode() for text in SAMPLES.values()),
        ]
    )
)
@settings(max_examples=500)
def test_damage_gives_a_circuit_or_an_error(data):
    try:
        source = read(data)
    except MinesmithError as error:
        assert error.file and "\n" not in str(error) and len(str(error)) < 400
    else:
        assert getattr(source, "circuit", source).outputs


def test_public_files_are_read_or_sequential(shared):
    folders = ("aiger", "bench", "blif", "cnf", "qdimacs", "sdimacs", "verilog")
    sequential = {}
    for path in (path for folder in folders for path in (shared / "data" / folder).iterdir()):
        try:
            source = read_source(path)
        except InputError as error:
            sequential[path.name] = re.search("first latch is '(.*)'", error.cause)[1]
        else:
            unnamed = read(path.read_bytes())
            assert getattr(source, "circuit", source) == getattr(unnamed, "circuit", unnamed)
    assert sequential == {"s27.bench": "G5", "s27.blif": "n_n40", "toggle-re.aag": "l0"}


@pytest.mark.parametrize(
    "names",
    [
        ("blif/ctrl.blif", "aiger/ctrl.aig"),
        ("bench/c17.bench", "blif/C17.blif", "verilog/c17.v"),
        ("bench/c432.bench", "verilog/c432.v"),
    ],
)
def test_formats_of_one_public_circuit_agree(shared, names):
    def key(signal):
        return signal if "ctrl" in names[0] else re.search(r"\d+", signal)[0]

    results = []
    for name in names:
        circuit = read_source(shared / "data" / name)
        words = [random.Random(key(signal)).getrandbits(4096) for signal in circuit.inputs]
        values = circuit.simulate(words, all_ones(12))
        results.append({key(signal): values[literal] for signal, literal in circuit.outputs})
    assert len(set(results[0].values())) > 1
    assert all(result == results[0] for result in results)


def test_public_models(shared):
    counts = {"uf20-01": 8, "uf20-02": 29, "uf20-04": 3, "hole1": 0}
    for name, count in counts.items():
        assert tables(read_source(shared / f"data/cnf/{name}.cnf"))[0].bit_count() == count


def test_aiger_signals_may_share_a_name(tmp_path, caplog):
    (tmp_path / "c.aag").write_text("aag 4 3 0 2 1\n2\n4\n6\n8\n2\n8 2 4\ni0 x\ni1 x\ni2 x_i1\no0 y\no1 y\n")
    circuit = read_source(tmp_path / "c.aag")
    assert circuit.inputs == ("x", "x_i1_i1", "x_i1") and "calling it 'y_o1'" in caplog.text
    assert circuit(x=1, x_i1_i1=0, x_i1=1) == {"y": 0, "y_o1": 1}
