"""A section of a paper: the theorems that some tile sets prove, with their proofs, plates and tables."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count
from pathlib import Path

from minesmith.figures.board.gadget_notes import in_symbols
from minesmith.figures.render.matplotlib_backend import pdf_bytes
from minesmith.figures.render.tikz import tikz_text
from minesmith.figures.scene.legend import titled
from minesmith.figures.scene.scene import Scene, flowed
from minesmith.figures.scene.theme import theme_named
from minesmith.figures.theorem.diagrams import block_kind, diagram_scene, matrix_scene
from minesmith.figures.theorem.passages import fixed_labels, passage
from minesmith.figures.theorem.plates import WIDTH
from minesmith.figures.theorem.variant import PaperVariant, variant_name
from minesmith.gadgets.check.theorems import NEEDS
from minesmith.support.errors import InputError
from minesmith.support.progress import Progress
from minesmith.support.version import VERSION
from minesmith.tiles.blocks import Blocks
from minesmith.tiles.diagrams import Diagram
from minesmith.tiles.lemma import TileReport

# The files of a section, as globs within its folder.
PATTERNS = ("theorem.tex", "theorem.bib", "appendix.tex", "plates/*.tex", "plates/*.pdf")
_BLOCK_UNIT = 16.0
_EXAMPLE = "(a & b) ^ (~a & c) ^ b"
_MOVE = "a port led round a corner"
_PORT_NAMES = {"and": ("a", "b", "a ∧ b"), "adder": ("a", "b", "a ⊕ b"), "crossover": ("a", "a", "b", "b")}


def section_files(
    reports: Sequence[TileReport], *, theme: str = "colour", prefix: str | None = None
) -> dict[str, bytes | str]:
    """The files of a section on some sets that each prove NP-hardness, by their paths within its folder.

    Every label begins with `prefix` and a colon. By default a single variant's name is in it, so that the
    sections of several proofs can stand in one paper.
    """
    variants = _variants(reports, theme)
    prefix = prefix or ("ms" if variants[1:] else f"ms-{variants[0].name}")
    if not re.fullmatch("[A-Za-z0-9:-]+", prefix):
        raise InputError(f"the prefix {prefix!r} may have only letters, digits, - and :")
    recipes, macros = _recipes(variants), passage("macros")
    bibliography = Path(__file__).with_name("theorem.bib").read_text().replace("<<version>>", VERSION)
    appendix = passage("appendix", macros=macros, variants="\n".join(one.tables() for one in variants))
    texts = {"theorem.tex": _section(variants, recipes, bibliography), "appendix.tex": appendix}
    files: dict[str, bytes | str] = {
        name: f"{text}\n".replace("{ms:", f"{{{prefix}:") for name, text in texts.items()
    }
    files["theorem.bib"] = bibliography
    progress = Progress("drawing plates")
    for name, scene in chain(
        [("blocks", _blocks_scene(recipes))], *(one.plates().items() for one in variants)
    ):
        files |= {f"plates/{name}.tex": tikz_text(scene), f"plates/{name}.pdf": pdf_bytes(scene, fonts=False)}
        progress.update(name)
    return files


def _variants(reports: Sequence[TileReport], theme: str) -> list[PaperVariant]:
    """A variant for each report, under a name that no other label has."""
    variants, taken = [], set(fixed_labels())
    for report in reports:
        stem = variant_name(report.tile_set)
        name = next(one for one in chain([stem], (f"{stem}-set-{n}" for n in count(2))) if one not in taken)
        taken.add(name)
        variants.append(PaperVariant(report, name, theme_named(theme)))
    return variants


def _section(variants: Sequence[PaperVariant], recipes: dict[str, Diagram], bibliography: str) -> str:
    """The shared part has only the problems and proofs that some variant needs."""
    proved = [theorem for theorem in NEEDS if any(theorem in one.proved for one in variants)]
    has_lean = any(one.report.lean for one in variants)
    first, last = (rf"\ref{{ms:{one.name}}}" for one in (variants[0], variants[-1]))
    return passage(
        "opening",
        bibliography="\n".join(_bibitems(bibliography)),
        macros=passage("macros"),
        title="Hard variants of Minesweeper" if variants[1:] else f"Minesweeper {variants[0].where}",
        where=f"Sections~{first} to~{last}" if variants[1:] else f"Section~{first}",
        lean_key=" L stands for a bullet that Lean has checked too." * has_lean,
        results="\n".join(one.result_row() for one in variants),
        playable=passage("playable") if "pp" in proved else "",
        problems="\n".join(passage(f"problem {theorem}") for theorem in proved),
        recipes="\n".join(passage(f"recipe {name}") for name in recipes if name != _MOVE),
        proofs="\n\n".join(passage(f"proof {theorem}") for theorem in proved),
        formal=passage("in lean" if has_lean else "on paper"),
        variants="\n".join(one.subsection() for one in variants),
    )


def _bibitems(bibliography: str) -> Iterator[str]:
    """The entries of the `.bib` file, for a section that is compiled alone and so without BibTeX."""
    for key, body in re.findall(r"(?s)@\w+\{(.*?),(.*?)\n\}", bibliography):
        author, *rest = re.findall(r"(?m)^ +\w+ = \{(.*)\},?$", body)
        names = (" ".join(reversed(name.split(", "))) for name in author.split(" and "))
        yield rf"    \bibitem{{{key}}} {', '.join(names)}. {'. '.join(rest)}.".replace("!.", "!")


def _recipes(variants: Sequence[PaperVariant]) -> dict[str, Diagram]:
    """A diagram for each way in which the sets make a block of others, by the name of its passage."""
    recipes: dict[str, Diagram] = {}
    for diagram in (diagram for one in variants for diagram in Blocks(one.tiles).diagrams()):
        kind = str(block_kind(diagram))
        parts = [part for block in diagram.table.values() if (part := block_kind(block)) != "curve"]
        of = "" if kind != "adder" else " of junctions" if "junction" in parts else " of ands"
        recipes.setdefault(kind + of if parts[1:] else _MOVE, diagram)
    return recipes


def _blocks_scene(recipes: dict[str, Diagram]) -> Scene:
    panels = [
        titled(diagram_scene(diagram, _BLOCK_UNIT, _PORT_NAMES.get(name.split()[0], ())), name)
        for name, diagram in recipes.items()
    ]
    panels.append(titled(matrix_scene(_EXAMPLE, _BLOCK_UNIT), f"{in_symbols(_EXAMPLE)}, tied to 1"))
    return flowed(panels, WIDTH, 12, align=1)
