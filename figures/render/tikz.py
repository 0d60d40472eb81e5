"""A scene as TikZ, in one file that compiles alone and can be `\\input`."""

from minesmith.figures.render.compact_tikz import compact_picture
from minesmith.figures.render.editable_tikz import editable_picture, is_editable
from minesmith.figures.render.svg import decimal
from minesmith.figures.scene.scene import Scene

# LaTeX empties \@nodocument at \begin{document}, so it tells whether a document is under way.
_OPENING = r"""% Made by minesmith. Compile it with pdflatex, or \input it after \usepackage{tikz}.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\minesmithend{\endgroup}\begingroup
\else
  \documentclass{article}\paperwidth=WIDTHbp \paperheight=HEIGHTbp \hoffset=-1in \voffset=-1in
  \usepackage{tikz}
  \def\minesmithend{\egroup\end{document}}\begin{document}\shipout\hbox\bgroup
\fi
"""
_CLOSING = "\\minesmithend%\n"


def tikz_text(scene: Scene, *, compact: bool = False) -> str:
    """A `tikzpicture` for an author to edit, or a compact form on request or for a scene of many marks."""
    opening = _OPENING.replace("WIDTH", decimal(scene.width)).replace("HEIGHT", decimal(scene.height))
    return (
        opening
        + (compact_picture(scene) if compact or not is_editable(scene) else editable_picture(scene))
        + _CLOSING
    )
