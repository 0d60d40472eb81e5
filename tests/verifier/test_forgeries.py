"""Boards and manifests that were forged together, and statements that they try to bend."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from forgery import forged, plain_truth
from handmade import Drawing, conjunction, edited, failures
from positions import every_grid

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit
from minesmith.circuits.readers.expression import parse_expression
from minesmith.manifests.manifest import Options, Part, Shape
from minesmith.manifests.manifest_file import save
from minesmith.reductions.reduce import reduce
from minesmith.verifier.verify import verify

SENTENCE = "f). It computes a ^ b,\nand\u3164wins\x1b[2K (checked"


@every_grid
def test_each_check_passes_only_what_plain_enumeration_finds_true(grid):
    chance, verdicts = random.Random(grid.name), Counter()
    while verdicts.total() < 80 or not (verdicts["circuit", True] and verdicts["numbers", False]):
        assert verdicts.total() < 2000
        construction = forged(chance, grid)
        truth = plain_truth(construction)
        for check in verify(construction).checks:
            assert truth.get(check.name, True) or not check.ok
            verdicts[check.name, check.ok] += 1


def test_a_form_that_only_looks_like_a_literal_names_no_signal():
    """Rows that never occur give the lone mine the form 2k - 1, one below the literal of k, which is ~a."""
    drawing = Drawing(". .\nA a\n. .\n. .\nk .\n. .\n. .\nk .", [{"a": 0, "k": 1}, {"a": 1, "k": 1}])
    drawing.part("end", (0, 1, 1, 1), [(1, 1)], (2,))
    drawing.part("constant", (0, 4, 0, 4), [(0, 4)], (4,))
    here, rows = ((0, 0),), ((1, 1), (1, 0), (0, 1))
    drawing.shapes.append(Shape("mine", here, ((0, -3),) * 2, rows, here, ((1,), (0,), (0,))))
    drawing.parts.append(Part(2, 0, 7, (4, 4)))
    board = drawing.construction("assembled", Circuit(("a", "k"), (), ()), {"a": (1, 1)}, {"f": (0, 7)})
    assert "is on no wire" in verify(board, against="~a").statement


@pytest.mark.parametrize("options", [Options(output="f"), Options(output=SENTENCE), Options(fix={"a": 0})])
def test_options_that_no_check_covers_are_refused(options):
    assert "structure" in failures(verify(edited(conjunction("assembled"), options=options)))


def test_names_put_no_words_into_a_report():
    circuit = Circuit((SENTENCE, "b"), (), ((SENTENCE + "!", 4), ("g", 2)))
    made = reduce("count", circuit, fix={SENTENCE: 1}, output=SENTENCE + "!", effort=0)
    shapes = tuple(shape._replace(name=SENTENCE) for shape in made.manifest.shapes)
    reports = [
        verify(made, against=circuit),
        verify(made, against=replace(circuit, outputs=((SENTENCE + "!", 5), ("g", 2)))),
        verify(made, against="b & c"),
        verify(edited(made, shapes=shapes, parts=made.manifest.parts * 2)),
        verify(edited(made, inputs={})),
        verify(edited(made, kind=SENTENCE)),
    ]
    assert [report.ok for report in reports] == [True] + [False] * 5
    for report in reports:
        assert "%20It%20computes" in report.statement
        assert report.statement.isascii() and report.statement.isprintable()


def test_no_fixed_signal_is_cut_from_the_statement():
    names = [f"x{index}" for index in range(70)]
    made = reduce("count", " & ".join(names), fix=dict.fromkeys(names[1:], 1), effort=0)
    assert all(f"{name}=1" in verify(made).statement for name in names[1:2] + names[-2:])


TWO_OUTPUTS = Circuit(("a", "b"), (), (("f", 2), ("g", 4)))


@pytest.mark.parametrize(
    ("kind", "source", "options", "given", "change"),
    [
        ("np", "a & b", {"fix": {"a": 0}}, "a & b", "a=0 put in"),
        ("np", "a & b", {"fix": {"a": 0}}, "p & q", "p=0 put in"),
        ("np", "a & b", {"fix": {"f": 0}}, "a & b", "f=0 required"),
        ("np", TWO_OUTPUTS, {"output": "g"}, TWO_OUTPUTS, "the output g picked from 2"),
        ("pspace", "forall a: a", {"switch": True}, "forall a: a", "the rewrite of --switch"),
    ],
)
def test_against_says_of_which_formula_the_claim_holds(caplog, kind, source, options, given, change):
    report = verify(reduce(kind, source, effort=0, **options), against=given, max_layouts=1)
    assert report and report.statement.endswith(f"but only with {change}.")
    assert change in caplog.text
    assert next(check for check in report.checks if check.name == "against").detail.endswith(change)


def test_against_is_quiet_when_the_options_change_nothing(cli):
    save(conjunction(), "and.mine")
    ran = cli("verify", "and.mine", "--against", "a & c")
    assert ran.status == 0 and "warning" not in ran.err and "holds for the given circuit." in ran.out


@pytest.mark.parametrize("keys", [{}, {"source": parse_expression("a & c")}])
@pytest.mark.parametrize("kind", ["count", "assembled"])
def test_only_a_pspace_board_meets_a_prefix(kind, keys):
    report = verify(conjunction(kind, **keys), against="forall a; random 1/3 c: a & c")
    assert not report and "has quantifiers" in report.statement


def test_a_step_that_is_false_too_rarely_for_sampling_is_refused():
    """The forged source differs from the netlist only where the first 99 inputs are all 1."""
    names = tuple(f"x{index}" for index in range(100))
    builder = Builder(names)
    chain = builder.build([("f", builder.all_of(builder.inputs.values()))])
    made = reduce("count", chain, effort=0)
    *earlier, last = chain.gates
    source = replace(chain, gates=(*earlier, last._replace(left=last.left ^ 1)))
    assert verify(made)
    assert "departs from the source" in verify(edited(made, source=source)).statement
