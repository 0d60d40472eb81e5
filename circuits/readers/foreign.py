"""Formats of circuits and formulas that are refused by name, each with a way to one that is read."""

from minesmith.support.foreign import ForeignFormat

_TO_CNF = "encode it as DIMACS CNF"
_BY_ABC = "turn it into BLIF with ABC: read FILE; write_blif design.blif"
_BY_YOSYS = "turn it into BLIF with Yosys: read it, then synth -flatten -auto-top; write_blif design.blif"

# Without their header, these could pass for a CNF.
DIMACS_RELATIVES = (
    ForeignFormat(
        "WCNF (weighted MaxSAT)",
        (".wcnf",),
        r"p[ \t]+wcnf\b|h([ \t]+-?\d+)*[ \t]+0[ \t]*$",
        "keep the hard clauses as DIMACS CNF, without weights",
    ),
    ForeignFormat("DNF", (".dnf",), r"p[ \t]+dnf\b", "write it as an expression"),
    ForeignFormat("KNF (cardinality clauses)", (".knf",), r"p[ \t]+(knf\b|cnf\+)", _TO_CNF),
    ForeignFormat("GCNF (groups of clauses)", (".gcnf",), r"p[ \t]+gcnf\b", _TO_CNF),
    ForeignFormat("iCNF (incremental CNF)", (".icnf",), r"p[ \t]+inccnf\b", _TO_CNF),
    ForeignFormat("XNF (clauses of XORs)", (".xnf",), r"p[ \t]+xnf\b", _TO_CNF),
    ForeignFormat("DIMACS SAT (nested formulas)", (), r"p[ \t]+sat(e?x?)\b", "write it as an expression"),
    ForeignFormat("a DIMACS graph", (".col",), r"p[ \t]+(edge|col)\b", _TO_CNF),
    ForeignFormat(
        "DQDIMACS (dependency QBF)",
        (".dqdimacs",),
        r"d([ \t]+\d+)+[ \t]+0[ \t]*$",
        "the quantifiers must stand in one order, as in QDIMACS",
    ),
)

FOREIGN_FORMATS = (
    *DIMACS_RELATIVES,
    ForeignFormat("OPB (pseudo-Boolean)", (".opb", ".pb", ".wbo"), r"\*[ \t]*#variable=", _TO_CNF),
    ForeignFormat(
        "SMT-LIB", (".smt", ".smt2"), r"\((set-logic|set-info|declare-(fun|const|sort))\b", _TO_CNF
    ),
    ForeignFormat("TPTP", (".tptp",), r"(fof|cnf|tff)\(\w+,", _TO_CNF),
    ForeignFormat("NNF (a compiled formula)", (".nnf",), r"nnf[ \t]+\d", "give the CNF that it came from"),
    ForeignFormat("BTOR", (".btor", ".btor2"), r"\d+[ \t]+sort[ \t]+bitvec\b", "turn it into AIGER"),
    ForeignFormat("SMV", (".smv",), r"MODULE[ \t]+\S+\s+I?VAR\b", "turn it into AIGER"),
    ForeignFormat("PLA", (".pla",), r"\.i[ \t]+\d", _BY_ABC),
    ForeignFormat("EQN", (".eqn",), r"INORDER[ \t]*=", _BY_ABC),
    ForeignFormat("ABC's compact AIGER", (), r"aig2[ \t]+\d", _BY_ABC),
    ForeignFormat("Yosys JSON", (), r'.{0,20}"creator":[ \t]*"Yosys', _BY_YOSYS),
    ForeignFormat("RTLIL", (".il", ".rtlil"), r"autoidx[ \t]+\d", _BY_YOSYS),
    ForeignFormat(
        "VHDL", (".vhd", ".vhdl"), r"entity[ \t]+\w+[ \t]+is\b", "synthesise it to BLIF or Verilog"
    ),
    ForeignFormat("EDIF", (".edif", ".edf"), r"\(edif\b", "export the design as BLIF or Verilog"),
    ForeignFormat("a Liberty cell library", (".lib",), r"library[ \t]*\(", "give the netlist that uses it"),
    ForeignFormat("Graphviz DOT", (".dot", ".gv"), r"digraph\b.*\{", "give the netlist that it draws"),
)
