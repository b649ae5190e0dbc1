"""Any user's file, policy or game: its helpers, its fingerprint, its chance and its recursion."""

import importlib
import os
import pickle
import random
import sys
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest
from numba import int64, njit, types

from rollsim.compiled.structs import layout
from rollsim.inputs.documents import from_python
from rollsim.inputs.files import Sources
from rollsim.plugins.user_code import repeatability
from rollsim.plugins.user_code.errors import CodeError
from rollsim.plugins.user_code.loading import installed_code, load, read_code

pytestmark = pytest.mark.usefixtures("here")

NUMBA = """import numpy as np
from numba import cfunc, njit, vectorize; from numba.experimental import jitclass
from numba.extending import overload, register_jitable
"""


def write_files(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def code_of(files):
    """Of the first file."""
    write_files(files)
    return read_code(from_python(next(iter(files)), sources=Sources(Path())))


def answer(code, number=1):
    program = load(code)
    compiled = program.check(program.module.answer, [int64], bool, "")
    return njit(lambda n: compiled(n))(number)


@pytest.fixture
def install(here, monkeypatch, no_second_process):
    """Makes the module `outside`, as a new process would find it."""

    def install(text):
        write_files({"site/outside.py": NUMBA + text})
        monkeypatch.syspath_prepend(here / "site")
        sys.modules.pop("outside", None)

    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield install
    sys.modules.pop("outside", None)


@pytest.mark.parametrize(
    ("importing", "call"),
    [
        ("import helper", "helper.twice"),
        ("from helper import *", "twice"),
        ("from . import helper", "helper.twice"),
        ("import pack.inner", "pack.inner.twice"),
        ("import pack.inner as inner", "inner.twice"),
        ("from pack import twice", "twice"),
        ("from folder import plain", "plain.twice"),
    ],
)
def test_helpers_are_carried_with_the_file(here, importing, call):
    code = code_of(
        {
            "sub/main.py": f"{importing}\ndef answer(n):\n    return {call}(n) + 1",
            "sub/helper.py": "import factor\ndef twice(n):\n    return factor.FACTOR * n",
            "sub/factor.py": "import helper\nFACTOR = 2",
            "sub/pack/__init__.py": "from .inner import twice",
            "sub/pack/inner.py": "from ..factor import FACTOR\ntwice = lambda n: FACTOR * n",
            "sub/folder/plain.py": NUMBA + "@njit(cache=True)\ndef twice(n):\n    return 2 * n",
            "sub/unused.py": "",
        }
    )
    assert "unused.py" not in code.helpers
    (here / "sub").rename("gone")
    assert answer(pickle.loads(pickle.dumps(replace(code, file="elsewhere.py"))), 20) == 41


def test_helpers_of_one_name_never_mix():
    main = "import helper\ndef answer(n):\n    return helper.value()"
    codes = [
        code_of({f"{n}/main.py": main, f"{n}/helper.py": f"def value():\n    return {n}"})
        for n in (1, 2)
    ]
    assert [answer(code) for code in codes] == [1, 2]
    assert "helper" not in sys.modules


@pytest.mark.parametrize(
    ("helper", "words"),
    [
        ("def f(n):\n    return n.nothing", "sub/helper.py, line 2: it does not compile.*nothing"),
        ("\n\nf = 1 / 0", "sub/helper.py, line 3: ZeroDivisionError"),
        ("\ndef f(", "sub/helper.py, line 2: SyntaxError"),
    ],
)
def test_a_fault_in_a_helper_names_its_line(helper, words):
    main = "import helper\ndef answer(n):\n    return helper.f(n)"
    with pytest.raises(CodeError, match=words):
        answer(code_of({"sub/main.py": main, "sub/helper.py": helper}))


@pytest.mark.parametrize(
    ("outside", "use"),
    [
        ("X = {}", "outside.X"),
        ("X = np.array([{}])", "outside.X[0]"),
        ("import enum\nclass E(enum.IntEnum):\n    X = {}", "outside.E.X.value"),
        ("@njit\ndef f():\n    return {}", "outside.f()"),
        ("X = {}\ng = njit(lambda: X)\nf = njit(lambda: g())", "outside.f()"),
        ("__X = {}\nf = njit(lambda: __X)", "outside.f()"),
        ("import numba\nT = (0, numba.boolean, numba.int8)[{}]", "outside.T(2)"),
        ("f = (lambda x: njit(lambda: x))({})", "outside.f()"),
        ("@register_jitable\ndef f(x={}):\n    return x", "outside.f()"),
        ("def f(): ...\n@overload(f)\ndef _f():\n    return lambda: {}", "outside.f()"),
        ("@cfunc('int64()')\ndef f():\n    return {}", "outside.f()"),
        ("@jitclass\nclass C:\n def __init__(s): pass\n def f(s): return {}", "outside.C().f()"),
        ("S, ALL = slice(0, {}), np.ones(9)", "outside.ALL[outside.S].sum()"),
        ("exec('f = njit(lambda: np.ones(9)[:{}].sum())')", "outside.f()"),
        ("f = njit((0, lambda: 1, lambda: 2)[{}])", "outside.f()"),
        ("@vectorize\ndef f(n):\n    return {} * n", "outside.f(n)"),
        ("@njit('int64(float64)')\ndef f(n):\n    return {}.5", "outside.f(n)"),
    ],
)
def test_the_key_follows_what_is_used_from_an_installed_module(install, outside, use):
    keys = []
    for value in 1, 2, 1:
        install(outside.format(value))
        code = code_of({"main.py": f"import outside\ndef answer(n):\n    return {use}"})
        keys.append(load(code).key)
        assert answer(code) == value
    assert keys[0] == keys[2] != keys[1]


def test_an_installed_module_is_a_program_too(install):
    install("def half(n):\n    return n // 2\ndef answer(n):\n    return half(n)\n")
    code = installed_code("outside")
    assert answer(pickle.loads(pickle.dumps(code)), 84) == 42
    with pytest.raises(CodeError, match=r"outside.py, line 5: it does not compile"):
        load(code).check(load(code).module.answer, [types.unicode_type], bool, "")


@pytest.mark.parametrize(
    "draw", ["np.random.rand()", "random.random()", "np.random.default_rng().random()"]
)
def test_chance_at_load_time_is_seeded_and_leaves_the_callers_alone(draw):
    files = {"main.py": f"{NUMBA}import random\nX = {draw}\ndef answer(n):\n    return X"}
    before = random.getstate(), np.random.get_state()[1].tolist()
    first = code_of(files)
    assert before == (random.getstate(), np.random.get_state()[1].tolist())
    random.random(), np.random.rand()
    assert code_of(files) == first


@pytest.mark.parametrize(
    "draw", ["os.urandom(8)", "random.Random().random()", "njit(lambda: np.random.rand())()"]
)
def test_chance_that_cannot_be_seeded_is_refused(draw):
    with pytest.raises(CodeError, match=r"line 6: answer .* fixed seed"):
        code_of({"main.py": f"{NUMBA}import os, random\nX = {draw}\ndef answer(n):\n    return X"})


def test_a_value_that_no_function_reads_may_vary():
    text = "import os\nSTAMPS = [os.urandom(8)]\ndef answer(n):\n    return 7"
    assert answer(code_of({"main.py": text})) == 7


@pytest.mark.parametrize("decorator", ["njit", "register_jitable"])
def test_chance_in_imported_compiled_code_is_refused(install, decorator):
    install(f"@{decorator}\ndef f():\n    alias = np\n    return alias.random.randint(9)")
    with pytest.raises(CodeError, match=r"own random numbers .* roll\(n\)"):
        answer(code_of({"main.py": "from outside import f\ndef answer(n):\n    return f()"}))


def test_a_set_made_at_load_time_is_a_constant():
    text = (
        "from rollsim.bears import only\nX = only(3) | only(9)\nanswer = lambda n: (X - only(n))[0]"
    )
    assert answer(code_of({"main.py": text}), 3) == 9


COUNT = "def count(n):\n    if n == 0:\n        return 0\n    return {}(n - 1) + 1\n"


@pytest.mark.parametrize(
    "text",
    [
        COUNT.format("count"),
        COUNT.format("other") + "def other(n):\n    return count(n) if n else 0\n",
        "def count(n, k=0):\n    return k if n == 0 else count(n - 1, k + 1)\n",
        "from outside import count\n",
    ],
)
def test_recursion_works_and_endless_recursion_raises(install, text):
    install("@njit\n" + COUNT.format("count"))
    code = code_of({"main.py": text + "def answer(n):\n    return count(n)"})
    with pytest.raises(RecursionError, match="calls itself"):
        answer(code, -1)
    assert answer(code, 2000) == 2000


@pytest.mark.parametrize(
    "text",
    [
        "X = njit(lambda n: ALL[:2][n])(5)",
        "@jitclass\nclass C:\n def __init__(s): pass\n def f(s): return ALL[:2][5]\nX = C().f()",
        "call = njit(lambda f: f(5))\nX = njit(lambda: call(lambda n: ALL[:2].flat[n]))()",
    ],
)
def test_indices_are_checked_in_code_that_the_file_compiles_itself(text):
    with pytest.raises(CodeError, match="IndexError"):
        code_of({"main.py": f"{NUMBA}ALL = np.ones(9)\n{text}"})


@pytest.mark.parametrize("access", ["a.flat[n] = 1", "a[0, 0] = a.T.flat[np.int8(n)]"])
def test_a_flat_index_is_checked(access):
    text = f"def answer(n):\n    a = np.ones((2, 3))\n    {access}\n    return a.sum()"
    code = code_of({"main.py": NUMBA + text})
    assert answer(code, 5) == 6
    for outside in 6, -7:
        with pytest.raises(IndexError):
            answer(code, outside)


def test_endless_compiled_recursion_at_load_time_names_the_line():
    with pytest.raises(CodeError, match="line 8: RecursionError"):
        code_of({"main.py": NUMBA + "@njit\n" + COUNT.format("count") + "X = count(-1)"})


def test_the_order_of_a_set_is_refused_and_a_steady_file_is_checked_once(monkeypatch):
    text = "ORDER = tuple(map(ord, {}))\ndef answer(n):\n    return ORDER[n]"
    letters = "getattr(__import__('builtins'), 's' + 'et')('abcdefghijklmnop')"
    monkeypatch.setenv("ROLLSIM_CACHE_DIR", "cache")
    with pytest.raises(CodeError, match=r"line 2: answer uses .* order of a set"):
        code_of({"a.py": text.format(letters)})
    steady = {"b.py": text.format(f"sorted({letters})")}
    assert answer(code_of(steady)) == ord("b")
    monkeypatch.setattr("rollsim.plugins.user_code.loading._programs", {})
    monkeypatch.delattr(repeatability, "_hashes_in_new_process")
    code_of(steady)


@pytest.mark.parametrize(
    "letters",
    [
        "{*'abcdefghijklmnop'}",
        "[c for c in {'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'k', 'l'}]",
        "dict.fromkeys('abcdefghijklmnop').keys() - ()",
    ],
)
def test_a_set_is_found_however_it_is_made(letters):
    text = f"ORDER = tuple(ord(c) for c in {letters})\ndef answer(n):\n    return ORDER[n]"
    with pytest.raises(CodeError, match="order of a set"):
        code_of({"a.py": text})


def test_a_set_is_found_in_a_file_that_prints_and_starts_a_thread():
    text = """\
import os, threading
print("loading", flush=True)
threading.Timer(0 if os.getpid() == %d else 3600, int).start()
ORDER = tuple(map(ord, set("abcdefghijklmnop")))
answer = lambda n: ORDER[n]
"""
    with pytest.raises(CodeError, match="order of a set"):
        code_of({"a.py": text % os.getpid()})


def test_a_file_that_can_make_no_set_needs_no_second_process(monkeypatch):
    monkeypatch.delattr(repeatability, "_hashes_in_new_process")
    text = "import numpy as np, b\nALL = np.arange(b.N)\ndef answer(n):\n    return ALL[-n]"
    assert answer(code_of({"a.py": text, "b.py": "N = max(3, 7)"})) == 6


def test_a_program_may_set_a_constant_of_a_module_that_the_file_imports(here, monkeypatch):
    write_files({"site/settings_of_mine.py": "FACTOR = 2"})
    monkeypatch.syspath_prepend(here / "site")
    settings = importlib.import_module("settings_of_mine")
    text = "import settings_of_mine as s\ndef answer(n):\n    return s.FACTOR * n"
    for factor in 3, 2, 5:
        settings.FACTOR = factor
        assert answer(code_of({"a.py": text}), 7) == 7 * factor


def test_a_file_may_import_a_module_that_only_this_process_has(monkeypatch):
    monkeypatch.setitem(sys.modules, "made_up", ModuleType("made_up"))
    sys.modules["made_up"].N = 4
    assert answer(code_of({"a.py": "from made_up import N\ndef answer(n):\n    return N"})) == 4


@pytest.mark.parametrize(
    ("body", "writes", "prints"),
    [
        ("return p.calls + sum([p['calls'] for _ in range(p.calls)])", False, False),
        ("own = np.zeros(1, KIND)[0]; own.calls = 1; print_ = own.calls", False, False),
        ("assert p.calls, 'print'; return read((p, 1)[0]) // p.calls", False, False),
        ("p[KEY] += 1", True, False),
        ("outside.count(p)", True, False),
        ("outside.say(p.calls)", False, True),
    ],
)
def test_whether_a_function_writes_or_prints_is_known_wherever_it_does(
    install, body, writes, prints
):
    install("@register_jitable\ndef count(p):\n    p.calls = 1\nsay = njit(lambda n: print(n))")
    top = "import outside\nKEY, KIND = 'calls', np.dtype([('calls', 'i8')])\n"
    text = f"{NUMBA}{top}read = lambda p: p.calls\ndef answer(p):\n    {body}"
    program = load(code_of({"main.py": text}))
    copy = program.check(program.module.answer, [layout(calls=np.int64)], bool, "")
    assert (copy.may_write_last_argument, copy.calls_python) == (writes, prints)


def test_a_helper_with_a_librarys_name_is_pointed_out(capsys):
    code_of({"a.py": "import statistics", "statistics.py": "G = 1"})
    assert "'statistics.py' is not imported" in capsys.readouterr().err


def test_a_package_is_told_how_to_import_its_own_modules(here, monkeypatch):
    write_files({"zombies.py": "from cups import draw"})
    monkeypatch.syspath_prepend(here)
    with pytest.raises(CodeError, match=r"from \.cups import"):
        installed_code("zombies")


def test_a_helper_that_was_not_stored_is_named():
    stored = Sources(None, {"a.py": "import lost_helper"})
    with pytest.raises(CodeError, match=r"'lost_helper'\nIt was not stored"):
        read_code(from_python("a.py", sources=stored))
