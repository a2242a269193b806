"""The `buckler` command: parse, call, show."""


def main() -> None:
    from buckler.cli.app import run

    run()
