"""Running the app: its address, its socket, and opening the browser."""

import errno
import ipaddress
import socket
import threading
import webbrowser
from contextlib import suppress

import ifaddr
import uvicorn

from buckler import limits
from buckler.errors import IllegalError
from buckler.web.access import referee_token
from buckler.web.app import create_app
from buckler.web.guards import is_loopback
from buckler.web.worker import close_workers
from buckler.words import quoted

_LOOPBACK = "127.0.0.1"
_WINDOWS_REFUSES = 10013
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "virtual", "tun", "utun", "bridge")


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # First, since shutting down waits for requests, and those may be waiting for a worker.
        close_workers()
        await super().shutdown(sockets)


def serve(port: int, *, lan: bool = False, host: str | None = None, browser: bool = True) -> None:
    """Serve until Ctrl-C."""
    host = _address_to_bind(host, lan)
    token = referee_token() if lan else None
    with _listen(host, port) as listener:
        port = listener.getsockname()[1]
        everywhere = ipaddress.ip_address(host).is_unspecified
        own = _url(_LOOPBACK if everywhere else host, port)
        shared = [_url(it, port) for it in lan_addresses()] if everywhere else [own]
        config = uvicorn.Config(
            create_app(token, shared[0] if lan and shared else None),
            log_level="warning",
            # A player's token is part of the path, so it stays out of any log.
            access_log=False,
            ws="none",
            proxy_headers=False,
            server_header=False,
            # The count includes the connection that is asking.
            limit_concurrency=limits.CONNECTIONS + 1,
            timeout_graceful_shutdown=1,
        )
        url = f"{own}/?token={token}" if token else f"{own}/"
        lines = [f"buckler is at {url}"]
        if lan:
            lines.append("That address is the referee's: give players their own links instead.")
            found = f"Other devices reach it at {', '.join(shared)}"
            lines.append(found if shared else "This machine is on no network just now.")
        print(*lines, "Ctrl-C stops it.", sep="\n", flush=True)
        if browser:
            # A text browser would hold the terminal until it is closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            _Server(config).run([listener])


def lan_addresses() -> list[str]:
    """This machine's addresses, the likeliest home network first. Nothing is sent to find them."""
    found = []
    for adapter in ifaddr.get_adapters():
        virtual = any(word in adapter.nice_name.lower() for word in _VIRTUAL)
        for each in adapter.ips:
            address = ipaddress.ip_address(each.ip) if isinstance(each.ip, str) else None
            if address and not (address.is_loopback or address.is_link_local):
                found.append((virtual, not address.is_private, -int(address), str(address)))
    return [address for *_, address in sorted(found)]


def _address_to_bind(host: str | None, lan: bool) -> str:
    if host is None:
        return "0.0.0.0" if lan else _LOOPBACK
    try:
        address = str(ipaddress.ip_address(_LOOPBACK if host == "localhost" else host))
    except ValueError:
        raise IllegalError(f"--host {quoted(host)}: give an address, such as 127.0.0.1") from None
    if not lan and not is_loopback(address):
        raise IllegalError(f"--host {address} can be reached by other devices, so it needs --lan")
    return address


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = _bound(host, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            cause = "it is in use, perhaps by another buckler serve"
        elif getattr(error, "winerror", None) == _WINDOWS_REFUSES:
            cause = "it is in use, or Windows keeps it for itself"
        else:
            cause = error.strerror or str(error)
        raise IllegalError(
            f"cannot listen on port {port} of {host}: {cause}. --port 0 picks a free port"
        ) from None
    # Connections inherit this. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _bound(host: str, port: int) -> socket.socket:
    """`socket.create_server`, which has no way to set an option before it binds."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    try:
        # Windows shares a port unless told not to. Elsewhere a restart must not wait for it.
        option = getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR)
        listener.setsockopt(socket.SOL_SOCKET, option, 1)
        if host == "::" and socket.has_dualstack_ipv6():
            listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        listener.bind((host, port))
        listener.listen()
    except OSError:
        listener.close()
        raise
    return listener


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
