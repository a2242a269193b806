import socket
import sys
from dataclasses import replace

import distributed
import numpy as np
import psutil
import pytest

from buckler import load_fight
from buckler.analysis.jobs import running as jobs
from buckler.analysis.jobs.cluster import ClusterError, cluster
from buckler.analysis.studies.sweep import sweep
from buckler.analysis.studies.tournament import starting_builds, tournament

_BUILDS = starting_builds("tft-block", None, 16, "all", False)
ROSTER = replace(_BUILDS, fighters=_BUILDS.fighters[:8])


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKLER_HOME", str(tmp_path))
    # Small chunks, few at a time, so that a small job has a middle.
    monkeypatch.setattr(jobs, "CHUNK_SECONDS", 0.02)
    monkeypatch.setattr(jobs, "_IN_FLIGHT", 8)


def local_cluster(workers, processes=True):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=processes,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    )


def test_killing_one_of_two_workers_changes_nothing(monkeypatch):
    alone = tournament(roster=ROSTER, threads=1)
    killed = []
    with local_cluster(2) as local, cluster(local.scheduler_address, timeout=60) as executor:

        def kill_midway(share):
            busy = [each for each in list(local.scheduler.workers.values()) if each.processing]
            if share > 0.3 and busy and not killed:
                nanny = local.workers[busy[0].name]
                psutil.Process(nanny.pid).kill()
                killed.append((share, busy[0].address))

        shared = tournament(roster=ROSTER, executor=executor, progress=kill_midway)
        ((share, address),) = killed
        assert share < 0.9
        assert address not in local.scheduler.workers
        swept = sweep(load_fight("duel"), "Ragnar.dx=10..13", executor=executor)
    assert np.array_equal(shared.scores, alone.scores)
    assert shared == alone
    assert swept == sweep(load_fight("duel"), "Ragnar.dx=10..13")


def test_losing_the_scheduler_is_an_error_and_keeps_what_is_done(tmp_path):
    with local_cluster(1, processes=False) as local:

        def close_midway(share):
            if share > 0.1:
                local.close()

        with (
            pytest.raises(jobs.WorkersLostError, match="resume"),
            cluster(local.scheduler_address) as executor,
        ):
            tournament("tft", points=16, builds="all", executor=executor, progress=close_midway)
    assert list(tmp_path.glob("checkpoints/*"))


def test_no_address_is_no_executor():
    with cluster(None) as executor:
        assert executor is None


def refusal(address, timeout=0.3):
    with pytest.raises(ClusterError) as caught, cluster(address, timeout=timeout):
        pass
    return str(caught.value)


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "buckler[cluster]" in refusal("")


def test_a_scheduler_that_does_not_answer():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        assert "no scheduler answered" in refusal(f"tcp://127.0.0.1:{ours.getsockname()[1]}")


def test_what_is_not_an_address():
    assert "give an address" in refusal(" ")
    assert "cannot connect" in refusal("pigeon://")


def test_a_scheduler_without_workers():
    with local_cluster(0) as local:
        assert "no workers" in refusal(local.scheduler_address, timeout=2)
