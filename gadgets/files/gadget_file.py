"""`.gadget` files: a header of `key: value` lines, a blank line, then the picture."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from pathlib import PurePath

from minesmith.circuits.relation import relation_text
from minesmith.gadgets.files.fill_numbers import lacks_numbers, with_numbers
from minesmith.gadgets.files.header import FORMATS, GadgetHeader
from minesmith.gadgets.files.infer_ports import centre_of, needs_open_rim, varying_cells, with_open_rim
from minesmith.gadgets.files.picture_text import LETTER, Meaning, PictureText, meanings, split_picture
from minesmith.gadgets.gadget import Gadget, Label
from minesmith.gadgets.motions import common_period, parities
from minesmith.gadgets.standard import SIDES, plain_wire
from minesmith.grids.background import EMPTY, Background, parse_background
from minesmith.grids.board_header import refuse_named_rule
from minesmith.grids.grid import Cell, Grid, cells_in_block
from minesmith.grids.grid_file import BUILT_IN_GRIDS, HEX, SQUARE, grid_named
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG, Rule
from minesmith.grids.rules.named import rule_from, rule_named
from minesmith.grids.symbols import DOT_MEANINGS
from minesmith.support.errors import InputError
from minesmith.support.progress import warn
from minesmith.support.reading import PathLike, display_name, read_text

RIMS = ("closed", "open")


def gadget_text(gadget: Gadget) -> str:
    """A gadget in the `.gadget` format."""
    ports = [
        f"{port.name} {gadget.place(port.cell)}{'' if port.side is None else f' {SIDES[port.side]}'}"
        for port in gadget.ports
    ]
    header = {
        "format": FORMATS[not gadget.is_plain or BLANK in gadget.numbers.values()],
        "name": gadget.name,
        "grid": gadget.grid.name,
        "rules": "" if gadget.rule.is_plain else gadget.rule.name,
        "background": str(gadget.background) if gadget.background.has_flags else "",
        "parity": str(gadget.parity),
        "ports": "; ".join(ports) or "none",
        "onward": "; ".join(_onward_texts(gadget)),
        "relation": relation_text(gadget.relation) if gadget.relation else "",
        "peeks": "; ".join(map(gadget.place, gadget.peeks)),
        "centre": gadget.centre and gadget.place(gadget.centre),
        **gadget.notes,
    }
    return "\n".join(
        [header_text(header), *picture_lines(gadget.grid, gadget.bounds, picture_words(gadget)), ""]
    )


def _onward_texts(gadget: Gadget) -> Iterator[str]:
    """Two periods of each wire that is not plain wire."""
    for port in gadget.ports:
        if port.wire is not None and not plain_wire(gadget.grid, port):
            first, words = port.wire.beyond(gadget.bounds), [port.name]
            for wire in (first, first.later(1)):
                signs = {cell: "*" if level is None else level for cell, level in wire.cells.items()}
                signs |= dict.fromkeys(sorted(wire.opened), ".")
                words += (f"{gadget.place(cell)}={sign}" for cell, sign in signs.items())
            yield " ".join(words)


def header_text(header: Mapping[str, str | None]) -> str:
    """A line for each key that has a value."""
    return "".join(f"{key}: {' '.join(value.split())}\n" for key, value in header.items() if value)


def state_word(rule: Rule, state: int) -> str:
    """A cell as pictures write it, but for its letter."""
    if state >= BLANK:
        return {BLANK: "-", COVERED: "?", FLAG: "*"}[state]
    return "." if rule.clues[state] == (0,) else rule.clue_text(state)


def picture_words(gadget: Gadget) -> dict[Cell, str]:
    """The word that is written for each cell."""
    letters = _writable_letters(gadget)
    words = {cell: state_word(gadget.rule, state) for cell, state in gadget.states.items()}
    return words | {
        cell: letters[letter] + "'" * primed for cell, (letter, primed) in gadget.covered.items() if letter
    }


def picture_lines(grid: Grid, bounds: Rectangle, words: Mapping[Cell, str], gap: int = 1) -> list[str]:
    """Words in columns, with every other row indented if the grid sets it off."""
    width = max(map(len, words.values())) + gap
    indent = round(width / 2) if _is_staggered(grid) else 0
    return [
        (" " * indent * (y % 2) + "".join(words.get(cell, ".").ljust(width) for cell in row)).rstrip()
        for y, row in enumerate(bounds.rows(), bounds.y)
    ]


def _writable_letters(gadget: Gadget) -> dict[str, str]:
    """The word for each letter: itself, unless a picture cannot hold it or has it in another case."""
    letters = sorted({label.letter for label in gadget.covered.values()}, reverse=True)
    taken = {name.lower() for name in (*letters, *(port.name for port in gadget.ports))}
    spare = (f"s{number}" for number in count(1) if f"s{number}" not in taken)
    written: dict[str, str] = {}
    for letter in letters:
        clashes = letter.lower() in map(str.lower, written)
        written[letter] = next(spare) if letter and (clashes or not LETTER.fullmatch(letter)) else letter
    return written


def parse_gadget(
    text: str,
    name: str = "<gadget>",
    *,
    grid: Grid | str | None = None,
    rules: Rule | PathLike | None = None,
    dot: str | None = None,
    rim: str | None = None,
) -> Gadget:
    """The gadget that a file's text, or a bare picture, describes. Ports and centre may be left out.

    So may all the numbers, if every covered cell has a letter: write `.` for each open cell.
    `dot` is "zero" or "covered". `rim` is "open" if the outermost numbers may count any mines outside
    the picture, and "closed" if they count only its wires. The picture's top left is put at
    the first cell, column by column from the origin, that has its parity.

    >>> wire = parse_gadget("1 1 1  1 1 1  1\\n1 x x' 1 x x' 1\\n1 1 1  1 1 1  1")
    >>> [(port.name, port.cell) for port in wire.ports], wire.centre
    ([('x', (1, 1)), ('x2', (4, 1))], (3, 1))
    """
    picture = split_picture(text, name)
    header = GadgetHeader(picture.header, name)
    tiling = _grid(picture, header, rules.grid if isinstance(rules, Rule) and not grid else grid, name)
    if rules is None and "rules" not in header and "format" not in header:
        noted = [(picture.header[key].line, f"{key}: {note}") for key, note in header.notes.items()]
        refuse_named_rule([*picture.remarks, *noted], name)
    rule = _rule(header, rules, tiling)
    words = meanings(picture, rule, header.choice("dot", DOT_MEANINGS, dot), name)
    rim = header.choice("rim", RIMS, rim) or ("closed" if picture.size else None)
    with header.reading("name") as title:
        notes = header.notes | ({"rim": rim} if rim else {})
        stem = PurePath(name).name.partition(".")[0]
        empty = Gadget(title or stem, tiling, notes=notes, rule=rule)
    empty = replace(empty, background=_background(header, rule, rim))
    gadget = _likeliest(_readings(empty, picture, header, words, name), name)
    explained = "format" in header and "ports" in header and all(port.wire for port in gadget.ports)
    if rim is None and not explained and needs_open_rim(gadget):
        warn("the rim seems to count mines outside the picture; --rim open|closed settles it", name)
        gadget = with_open_rim(gadget)
    return gadget if "centre" in header else replace(gadget, centre=centre_of(gadget))


def _likeliest(readings: list[Gadget], name: str) -> Gadget:
    """Of a picture's readings with different parities, the first that has a layout."""
    if len(readings) == 1:
        return readings[0]
    possible = [one for one in readings if varying_cells(one) is not None] or readings[:1]
    if len(possible) > 1:
        parity = possible[0].parity
        warn(f"taking the parity as {parity}, though another fits too; a `parity` line settles it", name)
    return possible[0]


