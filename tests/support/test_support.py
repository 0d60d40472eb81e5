import gc
import gzip
import logging
import os
import pickle
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product

import pysolvers
import pytest
from hypothesis import given
from hypothesis import strategies as st
from project import PACKAGES, sources
from pysat.examples.genhard import PHP

from minesmith.support import sat
from minesmith.support.errors import InputError, LimitError
from minesmith.support.exact import exact_text
from minesmith.support.progress import Progress, warn
from minesmith.support.writing import write_file, write_files


def test_an_error_has_its_place_and_survives_another_process():
    error = pickle.loads(pickle.dumps(InputError("odd", "a.cnf", 3, 7)))
    assert (str(error), error.exit_status, error.line) == ("a.cnf:3:7: odd", 2, 3)
    assert (str(LimitError("large")), LimitError.exit_status) == ("large", 3)


@given(st.fractions())
def test_exact_text_is_pythons(value):
    assert exact_text(value) == str(value)


def test_exact_text_has_no_limit_on_digits():
    assert exact_text(Fraction(-1, 10**20_000)) == "-1/1" + "0" * 20_000


def test_a_packed_file_records_no_time(tmp_path):
    write_file(tmp_path / "a.GZ", "é")
    packed = (tmp_path / "a.GZ").read_bytes()
    assert gzip.decompress(packed) == "é".encode() and packed[4:8] == bytes(4)


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_rewriting_keeps_a_link_and_a_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_file(link, "new")
    assert link.is_symlink() and real.read_text() == "new" and real.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("second", ["absent/b", ".", "b/", "", "-", "./a"])
def test_no_file_is_written_unless_all_can_be(tmp_path, monkeypatch, second):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="cannot write"):
        write_files({"a": "1", second: "2"})
    assert os.listdir() == []


def test_writing_from_another_thread(tmp_path):
    with ThreadPoolExecutor() as pool:
        pool.submit(write_file, tmp_path / "a", "1").result()
    assert (tmp_path / "a").read_text() == "1"


def test_progress_speaks_once_an_interval(caplog, monkeypatch):
    caplog.set_level(logging.INFO, "minesmith")
    now = 0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    progress = Progress("placing")
    for now in range(6):
        progress.update(f"row {now}")
    warn("100% odd", "a.cnf", 4)
    assert caplog.messages == ["placing: row 2 (2 s)", "placing: row 4 (4 s)", "a.cnf:4: warning: 100% odd"]


@given(st.lists(st.lists(st.sampled_from([1, -1, 2, -2, 3, -3]), min_size=1, max_size=3), max_size=12))
def test_sat_against_brute_force(clauses):
    models = product([1], [2, -2], [3, -3])
    expected = any(all(set(model) & set(clause) for clause in clauses) for model in models)
    with sat.new_solver(clauses) as solver:
        assert sat.solve(solver, [1]) is expected


def test_sat_gives_no_answer_at_its_deadline():
    with sat.new_solver(PHP(12).clauses) as solver:
        assert sat.solve(solver, deadline=time.monotonic()) is None


@pytest.mark.parametrize("kind", ["Cadical195", "Minicard", "Minisat22"])
def test_python_sat_never_installs_its_signal_handler(kind, monkeypatch):
    """The third argument of its compiled routine asks for the handler."""
    name, asked = f"{kind.lower()}_solve_lim", []
    routine = getattr(pysolvers, name)
    monkeypatch.setattr(pysolvers, name, lambda *given: (asked.append(given[2]), routine(*given))[1])
    with sat.new_solver([[1]], kind) as solver:
        assert sat.solve(solver)
        # A user's own calls keep it.
        solver.solve_limited()
    assert asked == [0, 1]


def test_the_package_searches_only_through_sat_solve():
    direct = re.compile(r"solver\.(solve|solve_limited|propagate|process|enum_models)\(")
    found = [path.name for folder in PACKAGES for path in sources(folder) if direct.search(path.read_text())]
    assert found == ["sat.py"]


def test_a_solver_interrupted_while_it_is_freed_is_freed_once(monkeypatch):
    calls = []

    def free(*_):
        calls.append("free")
        raise KeyboardInterrupt

    solver = sat.new_solver([[1]])
    gc.collect()
    monkeypatch.setattr(pysolvers, "cadical195_del", free)
    with pytest.raises(KeyboardInterrupt):
        solver.delete()
    solver.delete()
    assert calls == ["free"]


def test_a_command_gives_each_warning_once(cli, tmp_path):
    (tmp_path / "my.grid").write_text("My grid\nformat: 1\nname: g\nperiod: 1x1\nneighbours 0,0: 1,0 -1,0\n")
    (tmp_path / "b.mine").write_text("3x1 g\nH1H\n")
    assert cli("solve", "b.mine", "--grid", "my.grid").err.count("as a title") == 1
