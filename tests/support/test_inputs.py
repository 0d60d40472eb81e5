"""No command writes over what it reads."""

import os
import subprocess
from pathlib import Path

import pytest
from project import ENVIRONMENT

import minesmith
from minesmith.support.inputs import inputs_protected
from minesmith.support.reading import read_text
from minesmith.support.writing import write_file

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def files(cli):
    Path("a.cnf").write_text("p cnf 2 1\n1 2 0\n")
    Path("f.manifest.json").write_text("p cnf 2 1\n1 2 0\n")
    Path("relation.txt").write_text("c = a & b\n")
    Path("g.mine").write_text("3x1x1\nHHH\n")
    minesmith.write_layout([[0, 0, 1]], "g.layout")
    minesmith.write_layout([[0, 0, 1]], "g.mbf")
    minesmith.save(minesmith.reduce("count", "a"), "c.mine")
    os.mkdir("own")
    Path("own/and.gadget").write_text(minesmith.gadget_text(minesmith.catalogue()["and"]))
    os.symlink("g.mine", "soft.svg")
    os.symlink("own/and.gadget", "gadget.svg")
    os.link("g.mine", "hard.cnf")


def test_every_way_to_name_an_input_is_refused(cli, files):
    before = contents()
    for line in [
        "reduce np a.cnf -o a.cnf",
        "reduce np f.manifest.json -o f.mine",
        "reduce np a&b --gadgets own -o own/and.gadget",
        "export g.mine -o own/../g.mine",
        "export g.mine -o hard.cnf",
        "export g.mine -o g.layout",
        "export c.mine -o c.manifest.json",
        "encode c.mine a=1 -o c.manifest.json",
        "encode c.mine a=1 -o c.mine",
        "open g.mine 0,0 -o g.layout",
        "open g.mine 0,0 --layout g.mbf -o g.layout",
        "draw g.mine -o soft.svg",
        "gadget show own/and.gadget -o own/and.gadget",
        "gadget check own/and.gadget -o gadget.svg",
        "gadget find relation.txt -o relation.txt",
    ]:
        status, _, errors = cli(*line.split())
        assert status == 2 and "cannot write over an input" in errors, line
    with open("g.mine") as source:
        command = ["minesmith", "export", "-", "-o", "g.mine"]
        assert subprocess.run(command, stdin=source, env=ENVIRONMENT, capture_output=True).returncode == 2
    assert contents() == before


def test_open_updates_its_position_and_other_files_may_be_replaced(cli, files):
    assert cli("open", "g.mine", "0,0", "-o", "./g.mine").status == 0
    assert Path("g.mine").read_text() == "3x1x1\n01H\n"
    assert [cli("encode", "c.mine", f"a={bit}", "-o", "c.layout").status for bit in (0, 1)] == [0, 0]


def test_a_command_may_read_back_its_output(tmp_path):
    with inputs_protected():
        write_file(tmp_path / "a", "1")
        assert read_text(tmp_path / "a") == "1"
