"""Three ways to use the page: by its requests, as a process, and in a browser."""

import math
import time
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from tests.running import start

PIG = str(Path(__file__).parents[2] / "examples/pig/pig.py")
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

    def _known(self):
        hand = self.view.get("controls", {}).get("hand")
        return {"file": self.file, "version": self.view["version"], "hand": hand}

    def do(self, action, **more):
        self.view = self.client.ask("play", do=action, **self._known() | more)
        return self.view

    def refusal(self, action, **more):
        return self.client.refusal("play", do=action, **self._known() | more)


class SheetTab(Tab):
    def __init__(self, client, file):
        super().__init__(client, file)
        self.codes = [state["code"] for state in self.view["backdrop"]["states"]]
        self.colors = [color["name"] for color in self.view["backdrop"]["colors"]]

    def hold(self, color, **switches):
        return self.do("look", hand={"color": self.colors.index(color)} | switches)

    def tap(self, code, **more):
        return self.do("move", place=self.codes.index(code), **more)

    def why_not(self, code):
        return self.refusal("move", place=self.codes.index(code))

    def faces(self, *dice):
        return [8 * self.colors.index(color) + number for color, number in dice]

    def lit(self):
        return {self.codes[state] for state in self.view["controls"]["states"]}

    def mark(self, code):
        return self.view["picture"]["sheet"][self.codes.index(code)]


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

    def __init__(self, page, address, file=None):
        self.page, self._last_tap = page, ((0, 0), 0.0)
        page.goto(address)
        self.settle(".home .card")
        if file:
            self.touch(page.locator(".shelf a", has_text=file), ".table")

    def settle(self, selector="main"):
        ready = f"body[data-busy=false] :is({selector})"
        self.page.wait_for_function("ready => document.querySelector(ready)", arg=ready, polling=5)

    def reload(self, selector=".table"):
        self.page.reload()
        self.settle(selector)

    def touch(self, target, then="main", times=1, gap=0.15):
        """As a finger does, on whatever is there. Two separate taps on one spot need a pause."""
        points = (self.page.locator(target) if isinstance(target, str) else target).first.evaluate(
            """node => {
                node.scrollIntoView({ block: "nearest", inline: "nearest" });
                const { x, y, width, height } = node.getBoundingClientRect();
                return [0.3, 0.7].map((share) => [x + share * width, y + height / 2]);
            }"""
        )
        point = max(points, key=lambda each: math.dist(each, self._last_tap[0]))
        if math.dist(point, self._last_tap[0]) < 30:
            time.sleep(max(self._last_tap[1] + 0.37 - time.monotonic(), 0))
        if times == 1:
            self.page.touchscreen.tap(*point)
        else:
            self._tap_twice(point, gap)
        self._last_tap = point, time.monotonic()
        self.settle(then)

    def _tap_twice(self, point, gap):
        """The second lands after the answer, and is dated as if that had been quick."""
        session, began = self.page.context.new_cdp_session(self.page), time.time()
        where = {"x": point[0], "y": point[1], "button": "left", "clickCount": 1}
        for delay in 0, gap:
            for kind in "mousePressed", "mouseReleased":
                event = where | {"type": kind, "timestamp": began + delay}
                session.send("Input.dispatchMouseEvent", event)
            self.settle()

    def button(self, name, within="body"):
        return self.page.locator(within).get_by_role("button", name=name).first

    def press(self, name, then="main", times=1, gap=0.15):
        self.touch(self.button(name), then, times, gap)

    def tap(self, code):
        self.touch(f"[data-state='{code}']")

    def type(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def has(self, selector):
        return self.page.locator(selector).count() > 0

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def states(self, selector):
        found = self.page.locator(f".stage .state{selector}")
        return found.evaluate_all("nodes => nodes.map((node) => node.dataset.state)")

    def sees(self, selector):
        """It is wholly on the screen, and nothing lies over it."""
        return self.page.locator(selector).first.evaluate(
            """node => {
                const { top, bottom, left, right } = node.getBoundingClientRect();
                const old = node.style.pointerEvents;
                node.style.pointerEvents = "auto";
                const found = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
                node.style.pointerEvents = old;
                return top >= 0 && bottom <= innerHeight && node.contains(found);
            }"""
        )

    def fits_the_phone(self):
        """Nothing scrolls sideways, and nothing is cut off once it has stopped moving."""
        whole = self.page.evaluate("document.documentElement.scrollWidth")
        self.page.wait_for_function("() => !document.getAnimations().length")
        return max(whole, self.page.locator("main").evaluate("main => main.scrollWidth")) <= 390
