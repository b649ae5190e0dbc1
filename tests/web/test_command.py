import errno
import re
import signal
import socket
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from rollsim.web.server import host_names


def status_of(server, path, **headers):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        return response.status


def test_the_address_comes_first_and_ctrl_c_stops(server):
    server.start()
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", server.address)
    assert status_of(server, "/") == 200
    assert status_of(server, "/", Host="other.example") == 400
    assert status_of(server, "/", Padding="x" * 40_000) == 431
    server.process.send_signal(signal.SIGINT)
    assert "Traceback" not in server.process.communicate()[1]
    assert server.process.returncode == 130


def test_a_host_gets_a_new_secret_at_every_start(server):
    server.start("--host", "127.0.0.1")
    first = urlsplit(server.address).path
    assert re.fullmatch(r"/[\w-]{22}/", first)
    assert (status_of(server, first), status_of(server, "/")) == (200, 403)
    server.kill()
    server.start("--host", "127.0.0.1")
    assert status_of(server, first) == 403


def test_a_port_in_use_is_named_and_no_folder_is_made(cli, here):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in cli("serve", "new", "--port", port, status=2).stderr
    assert not list(here.iterdir())


@pytest.mark.parametrize(
    ("name", "cause"), [("file", "this is a file"), ("file/games", "games cannot be saved here")]
)
def test_a_folder_that_cannot_be_used_is_named(cli, here, name, cause):
    (here / "file").write_text("mine")
    assert f"{name}: {cause}" in cli("serve", name, "--port", 0, status=2).stderr


@pytest.mark.parametrize("host", ["", "other.example"])
def test_a_host_that_is_not_this_computer_is_named(cli, monkeypatch, host):
    def refuse(_address):
        raise OSError(errno.EADDRNOTAVAIL, "Cannot assign requested address")

    monkeypatch.setattr(socket, "create_server", refuse)
    assert "IPv4 address of this computer" in cli("serve", "--host", host, status=2).stderr


def test_on_every_address_the_home_network_is_offered_first(monkeypatch):
    own = ["127.0.0.1", "172.17.0.1", ("::1", 0, 0), "169.254.3.3", "192.168.1.20"]
    card = SimpleNamespace(ips=[SimpleNamespace(ip=ip) for ip in own])
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [card])
    assert host_names("0.0.0.0", "0.0.0.0") == ["192.168.1.20", "172.17.0.1"]
