"""Vega-Lite to SVG or PNG, with no browser and no network.

The converter runs in a process of its own: short of memory, it aborts the one that it is in.
"""

import atexit
import os
from concurrent.futures import BrokenExecutor
from functools import cache
from typing import Any, Literal

from buckler.analysis.jobs.workers import Workers
from buckler.errors import BucklerError
from buckler.words import printable

Picture = Literal["svg", "png"]


class ChartError(BucklerError):
    """A chart that cannot be drawn. The rest of the result is sound."""

    def __str__(self) -> str:
        return f"the chart could not be drawn: {self.args[0]}"


def draw(spec: dict[str, Any], picture: Picture) -> bytes:
    try:
        return _converter(os.getpid()).submit(_convert, spec, picture).result()
    except (BrokenExecutor, RuntimeError, MemoryError):
        raise ChartError(
            "the program that draws it stopped, most likely for lack of memory "
            "or under a limit on it, such as ulimit -v"
        ) from None


@cache
def _converter(process: int) -> Workers:
    """One for each process, since a fork does not inherit the thread that feeds it."""
    workers = Workers(1)
    atexit.register(lambda: workers.shutdown() if os.getpid() == process else None)
    return workers


def _convert(spec: dict[str, Any], picture: Picture) -> bytes:
    try:
        import vl_convert

        offline: dict[str, Any] = {"allowed_base_urls": []}
        if hasattr(vl_convert, "configure"):  # From 2.0 on, it is a setting and not an argument.
            vl_convert.configure(**offline)
            offline = {}
        if picture == "png":
            return bytes(vl_convert.vegalite_to_png(spec, scale=2, **offline))
        return str(vl_convert.vegalite_to_svg(spec, **offline)).encode()
    except Exception as error:
        raise ChartError(printable(str(error))[:200]) from None
