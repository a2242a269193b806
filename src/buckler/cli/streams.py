"""Standard output and error, on which text stays whole and a failure is no traceback."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast

UNPRINTED = 1


class _Unprinted(BaseException):
    """No OSError, so that no library takes it for its own and no loop goes on after it."""


class _Guarded:
    """A stream that calls `failed` in place of raising an OSError."""

    def __init__(self, stream: TextIO, failed: Callable[[OSError], None]) -> None:
        self._stream, self._failed = stream, failed

    def write(self, text: str) -> int:
        self._try(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._try(self._stream.flush)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _try(self, act: Callable[[], object]) -> None:
        try:
            act()
        except OSError as error:
            # Or Python would complain again when it flushes at exit.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            self._failed(error)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Ends the program if its output cannot be written. A lost warning does not."""

    def stop(error: OSError) -> None:
        raise _Unprinted(error)

    out, errors = _guarded(sys.stdout, stop), _guarded(sys.stderr, lambda error: None)
    with redirect_stdout(out), redirect_stderr(errors):
        try:
            try:
                yield
            finally:
                out.flush()
        except _Unprinted as stopped:
            (error,) = stopped.args
            # A reader such as `head` closes the pipe when it has all that it wants.
            if not isinstance(error, BrokenPipeError):
                cause = error.strerror or error
                print(f"Error: the output could not be written: {cause}", file=errors)
            sys.exit(UNPRINTED)


def _guarded(stream: TextIO | None, failed: Callable[[OSError], None]) -> TextIO:
    if isinstance(stream, io.TextIOWrapper):
        # UTF-8 whatever the locale, so that no name is cut or garbled.
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    return cast(TextIO, _Guarded(stream or io.StringIO(), failed))
