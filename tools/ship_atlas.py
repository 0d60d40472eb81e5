"""Ship what surveys have found, and write the results into docs/atlas.md.

    python tools/ship_atlas.py ATLAS...

A proof's tiles go into tiles/sets if they came from a search, and no other proof makes them needless.
"""

import argparse
from pathlib import Path

from minesmith.atlas.atlas_file import read_atlas
from minesmith.atlas.tasks import TaskResult
from minesmith.gadgets.search.runner import JOURNAL, read_journal
from minesmith.tiles.files import read_tiles
from minesmith.tiles.lemma import check_tiles
from minesmith.tiles.shipped import shipped_files

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "atlas.md"
HEADING = "## Results\n"


def ship(folder, atlas):
    results = read_journal(folder / JOURNAL, TaskResult).results.values()
    searched = {result.proof.folder for result in results if result.proof and result.work}
    for proof in sorted({entry.proof for entry in atlas.variants if entry.proof} & searched):
        name, files = shipped_files(check_tiles(read_tiles(folder / proof)))
        for file, text in files.items():
            path = ROOT / "tiles" / "sets" / name / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


def results(atlas):
    yield atlas.summary
    easy = [one for one in atlas.variants if one.verdict == "easy"]
    if atlas.is_of_numbers:
        lists = {
            "The least hard sets": atlas.least_hard,
            "In P": easy,
            "Open, with their subsets": atlas.largest_open,
        }
    else:
        pairs = [one for one in atlas.variants if "+" in one.rules]
        yield f"{sum(one.verdict != 'open' for one in pairs)} of the {len(pairs)} pairs are settled."
        lists = {"In P": easy, "Open": atlas.largest_open}
    for title, entries in lists.items():
        yield f"{title}: {', '.join(entry.title for entry in entries) or 'none'}."


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path, metavar="ATLAS")
    paragraphs = []
    for folder in parser.parse_args().folders:
        atlas = read_atlas(folder)
        ship(folder, atlas)
        paragraphs.append("\n".join(results(atlas)))
    PAGE.write_text(
        "\n".join([PAGE.read_text().partition(HEADING)[0] + HEADING, "\n\n".join(paragraphs), ""])
    )


if __name__ == "__main__":
    main()
