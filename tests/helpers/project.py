"""The checkout and the installed command, for tests of the project as a whole."""

import os
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = {folder: package for package, folder in PYPROJECT["tool"]["setuptools"]["package-dir"].items()}
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The environment in which `minesmith` and `python` are those under test.
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def sources(folder):
    return sorted((ROOT / folder).rglob("*.py"))


def module_name(path):
    folder, *rest = path.relative_to(ROOT).with_suffix("").parts
    return ".".join([PACKAGES[folder], *rest]).removesuffix(".__init__")
