"""Run the benchmarks, and write docs/benchmarks.md.

    python benchmarks/report.py --data DIR [SECTION...]

DIR holds the public inputs that area.py lists. Sections that are not named keep their text.
"""

import argparse
import platform
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
PAGE = HERE.parent / "docs" / "benchmarks.md"
PREFACE = """# Benchmarks

After `pip install '.[test,bench]'`, `python benchmarks/report.py --data DIR` writes this page.
Times are CPU seconds of single runs on {}.
`benchmarks/area.py` lists the public inputs that DIR must hold. The scripts there measure more than is shown,
and `beside.py` sets everyday commands beside another release.
"""
# For each section, what it shows and its command.
SECTIONS = {
    "Area": (
        "Count boards, and np boards of formulas, each verified against its source. The rival tool "
        "pyrtlsweeper af1c8f8 takes 62,748 cells for the full adder, and 40 million for c432.",
        "area.py --data DIR square",
    ),
    "Other boards": (
        "The same from the other catalogues.",
        "area.py --data DIR --only c432 hex tri one-click",
    ),
    "Tiles": ("Boards from the shipped tile sets.", "area.py --data DIR tiles"),
    "A multiplier of tiles": ("The same for a large circuit.", "area.py --data DIR multiplier"),
    "Solver": (
        "All probabilities as exact fractions, beside ms-toollib's floats.",
        "solver.py --data DIR --part expert --part no_guess --part rules",
    ),
    "Search": (
        "`prove` from a seeded random rule's file alone.",
        "prove.py random-rules --seeds 8 --effort 0 --seconds 200",
    ),
    "Lean": ("`lake build` from nothing, the library included.", "lean.py hex"),
    "Atlas": ("Rebuilding from the shipped sets, and one worker against two.", "surveys.py"),
}


def processor():
    information = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", information.read_text()) if information.exists() else None
    return found[1] if found else platform.processor()


def section(title, data):
    about, command = SECTIONS[title]
    script, *words = (str(data) if word == "DIR" else word for word in command.split())
    # A benchmark that misses a target exits 1, and its figures are wanted all the more.
    output = subprocess.run([sys.executable, HERE / script, *words], stdout=subprocess.PIPE, text=True).stdout
    if not output:
        raise SystemExit(f"{command} gave nothing")
    body = output if output.startswith("|") else f"```text\n{output}```\n"
    return f"## {title}\n\n{about} `{command}`\n\n{body}"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}")
    args = parser.parse_args()
    for title in args.sections or SECTIONS:
        fresh = section(title, args.data)
        old = re.split(r"(?m)^(?=## )", PAGE.read_text() if PAGE.exists() else "")[1:]
        texts = {text.partition("\n")[0].removeprefix("## "): text for text in [*old, fresh]}
        PAGE.write_text(
            "\n".join(
                [
                    PREFACE.format(processor()),
                    *(texts[one].rstrip() + "\n" for one in SECTIONS if one in texts),
                ]
            )
        )


if __name__ == "__main__":
    main()
