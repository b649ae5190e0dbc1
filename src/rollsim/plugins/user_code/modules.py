"""A user's file and the modules beside it: found, and run from their texts."""

import ast
import builtins
import linecache
import random
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib.util import resolve_name
from pathlib import Path, PureWindowsPath
from types import ModuleType
from typing import Any

import numpy as np

from rollsim.compiled.guards import USER_MODULES
from rollsim.engine.table import UserCode
from rollsim.inputs.files import Sources
from rollsim.plugins.user_code.values import LIBRARIES
from rollsim.system.fingerprint import fingerprint
from rollsim.text.notices import notice
from rollsim.text.words import quote

# While a copy of a policy plays, an import inside a function gets that copy's helpers, by name.
HELPER_COPIES: ContextVar[dict[str, ModuleType]] = ContextVar("helper_copies")


def read_helpers(code: UserCode, sources: Sources) -> dict[str, str]:
    """The text of each module beside a file that it imports, however indirectly."""
    helpers: dict[str, str] = {}
    waiting = [("", code.source)]
    for importer, text in waiting:
        for name in _imported_names(text, importer.split("/")[:-1]):
            if name[0] in LIBRARIES:
                if len(name) == 1 and sources.has(file := code.path_of(f"{name[0]}.py")):
                    notice(f"{quote(file)} is not imported: a library has its name. Rename it.")
                continue
            for path in _possible_paths(name):
                if path not in helpers and sources.has(code.path_of(path)):
                    helpers[path] = sources.read(code.path_of(path))
                    waiting.append((path, helpers[path]))
    return helpers


def package_of_helper(path: str) -> str:
    """The first word of the name by which a helper is imported."""
    return path.partition("/")[0].removesuffix(".py")


def _possible_paths(name: Sequence[str]) -> tuple[str, str]:
    return "/".join([*name, "__init__.py"]), "/".join(name) + ".py"


