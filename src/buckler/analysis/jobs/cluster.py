"""A Dask cluster as an executor."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from buckler.analysis.jobs.checkpoint import code_version
from buckler.analysis.jobs.running import WorkersLostError
from buckler.errors import BucklerError
from buckler.files.arguments import expect, number_of
from buckler.words import printable, quoted


class ClusterError(BucklerError):
    """A cluster that cannot be used."""


@contextmanager
def cluster(address: str | None, *, timeout: float = 10) -> Iterator[Executor | None]:
    """The `executor` for the Dask scheduler at `address`, or None for no address.

    It waits up to `timeout` seconds for the scheduler to answer, and as long for a first worker.
    The scheduler and the workers need the same version of buckler.
    """
    if address is None:
        yield None
        return
    expect("address", address, str, "a scheduler's address, such as tcp://127.0.0.1:8786")
    timeout = number_of("timeout", timeout)
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise ClusterError(
            '--scheduler needs Dask: install buckler with its extra, as "buckler[cluster]"'
        ) from None
    named = f"--scheduler {quoted(address)}"
    # Given no address, Dask would start a cluster of its own.
    if not address.strip():
        raise ClusterError(f"{named}: give an address, such as tcp://127.0.0.1:8786")
    try:
        client = Client(address.strip(), timeout=timeout, set_as_default=False)
    except OSError:
        raise ClusterError(f"{named}: no scheduler answered in {timeout:g} s") from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise ClusterError(f"{named}: cannot connect: {printable(str(error))[:200]}") from None
    with client:
        _check(client, named, timeout)
        try:
            # Not pure, or Dask would answer a chunk that is sent again with its earlier failure.
            yield client.get_executor(pure=False)
        except KilledWorker as error:
            raise WorkersLostError(f"{named}: its workers keep dying") from error
        except Exception as error:
            if client.status == "running":
                raise
            raise WorkersLostError(f"{named}: the scheduler went away") from error


def _check(client: Any, named: str, timeout: float) -> None:
    try:
        client.wait_for_workers(1, timeout=timeout)
    except TimeoutError:
        raise ClusterError(f"{named}: it has no workers; start some with: dask worker") from None
    try:
        versions = {client.run_on_scheduler(code_version), *client.run(code_version).values()}
    except ImportError:
        versions = set()
    if versions != {code_version()}:
        raise ClusterError(f"{named}: the scheduler and every worker need this version of buckler")
