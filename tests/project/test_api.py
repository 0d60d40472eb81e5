import doctest
import importlib

import pytest
from project import PACKAGES, ROOT, module_name, sources

import minesmith

WITH_DOCTESTS = [
    module_name(path) for folder in PACKAGES for path in sources(folder) if ">>> " in path.read_text()
]


def test_the_public_names():
    assert set(dir(minesmith)) == {*minesmith.__all__, "__version__"}
    with pytest.raises(AttributeError, match="no attribute 'solv'"):
        _ = minesmith.solv


def test_no_name_is_a_submodule():
    """Importing a submodule binds its name in the package, which would replace the function."""
    assert not {*PACKAGES, *(path.stem for path in (ROOT / "kit").iterdir())} & set(minesmith.__all__)


def test_every_name_is_documented():
    page = (ROOT / "docs" / "api.md").read_text()
    assert [name for name in minesmith.__all__ if f"`{name}`" not in page and f"`{name}(" not in page] == []
    assert [name for name in minesmith.__all__ if not getattr(minesmith, name).__doc__] == []


def test_one_version(cli):
    assert cli("--version").out == f"minesmith {minesmith.__version__}\n"
    assert f"\nversion: {minesmith.__version__}\n" in (ROOT / "CITATION.cff").read_text()


@pytest.mark.parametrize("name", WITH_DOCTESTS)
def test_doctests(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # The package's own names wrap those of other modules, where their examples run.
    tests = doctest.DocTestFinder(recurse=name != "minesmith").find(importlib.import_module(name))
    failed, attempted = map(sum, zip(*map(doctest.DocTestRunner(verbose=False).run, tests), strict=True))
    assert attempted and not failed
