import errno
import re
import signal
import socket
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from werkzeug.test import Client as WsgiClient

from rollsim.web.server import host_names
from rollsim.web.token import kept_token, token_file


def status_of(server, path, **headers):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        return response.status


def test_the_address_comes_first_and_ctrl_c_stops(server):
    server.start()
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{22}/", server.address)
    page = urlsplit(server.address).path
    assert (status_of(server, page), status_of(server, "/")) == (200, 403)
    assert status_of(server, page, Host="other.example") == 400
    assert status_of(server, "/", Padding="x" * 40_000) == 431
    server.process.send_signal(signal.SIGINT)
    assert "Traceback" not in server.process.communicate()[1]
    assert server.process.returncode == 130


def test_the_address_survives_a_restart_in_a_private_file(server, folder):
    server.start()
    first = server.address
    server.kill()
    server.start()
    assert server.address == first and status_of(server, urlsplit(first).path) == 200
    assert token_file(folder).read_text() in first
    assert token_file(folder).stat().st_mode & 0o777 == 0o600
    assert token_file(folder) != token_file(folder / "other")


@pytest.mark.parametrize("spoil", [lambda it: it.chmod(0o644), lambda it: it.write_text("")])
def test_a_token_that_is_damaged_or_no_secret_is_replaced(here, spoil):
    first = kept_token(here / "token")
    spoil(here / "token")
    second = kept_token(here / "token")
    assert len(second) == 22 and first != second == kept_token(here / "token")
    assert (here / "token").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("host", "printed"), [("My-PC", "my-pc"), ("my_pc", "127.0.0.1"), ("büro", "127.0.0.1")]
)
def test_the_address_printed_for_a_name_is_answered(cli, here, monkeypatch, host, printed):
    listen, made = socket.create_server, []

    def make_server(application, **_settings):
        made.append(application)
        return SimpleNamespace(run=lambda: None)

    monkeypatch.setenv("XDG_DATA_HOME", str(here / "data"))
    monkeypatch.setattr(socket, "create_server", lambda place: listen(("127.0.0.1", place[1])))
    monkeypatch.setattr("rollsim.web.server.create_server", make_server)
    monkeypatch.setattr("rollsim.web.server.warm_up", lambda _folder: None)
    address = cli("serve", "--host", host, "--port", 0, status=130).stdout.splitlines()[0]
    assert urlsplit(address).hostname == printed
    with WsgiClient(made[0]).get(address) as page:
        assert page.status_code == 200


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


def test_a_game_file_that_cannot_be_run_is_named(cli, here):
    assert "pgi.py: no such file" in cli("serve", "--game", "pgi.py", "--port", 0, status=2).stderr


def test_on_every_address_the_home_network_is_offered_first(monkeypatch):
    own = ["127.0.0.1", "172.17.0.1", ("::1", 0, 0), "169.254.3.3", "192.168.1.20"]
    card = SimpleNamespace(ips=[SimpleNamespace(ip=ip) for ip in own])
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [card])
    assert host_names("0.0.0.0", "0.0.0.0") == ["192.168.1.20", "172.17.0.1"]
