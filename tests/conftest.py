import json
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from minesmith.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def shared():
    """The folder of public inputs beside the checkout. Tests that need it skip without it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the public inputs are absent")
    return folder


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*argv):
        status = main([str(word) for word in argv])
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture
def little_work(monkeypatch):
    """Lets the placer in the plane take every step that it usually does, but briefly."""
    monkeypatch.setattr("minesmith.placement.plane.search._PAIR_WORK", 2_000)
    monkeypatch.setattr("minesmith.placement.plane.search._MOST_STIRS", 1)
