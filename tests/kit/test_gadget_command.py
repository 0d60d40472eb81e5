import io
import json
import shlex
import signal
from itertools import product
from pathlib import Path

import pytest
from gadget_samples import AND, BALLAST, INVERTER, NOT_AFFINE, PEEK, WIRE_AND_BLOCK, WIRE_AND_COIN

from minesmith.circuits.relation import relation_from
from minesmith.finding import find_gadget
from minesmith.gadgets.check.check import PROPERTIES, check_gadget
from minesmith.gadgets.files.gadget_file import parse_gadget, read_gadget
from minesmith.gadgets.search import finder as find
from minesmith.gadgets.search.wishes import NAMED_RELATIONS
from minesmith.grids.grid_file import GRIDS
from minesmith.support import sat


def test_list_and_show(cli):
    listed = cli("gadget", "list", "--grid", "HEX", "--json").json["gadgets"]
    assert {"and", "peek"} <= {gadget["name"] for gadget in listed} and all(gadget["ok"] for gadget in listed)
    assert "c = a & b" in cli("gadget", "list").out
    assert parse_gadget(cli("gadget", "show", "tri:AND").out).grid.name == "tri"
    assert (
        cli("gadget", "show", "curve_nw_p00_w0", "--json").json["found"].startswith("minesmith gadget find")
    )
    missing = cli("gadget", "show", "nand")
    assert missing.status == 2 and "no such file" in missing.err and "junction" in missing.err


def test_show_completes_a_pasted_picture(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(AND.encode())))
    assert cli("gadget", "show", "-", "-o", "and.gadget").status == 0
    assert "relation: b = a & c" in Path("and.gadget").read_text()
    assert "as declared" in cli("gadget", "check", "and.gadget").out


def test_check_reports_each_property_with_a_counterexample(cli):
    Path("coin").write_text(WIRE_AND_COIN)
    ran = cli("gadget", "check", "coin", "--json")
    assert (ran.status, ran.json["ok"], ran.json["layouts"]) == (1, False, "4")
    checks = {check["name"]: check for check in ran.json["checks"]}
    assert tuple(checks) == PROPERTIES and checks["parsimony"]["counterexample"]["cells"] == [[2, 5], [3, 5]]
    text = cli("gadget", "check", "coin").out
    assert "[X][o]" in text and "[o][X]" in text and "refused: parsimony.\n" in text


@pytest.mark.parametrize(("text", "flag"), [(BALLAST, "--balanced"), (INVERTER, "--unfolds")])
def test_a_flag_requires_an_optional_property(cli, text, flag):
    Path("g").write_text(text)
    assert [cli("gadget", "check", "g", *flags).status for flags in ([], [flag])] == [0, 1]


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        (AND, "NP-hardness, counting, inference and play."),
        (WIRE_AND_COIN, "NP-hardness, but not counting: two layouts for x = x2 = 0."),
        (PEEK, "NP-hardness and counting, but not inference: 5,2 can show 3 or 4."),
        (WIRE_AND_BLOCK, "and play (with its flags given)."),
        (NOT_AFFINE, "(without a mine counter), but not play: its mine count is not affine."),
        ("relation: b = a\n" + AND, "no theorem: the check of its relation fails."),
        ("ports: none\n1 * 1", "no theorem: it needs ports, each with a wire."),
    ],
)
def test_check_ends_with_what_a_gadget_is_good_enough_for(cli, text, ending):
    Path("g").write_text(text)
    assert " ".join(cli("gadget", "check", "g").out.split()).endswith(ending)


def test_require_picks_what_decides_the_exit_status(cli):
    Path("leak").write_text(PEEK)
    Path("wrong").write_text("relation: b = a\n" + AND)
    for words, status in {
        "np": 0,
        "count": 0,
        "Parsimony,mine count,balance": 0,
        "labels,silence": 1,
        "pp": 1,
        "unfolding": 1,
        "beauty": 2,
    }.items():
        assert cli("gadget", "check", "leak", "--require", words).status == status, words
    assert cli("gadget", "check", "wrong", "--require", "silence").status == 1
    assert [
        cli("gadget", "check", "ballast", "--require", word).status for word in ("mine-count", "balance")
    ] == [0, 1]
    good_for = cli("gadget", "check", "leak", "--json").json["good_for"]
    assert [theorem for theorem, good in good_for.items() if good] == ["np", "count"]


