"""Awkward things to draw, and running LaTeX on the result."""

import shutil
import subprocess

import pytest

from minesmith import parse_board
from minesmith.circuits.circuit import Circuit, Gate
from minesmith.figures.options import FigureOptions
from minesmith.figures.panels import figure_scene
from minesmith.figures.scene.scene import Text

AWKWARD = ("a<b", "x_1", "[5]", "</script>", "50%", r"\input{x}$#&~^", "é α 中\x07")
FIVE_CELLS = parse_board("7x1x2\nH1H1HHH")
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is absent")


def awkward_circuit():
    count = len(AWKWARD)
    gates = [Gate("and", 2, 4)] + [Gate("xor", 2 * (count + n - 2), 2 * n) for n in range(3, count + 1)]
    return Circuit(AWKWARD, tuple(gates), (("out & <more>", 2 * (2 * count - 1)),))


def latex(folder, name):
    ran = subprocess.run(["pdflatex", "-interaction=nonstopmode", name], cwd=folder, capture_output=True)
    log = ran.stdout.decode(errors="replace")
    assert ran.returncode == 0 and "Overfull" not in log, log[-2000:]
    return log


def texts(scene):
    return [mark for mark in scene.plain_marks() if isinstance(mark, Text)]


def words_of(subject, width=None, **options):
    """All the text of a subject's figure."""
    return [mark.text for mark in texts(figure_scene([subject], FigureOptions(**options), width))]
