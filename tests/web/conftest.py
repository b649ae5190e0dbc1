import logging
import os
import shutil
import threading

import pytest
from werkzeug.serving import make_server

from rollsim.coach.lookup import game_of
from rollsim.inputs.documents import from_python
from rollsim.web.application import make_application
from rollsim.web.folder import ServedFolder
from tests.coach.conftest import _few_rollouts  # noqa: F401
from tests.web.serving import PIG, Client, Server, Visitor

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture
def folder(here):
    (here / "games").mkdir()
    return here / "games"


@pytest.fixture
def served(folder):
    return ServedFolder(folder)


@pytest.fixture
def client(served):
    return Client(make_application(served, ["localhost"]))


@pytest.fixture
def with_pig(served):
    served.games = ServedFolder(served.path, [game_of(from_python({"game": PIG}))]).games


@pytest.fixture
def address(served):
    """Of a server in this process, which is quicker to start and whose failures can be staged."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, make_application(served, ["127.0.0.1"]), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    yield f"http://127.0.0.1:{server.port}/"
    server.shutdown()


@pytest.fixture
def server(folder, here, monkeypatch):
    """A real process, not yet started."""
    monkeypatch.setenv("XDG_DATA_HOME", str(here / "data"))
    server = Server(folder)
    yield server
    server.kill()


@pytest.fixture(scope="module")
def browser():
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else _BROWSERS
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        give_up("the page was not tried in a browser: install Chromium, or name it in CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET.split())


@pytest.fixture
def phone(browser):
    """No tab may meet a script error, or ask more than one server."""
    phone = browser.new_context(
        viewport={"width": 390, "height": 664}, has_touch=True, is_mobile=True
    )
    errors, asked = [], set()
    phone.on("weberror", lambda event: errors.append(event.error))
    phone.on("request", lambda request: asked.add(request.url.split("/")[2]))
    phone.set_default_timeout(180_000)  # The first request may compile.
    yield phone
    phone.close()
    assert not errors
    assert len(asked) == 1


@pytest.fixture
def visit(phone, address):
    """Opens a tab at the home screen, or at a file that it lists."""
    return lambda file=None: Visitor(phone.new_page(), address, file)
