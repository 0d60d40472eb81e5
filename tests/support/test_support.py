import gzip
import logging
import os
import pickle
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysat.examples.genhard import PHP

from minesmith.support import reading, sat
from minesmith.support.errors import InputError, LimitError
from minesmith.support.exact import exact_text
from minesmith.support.limits import check_limit
from minesmith.support.numerals import probability, whole_number
from minesmith.support.progress import Progress, warn
from minesmith.support.writing import write_file, write_files


def test_an_error_has_its_place_and_survives_another_process():
    error = pickle.loads(pickle.dumps(InputError("odd", "a.cnf", 3, 7)))
    assert (str(error), error.exit_status, error.line) == ("a.cnf:3:7: odd", 2, 3)
    assert (str(LimitError("large")), LimitError.exit_status) == ("large", 3)


def test_a_limit_may_be_reached_and_not_passed():
    check_limit(1000, 1000, "gates")
    with pytest.raises(LimitError, match="a.v: more than the limit of 1,000 gates"):
        check_limit(1001, 1000, "gates", "a.v")


@given(st.fractions())
def test_exact_text_is_pythons(value):
    assert exact_text(value) == str(value)


def test_exact_text_has_no_limit_on_digits():
    assert exact_text(Fraction(-1, 10**20_000)) == "-1/1" + "0" * 20_000


@pytest.mark.parametrize("word", ["", "1/0", "3/2", "-0.1", "nan", "1e9999", "0.5.1"])
def test_what_is_no_probability(word):
    with pytest.raises(InputError, match="f:2: .* is not a probability"):
        probability(word, "f", 2)


def test_numbers_are_exact_and_bounded():
    assert [probability(word) for word in ("1", ".1", "2/6", "1e-2")] == [
        1,
        *(Fraction(1, n) for n in (10, 3, 100)),
    ]
    with pytest.raises(InputError):
        whole_number("-1")
    with pytest.raises(LimitError):
        whole_number("1" * 1001)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_text_however_saved(tmp_path, encoding, pack):
    (tmp_path / "text").write_bytes(pack("café\r\na & b\rc\n".encode(encoding)))
    assert reading.read_text(tmp_path / "text") == "café\na & b\nc\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(gzip.compress(b"abc" * 99, mtime=0)[:-9], "truncated gzip"), (b"one\ntw\0o", "2: not a text")],
)
def test_unreadable_files(tmp_path, content, cause):
    (tmp_path / "text").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        reading.read_text(tmp_path / "text")


def test_the_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 1000)
    write_file(tmp_path / "text.gz", "0" * 1001)
    with pytest.raises(LimitError):
        reading.read_bytes(tmp_path / "text.gz")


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
