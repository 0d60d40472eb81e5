"""The wait for workers ends on Ctrl-C, and when a cluster cannot do the work."""

import subprocess
import sys
import time
from pathlib import Path

import pytest

from minesmith import LimitError
from minesmith.support.parallel import ordered_map


@pytest.fixture
def idle_cluster():
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 0, "processes": False, "dashboard_address": None, "scheduler_port": 0}
    with distributed.LocalCluster(protocol="tcp", host="127.0.0.1", **settings) as cluster:
        yield cluster


def test_the_wait_for_a_worker_ends_at_the_deadline(idle_cluster):
    with pytest.raises(TimeoutError):
        next(ordered_map(abs, [1], scheduler=idle_cluster.scheduler_address, deadline=time.time()))


def test_a_scheduler_that_stops_is_named(idle_cluster):
    def items():
        yield 1
        idle_cluster.close()

    with pytest.raises(LimitError, match="scheduler at tcp://127.0.0.1:.* has stopped"):
        next(ordered_map(abs, items(), scheduler=idle_cluster.scheduler_address))


@pytest.mark.skipif(sys.platform != "linux", reason="starts hundreds of workers, which must be forked")
def test_ctrl_c_at_any_step_ends_the_map_and_its_workers():
    script = Path(__file__).with_name("interrupted_map.py")
    run = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stderr) == (0, "")
    assert set(run.stdout.splitlines()) == {"interrupted"}
