import json

import pytest

import minesmith
from minesmith.support.errors import InputError
from minesmith.support.folders import RECORD, OutputFolder


def fill(folder, contents, command="prove", **options):
    return OutputFolder(folder, command, ["check.py", "tiles/*"], **options).write(contents)


def names(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.name != RECORD)


def test_a_new_output_takes_the_place_of_the_old_one_and_of_nothing_else(tmp_path):
    fill(tmp_path, {"check.py": "1", "tiles/a.tile": "a"})
    (tmp_path / "notes.txt").write_text("mine")
    assert fill(tmp_path, {"check.py": "2"}) == [tmp_path / "check.py"]
    assert names(tmp_path) == ["check.py", "notes.txt"]


def test_an_output_that_adds_keeps_its_earlier_files(tmp_path):
    fill(tmp_path, {"tiles/a": "a"}, adds=True)
    fill(tmp_path, {"tiles/b": "b"}, adds=True)
    fill(tmp_path, {"tiles/a": "c"}, adds=True)
    assert names(tmp_path) == ["tiles", "tiles/a", "tiles/b"]


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_user_s_file_is_refused_before_the_work_unless_forced(tmp_path, is_edited):
    if is_edited:
        fill(tmp_path, {"check.py": "1"})
    (tmp_path / "check.py").write_text("mine")
    with pytest.raises(InputError, match=r"\(check.py\).*--force"):
        OutputFolder(tmp_path, "prove", ["check.py"])
    assert (tmp_path / "check.py").read_text() == "mine"
    fill(tmp_path, {"check.py": "2"}, force=True)
    assert (tmp_path / "check.py").read_text() == "2"


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    folder = OutputFolder(tmp_path, "prove", ["check.py"])
    (tmp_path / "other.tex").write_text("mine")
    with pytest.raises(InputError, match="other.tex"):
        folder.write({"check.py": "1", "other.tex": "2"})
    assert names(tmp_path) == ["other.tex"]


def test_one_command_does_not_take_over_another_s_folder(tmp_path):
    fill(tmp_path, {"check.py": "1", "tiles/a.tile": "a"})
    with pytest.raises(InputError, match="belongs to `prove`"):
        fill(tmp_path, {"check.py": "2"}, "certify")
    fill(tmp_path, {"check.py": "2"}, "certify", force=True)
    assert names(tmp_path) == ["check.py"]


def test_a_record_cannot_have_a_file_outside_its_folder_removed(tmp_path):
    fill(tmp_path / "proof", {"check.py": "1"})
    (tmp_path / "outside").write_text("1")
    record = json.loads((tmp_path / "proof" / RECORD).read_text())
    record["files"]["prove"]["../outside"] = record["files"]["prove"]["check.py"]
    (tmp_path / "proof" / RECORD).write_text(json.dumps(record))
    fill(tmp_path / "proof", {"check.py": "2"})
    assert (tmp_path / "outside").exists()


@pytest.mark.parametrize(
    "damage", [('"format": 1', '"format": 2'), ('"prove"', "7"), ("check.py", "\\u0000"), ("{", "[")]
)
def test_a_damaged_record_vouches_for_no_file(tmp_path, damage):
    fill(tmp_path, {"check.py": "1"})
    (tmp_path / RECORD).write_text((tmp_path / RECORD).read_text().replace(*damage))
    with pytest.raises(InputError, match="did not write"):
        fill(tmp_path, {"check.py": "2"})


def test_python_calls_replace_an_input_only_by_its_own_kind(tmp_path):
    source, position = tmp_path / "and.bench", tmp_path / "game.txt"
    source.write_text("INPUT(a)\nINPUT(b)\nOUTPUT(y)\ny = AND(a, b)\n")
    position.write_text("H1H")
    (picture := tmp_path / "game.svg").symlink_to(position)
    built, board = minesmith.reduce("count", source), minesmith.read_board(position)
    for call in (
        lambda: minesmith.save(built, source),
        lambda: minesmith.write_board(board, source),
        lambda: minesmith.draw(board, picture),
        lambda: minesmith.write_layout([[1, 0, 0]], position),
    ):
        with pytest.raises(InputError, match="over an input"):
            call()
    assert source.read_text().startswith("INPUT") and position.read_text() == "H1H"
    minesmith.write_board(minesmith.flag_cell(board, (0, 0), [[1, 0, 0]]), position)
    assert position.read_text() == "3x1\nF1H\n"
