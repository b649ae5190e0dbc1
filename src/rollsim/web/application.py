"""The routes: the page, its files, and its actions, which take and give JSON."""

import mimetypes
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from flask import Flask, Response, abort, request, send_from_directory
from werkzeug.exceptions import HTTPException

from rollsim.errors import InputError, RollsimError
from rollsim.inputs.documents import from_python
from rollsim.plugins.registry import own_games
from rollsim.web import coaching, guards, playing, shelf
from rollsim.web.board import Board, Json, board_of
from rollsim.web.folder import ServedFolder

MAX_REQUEST_BYTES = 32_000
MAX_SLOW_REQUESTS = 4

# Quick actions run one at a time. Slow ones only read, and never hold up a quick one.
QUICK = {"shelf": shelf.shelf, "new": shelf.new_game, "play": playing.play, "try": playing.try_move}
SLOW = {"advice": coaching.advice, "review": coaching.review}

mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which browsers refuse.


def make_application(folder: ServedFolder, hosts: Sequence[str]) -> Flask:
    boards = {board.name: board for board in (Board(), *map(board_of, own_games()))}
    quick = QUICK | {name: it for board in boards.values() for name, it in board.actions.items()}
    app = Flask(__name__)
    app.config.update(TRUSTED_HOSTS=list(hosts), MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES)
    app.before_request(guards.refuse_other_sites)
    app.after_request(guards.with_safe_headers)
    quick_turn, slow_turn = threading.Lock(), _Queue(MAX_SLOW_REQUESTS)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/boards/<name>/<file>")
    def board_file(name: str, file: str) -> Response:
        return send_from_directory((boards.get(name) or abort(404)).static, file)

    @app.post("/api/<name>")
    def act(name: str) -> Json:
        action = quick.get(name) or SLOW.get(name) or abort(404)
        asked = from_python(_request_data(), "request", folder.sources())
        with quick_turn if name in quick else slow_turn.waited_for():
            return action(folder, asked)

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[Json, int]:
        return {"error": error.description}, error.code or 400

    @app.errorhandler(RollsimError)
    def failed(error: RollsimError) -> tuple[Json, int]:
        return {"error": str(error)}, 400 if isinstance(error, InputError) else 409

    @app.errorhandler(OSError)
    def unreadable(error: OSError) -> tuple[Json, int]:
        return {"error": f"The server's folder cannot be used ({error.strerror})."}, 409

    return app


def _request_data() -> Json:
    try:
        data = request.get_json(silent=request.is_json)
    except RecursionError:
        data = None
    if not isinstance(data, dict):
        abort(400, "A request is one JSON object.")
    return data


class _Queue:
    """Slow work uses every core, so it takes turns. A long queue would hold all the threads."""

    def __init__(self, length: int) -> None:
        self._places, self._turn = threading.Semaphore(length), threading.Lock()

    @contextmanager
    def waited_for(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            abort(429, "The coach is busy with other questions. Ask again in a moment.")
        try:
            with self._turn:
                yield
        finally:
            self._places.release()
