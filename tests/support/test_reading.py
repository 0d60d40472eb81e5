import bz2
import gzip
import lzma
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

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


ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "text", ["a & b\n", "¬a & b", "¬a&b\n", "4×1\nH100\n", "# “x” – €\na\n", "a\n" * 110_000 + "é"], ids=len
)
def test_short_texts_and_late_accents_are_not_taken_for_another_encoding(text, encoding):
    assert reading.decode_text(text.encode(encoding), "t") == text


def test_a_comment_in_an_unknown_encoding_does_no_harm():
    assert reading.decode_text("# 覚え書き。\na & b\n".encode("shift_jis"), "t").endswith("\na & b\n")


@given(st.text("a \t\n"))
def test_numbered_lines_are_those_that_are_not_blank(text):
    expected = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    assert list(reading.numbered_lines(text)) == expected


def test_blank_space_keeps_line_numbers_and_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_BLOCK_BYTES", 100)
    (tmp_path / "t").write_bytes(gzip.compress(b"a" + b"\n" * 5000 + b"c"))
    assert list(reading.numbered_lines(reading.read_text(tmp_path / "t"))) == [(1, "a"), (5001, "c")]
    monkeypatch.setattr(reading, "MAX_BLANK_BYTES", 1000)
    with pytest.raises(LimitError, match="blank space"):
        reading.read_bytes(tmp_path / "t")


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_text_however_saved(tmp_path, encoding, pack):
    (tmp_path / "text").write_bytes(pack("café\r\na & b\rc\n".encode(encoding)))
    assert reading.read_text(tmp_path / "text") == "café\na & b\nc\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(b"abc" * 99, mtime=0)[:-9], "truncated gzip"),
        (b"one\ntw\0o", "2: not a text"),
        (lzma.compress(b"a"), "xz archive"),
        (bz2.compress(b"a"), "bzip2 archive"),
    ],
    ids=["gzip", "binary", "xz", "bzip2"],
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