def read_gadget(
    path: PathLike,
    *,
    grid: Grid | str | None = None,
    rules: Rule | PathLike | None = None,
    dot: str | None = None,
    rim: str | None = None,
) -> Gadget:
    """The gadget in a file, or on standard input for `-`. The options are those of `parse_gadget`."""
    return parse_gadget(read_text(path), display_name(path), grid=grid, rules=rules, dot=dot, rim=rim)


def _staggered_parity(picture: PictureText) -> int | None:
    """The first row's parity, if every other row is indented."""
    even, odd = ({row.columns[0] for row in picture.rows[start::2]} for start in (0, 1))
    return int(min(even) > min(odd)) if len(even) == len(odd) == 1 and even != odd else None


def _is_staggered(grid: Grid) -> bool:
    """Whether odd rows sit half a cell to the right, as on the hex grid."""
    return grid.period == (1, 2) and grid.centre((0, 1))[0] > grid.centre((0, 0))[0]


def _grid(picture: PictureText, header: GadgetHeader, given: Grid | str | None, name: str) -> Grid:
    given = given or (picture.size and picture.size.grid)
    grid = grid_named(given) if given else None
    grids = {**BUILT_IN_GRIDS, grid.name.lower(): grid} if grid else BUILT_IN_GRIDS
    if named := header.choice("grid", grids, grid.name if grid else None):
        return grids[named]
    if len(picture.rows) < 4 or _staggered_parity(picture) is None:
        return SQUARE
    warn(f"taking the grid as {HEX.name}, since every other row is indented; --grid settles it", name)
    return HEX


