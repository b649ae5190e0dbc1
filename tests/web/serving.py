"""Three ways to use the page: by its requests, as a process, and in a browser."""

from urllib.parse import urlsplit

import yaml

from tests.running import start

ODD_MAP = """\
name: <img src=x onerror=alert(1)>
regions:
  <u>red: {<b>A: [B], B: [<b>A, C]}
  orange: {C: [B, D]}
  yellow: {D: [C, E]}
  green: {E: [D, F]}
  blue: {F: [E, G]}
  purple: {G: [F]}
labels: {B: "<script>alert(1)</script>"}
"""


def write_game(folder, name="game.yaml", **keys):
    (folder / name).write_text(yaml.safe_dump({"game": "rolling-america"} | keys), "utf-8")
    return name


def saved(folder, name="game.yaml"):
    return yaml.safe_load((folder / name).read_text("utf-8"))


class Client:
    def __init__(self, application):
        self.http = application.test_client()

    def ask(self, action, status=200, **request):
        response = self.http.post(f"/api/{action}", json=request)
        assert response.status_code == status, response.text
        return response.json

    def refusal(self, action, **request):
        return self.ask(action, 400, **request)["error"]


class Tab:
    """A game as one tab has it."""

    def __init__(self, client, file):
        self.client, self.file = client, file
        self.view = client.ask("play", file=file, do="look")
        self.codes = [state["code"] for state in self.view["board"]["states"]]
        self.colors = [color["name"] for color in self.view["board"]["colors"]]

    def do(self, action, **more):
        known = {"file": self.file, "version": self.view["version"], "hand": self.view["hand"]}
        self.view = self.client.ask("play", **known | {"do": action} | more)
        return self.view

    def hold(self, color=None, **switches):
        held = {"color": self.colors.index(color)} if color else self.view["hand"]
        return self.do("look", hand=held | switches)

    def tap(self, code, **more):
        return self.do("tap", state=self.codes.index(code), **more)

    def deal(self, *dice):
        dice = [{"color": self.colors.index(color), "number": number} for color, number in dice]
        return self.do("deal", dice=dice)

    def lit(self):
        return {self.codes[state] for state in self.view["taps"]["states"]}

    def mark(self, code):
        return self.view["sheet"][self.codes.index(code)]


class Server:
    def __init__(self, folder):
        self.folder, self.process, self.address = folder, None, ""

    @property
    def port(self):
        return urlsplit(self.address).port or 0

    def start(self, *options):
        """On a free port, or on the one that it had before."""
        self.process = start("serve", self.folder, "--port", self.port, *options)
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.process.stderr.read()

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None


class Visitor:
    """Each action returns when the page has the server's answer."""

    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        self.settle(".home .card")

    def settle(self, selector="main"):
        self.page.wait_for_selector(f"body[data-busy=false] {selector}")

    def open(self, file, selector=".map"):
        self.page.get_by_role("link", name=file).tap()
        self.settle(selector)

    def press(self, name, then="main"):
        self.page.get_by_role("button", name=name).first.tap()
        self.settle(then)

    def tap(self, code):
        self.page.locator(f"[data-state='{code}']").first.tap()
        self.settle()

    def type(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def has(self, selector):
        return self.page.locator(selector).count() > 0

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def states(self, selector):
        found = self.page.locator(f".state{selector}")
        return found.evaluate_all("nodes => nodes.map((node) => node.dataset.state)")

    def fits_the_phone(self):
        """Nothing scrolls sideways, and nothing is cut off once it has stopped moving."""
        whole = self.page.evaluate("document.documentElement.scrollWidth")
        self.page.wait_for_function("() => !document.getAnimations().length")
        return max(whole, self.page.locator("main").evaluate("main => main.scrollWidth")) <= 390
