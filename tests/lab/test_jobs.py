import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from lab.lab_jobs import Squares

from buckler.analysis.fight.request import read_progress
from buckler.analysis.jobs import checkpoint
from buckler.analysis.jobs import running as jobs
from buckler.analysis.jobs.checkpoint import Checkpoint
from buckler.errors import IllegalError


class Stop(Exception):
    pass


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKLER_HOME", str(tmp_path / "home"))
    return tmp_path / "home" / "checkpoints"


@pytest.fixture
def eager(monkeypatch):
    """Worker processes from the third chunk on, however small the job."""
    monkeypatch.setattr(jobs, "WORKERS_PAY_SECONDS", 0)


def run(job, threads=1, executor=None, progress=None):
    found = {}

    def keep(start, results):
        found.update(enumerate(results, start))

    jobs.Runner(threads, executor).run(job, Checkpoint("squares"), keep, read_progress(progress))
    assert [found[item][0] for item in range(len(job))] == [n**2 for n in range(len(job))]
    return {process for _, process in found.values()}


def stop_at(limit):
    def progress(share):
        if share >= limit:
            raise Stop

    return progress


class Counted(Squares):
    def do(self, items, threads, progress):
        DONE.extend(items)
        return super().do(items, threads, progress)


DONE = []


def test_a_small_job_stays_in_this_process_and_reports_to_the_end():
    shares = []
    assert run(Squares(100), threads=4, progress=shares.append) == {os.getpid()}
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_resuming_redoes_nothing():
    DONE.clear()
    with pytest.raises(Stop):
        run(Counted(1000), progress=stop_at(0.05))
    assert 50 <= len(DONE) < 1000
    run(Counted(1000))
    assert sorted(DONE) == list(range(1000))


def test_only_torn_or_garbled_records_are_redone(saved):
    checkpoint = Checkpoint("squares")
    for item in range(4):
        checkpoint.add(item, [[item**2, 0]])
    (file,) = saved.iterdir()
    file.write_bytes(file.read_bytes().replace(b"[[1, 0]]", b"[[7, 0]]")[:-3] + b"\0\xff")
    checkpoint.add(4, [[16, 0]])
    DONE.clear()
    run(Counted(6))
    assert DONE == [1, 3, 5]


def test_two_runs_of_one_job_pool_their_work_and_either_may_finish(saved):
    one, other, foreign = Checkpoint("squares"), Checkpoint("squares"), Checkpoint("cubes")
    one.add(0, [[0, 0], [1, 0], [4, 0]])
    other.add(1, [[1, 0]])
    other.add(4, [[16, 0]])
    foreign.add(3, [[27, 0]])
    DONE.clear()
    run(Counted(6))
    assert DONE == [3, 5]
    one.remove()
    other.add(5, [[25, 0]])
    other.remove()
    assert len(list(saved.iterdir())) == len(list(foreign.read())) == 1


def test_old_checkpoints_are_swept_away(saved):
    Checkpoint("forgotten").add(0, [0])
    os.utime(next(saved.iterdir()), (0, 0))
    Checkpoint("squares").remove()
    assert not list(saved.iterdir())


def test_other_code_does_not_resume(monkeypatch):
    Checkpoint("squares").add(0, [0])
    monkeypatch.setattr("buckler.analysis.jobs.checkpoint.code_version", lambda: "later")
    assert not list(Checkpoint("squares").read())


@pytest.mark.parametrize("module", ["dice.py", "games/tft/exchange.py", "solver/compiled/flow.py"])
def test_a_change_to_any_module_makes_other_code(module, monkeypatch):
    before, read = checkpoint.code_version(), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda it: read(it) + b"#" * it.match(module))
    assert checkpoint.code_version.__wrapped__() != before


def test_a_home_that_cannot_be_written_does_not_stop_the_job(saved):
    saved.parent.touch()
    assert run(Squares(20)) == {os.getpid()}
    Checkpoint("squares", any_seed=True).remove()


def test_futures_in_flight_are_bounded(monkeypatch):
    monkeypatch.setattr(jobs, "CHUNK_SECONDS", 0.001)
    waiting = []

    class Watched(ThreadPoolExecutor):
        def submit(self, *arguments):
            waiting.append(self._work_queue.qsize())
            return super().submit(*arguments)

    with Watched(1) as executor:
        run(Squares(400, 0.001), executor=executor)
    assert len(waiting) == 399
    assert max(waiting) <= 256


def test_a_worker_that_dies_is_replaced_and_none_is_left(eager, tmp_path):
    processes = run(Squares(60, 0.002, fatal=30, mark=tmp_path / "died"), threads=2)
    assert (tmp_path / "died").exists()
    workers = processes - {os.getpid()}
    assert workers
    assert not any(map(psutil.pid_exists, workers))


def test_workers_that_keep_dying_are_an_error(eager):
    with pytest.raises(jobs.WorkersLostError, match="resume"):
        run(Squares(10, fatal=9), threads=2)


def test_a_workers_refusal_comes_home(eager):
    with pytest.raises(IllegalError, match="not this one"):
        run(Squares(10, refused=9), threads=2)


def test_cancelling_ends_work_in_hand(eager, tmp_path):
    mark = tmp_path / "busy"

    def progress(share):
        if mark.exists() and mark.read_text(encoding="utf-8"):
            raise Stop

    with pytest.raises(Stop):
        run(Squares(10, endless=9, mark=mark), threads=2, progress=progress)
    assert not psutil.pid_exists(int(mark.read_text(encoding="utf-8")))


def test_a_script_without_a_main_guard_runs_once_and_its_workers_die_with_it(tmp_path):
    mark, script = tmp_path / "busy", tmp_path / "script.py"
    script.write_text(
        f"""
import sys
from pathlib import Path
sys.path.append({str(Path(__file__).parent)!r})
from lab_jobs import Squares
from buckler.analysis.jobs import running as jobs
print("started", flush=True)
jobs.WORKERS_PAY_SECONDS = 0
job = Squares(10, endless=9, mark=Path({str(mark)!r}))
jobs.Runner(2, None).run(job, jobs.Checkpoint(0), lambda *_: None, lambda _: None)
""",
        encoding="utf-8",
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as process:
        until(lambda: mark.exists() and mark.read_text(encoding="utf-8"))
        worker = int(mark.read_text(encoding="utf-8"))
        process.kill()
        assert process.stdout.read().split() == [b"started"]
    until(lambda: gone(worker))
    assert list(Checkpoint(0).read())


def gone(process):
    try:
        return psutil.Process(process).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("threads", [0, -1, 257])
def test_threads_are_checked(threads):
    with pytest.raises(IllegalError, match="--threads"):
        run(Squares(1), threads=threads)
