"""The routes: the page, its files, and its actions, which take and give JSON."""

import mimetypes
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from rollsim.errors import InputError, RollsimError
from rollsim.inputs.documents import from_python
from rollsim.inputs.files import Sources
from rollsim.inputs.node import Node
from rollsim.web import guards
from rollsim.web.site import Json, Site

MAX_REQUEST_BYTES = 32_000
MAX_SLOW_REQUESTS = 4

mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which browsers refuse.


def make_application(site: Site, hosts: Sequence[str]) -> Flask:
    app = Flask(__name__, static_folder=site.static, static_url_path="/static")
    app.config.update(TRUSTED_HOSTS=list(hosts), MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES)
    app.before_request(guards.refuse_other_sites)
    app.after_request(guards.with_safe_headers)
    quick_turn, slow_turn = threading.Lock(), _Queue(MAX_SLOW_REQUESTS)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.post("/api/<name>")
    def act(name: str) -> Json:
        action = site.quick.get(name) or site.slow.get(name) or abort(404)
        asked = _asked()
        with quick_turn if name in site.quick else slow_turn.waited_for():
            return action(asked)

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


def _asked() -> Node:
    """Read the request as a node, so that it passes the same checks as a file."""
    try:
        data = request.get_json(silent=request.is_json)
    except RecursionError:
        data = None
    if not isinstance(data, dict):
        abort(400, "A request is one JSON object.")
    return from_python(data, "request", Sources(None))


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
