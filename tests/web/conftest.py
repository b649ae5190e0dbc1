import os
import shutil

import pytest

from rollsim.coach.lookup import coach_with
from rollsim.web.application import make_application
from rollsim.web.folder import ServedFolder
from tests.web.serving import Client, Server, Visitor

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture(autouse=True)
def _few_rollouts(monkeypatch):
    monkeypatch.setattr("rollsim.games.america.coach.advising.ROLLOUT_TURNS", 6_000)
    monkeypatch.setattr("rollsim.games.america.coach.reviewing.ROLLOUT_TURNS", 1_500)


@pytest.fixture
def folder(here):
    (here / "games").mkdir()
    return here / "games"


@pytest.fixture
def site(folder):
    return coach_with("serve")(ServedFolder(folder))


@pytest.fixture
def client(site):
    return Client(make_application(site, ["localhost"]))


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
def visit(browser, server):
    """Opens a tab on a phone. No tab may meet a script error, or ask another server."""
    phone = browser.new_context(
        viewport={"width": 390, "height": 750}, has_touch=True, is_mobile=True
    )
    errors, asked = [], []
    phone.on("weberror", lambda event: errors.append(event.error))
    phone.on("request", lambda request: asked.append(request.url))
    phone.set_default_timeout(180_000)  # The first request may compile.
    yield lambda: Visitor(phone.new_page(), server.address)
    phone.close()
    assert not errors
    assert asked and all(url.startswith(server.address) for url in asked)
