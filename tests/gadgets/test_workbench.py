from dataclasses import replace
from pathlib import Path

import pytest
from gadget_samples import PEEK, WIRE, WIRE_AND_BLOCK

from minesmith.gadgets import workbench
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import gadget_text, parse_gadget
from minesmith.gadgets.workbench import repair_gadget, shrink_gadget, size_of
from minesmith.support.errors import InputError, LimitError

LIAR_WIRE_AND_FLAG = """rules: liar
. . . . . . .
. . . . . . .
. x X . x X .
. . . . . . .
. . . . . . .
. . . * . . .
. . . . . . .
"""


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(workbench, "_REPAIR_WORK", 4000)
    monkeypatch.setattr(workbench, "_WINDOW_WORK", 1500)


def test_a_leak_is_mended_with_its_ports_and_relation():
    leaky = parse_gadget(PEEK)
    result = repair_gadget(leaky)
    report = check_gadget(parse_gadget(gadget_text(result.gadget)), balanced=True)
    assert report and report.relation == check_gadget(leaky).relation and result.gadget.ports == leaky.ports
    assert {(5, 2), (5, 3)} & set(result.changed) and len(result.changed) <= 6
    same = leaky.picture.difference(result.changed)
    assert all(leaky.numbers.get(cell) == result.gadget.numbers.get(cell) for cell in same)


def test_a_slip_in_one_number_is_mended_in_that_cell():
    slip = parse_gadget("relation: x = x2\n" + WIRE.replace("x' 1 x", "x' 2 x"))
    assert repair_gadget(slip).changed == ((3, 1),)


def test_only_what_is_required_is_mended():
    assert repair_gadget(parse_gadget(PEEK), require=["count"]).changed == ()


def test_a_picture_with_no_room_gets_no_repair():
    assert not repair_gadget(parse_gadget("relation: x != x2\n" + WIRE))


@pytest.mark.parametrize("text", [WIRE_AND_BLOCK, LIAR_WIRE_AND_FLAG], ids=["plain", "liar"])
def test_needless_flags_are_shrunk_away(text):
    gadget = parse_gadget(text)
    result = shrink_gadget(gadget)
    assert size_of(result.gadget) == 4 < size_of(gadget) and check_gadget(result.gadget)


def test_a_plain_wire_does_not_shrink():
    assert not shrink_gadget(parse_gadget(WIRE))


def test_a_stopped_search_keeps_its_best(monkeypatch):
    def first_only(self):
        yield check_gadget(replace(self.first.gadget, flags=frozenset(), numbers=parse_gadget(WIRE).numbers))
        raise KeyboardInterrupt

    monkeypatch.setattr(workbench._Bench, "shrunk", first_only)
    result = shrink_gadget(parse_gadget(WIRE_AND_BLOCK))
    assert result.stopped == "interrupted" and not result.gadget.flags


@pytest.mark.parametrize(
    ("work", "text", "options", "error", "cause"),
    [
        (shrink_gadget, "relation: x != x2\n" + WIRE, {}, InputError, "repair it first"),
        (repair_gadget, WIRE.replace("x' 1 x", "x' 2 x"), {}, InputError, "a `relation` line"),
        (repair_gadget, "rim: open\n" + WIRE, {}, InputError, "a closed rim"),
        (repair_gadget, WIRE, {"require": ["unfolding"]}, InputError, "cannot give unfolding"),
        (repair_gadget, PEEK, {"seconds": 1e-9}, LimitError, "--seconds"),
        (shrink_gadget, WIRE, {"effort": -1}, InputError, "negative"),
        (shrink_gadget, WIRE, {"effort": 0}, InputError, "1 or more"),
        (repair_gadget, WIRE, {"jobs": 2}, InputError, "one process"),
    ],
)
def test_what_cannot_be_searched_is_refused(work, text, options, error, cause):
    with pytest.raises(error, match=cause):
        work(parse_gadget(text), **options)


def test_the_commands_show_what_changed_and_write_the_gadget(cli):
    Path("block.txt").write_text(WIRE_AND_BLOCK)
    ran = cli("gadget", "shrink", "block.txt", "-o", "small.gadget")
    assert ran.status == 0 and "[*]" in ran.out and "from 13 flags and covered cells to 4" in ran.out
    assert cli("gadget", "check", "small.gadget").status == 0
    assert cli("gadget", "shrink", "small.gadget").status == 1
    assert cli("gadget", "repair", "small.gadget", "--json").json["changed"] == []
