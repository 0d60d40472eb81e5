"""`minesmith gadget list|show|check|find|shrink|repair`."""

import argparse
from dataclasses import replace

from minesmith.commands import gadget_find, gadget_rework
from minesmith.commands.common import Outcome, add_grid, add_rules
from minesmith.commands.gadget_input import add_gadget, add_requirements, gadget_from, requirements
from minesmith.commands.gadget_summary import (
    COLUMNS,
    gadget_data,
    report_data,
    report_text,
    side_by_side,
    table_row,
)
from minesmith.commands.solver_options import add_seconds
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import gadget_text
from minesmith.grids.rules.named import rule_named
from minesmith.support.errors import InputError
from minesmith.support.writing import write_file
from minesmith.tiles.named import shipped_gadgets


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "examples:\n  minesmith gadget list --grid hex\n  minesmith gadget check mine.gadget"
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, summary, configure_action, act in (
        ("list", "tabulate the kit's gadgets for a grid and rule", _configure_list, _list),
        ("show", "print a gadget in the .gadget format", _configure_show, _show),
        ("check", "prove or refute each property of a gadget", _configure_check, _check),
        ("find", "search for a gadget with a given relation", gadget_find.configure, gadget_find.run),
        (
            "shrink",
            "search for fewer flags and covered cells",
            gadget_rework.configure_shrink,
            gadget_rework.shrink,
        ),
        (
            "repair",
            "change few cells to give it what it lacks",
            gadget_rework.configure_repair,
            gadget_rework.repair,
        ),
    ):
        action = actions.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        configure_action(action)
        action.set_defaults(act=act)


def run(args: argparse.Namespace) -> Outcome:
    outcome: Outcome = args.act(args)
    return outcome


def _configure_list(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  minesmith gadget list --grid tri"
    add_grid(parser)
    add_rules(parser)
    parser.add_argument("--variants", action="store_true", help="add the placer's stock of variants")


def _list(args: argparse.Namespace) -> Outcome:
    rule = rule_named(args.rules, args.grid)
    if not (gadgets := shipped_gadgets(rule, args.variants)):
        advice = "`gadget find` searches for one, and `prove` for a whole set"
        raise InputError(
            f"the kit has no gadgets for the rule {rule.name} on the {rule.grid.name} grid: {advice}"
        )
    reports = [check_gadget(gadget) for gadget in gadgets.values()]
    table = side_by_side(list(zip(COLUMNS, *map(table_row, reports), strict=True)))
    return Outcome({"gadgets": [*map(report_data, reports)]}, "\n".join(table), int(not all(reports)))


def _configure_show(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "examples:\n  minesmith gadget show and --grid hex\n  minesmith gadget show pasted.txt -o and.gadget"
    )
    add_gadget(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="write it here instead")


def _show(args: argparse.Namespace) -> Outcome:
    gadget = gadget_from(args.gadget, args)
    if gadget.relation is None and (relation := check_gadget(gadget, unfolding=False).relation).rows:
        gadget = replace(gadget, relation=relation)
    text = gadget_text(gadget)
    if args.output is not None:
        write_file(args.output, text)
    return Outcome(gadget_data(gadget) | {"text": text}, f"wrote {args.output}" if args.output else text)


def _configure_check(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "examples:\n  minesmith gadget check and\n  minesmith gadget check pasted.txt -o faults.svg"
    )
    add_gadget(parser, "+")
    add_requirements(
        parser, "the properties, or the theorem, that decide the exit status (default: all but unfolding)"
    )
    parser.add_argument("--unfolds", action="store_true", help="require unfolding from outside")
    parser.add_argument(
        "-o", "--output", metavar="FIGURE", help="draw the counterexamples, or else the layouts"
    )
    parser.add_argument(
        "--width", default="page", metavar="LENGTH", help="of the figure: column, page (default), or a length"
    )
    add_seconds(parser)


def _check(args: argparse.Namespace) -> Outcome:
    if args.output is not None and len(args.gadget) > 1:
        raise InputError("a figure shows one gadget: check the files one at a time")
    options = {"balanced": args.balanced, "unfolding": args.unfolds or None, "seconds": args.seconds}
    options["require"] = requirements(args)
    reports = [check_gadget(gadget_from(argument, args), **options) for argument in args.gadget]
    if args.output is not None:
        from minesmith.commands.gadget_figure import draw_report

        draw_report(reports[0], args.output, args.width)
    data = [*map(report_data, reports)]
    return Outcome(
        data[0] if len(data) == 1 else {"ok": all(reports), "gadgets": data},
        "\n\n".join(map(report_text, reports)),
        int(not all(reports)),
    )
