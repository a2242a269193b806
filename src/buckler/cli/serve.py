"""`buckler serve`."""

from typing import Annotated

import typer


def command(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 picks a free port.")
    ] = 8636,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Do not open the browser.")
    ] = False,
    lan: Annotated[
        bool,
        typer.Option("--lan", help="Let players' phones join. Every request then needs a token."),
    ] = False,
    host: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="The one address to listen on. Default: 127.0.0.1, or all of them with --lan.",
        ),
    ] = None,
) -> None:
    """Run a fight, or try a house rule, in the browser. It needs no internet.

    \b
    Examples:
      buckler serve
      buckler serve --lan
      buckler serve --port 9000 --no-browser
    """
    from buckler.web.server import serve

    serve(port, lan=lan, host=host, browser=not no_browser)
