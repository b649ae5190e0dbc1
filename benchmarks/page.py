"""How fast `rollsim serve` answers, over loopback, through whole games."""

import json
import statistics
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any
from urllib.parse import urlsplit

import psutil

from benchmarks.measuring import COMMAND, show

_ROWS = {  # each with its target in milliseconds
    "move": ("A move, saved, with the tutor and expert's turn", 100),
    "hint": ("A hint, with no power or with all", 100),
    "advice": ("Full advice", 3000),
    "meanwhile": ("A hint while full advice is worked out", 100),
    "review": ("The review", None),
}


class _Player:
    def __init__(self, address: str, server: psutil.Process) -> None:
        self._address, self._server = urlsplit(address), server  # Its path holds the token.
        self.cpu_seconds: dict[str, list[float]] = defaultdict(list)
        self.seconds: dict[str, list[float]] = defaultdict(list)

    def ask(self, timed_as: str, action: str, **request: Any) -> dict[str, Any]:
        used = self._cpu_used()
        began, connection = time.perf_counter(), HTTPConnection(self._address.netloc)
        headers = {"Content-Type": "application/json"}
        connection.request(
            "POST", f"{self._address.path}api/{action}", json.dumps(request), headers
        )
        answer = json.load(connection.getresponse())
        self.seconds[timed_as].append(time.perf_counter() - began)
        self.cpu_seconds[timed_as].append(self._cpu_used() - used)
        if problem := answer.get("error") or answer.get("refusal"):
            raise SystemExit(f"{action} failed: {problem}")
        return answer

    def play_game(self, seed: int) -> None:
        """Each die goes to the place that the hint likes best, with no power."""
        file = f"game-{seed}.yaml"
        Path("games", file).write_text(f"game: rolling-america\nseed: {seed}\n")
        view = self.ask("", "play", file=file, do="look")
        view = self.ask("", "play", file=file, version=view["version"], do="roll")
        for step in range(2 * view["turns"]):
            at = {"file": file, "version": view["version"]}
            if step % 12 == 0:
                self._consult(at)
            powers = {power["name"]: power["may_use"] for power in view["powers"]}
            self.ask("hint", "play", **at, do="look", hint=True, hand=powers)
            costs = self.ask("hint", "play", **at, do="look", hint=True)["hint"]["costs"]
            best = min(costs, key=lambda state: costs[state]["cost"], default=None)
            move = {"do": "skip"} if best is None else {"do": "tap", "state": int(best)}
            view = self.ask("move", "play", **at, **move, tutor=True)
        self.ask("review", "review", file=file)

    def _cpu_used(self) -> float:
        times = self._server.cpu_times()
        return times.user + times.system

    def _consult(self, at: dict[str, str]) -> None:
        self.ask("advice", "advice", position={"file": at["file"]})
        with ThreadPoolExecutor(1) as pool:
            advice = pool.submit(self.ask, "", "advice", position={"file": at["file"]})
            while not advice.done():
                self.ask("meanwhile", "play", **at, do="look", hint=True)
                time.sleep(0.25)
            advice.result()


def serving(games: int = 3) -> None:
    command = [*COMMAND, "serve", "games", "--port", "0"]
    with psutil.Popen(command, stdout=PIPE, stderr=DEVNULL, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            _Player(address, server).play_game(0)  # to warm the server
            player = _Player(address, server)
            for seed in range(1, games + 1):
                player.play_game(seed)
        finally:
            server.kill()
    for name, (title, limit) in _ROWS.items():
        taken = player.seconds[name]
        usual, slowest = 1000 * statistics.median(taken), 1000 * max(taken)
        figure = f"{usual:,.0f} ms; at most {slowest:,.0f} ms"
        if name != "meanwhile":
            figure += f"; CPU {1000 * statistics.mean(player.cpu_seconds[name]):,.0f} ms"
        show(title, figure, f"{limit:,} ms" if limit else "", not limit or slowest <= limit)
