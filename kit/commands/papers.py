"""`minesmith figures` and `paper`."""

from pathlib import Path
from typing import Any

import minesmith
from minesmith.commands.declaring import Flag, Outcome, command
from minesmith.commands.flags import FOLDER, FORCE, THEME
from minesmith.figures.paper.figure_set import INDEX, LATEX, PARTS


@command(
    ["minesmith figures -o paper-figures --theme grey"],
    FOLDER,
    Flag("--only", "a part", choices=PARTS, action="append", default=[]),
    THEME,
    FORCE,
)
def run_figures(folder: str, **options: Any) -> Outcome:
    files = minesmith.write_figures(folder, **options)
    names = [file.stem for file in files if file.suffix == ".svg"]
    index, latex = (str(Path(folder, name)) for name in (INDEX, LATEX))
    data = {"figures": names, "files": [*map(str, files)], "index": index, "latex": latex}
    return Outcome(data, f"wrote {len(names)} verified figures; see {index}, or compile {latex}")


@command(
    ["minesmith paper hex-proof liar-proof -o section"],
    Flag("PROOF", "a folder that `prove` wrote", dest="proofs", nargs="+"),
    FOLDER,
    Flag("--prefix WORD", "of every LaTeX label (default: ms)"),
    THEME,
    FORCE,
)
def run_paper(proofs: list[str], folder: str, **options: Any) -> Outcome:
    files = minesmith.write_paper(proofs, folder, **options)
    latex = str(Path(folder, "theorem.tex"))
    data = {"files": [*map(str, files)], "latex": latex}
    return Outcome(data, f"wrote {latex}, with its plates and appendix")
