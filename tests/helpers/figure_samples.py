"""Awkward things to draw, and running LaTeX on the result."""

import shutil
import subprocess
from functools import cache

import pytest

from minesmith import parse_board, reduce
from minesmith.circuits.circuit import Circuit, Gate
from minesmith.figures.options import FigureOptions
from minesmith.figures.panels import figure_scene
from minesmith.figures.scene.marks import Text, plain_marks

AWKWARD = ("a<b", "x_1", "[5]", "</script>", "50%", r"\input{x}$#&~^", "é α 中\x07")
FIVE_CELLS = parse_board("7x1x2\nH1H1HHH")
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is absent")


@cache
def built(kind, source, **options):
    """A construction, which is placed just once and with the least effort."""
    return reduce(kind, source, effort=0, **options)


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
    return [mark for mark in plain_marks(scene.marks) if isinstance(mark, Text)]


def scene_for(subject, **options):
    return figure_scene([subject], FigureOptions(**options))


def words_of(subject, **options):
    """All the text of a subject's figure."""
    return [mark.text for mark in texts(scene_for(subject, **options))]


def with_role(scene, role):
    return [mark for mark in scene.marks if mark.role == role]


def meet(one, other):
    return (
        one.left < other.right
        and other.left < one.right
        and one.top < other.bottom
        and other.top < one.bottom
    )
