"""An atlas as one page, which needs no script and no other file but the proofs that it links to."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from importlib import resources
from itertools import groupby
from string import Template
from urllib.parse import quote

from minesmith.atlas.atlas_file import Atlas, AtlasEntry
from minesmith.atlas.chart import LOOKS, Chart, chart_of, is_of_numbers, largest_open, look_name, summary
from minesmith.atlas.tasks import Proof
from minesmith.atlas.variants import title_of
from minesmith.grids.rule import Rule
from minesmith.tiles.files import tile_path

_READINGS = (
    "<p>A set of numbers may limit only the clues on the board, or the count of every safe cell. "
    "Each verdict here holds under both readings. Hardness passes to every superset.</p>"
)


def atlas_page(atlas: Atlas, proofs: Sequence[Proof], rules: Mapping[str, Rule]) -> str:
    template = resources.files("minesmith.atlas").joinpath("page.html").read_text(encoding="utf-8")
    unproved = [entry for entry in atlas.variants if entry.verdict != "hard"]
    problems = " ".join(_link(entry, entry.title) for entry in largest_open(atlas))
    return Template(template).substitute(
        colours="\n".join(f".{name} {{ background: {look.colour}; }}" for name, look in LOOKS.items()),
        summary=escape(summary(atlas)),
        key=" ".join(
            f'<span class="{name}">{look.letter}</span> {look.words}' for name, look in LOOKS.items()
        ),
        chart="\n".join(_table(chart_of(atlas))),
        lattice="\n".join(_lattice(atlas)) if is_of_numbers(atlas) else "",
        problems=problems or "None.",
        largest="Every other open set lies within one of these." if is_of_numbers(atlas) else "",
        proofs="\n".join(line for proof in proofs for line in _proof(proof, rules[proof.rules], atlas)),
        reasons="\n".join(
            f'<dt id="{_anchor(entry)}">{escape(entry.title)}: {entry.verdict}</dt>'
            f"<dd>{escape(entry.reason or '')}</dd>"
            for entry in unproved
        ),
    )


def _anchor(entry: AtlasEntry) -> str:
    return quote(entry.proof or entry.title, safe="").replace("%", "_")


def _link(entry: AtlasEntry, words: str, extra: str = "") -> str:
    name = look_name(entry)
    title = escape(f"{entry.title}: {LOOKS[name].words}")
    return f'<a class="{name}{extra}" href="#{_anchor(entry)}" title="{title}">{escape(words)}</a>'


def _table(chart: Chart) -> Iterator[str]:
    yield f"<caption>Rows: {chart.down}. Columns: {chart.across}.</caption>"
    yield "<tr><td></td>" + "".join(f'<th scope="col">{escape(one)}</th>' for one in chart.columns) + "</tr>"
    for row in chart.rows:
        entries = (chart.cells.get((row, column)) for column in chart.columns)
        cells = (_link(entry, LOOKS[look_name(entry)].letter) if entry else "" for entry in entries)
        yield (
            f'<tr><th scope="row">{escape(row)}</th>'
            + "".join(f"<td>{cell}</td>" for cell in cells)
            + "</tr>"
        )


def _lattice(atlas: Atlas) -> Iterator[str]:
    """The sets by their size, with the least hard ones outlined."""
    hard = [set(entry.numbers or ()) for entry in atlas.variants if entry.verdict == "hard"]
    yield "<h2>The lattice of number sets</h2>"
    yield (
        _READINGS
        + "<p>The sets stand by size. An outlined set is hard, and no part of it is known to be.</p>"
    )
    for _, entries in groupby(reversed(atlas.variants), key=lambda entry: len(entry.numbers or ())):
        links = []
        for entry in reversed(list(entries)):
            own = set(entry.numbers or ())
            is_least = own in hard and not any(other < own for other in hard)
            links.append(_link(entry, "".join(map(str, sorted(own))) or "none", " least" * is_least))
        yield f'<p class="rank">{" ".join(links)}</p>'


def _proof(proof: Proof, rule: Rule, atlas: Atlas) -> Iterator[str]:
    first, *others = (entry for entry in atlas.variants if entry.proof == proof.folder)
    title = title_of(proof.rules, proof.numbers if is_of_numbers(atlas) else None)
    script = f'<a href="{quote(proof.folder)}/check.py">{escape(proof.folder)}/check.py</a>'
    theorems = ", ".join(name for name, holds in first.theorems.items() if holds)
    yield f'<section id="{_anchor(first)}"><h3>{escape(title)}</h3>'
    yield f"<p>{escape(rule.description)}</p>"
    yield (
        f"<p>Tiles of {proof.size[0]}x{proof.size[1]} cells prove {theorems}. "
        f"They are {', '.join(first.properties) or 'sound'}, and settle {1 + len(others)} of these variants. "
        f"Check them with <code>python -I -S {script}</code>.</p>"
    )
    yield "<details><summary>The tiles: * is a flag, a letter a covered cell and . a zero</summary>"
    for name in proof.originals:
        link = f'<a href="{quote(proof.folder)}/{quote(tile_path(name))}">{escape(name)}</a>'
        picture = escape(proof.files.get(tile_path(name), ""))
        yield f"<figure><figcaption>{link}</figcaption><pre>{picture}</pre></figure>"
    yield "</details></section>"
