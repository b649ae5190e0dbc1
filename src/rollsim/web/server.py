"""Listening, and the address to print."""

import errno
import ipaddress
import logging
import re
import socket
import threading
from collections.abc import Sequence
from pathlib import Path

import ifaddr
from waitress.server import create_server

from rollsim.coach.lookup import game_of
from rollsim.errors import InputError
from rollsim.inputs.documents import from_python
from rollsim.text.notices import notice
from rollsim.text.words import quote
from rollsim.web.application import MAX_REQUEST_BYTES, MAX_SLOW_REQUESTS, make_application
from rollsim.web.folder import ServedFolder
from rollsim.web.guards import behind_token
from rollsim.web.shelf import warm_up
from rollsim.web.token import kept_token, token_file

LOOPBACK = "127.0.0.1"

_EVERY_ADDRESS = "0.0.0.0"
_QUICK_THREADS = 4
# Flask refuses other names, such as my_pc, and browsers rewrite those that end in a number.
_PLAIN_NAME = re.compile(r"([a-z0-9-]+\.)*[a-z][a-z0-9-]*")


def serve(path: Path, port: int, host: str | None, game_files: Sequence[str] = ()) -> None:
    """Serve until Ctrl-C, and then raise it. Nobody is answered without the token."""
    with _listener(LOOPBACK if host is None else host, port) as listener:
        games = [game_of(from_python({"game": file}, "--game")) for file in game_files]
        folder = ServedFolder(path, games)
        bound, port = listener.getsockname()
        names, token = host_names(host, bound), kept_token(kept_in := token_file(folder.path))
        server = create_server(
            behind_token(make_application(folder, [*names, LOOPBACK, "localhost"]), token),
            sockets=[listener],
            threads=_QUICK_THREADS + MAX_SLOW_REQUESTS,
            # Flask's limit gives the better message; this one keeps a flood off the disk.
            max_request_body_size=10 * MAX_REQUEST_BYTES,
            max_request_header_size=MAX_REQUEST_BYTES,
        )
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        first, *others = (f"http://{name}:{port}/{token}/" for name in names)
        print(first, flush=True)
        for address in others:
            notice(f"On another of this computer's networks: {address}")
        notice(f"Open that address in a browser. Games are saved in {folder.path}. Ctrl-C stops.")
        notice(f"The secret in the address is kept in {kept_in}.")
        threading.Thread(target=warm_up, args=[folder], daemon=True).start()
        server.run()
    raise KeyboardInterrupt  # waitress has caught it, to let the last requests finish


def host_names(host: str | None, bound: str) -> list[str]:
    """The names under which a browser reaches the server, the likeliest first."""
    if bound != _EVERY_ADDRESS:
        name = (host or "").lower()
        return [name if _PLAIN_NAME.fullmatch(name) else bound]
    own = [each.ip for card in ifaddr.get_adapters() for each in card.ips]
    found = [ipaddress.IPv4Address(ip) for ip in own if isinstance(ip, str)]
    reachable = [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]
    return sorted(reachable, key=lambda ip: not ip.startswith("192.168.")) or [LOOPBACK]


def _listener(host: str, port: int) -> socket.socket:
    remedy = f"Give an IPv4 address of this computer, or {_EVERY_ADDRESS} for all of them."
    if not host.strip():
        raise InputError(f"--host is empty. {remedy}")
    try:
        return socket.create_server((host, port))
    except (OSError, TypeError) as error:
        causes = {errno.EADDRINUSE: "is in use", errno.EACCES: "needs special rights"}
        if cause := causes.get(getattr(error, "errno", 0)):
            raise InputError(
                f"port {port} {cause}. Choose another with --port; --port 0 picks a free one."
            ) from None
        raise InputError(f"--host {quote(host)} cannot be listened on. {remedy}") from None
