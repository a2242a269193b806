"""How work in a worker process tells the server where it has got to."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Literal

from buckler.analysis.fight.results import Progress

Phase = Literal["starting", "compiling", "working"]
Report = Callable[[Phase, float], None]

_PAUSE_SECONDS = 0.1


@contextmanager
def reporting(report: Report) -> Iterator[Progress]:
    """Report any compiling, until the Progress that this gives is told of work done."""
    # Only a worker loads the kernels.
    from buckler.jit import compiling

    told, when, compiled = 0.0, 0.0, False

    def notice() -> None:
        nonlocal compiled
        compiled = True
        report("compiling", told)

    def progress(share: float) -> None:
        nonlocal told, when, compiled
        if compiled or (share > told and monotonic() - when > _PAUSE_SECONDS):
            told, when = max(told, share), monotonic()
            report("working", told)
        if compiled:
            # A listener tells of only one kernel, and another may follow.
            compiled = False
            listeners.enter_context(compiling(notice))

    report("working", 0.0)
    with ExitStack() as listeners:
        listeners.enter_context(compiling(notice))
        yield progress
