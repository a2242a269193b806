"""How work in a worker process tells the server where it has got to."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Literal

from buckler.analysis.results import Progress

Stage = Literal["starting", "compiling", "working"]
Report = Callable[[Stage, float], None]

_PAUSE_SECONDS = 0.1


@contextmanager
def stages(report: Report) -> Iterator[Progress]:
    """Report any compiling, until the Progress that this gives is told of work done."""
    # Only a worker loads the kernels.
    from buckler.jit import compiling

    told, when = 0.0, 0.0

    def progress(share: float) -> None:
        nonlocal told, when
        if share > told and monotonic() - when > _PAUSE_SECONDS:
            told, when = share, monotonic()
            report("working", share)

    report("working", 0.0)
    with compiling(lambda: report("compiling", told)):
        yield progress
