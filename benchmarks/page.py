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

Json = dict[str, Any]

_EXAMPLES = Path(__file__).parent.parent / "examples"
_FILES = _EXAMPLES / "pig/pig.py", _EXAMPLES / "shut-the-box/shut_the_box.py"
_AGAINST_EXPERT = {"game": "rolling-bears", "bots": {"2": "expert"}}
_FOUR = {"players": 4, "bots": dict.fromkeys("234", "expert")}
_GAMES = {  # each with its record, and its target for a move or a hint in milliseconds
    "America": ({"game": "rolling-america"}, 100),
    "Wuppertal": (_AGAINST_EXPERT | {"rules": {"variant": "wuppertal"}}, 200),
    "Hollandica for four": (_AGAINST_EXPERT | _FOUR | {"rules": {"variant": "hollandica"}}, 200),
    "Pig": ({"game": str(_FILES[0]), "bots": {"2": "optimal"}}, 200),
    "Shut the Box": ({"game": str(_FILES[1])}, 200),
}
_ROWS = {
    "move": "a move, saved, with the tutor",
    "tap": "a tap on dice",
    "hint": "a hint",
    "meanwhile": "a tap while full advice is worked out",
    "bot": "a bot's turn",
    "advice": "full advice",
    "review": "the review",
}
_LIMITS = {"bot": 1000, "advice": 3000, "review": None}


class _Player:
    def __init__(self, address: str, server: psutil.Process) -> None:
        self._address, self._server = urlsplit(address), server  # Its path holds the token.
        self.cpu_seconds: dict[str, list[float]] = defaultdict(list)
        self.seconds: dict[str, list[float]] = defaultdict(list)

    def ask(self, timed_as: str, action: str, **request: Any) -> Json:
        used = self._cpu_used()
        began, connection = time.perf_counter(), HTTPConnection(self._address.netloc)
        headers = {"Content-Type": "application/json"}
        connection.request(
            "POST", f"{self._address.path}api/{action}", json.dumps(request), headers
        )
        answer = json.load(connection.getresponse())
        self.seconds[timed_as].append(time.perf_counter() - began)
        self.cpu_seconds[timed_as].append(self._cpu_used() - used)
        if problem := answer.get("error"):
            raise SystemExit(f"{action} failed: {problem}")
        return answer

    def play_game(self, record: Json, seed: int) -> None:
        """The coach remembers a position, so each is first met by a hint, advice or the tutor."""
        file, moves = "game.json", 0
        Path("games", file).write_text(json.dumps(record | {"seed": seed}))
        view = self.ask("", "play", file=file, do="look")
        while view["due"] != "over":
            at = {"file": file, "version": view["version"]}
            if view["due"] != "move":
                action = "bot" if view["due"] == "bot" else "roll"
                view = self.ask(action, "play", **at, do=action)
                continue
            if moves % 11 == 0:
                self._consult(at, is_timed=moves % 22 == 0)
            elif moves % 3:
                self._hint(at, view)
            move, moves = self._some_move(at, view), moves + 1
            view = self.ask("move", "play", **at, do="move", tutor=True, **move)
        self.ask("review", "review", file=file)

    def _hint(self, at: Json, view: Json) -> None:
        powers = dict.fromkeys(view["controls"].get("usable", ()), True)
        self.ask("hint", "play", **at, do="look", hint=True, hand=powers)

    def _cpu_used(self) -> float:
        times = self._server.cpu_times()
        return times.user + times.system

    def _consult(self, at: Json, is_timed: bool) -> None:
        with ThreadPoolExecutor(1) as pool:
            row, position = "advice" if is_timed else "", {"file": at["file"]}
            advice = pool.submit(self.ask, row, "advice", position=position)
            while not (is_timed or advice.done()):
                self.ask("meanwhile", "play", **at, do="look")
                time.sleep(0.25)
            advice.result()

    def _some_move(self, at: Json, view: Json) -> Json:
        """A legal one, chosen without the coach."""
        controls, picture = view["controls"], view["picture"]
        if view["board"] == "america":
            places = controls["states"]
            return {"place": places[0]} if places else {"moves": [controls["skip"]]}
        if view["board"] == "plain":
            return {"moves": [controls["moves"][-1 if view["steps"] % 5 == 4 else 0]["move"]]}
        dice = [each["die"] for each in picture["pool"][:4]]
        if picture["take_is_due"]:
            dice = controls["sets"][0]["dice"] if controls["sets"] else []
        chosen = self.ask("tap", "play", **at, do="look", hand={"dice": dice})
        return {"moves": [chosen["controls"]["move"]]}


def serving(games: int = 3) -> None:
    files = [word for file in _FILES for word in ("--game", str(file))]
    command = [*COMMAND, "serve", "games", "--port", "0", *files]
    with psutil.Popen(command, stdout=PIPE, stderr=DEVNULL, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            for title, (record, limit) in _GAMES.items():
                _Player(address, server).play_game(record, 0)  # to warm the server
                player = _Player(address, server)
                for seed in range(1, games + 1):
                    player.play_game(record, seed)
                _show_times(title, player, limit)
        finally:
            server.kill()


def _show_times(game: str, player: _Player, quick_limit: int) -> None:
    for name in (name for name in _ROWS if player.seconds[name]):
        taken, limit = player.seconds[name], _LIMITS.get(name, quick_limit)
        usual, slowest = 1000 * statistics.median(taken), 1000 * max(taken)
        figure = f"{usual:,.0f} ms; at most {slowest:,.0f} ms"
        if name != "meanwhile":
            cpu = player.cpu_seconds[name]
            figure += f"; CPU {1000 * statistics.mean(cpu):,.0f} ms, at most {1000 * max(cpu):,.0f}"
        target = f"{limit:,} ms" if limit else ""
        show(f"{game}: {_ROWS[name]}", figure, target, not limit or slowest <= limit)