def test_check_takes_several_gadgets(cli):
    Path("coin").write_text(WIRE_AND_COIN)
    ran = cli("gadget", "check", "and", "coin", "--json")
    assert ran.status == 1 and [gadget["ok"] for gadget in ran.json["gadgets"]] == [True, False]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (WIRE_AND_COIN, "parsimony"),
        (WIRE_AND_BLOCK, "self-evidence"),
        (AND.replace("6", "8"), "layout"),
        (AND, "numbers"),
    ],
)
def test_check_draws_its_findings(cli, text, title):
    Path("g").write_text(text)
    assert cli("gadget", "check", "g", "-o", "g.svg").status == (text != AND)
    assert title in Path("g.svg").read_text()


def test_a_large_counterexample_is_cut_down_to_the_fault(cli):
    Path("g").write_text("\n".join(row + " ." * 60 for row in WIRE_AND_BLOCK.strip().splitlines()[3:]))
    text = cli("gadget", "check", "g", "--dot", "zero").out
    assert "(from 0,0 to 5,4)" in text and "[o]" in text


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("name", ["splitter", "junction"])
def test_find_writes_a_checked_gadget(cli, grid, name):
    assert cli("gadget", "find", name, "--grid", grid, "--balanced", "-o", "g.gadget").status == 0
    gadget = read_gadget("g.gadget")
    assert check_gadget(gadget, balanced=True, unfolding=False)
    assert (gadget.grid.name, gadget.relation) == (grid, relation_from(NAMED_RELATIONS[name]))


def test_find_takes_formulas_tables_and_files(cli):
    Path("table.txt").write_text("# exactly one\n0 0 1\n0 1 0\n1 0 0\n")
    printed = {cli("gadget", "find", text).out for text in ("one(a, b, c)", "001 010 100", "table.txt")}
    assert len(printed) == 1 and check_gadget(parse_gadget(*printed))


def test_a_peek_and_a_gadget_for_one_click():
    assert len(find_gadget("peek", ports=["key", "secret"]).gadget.peeks) == 2
    assert check_gadget(find_gadget("curve", unfolds=True).gadget, unfolding=True)


def test_smallest_is_said_only_with_checked_refutations_of_every_box(cli, monkeypatch):
    proved = cli("gadget", "find", "terminal", "--size", 4, "--smallest", "--json").json
    assert proved["outcome"] == "smallest" and "any box of up to 4x4" in proved["statement"]
    boxes = [box for box in product((1, 2), repeat=4) if box[0] + box[2] < 4 > box[1] + box[3]]
    for cells, outcomes in ((0, {"found", "impossible"}), (1, {"impossible"})):
        found = (find_gadget("terminal", box=box, cells=proved["lower_bound"] - cells) for box in boxes)
        assert {one.outcome for one in found} - {"impossible"} == outcomes - {"impossible"}
    monkeypatch.setattr(sat, "is_refutation", lambda *_: False)
    unproved = find_gadget("terminal", size=4, smallest=True, seconds=0.5)
    assert unproved.outcome == "timeout" and "prove" not in unproved.statement and not unproved.lower_bound
    monkeypatch.undo()
    for incomplete in ("--changes=2", "--unfolds"):
        ran = cli("gadget", "find", "curve", "--size=4", "--smallest", incomplete)
        assert ran.status == 0 and "smallest" not in ran.out


def test_impossible_is_said_only_after_a_complete_search(cli):
    for flags, outcome in (([], "impossible"), (["--changes=1"], "not found")):
        ran = cli("gadget", "find", "and", "--size", 3, *flags, "-o", "g.gadget", "--json")
        assert (ran.status, ran.json["outcome"], Path("g.gadget").exists()) == (1, outcome, False)
    assert find_gadget("c = a ^ b, d = a & b", size=3).outcome == "not found"