def _rule(header: GadgetHeader, given: Rule | PathLike | None, grid: Grid) -> Rule:
    rule = rule_named(given, grid)
    with header.reading("rules") as name:
        declared = rule if name is None else rule_from(name, rule.sources, grid)
        if given is not None and not declared.is_same_game(rule):
            raise InputError(f"the file says rules {declared.name}, but --rules says {rule.name}")
    return declared


def _background(header: GadgetHeader, rule: Rule, rim: str | None) -> Background:
    with header.reading("background") as text:
        background = EMPTY if text is None else parse_background(text)
        cells = cells_in_block(*common_period(rule, background)) if rim != "open" else ()
        if not all(one.holds(background) for cell in cells for one in rule.forbidden(cell)):
            advice = "give the flags round the picture in a line such as `background: *. ..`, or --rim open"
            raise InputError(f"the rule {rule.name} forbids the background `{background}`: {advice}")
    return background


def _corners(empty: Gadget, picture: PictureText, header: GadgetHeader) -> list[Cell]:
    """Where the picture's top-left cell may lie: one cell for each parity that the file leaves possible."""
    numbers = parities(empty.rule, empty.background)
    corners = {numbers[cell]: cell for cell in sorted(numbers, reverse=True)}
    declared = header.choice("parity", [str(parity) for parity in range(max(2, len(corners)))])
    shown = _staggered_parity(picture) if _is_staggered(empty.grid) else None
    if len(corners) == 1 or picture.size:
        return [corners[0]]
    if declared is not None:
        return [corners[int(declared)]]
    return [cell for _, cell in sorted(corners.items()) if shown in (None, empty.grid.parity(cell))]


def _readings(
    empty: Gadget, picture: PictureText, header: GadgetHeader, words: dict[str, Meaning], name: str
) -> list[Gadget]:
    """The gadget for each parity that the file leaves possible. At least one, or an error."""
    readings, errors = [], []
    blank = "0" not in words and picture.size is None
    for left, top in _corners(empty, picture, header):
        cells = {
            (x, y): words[word]
            for y, row in enumerate(picture.rows, top)
            for x, word in enumerate(row.words, left)
        }
        bare = replace(
            empty,
            numbers={cell: meaning for cell, meaning in cells.items() if isinstance(meaning, int)},
            flags=frozenset(cell for cell, meaning in cells.items() if meaning is None),
            covered={cell: meaning for cell, meaning in cells.items() if isinstance(meaning, Label)},
        )
        try:
            gadget = header.applied(bare)
            readings.append(with_numbers(gadget, name) if blank and lacks_numbers(gadget) else gadget)
        except InputError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return readings
