"""The `buckler` command: parse, call, show."""

INTERRUPTED = 130


def main() -> None:
    try:
        from buckler.cli.app import run

        run()
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
