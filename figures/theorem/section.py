"""A section of a paper: the theorems that some tile sets prove, with their proofs, plates and tables."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import count

from minesmith.figures.board.neighbourhood import neighbourhoods
from minesmith.figures.render.formats import rendered
from minesmith.figures.render.tex_text import tex_text
from minesmith.figures.scene.theme import Theme, theme_named
from minesmith.figures.templates import filled, fixed_labels, in_words
from minesmith.figures.theorem.diagrams import blocks_scene, recipes_of
from minesmith.figures.theorem.plates import WIDTH, essential, tile_pictures, tile_plates
from minesmith.figures.theorem.rule_plate import rule_scene, unlike_cells
from minesmith.gadgets.check.theorems import BALANCED, BOARD_PROPERTIES, PEEK
from minesmith.grids.grid_file import SQUARE
from minesmith.grids.rules.number_sets import numbers_text
from minesmith.support.errors import InputError
from minesmith.support.progress import Progress
from minesmith.support.text import counted
from minesmith.support.version import VERSION
from minesmith.tiles.lemma import TileReport

# The files of a section, as globs within its folder.
PATTERNS = ("theorem.tex", "theorem.bib", "appendix.tex", "plates/*.tex", "plates/*.pdf")
_MOST_ROWS = 32


def section_files(
    reports: Sequence[TileReport], *, theme: str = "colour", prefix: str | None = None
) -> dict[str, bytes | str]:
    """The files of a section on some sets that each prove NP-hardness, by their paths within its folder.

    Every label begins with `prefix` and a colon. By default a single variant's name is in it, so that the
    sections of several proofs can stand in one paper. The shared part has only what some variant needs.
    """
    if prefix and not re.fullmatch("[A-Za-z0-9:-]+", prefix):
        raise InputError(f"the prefix {prefix!r} may have only letters, digits, - and :")
    progress = Progress("drawing plates")
    colours = theme_named(theme)
    variants = []
    taken = fixed_labels()
    for report in reports:
        variant = _VariantText(report, colours, taken)
        variants.append(variant)
        taken.append(variant.name)
        progress.update(variant.name)
    prefix = prefix or ("ms" if variants[1:] else f"ms-{variants[0].name}")
    recipes = recipes_of(one.tiles for one in variants)
    bibliography = filled("theorem.bib", version=VERSION)
    values = {
        "variants": variants,
        "proved": {theorem for one in variants for theorem in one.proved},
        "has_lean": any(report.lean for report in reports),
        "recipes": recipes,
        "bibliography": _entries(bibliography),
        "refer": _refer,
        "most_rows": _MOST_ROWS,
    }
    files: dict[str, bytes | str] = {"theorem.bib": bibliography}
    for name in ("theorem.tex", "appendix.tex"):
        files[name] = filled(name, **values).replace("{ms:", f"{{{prefix}:")
    scenes = {"blocks": blocks_scene(recipes, WIDTH)}
    for variant in variants:
        scenes[f"{variant.name}-rule"] = rule_scene(variant.rule, variant.frame.background, colours, WIDTH)
        scenes |= {f"{variant.name}-{part}": scene for part, scene in variant.plates.items()}
    for name, scene in scenes.items():
        files |= {f"plates/{name}{suffix}": rendered(scene, suffix) for suffix in (".tex", ".pdf")}
        progress.update(name)
    return files


def _entries(bibliography: str) -> Iterator[tuple[str, str]]:
    """The keys and texts of the `.bib` file, for a section that is compiled alone and so without BibTeX."""
    for key, body in re.findall(r"(?s)@\w+\{(.*?),(.*?)\n\}", bibliography):
        author, *rest = re.findall(r"(?m)^ +\w+ = \{(.*)\},?$", body)
        names = (" ".join(reversed(name.split(", "))) for name in author.split(" and "))
        entry = ". ".join([", ".join(names), *rest]) + "."
        yield key, entry.replace("!.", "!")


def _refer(noun: str, labels: Collection[str], stem: str = "") -> str:
    references = in_words(rf"\ref{{ms:{stem}{label}}}" for label in labels)
    return f"{noun}{'s' * (len(labels) > 1)}~{references}"


class _VariantText:
    """What the templates say of one checked tile set. Its texts are LaTeX."""

    def __init__(self, report: TileReport, theme: Theme, taken: Collection[str]) -> None:
        tile_set = report.tile_set
        self.report = report
        self.frame = tile_set.frame
        self.rule = rule = tile_set.rule
        self.proved = [theorem for theorem, holds in report.theorems.items() if holds]
        marks = dict.fromkeys(self.proved, r"$\bullet$") | dict.fromkeys(report.lean, "L")
        self.verdicts = [marks.get(theorem, "--") for theorem in report.theorems]
        self.is_balanced = BALANCED in report.properties
        self.has_peek = any(tile.kind == PEEK for tile in tile_set.tiles)
        parities = [sum(cell) % 2 for cell in rule.kinds]
        self.is_chequered = any(rule.shades) and list(rule.shades) == parities
        self.neighbourhoods = neighbourhoods(rule).items()
        self.is_uniform = len(unlike_cells(rule)) == 1
        self.period = in_words(map(counted, rule.period, ("column", "row")))
        self.lacking = [name for name in BOARD_PROPERTIES if name not in report.properties]

        self.tiles = essential(tile_set)
        self.pictures = tile_pictures(self.tiles)
        self.plates = tile_plates(self.pictures, theme)

        numbers = "" if tile_set.numbers is None else numbers_text(tile_set.numbers)
        rule_name = "" if rule.is_plain else rule.name
        # A word for labels and files that no other has, such as `square-liar` or `square-0-3`.
        words = re.findall("[a-z0-9]+", f"{rule.grid.name} {rule_name} {numbers}".lower())
        self.name = stem = "-".join(words) or "variant"
        copies = count(2)
        while self.name in taken:
            self.name = f"{stem}-set-{next(copies)}"
        self.numbers = numbers.replace("-", "--").replace(",", ", ")
        grid_name = "" if rule_name and rule.grid == SQUARE else rule.grid.name
        self.label = ", ".join(filter(None, [tex_text(grid_name), tex_text(rule_name), self.numbers]))
        self.where = f"on the {tex_text(rule.grid.name)} grid"
        if rule_name:
            self.where += f" under the rule {tex_text(rule_name)}"
        if numbers:
            self.where += f" with the numbers {self.numbers}"
        self.heading = re.sub("^on the (square grid under the )?", "The ", self.where)
