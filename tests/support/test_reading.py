import gzip
from fractions import Fraction

import pytest

from minesmith.support import reading
from minesmith.support.errors import InputError, LimitError
from minesmith.support.limits import check_limit
from minesmith.support.numerals import probability, whole_number
from minesmith.support.writing import write_file


def test_a_limit_may_be_reached_and_not_passed():
    check_limit(1000, 1000, "gates")
    with pytest.raises(LimitError, match="a.v: more than the limit of 1,000 gates"):
        check_limit(1001, 1000, "gates", "a.v")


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