def _imported_names(text: str, package: list[str]) -> Iterator[list[str]]:
    """Each dotted name that may be a module, in parts, with the packages above it."""
    names = []
    # Running the text reports these errors, with their line.
    with suppress(SyntaxError, RecursionError, MemoryError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                names += [alias.name.split(".") for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                above = package[: len(package) + 1 - node.level] if node.level else []
                above += node.module.split(".") if node.module else []
                names += [[*above, alias.name] for alias in node.names]
    for name in names:
        yield from (name[:end] for end in range(1, len(name) + 1) if name[end - 1] != "*")


def root_of(code: UserCode) -> str:
    """The name of the file's module. Its helpers are below it, so two files' never mix."""
    if code.given is not None:
        is_named = isinstance(code.given, ModuleType)
        name = code.given.__name__ if is_named else getattr(code.given, "__module__", "")
        return str(name).partition(".")[0]
    return code.installed.partition(".")[0] or (
        f"{USER_MODULES}_{fingerprint([code.source, code.helpers])[:20]}"
    )


def files_of(code: UserCode) -> dict[str, str]:
    """From each file's label, which tracebacks and numba show, to its name as the user knows it."""
    root = root_of(code)
    if code.given is not None:
        return {}
    if code.installed:
        package = [m for name, m in list(sys.modules.items()) if name.partition(".")[0] == root]
        return {path: path for module in package if (path := getattr(module, "__file__", None))}
    helpers = {_label(root, path): code.path_of(path) for path in code.helpers}
    return {_label(root, ""): code.file, **helpers}


def paths_of(code: UserCode) -> dict[str, str]:
    """From each file's label to its full path, where a debugger can find it."""
    return {label: str(Path(code.folder, f).absolute()) for label, f in files_of(code).items()}


def _label(root: str, path: str) -> str:
    return f"<{root}.{path.replace('/', '.')}>"


class Importer:
    """One run of a file, in which each of its helpers runs at most once."""

    def __init__(self, code: UserCode) -> None:
        self._code, self._root = code, root_of(code)
        self._builtins = vars(builtins) | {"__import__": self._import}
        self._modules: dict[str, ModuleType] = {}

    def run(self) -> ModuleType:
        with seeded(random.Random(0)):
            return self._run(self._root, "", self._code.source)

    def _import(
        self, name: str, scope: Any = None, _locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        relative = level and resolve_name("." * level + name, scope["__package__"])
        full_name = relative or f"{self._root}.{name}"
        module = self._helper(full_name)
        if module is None and relative:
            raise ModuleNotFoundError(f"No module named {name!r}")
        if module is None:
            return builtins.__import__(name, fromlist=fromlist)
        for member in fromlist or ():
            if not hasattr(module, member):
                self._helper(f"{full_name}.{member}")
        module = module if fromlist else self._modules[f"{self._root}.{name.partition('.')[0]}"]
        return HELPER_COPIES.get({}).get(module.__name__, module)

    def helpers_with(self, names: Collection[str]) -> dict[str, ModuleType]:
        """Run the helpers in these packages. If there are any, give all that have run so far."""
        paths = [path for path in self._code.helpers if package_of_helper(path) in names]
        with seeded(random.Random(0)):
            for path in paths:
                name = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
                with suppress(Exception):  # the import in the policy will raise it again
                    self._helper(f"{self._root}.{name}")
        return dict(self._modules) if paths else {}

    def _helper(self, name: str) -> ModuleType | None:
        parts, texts = name.split(".")[1:], self._code.helpers
        found = [path for path in _possible_paths(parts) if path in texts]
        is_folder = any(path.startswith("/".join(parts) + "/") for path in texts)
        if name not in self._modules and (found or is_folder):
            parent = self._helper(name.rpartition(".")[0])
            # Its package may just have imported it.
            if name not in self._modules:
                path = (*found, *_possible_paths(parts))[0]
                module = self._run(name, path, texts.get(path, ""))
                if len(parts) > 1:
                    setattr(parent, parts[-1], module)
        return self._modules.get(name)

    def _run(self, name: str, path: str, text: str) -> ModuleType:
        module = self._modules[name] = sys.modules[name] = ModuleType(name)
        file = self._code.path_of(path or PureWindowsPath(self._code.file).name)
        vars(module).update(
            __builtins__=self._builtins,
            __file__=str(Path(self._code.folder, file)),
            __package__=".".join([self._root, *path.split("/")[:-1]]),
        )
        label = _label(self._root, path)
        linecache.cache[label] = len(text), None, text.splitlines(True), label
        exec(compile(_adapted(text, label), label, "exec", dont_inherit=True), vars(module))
        return module


def late_helpers(module: Any, names: Collection[str]) -> dict[str, ModuleType]:
    """A file's helpers, if its functions import any of them by these names."""
    importer = getattr(getattr(module, "__builtins__", {}).get("__import__"), "__self__", None)
    return importer.helpers_with(names) if isinstance(importer, Importer) else {}


def _adapted(text: str, label: str) -> ast.Module:
    """The text, without what numba's decorators would trip over."""
    tree = ast.parse(text, label)
    _quote_annotations(tree)
    # `@njit(cache=True)` needs a file on disk, and rollsim has a cache of its own.
    for node in ast.walk(tree):
        for decorator in getattr(node, "decorator_list", ()):
            if isinstance(decorator, ast.Call) and "jit" in ast.unparse(decorator.func):
                decorator.keywords = [each for each in decorator.keywords if each.arg != "cache"]
    return tree


def _quote_annotations(scope: ast.AST) -> None:
    """numba evaluates a function's annotations, which may name what only a type checker imports."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.FunctionDef):
            for part in node, *ast.walk(node.args):
                field = "returns" if part is node else "annotation"
                if annotation := getattr(part, field, None):
                    quoted = ast.Constant(ast.unparse(annotation))
                    setattr(part, field, ast.copy_location(quoted, annotation))
        elif not isinstance(node, ast.expr):
            _quote_annotations(node)


@contextmanager
def seeded(source: random.Random) -> Iterator[None]:
    """Within this, the shared generators start from 0, and `source` seeds each `default_rng()`."""
    entropy: Any = np.random.bit_generator
    before = random.getstate(), np.random.get_state(), entropy.randbits
    random.seed(0)
    np.random.seed(0)
    entropy.randbits = source.getrandbits
    try:
        yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])
        entropy.randbits = before[2]
