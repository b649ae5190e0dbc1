"""A second Python process, in which texts always have the same hashes.

It takes a second to start, so it is kept for later calls, and ends when this process does.
"""

import atexit
import importlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any


class SecondProcessError(Exception):
    """A call gave no result."""


class SecondProcess:
    """For one thread at a time."""

    def __init__(self, hash_seed: int) -> None:
        self._hash_seed = hash_seed
        self._process: Any = None
        atexit.register(self.stop)

    @property
    def is_running(self) -> bool:
        """It is not for a fork of this process, which needs its own."""
        return self._process is not None and self._process.poll() is None

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """In this process's folder, and with its environment and import path."""
        try:
            if not self.is_running:
                self._start()
            request = Path.cwd(), dict(os.environ), sys.path, pickle.dumps((function, arguments))
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            result, failure = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            result, failure = None, "it stopped without an answer" if self._process else str(error)
        except BaseException:
            self.stop()
            raise
        if failure:
            self.stop()
            raise SecondProcessError(failure)
        return result

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()

    def _start(self) -> None:
        self.stop()
        path = os.pathsep.join(map(str, sys.path))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            env=os.environ | {"PYTHONHASHSEED": str(self._hash_seed), "PYTHONPATH": path},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )


def serve() -> None:
    # Whatever a call prints or reads must stay out of the pipes.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    while requests.peek():
        # Windows cannot delete a folder in which a process is waiting.
        os.chdir(Path(sys.executable).anchor)
        folder, environment, sys.path[:], call = pickle.load(requests)
        try:
            os.environ.clear()
            os.environ.update(environment)
            importlib.invalidate_caches()
            with chdir(folder):
                function, arguments = pickle.loads(call)
                answer = function(*arguments), ""
        except Exception as error:
            answer = None, str(error) or type(error).__name__
        pickle.dump(answer, answers)
        answers.flush()
