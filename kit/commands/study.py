"""`minesmith study`."""

import argparse
from typing import Any

from minesmith.commands.common import Outcome, add_grid, add_rules, positive_integer
from minesmith.commands.solver_options import add_rule, add_start, add_workers
from minesmith.commands.solver_text import table
from minesmith.figures.paper.study_plot import check_plot_name, plot_study
from minesmith.solver.games.dealing import PRESETS
from minesmith.solver.games.strengths import LOGICS
from minesmith.solver.games.study import GAMES, ClearRate, study
from minesmith.support.exact import exact_text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  minesmith study beginner --games 500 --jobs 2 --plot rates.svg"
    parser.add_argument(
        "sizes",
        nargs="*",
        metavar="SIZE",
        help=f"WIDTHxHEIGHTxMINES or one of {', '.join(PRESETS)} (default: those three)",
    )
    add_grid(parser)
    add_rules(parser)
    add_start(parser)
    add_rule(parser, "all that --rules allows; repeatable", "append")
    meanings = "; ".join(f"{logic}: {meaning}" for logic, meaning in LOGICS.items())
    parser.add_argument(
        "--logic",
        type=str.lower,
        choices=LOGICS,
        action="append",
        help=f"{meanings} (default: all; repeatable)",
    )
    parser.add_argument(
        "--games", type=positive_integer, default=GAMES, metavar="N", help=f"for each row (default: {GAMES})"
    )
    parser.add_argument("--plot", metavar="FILE", help="draw the rates as .svg, .pdf or .png")
    add_workers(parser)


def run(args: argparse.Namespace) -> Outcome:
    if args.plot:
        check_plot_name(args.plot)
    logics = list(dict.fromkeys(args.logic or LOGICS))
    rates = study(
        args.sizes or tuple(PRESETS),
        grid=args.grid,
        rules=args.rules,
        first_click_rules=args.rule,
        logics=logics,
        first_click=args.first_click,
        games=args.games,
        seed=args.seed,
        jobs=args.jobs,
        scheduler=args.scheduler,
    )
    if args.plot:
        plot_study(rates, args.plot)
    compared = any(rate.published for rate in rates)
    rows = [["size", "rule", *logics, "published" if compared else ""]]
    for start in range(0, len(rates), len(logics)):
        first = rates[start]
        published = f"{float(first.published):.1%}" if first.published else ""
        rows.append([first.size, first.rule, *map(_text, rates[start : start + len(logics)]), published])
    lines = [
        f"Games cleared by logic alone, of {args.games:,} a row, with 95% confidence intervals.",
        *table(rows),
    ]
    if compared:
        lines.append("* The interval holds the published rate (LK Forge, first click safe).")
    return Outcome({"rates": list(map(_data, rates))}, "\n".join(lines))


def _text(rate: ClearRate) -> str:
    low, high = rate.interval
    return f"{float(rate.share):.1%} ({100 * low:.1f}-{100 * high:.1f}){'*' if rate.agrees else ''}"


def _data(rate: ClearRate) -> dict[str, Any]:
    return {
        **{key: getattr(rate, key) for key in ("grid", "rules", "size", "rule", "logic")},
        **{key: exact_text(getattr(rate, key)) for key in ("games", "cleared", "share")},
        "interval": [round(end, 6) for end in rate.interval],
        "published": rate.published and exact_text(rate.published),
        "agrees": rate.agrees,
    }
