"""Starts the installed `rollsim serve`, fetches every file of the page, and begins a game."""

import json
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

SOURCE = Path(__file__).parent.parent / "src/rollsim"
STATIC = SOURCE / "web/static"
FOLDERS = {"static": STATIC, "boards/plain": STATIC / "plain"} | {
    f"boards/{folder.parent.parent.name}": folder for folder in SOURCE.glob("games/*/page/static")
}
SERVE = [sys.executable, "-m", "rollsim", "serve", "games", "--port", "0"]


def fetch(path: str, request: object = None, **headers: str) -> tuple[int, bytes]:
    connection = HTTPConnection(address.netloc, timeout=300)
    method, body = ("POST", json.dumps(request)) if request else ("GET", None)
    connection.request(method, path, body, {"Content-Type": "application/json", **headers})
    response = connection.getresponse()
    return response.status, response.read()


with subprocess.Popen(SERVE, stdout=subprocess.PIPE, text=True) as server:
    try:
        address = urlsplit(server.stdout.readline().strip())
        assert fetch(address.path) == (200, (STATIC / "index.html").read_bytes())
        for route, folder in FOLDERS.items():
            for file in folder.glob("*.*"):
                assert fetch(f"{address.path}{route}/{file.name}") == (200, file.read_bytes()), file
        assert fetch("/")[0] == 403
        assert fetch(address.path, Host="other.example")[0] == 400
        assert fetch(f"{address.path}api/new", {"start": {"game": "rolling-japan"}})[0] == 200
        assert "rolling-japan" in Path("games/my-game.yaml").read_text("utf-8")
    finally:
        server.kill()
