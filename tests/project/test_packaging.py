import ast
import re
import subprocess
import sys
from collections import Counter
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from project import PACKAGES, PYPROJECT, ROOT, sources

import minesmith

# Any folder may also import itself and `support`.
MAY_IMPORT = {
    "support": "",
    "grids": "",
    "circuits": "",
    "manifests": "grids circuits",
    "solver": "grids",
    "gadgets": "grids circuits solver",
    "tiles": "grids circuits solver gadgets checkers",
    "lean": "grids gadgets tiles",
    "placement": "grids circuits gadgets tiles",
    "reductions": "grids circuits manifests solver gadgets tiles placement",
    "verifier": "grids circuits manifests solver",
    "checkers": "",
    "certificates": "grids circuits manifests solver verifier checkers",
    "figures": "grids circuits manifests solver gadgets tiles placement reductions verifier",
    "atlas": "grids gadgets tiles checkers figures",
    "kit": " ".join(PACKAGES),
}


def imported(text):
    """The dotted names that some code imports, within functions too."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def folders_of(names):
    paths = [[*name.split("."), ""] for name in names]
    return {path[1] if path[1] in PACKAGES else "kit" for path in paths if path[0] == "minesmith"}


def loaded_by(code):
    command = [sys.executable, "-c", f"{code}\nimport sys\nprint(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_imports_are_found_wherever_they_stand():
    text = "import numpy, minesmith.grids.board\ndef f():\n from minesmith import placement, solve"
    assert folders_of(imported(text)) == {"grids", "placement", "kit"}


@pytest.mark.parametrize("folder", PACKAGES)
def test_imports_keep_to_the_table(folder):
    allowed = {folder, "support", *MAY_IMPORT[folder].split()}
    for path in sources(folder):
        assert folders_of(imported(path.read_text())) <= allowed, path


def test_verifying_loads_none_of_the_code_that_builds(tmp_path):
    board = tmp_path / "game.mine"
    minesmith.save(minesmith.reduce("pp", "a & b"), board)
    loaded = loaded_by(f"from minesmith.cli import main\nassert main(['verify', {str(board)!r}]) == 0")
    assert folders_of(loaded) == {"kit", "support", "certificates", *MAY_IMPORT["certificates"].split()}


def test_the_package_and_its_help_load_no_heavy_library():
    loaded = loaded_by("import minesmith.cli\nminesmith.cli.main(['--help'])")
    assert not loaded & {"numpy", "scipy", "matplotlib", "pysat", "flint"}


def test_the_dependencies_are_what_is_imported():
    names = (name for folder in PACKAGES for path in sources(folder) for name in imported(path.read_text()))
    libraries = {name.split(".")[0] for name in names} - sys.stdlib_module_names - {"minesmith"}
    providers = packages_distributions()
    project = PYPROJECT["project"]
    declared = project["dependencies"] + project["optional-dependencies"]["dask"]
    assert {providers[library][0].lower().replace("_", "-") for library in libraries} == {
        re.match(r"[\w-]+", requirement)[0] for requirement in declared
    }


def test_the_installed_files_are_the_tracked_ones():
    package = Path(minesmith.__file__).parent
    if package == ROOT / "kit" or not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout, and the install that `make test` makes")
    # A new file counts before it is added, since the install takes it too.
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", *PACKAGES]
    listed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    tracked = {name.removeprefix("kit/") for name in listed.splitlines() if (ROOT / name).exists()}
    files = (path for path in package.rglob("*") if path.is_file() and path.parent.name != "__pycache__")
    assert {path.relative_to(package).as_posix() for path in files} == tracked


def test_no_class_name_is_used_twice():
    # A checker stands alone, so it may repeat the package's names.
    trees = (
        ast.parse(path.read_text()) for folder in PACKAGES.keys() - {"checkers"} for path in sources(folder)
    )
    names = Counter(
        node.name.lstrip("_") for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)
    )
    assert [name for name, uses in names.items() if uses > 1] == []


def test_no_module_shadows_the_standard_library():
    modules = {
        path.stem for folder in [*PACKAGES, "benchmarks", "examples", "tools"] for path in sources(folder)
    }
    assert not modules & sys.stdlib_module_names