@pytest.mark.parametrize(
    "game", [["--grid=knight"], ["--grid=cairo"], ["--rules=liar"], ["--rules=quad"], ["--numbers=0-2,4"]]
)
def test_find_takes_the_same_options_under_any_rule_and_on_any_grid(cli, game):
    shape = ["--ports=p,b", "--sides=north,east", "--phases=0,0", "--size=11", "--cells=40", "--changes=2"]
    assert cli("gadget", "find", "p = ~b", *game, *shape, "-o", "g.gadget").status == 0
    gadget = read_gadget("g.gadget")
    assert [(port.name, port.side) for port in gadget.ports] == [("p", 3), ("b", 0)]
    assert check_gadget(gadget, unfolding=False) and gadget.relation.rows == ((0, 1), (1, 0))
    assert cli(*shlex.split(gadget.notes["found"])[1:], "-o", "again.gadget").status == 0
    assert read_gadget("again.gadget").numbers == gadget.numbers


def test_a_dropped_property_is_not_asked_for(cli):
    words = ["terminal", "--numbers=4-8", "--drop=self-evident,silent", "-o", "g.gadget"]
    assert cli("gadget", "find", *words).status == 0
    report = check_gadget(read_gadget("g.gadget"))
    assert report.good_for["count"] and "self-evident" not in report.properties


def test_a_gadget_keeps_to_its_numbers():
    gadget = find_gadget("splitter", numbers="0-3").gadget
    assert max(gadget.numbers.values()) <= 3 < max(find_gadget("splitter").gadget.numbers.values())
    assert find_gadget("terminal", numbers="0-2", size=5, sides=["east"]).outcome == "impossible"


def test_a_time_out_is_reported_as_one(cli):
    ran = cli("gadget", "find", "adder", "--size", 5, "--seconds", 1e-6)
    assert ran.status == 3 and "timed out" in ran.err


@pytest.mark.parametrize(
    ("stop", "outcome", "status"), [("clock", "timeout", 0), ("signal", "interrupted", 130)]
)
def test_a_stopped_search_keeps_its_best(cli, monkeypatch, stop, outcome, status):
    shrink = find.Finder.shrink

    def stopped(finder):
        finder.runner.deadline = 0
        if stop == "signal":
            finder.runner.results = lambda searches: signal.default_int_handler(signal.SIGINT, None)
        return shrink(finder)

    monkeypatch.setattr(find.Finder, "shrink", stopped)
    ran = cli("gadget", "find", "curve", "--smallest", "-o", "g.gadget", "--json")
    assert (ran.status, ran.json["outcome"]) == (status, outcome) and "smallest" not in ran.json["statement"]
    assert check_gadget(read_gadget("g.gadget"))


def test_a_journal_lets_a_search_go_on_but_proves_nothing(tmp_path):
    options = {"box": (2, 2, 2, 2), "sides": ["east"], "smallest": True, "journal": tmp_path / "search.json"}
    first = find_gadget("terminal", **options)
    assert first.outcome == "smallest" and find_gadget("terminal", **options) == first
    journal = json.loads(options["journal"].read_text())
    _, *later = (key for key, (solution, *_) in journal["results"].items() if solution)
    journal["results"] |= {key: [None, True, 0] for key in later}
    options["journal"].write_text(json.dumps(journal))
    assert later and find_gadget("terminal", **options).lower_bound == first.lower_bound


def test_a_journal_s_gadget_that_does_not_meet_the_terms_is_searched_for_again(tmp_path):
    options = {"box": (2, 2, 2, 2), "sides": ["east"], "journal": tmp_path / "search.json"}
    wanted, other = (find_gadget("terminal", weights=[weight], **options) for weight in (1, -1))
    journal = json.loads(options["journal"].read_text())
    first, second = journal["results"]
    journal["results"][first] = journal["results"][second]
    options["journal"].write_text(json.dumps(journal))
    assert find_gadget("terminal", weights=[1], **options) == wanted != other


def test_a_gadget_that_fails_the_checker_is_neither_given_nor_taken_for_a_proof(monkeypatch):
    monkeypatch.setattr(find, "_passes", lambda request, gadget: False)
    assert find_gadget("terminal", size=4)[:2] == (None, "not found")


