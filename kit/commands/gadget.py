"""`minesmith gadget list`, `show` and `check`."""

from dataclasses import replace
from typing import Any

import minesmith
from minesmith.commands.board_input import DOT
from minesmith.commands.declaring import Flag, Outcome, Section, command
from minesmith.commands.flags import RULES, grid_flag, output_flag, seconds_flag
from minesmith.commands.gadget_summary import catalogue_table, gadget_data, report_data, report_text
from minesmith.gadgets.files.gadget_file import RIMS
from minesmith.support.errors import InputError
from minesmith.support.writing import write_file
from minesmith.tiles.named import gadget_named, shipped_gadgets

_GADGET_MEANING = "a file, - for standard input, or the name of one of the kit's"
_RIM = Flag("--rim", "open: the outermost numbers count unknown mines outside", choices=RIMS)
GADGET = Flag("GADGET", _GADGET_MEANING, dest="name")
READING = Section("how to read the picture", [grid_flag(), RULES, DOT, _RIM], "reading")
BALANCED = Flag("--balanced", "require a constant mine count")


def require_flag(meaning: str) -> Flag:
    return Flag("--require P,P", meaning, action="extend", type=lambda text: text.split(","))


@command(
    ["minesmith gadget list --grid tri"],
    grid_flag("square"),
    RULES,
    Flag("--variants", "add the placer's stock of variants"),
)
def run_list(grid: str, rules: str | None, variants: bool) -> Outcome:
    rule = minesmith.rule_named(rules, grid)
    gadgets = shipped_gadgets(rule, variants)
    if not gadgets:
        cause = f"the kit has no gadgets for the rule {rule.name} on the {rule.grid.name} grid"
        raise InputError(f"{cause}: `gadget find` searches for one, and `prove` for a whole set")
    reports = [*map(minesmith.check_gadget, gadgets.values())]
    return Outcome({"gadgets": [*map(report_data, reports)]}, catalogue_table(reports), int(not all(reports)))


@command(
    ["minesmith gadget show and --grid hex", "minesmith gadget show pasted.txt -o and.gadget"],
    GADGET,
    READING,
    output_flag("write it here instead"),
)
def run_show(name: str, reading: dict[str, Any], output: str | None) -> Outcome:
    gadget = gadget_named(name, **reading)
    if gadget.relation is None:
        relation = minesmith.check_gadget(gadget, unfolding=False).relation
        if relation.rows:
            gadget = replace(gadget, relation=relation)
    text = minesmith.gadget_text(gadget)
    if output is not None:
        write_file(output, text)
    return Outcome(gadget_data(gadget) | {"text": text}, f"wrote {output}" if output else text)


@command(
    ["minesmith gadget check and", "minesmith gadget check pasted.txt -o faults.svg"],
    Flag("GADGET", _GADGET_MEANING, dest="names", nargs="+"),
    READING,
    BALANCED,
    require_flag("the properties, or the theorem, that decide the exit status (default: all but unfolding)"),
    Flag("--unfolds", "require unfolding from outside", dest="unfolding", default=None),
    output_flag("draw the counterexamples, or else the layouts"),
    Flag("--width LENGTH", "of the figure: column, page, or a length", default="page"),
    seconds_flag(),
)
def run_check(
    names: list[str], reading: dict[str, Any], output: str | None, width: str, **asked: Any
) -> Outcome:
    if output is not None and len(names) > 1:
        raise InputError("a figure shows one gadget: check the files one at a time")
    reports = [minesmith.check_gadget(gadget_named(name, **reading), **asked) for name in names]
    if output is not None:
        from minesmith.figures.draw import draw_report

        draw_report(reports[0], output, width)
    data = [*map(report_data, reports)]
    whole = data[0] if len(data) == 1 else {"ok": all(reports), "gadgets": data}
    return Outcome(whole, "\n\n".join(map(report_text, reports)), int(not all(reports)))
