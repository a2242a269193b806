"""The command, its socket and its worker process."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from http.cookiejar import CookieJar
from types import SimpleNamespace
from unittest.mock import Mock, call

import httpx
import pytest

from buckler import FileError, IllegalError, limits, parse_fight
from buckler.web import server as serving
from buckler.web.app import create_app
from buckler.web.worker import Worker, WorkerError


def test_a_busy_port_is_a_clear_error(server):
    command = [sys.executable, "-m", "buckler", "serve", "--no-browser", "--port", server.port]
    done = subprocess.run(
        command, env=server.environment, capture_output=True, encoding="utf-8", timeout=60
    )
    assert done.returncode == 2
    assert f"port {server.port}" in done.stderr and "in use" in done.stderr


@pytest.mark.parametrize(("host", "cause"), [("192.0.2.1", "needs --lan"), ("a b", "an address")])
def test_a_host_beyond_loopback_needs_lan(host, cause):
    with pytest.raises(IllegalError, match=cause):
        serving.serve(0, host=host, browser=False)


def test_on_windows_the_port_is_claimed_before_it_is_bound(monkeypatch):
    listener = Mock()
    monkeypatch.setattr(socket, "SO_EXCLUSIVEADDRUSE", -5, raising=False)
    monkeypatch.setattr(socket, "socket", lambda family: listener)
    refused = listener.bind.side_effect = PermissionError(13, "forbidden")
    refused.winerror = 10013
    with pytest.raises(IllegalError, match="in use"):
        serving.serve(8636, browser=False)
    claim = call.setsockopt(socket.SOL_SOCKET, -5, 1)
    assert listener.mock_calls == [claim, call.bind(("127.0.0.1", 8636)), call.close()]


def get(app, url, **options):
    async def ask():
        transport = httpx.ASGITransport(app, raise_app_exceptions=False)
        async with httpx.AsyncClient(transport=transport, **options) as client:
            return await client.get(url)

    return asyncio.run(ask())


def test_two_servers_on_one_host_keep_their_referees_apart():
    apps, jar = {port: create_app(f"token-{port}") for port in (8001, 8002)}, CookieJar()
    for port, app in apps.items():
        get(app, f"http://127.0.0.1:{port}/?token=token-{port}", cookies=jar)
    for port, app in apps.items():
        assert get(app, f"http://127.0.0.1:{port}/api/fighters", cookies=jar).status_code == 200
    assert len(jar) == 2 and not any("token" in cookie.value for cookie in jar)


def test_a_fault_of_our_own_gets_words_too(monkeypatch):
    monkeypatch.setattr("buckler.web.building.rules_names", lambda: 1 / 0)
    reply = get(create_app(), "http://localhost/api/rules")
    assert (reply.status_code, "a fault of its own" in reply.json()["error"]) == (500, True)


def test_the_home_network_comes_first(monkeypatch):
    adapters = {
        "lo": ["127.0.0.1"],
        "docker0": ["172.17.0.1"],
        "eth1": ["169.254.3.4"],
        "wg0": ["10.8.0.2"],
        "Wi-Fi": [("fe80::1", 0, 2), "192.168.1.20"],
    }
    found = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip) for ip in ips])
        for name, ips in adapters.items()
    ]
    monkeypatch.setattr(serving.ifaddr, "get_adapters", lambda: found)
    assert serving.lan_addresses() == ["192.168.1.20", "10.8.0.2", "172.17.0.1"]


@pytest.mark.skipif(os.name == "nt", reason="Windows sends Ctrl-C to a whole console")
def test_connections_are_limited_and_ctrl_c_does_not_wait_for_them(start_server):
    server = start_server()
    assert server.http.get("/").status_code == 200
    with ExitStack() as held:
        for _ in range(limits.CONNECTIONS):
            held.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        assert httpx.get(server.url, trust_env=False).status_code == 503
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(timeout=20) == 0


def test_a_worker_gives_results_and_errors_and_outlasts_a_cancelled_or_dead_job():
    async def scenario(worker):
        first = await worker.run(os.getpid)
        assert first != os.getpid()
        with pytest.raises(FileError, match="rules: is missing"):
            await worker.run(parse_fight, "")
        assert await worker.run(os.getpid) == first
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(worker.run(time.sleep, 600), 0.1)
        with pytest.raises(WorkerError):
            await worker.run(os._exit, 1)
        assert await worker.run(os.getpid) != first
        worker.stop()

    asyncio.run(scenario(Worker()))