def test_workers_do_not_change_the_gadget(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(find, "FIRST_WORK", 300)
    alone = find_gadget("terminal", size=4, smallest=True)
    assert alone.outcome == "smallest" and find_gadget("terminal", size=4, smallest=True, jobs=2) == alone
    settings = {"n_workers": 2, "threads_per_worker": 1, "processes": False, "dashboard_address": None}
    with distributed.LocalCluster(protocol="tcp", host="127.0.0.1", scheduler_port=0, **settings) as cluster:
        assert find_gadget("terminal", size=4, smallest=True, scheduler=cluster.scheduler_address) == alone


@pytest.mark.parametrize("grid", GRIDS)
def test_a_hard_relation_is_composed(grid):
    found = find_gadget("majority", grid=grid, compose=True)
    assert found.outcome == "composed" and "--compose" in found.gadget.notes["found"]
    assert check_gadget(found.gadget, unfolding=False).relation == relation_from(NAMED_RELATIONS["majority"])


def test_composing_is_the_fallback(monkeypatch):
    assert find_gadget("e = a & b & c & d").outcome == "composed"
    assert "timed out" in find_gadget("mux", seconds=1e-6).statement
    monkeypatch.setattr(find, "FIRST_WORK", 1)
    assert find_gadget("adder", balanced=True, effort=0).outcome == "composed"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["splittr"], "no relation is named"),
        (["table.txt"], "no such file"),
        (["a & ~a"], "one row"),
        (["a &"], "in the relation"),
        (["and", "--sides=west,east"], "2 sides for the 3 ports"),
        (["wire", "--sides=west,west"], "share a side"),
        (["wire", "--sides=west,in"], "unknown side"),
        (["wire", "--size=2"], "at least 3"),
        (["wire", "--size=5", "--box=2,2,2,2"], "not both"),
        (["wire", "--box=2,2"], "EAST,SOUTH,WEST,NORTH"),
        (["wire", "--phases=0,2"], "a phase is"),
        (["wire", "--weights=0,1"], "no weight of its own"),
        (["wire", "--weights=0,0", "--balanced"], "one or the other"),
        (["wire", "--shift=9,0"], "shift"),
        (["wire", "--ports=a"], "2 different names"),
        (["and", "--symmetry=mirror"], "needs a phase"),
        (["a = b", "--peek"], "four rows"),
        (["and", "--compose", "--size=5"], "no shape"),
        (["e = a & b & c & d", "--no-compose"], "at most 4 ports"),
        (["wire", "--drop=quiet"], "no property is named"),
        (["wire", "--drop=balanced", "--balanced"], "no weights"),
        (["wire", "--rules=liar", "--unfolds"], "one-click"),
        ([Path(__file__).parents[2] / "examples/gadgets/and.gadget"], "this is a gadget's picture"),
        (["and", "--seconds=0"], "positive"),
        (["and", "-o", "absent/g.gadget"], "no such folder"),
    ],
)
def test_senseless_requests_are_refused(cli, words, cause):
    ran = cli("gadget", "find", *words)
    assert ran.status == 2 and cause in ran.err and not ran.out


@pytest.mark.parametrize("action", ["shrink", "repair"])
def test_a_rework_that_is_bound_to_be_lost_is_refused_before_the_search(cli, monkeypatch, action):
    monkeypatch.setattr(f"minesmith.{action}_gadget", lambda *_, **__: pytest.fail("it searched"))
    Path("g").write_text(AND)
    for flag, cause in (
        ("-oabsent/g", "no such folder"),
        ("-og", "over an input"),
        ("--effort=0", "positive"),
    ):
        ran = cli("gadget", action, "g", flag)
        assert ran.status == 2 and cause in ran.err


def test_the_tutorial_shows_true_reports(cli):
    root = Path(__file__).resolve().parents[2]
    reports = cli(
        "gadget", "check", root / "examples" / "gadgets" / "and.gadget", root / "examples" / "leak.txt"
    )
    page = (root / "docs" / "tutorial-gadgets.md").read_text().splitlines()
    quoted = [line for line in page if line.startswith(("ok  ", "FAIL  ", "It is good"))]
    assert len(quoted) == 4 and set(quoted) <= set(reports.out.splitlines())
