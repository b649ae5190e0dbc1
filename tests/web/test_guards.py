import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from werkzeug.test import Client as WsgiClient

from rollsim.web.application import MAX_REQUEST_BYTES, SLOW, make_application
from rollsim.web.guards import behind_token
from tests.web.serving import ODD_MAP, PIG, Client, SheetTab, Tab, write_game

NEW = {"start": {"game": "rolling-america"}}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 400),
        ({"Host": "localhost.other.example"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_other_hosts_and_sites_get_nothing(client, folder, headers, status):
    assert client.http.post("/api/new", json=NEW, headers=headers).status_code == status
    for path in "/", "/static/main.js":
        assert client.http.get(path, headers=headers).status_code == status
    assert not list(folder.iterdir())


def test_another_site_may_link_to_the_page_but_not_frame_it(client):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    with client.http.get("/", headers=link) as page:
        assert page.status_code == 200
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert client.http.get("/", headers=link | {"Sec-Fetch-Dest": "iframe"}).status_code == 403


def test_only_a_small_json_object_is_read(client, folder):
    def status(data, kind="application/json"):
        return client.http.post("/api/new", data=data, content_type=kind).status_code

    whole = '{"start": {"game": "rolling-america"}}'
    assert status(whole, "text/plain") == 415
    assert status(whole + " " * MAX_REQUEST_BYTES) == 413
    assert [status(data) for data in ("", "[]", "{", "[" * 20_000, b"\xff")] == [400] * 5
    assert client.http.get("/api/new").status_code == 405
    assert not list(folder.iterdir())


def test_nobody_is_answered_without_the_token(served, folder):
    http = WsgiClient(behind_token(make_application(served, ["localhost"]), "secret"))
    for start in "", "/secre", "/secret2", "/é", "/static/secret":
        for path in "/", "/static/main.js", "/boards/bears/board.js", "/api/new":
            assert http.post(start + path, json=NEW).status_code == 403
            assert http.get(start + path).status_code == 403
    assert not list(folder.iterdir())
    assert http.get("/secret").location.endswith("/secret/")
    assert http.post("/secret/api/new", json=NEW).status_code == 200


def test_a_request_names_no_file_outside_the_folder(client, folder, here):
    write_game(here, "outside.yaml", dice=["red 1", "blue 1"])
    before = (here / "outside.yaml").read_bytes()
    (folder / "link.yaml").symlink_to(here / "outside.yaml")
    (folder / "up").symlink_to(here)
    names = "../outside.yaml", str(here / "outside.yaml"), "link.yaml", "up/outside.yaml", "a\0"
    for name in names:
        for action, request in [
            ("play", {"file": name, "do": "look"}),
            ("review", {"file": name}),
            ("open-sheet", {"file": name}),
            ("advice", {"position": {"file": name}}),
            ("new", {"start": {"file": name}}),
        ]:
            assert "There is no file" in client.refusal(action, **request)
    assert client.ask("shelf")["files"] == []
    for path in "/static/../board.py", "/boards/bears/../board.py":
        assert client.http.get(path).status_code == 404
    assert (here / "outside.yaml").read_bytes() == before


def test_a_record_names_no_map_outside_the_folder(client, folder, here, monkeypatch):
    monkeypatch.setenv("HOME", str(here))
    (here / "map.yaml").write_text(ODD_MAP)
    (folder / "link.yaml").symlink_to(here / "map.yaml")
    for name in "../map.yaml", "..\\map.yaml", str(here / "map.yaml"), "~/map.yaml", "link.yaml":
        file = write_game(folder, rules={"map": name})
        assert "reads nothing outside" in client.refusal("play", file=file, do="look")
        start = {"game": "rolling-america", "rules": {"map": name}}
        assert "reads nothing outside" in client.refusal("new", start=start)
    (folder / "maps").mkdir()
    (folder / "maps/map.yaml").write_text(ODD_MAP)
    assert "G" in SheetTab(client, write_game(folder, rules={"map": "maps/map.yaml"})).codes


def test_a_misspelled_map_is_blamed_on_its_record(client, folder):
    write_game(folder, rules={"map": "japn"})
    (entry,) = client.ask("shelf")["files"]
    assert "game.yaml, line 3: unknown map" in entry["problem"] and "japan" in entry["problem"]


def test_odd_files_are_named_or_passed_over(client, folder):
    seat = b'{"game": "rolling-america", "turns": []}\n'
    odd = {
        "empty.yaml": b"",
        "binary.yaml": bytes(range(256)),
        "list.json": b"[1]",
        "seats.jsonl": seat * 2,
        "bears.yaml": b"game: rolling-bears",
        "newer.yaml": b"format_version: 999",
        "map.yaml": b"regions: 3",
        "zero.yaml": b'{game: rolling-america, rules: {map: "a\\0"}}',
    }
    for name, data in odd.items():
        (folder / name).write_bytes(data)
    (folder / "folder.yaml").mkdir()
    (folder / "loop.yaml").symlink_to("loop.yaml")
    problems = {entry["file"]: entry["problem"] for entry in client.ask("shelf")["files"]}
    assert problems.keys() == odd.keys()
    for name in odd:
        assert name in problems[name]
        assert name in client.refusal("play", file=name, do="look")
        assert name in client.refusal("open-sheet", file=name)


def test_nothing_is_written_through_a_link_that_leads_outside(client, folder, here):
    (folder / "my-game.yaml").symlink_to(here / "new.yaml")
    (folder / "game-original.yaml").symlink_to(here / "copy.yaml")
    assert client.ask("new", **NEW)["file"] == "my-game-2.yaml"
    assert Tab(client, write_game(folder, seed=1)).do("roll")["original"] == "game-original-2.yaml"
    assert list(here.iterdir()) == [folder]


def test_no_code_is_run_but_what_the_command_line_names(client, with_pig, folder, here):
    for name in "code.py", "pig.py":
        (folder / name).write_text(f"open({str(here / 'ran')!r}, 'w').close()")
    assert Tab(client, write_game(folder, game=PIG)).view["title"] == "Pig"
    for keys in [
        {"game": "code.py"},
        {"game": "code.py", "number": 1},
        {"game": "pig.py"},
        {"game": PIG, "bots": {2: "code.py"}},
        {"bots": {2: "code.py"}},
        {"rules": {"map": "code.py"}},
        {"model": "code.py"},
        {"rules": {"model": "code.py"}},
        {"policies": ["code.py"]},
    ]:
        assert client.refusal("play", file=write_game(folder, **keys), do="look")
        assert client.refusal("review", file="game.yaml")
        client.ask("shelf")
    assert client.refusal("new", start={"game": "code.py"})
    assert client.refusal("new", start={"game": PIG}, seats=["person", "code.py"])
    assert client.refusal("check-sheet", draft={"start": {"game": str(folder / "code.py")}})
    assert not (here / "ran").exists()


def test_a_folder_that_has_gone_is_named(client, folder):
    folder.rmdir()
    assert "folder cannot be used" in client.ask("shelf", 409)["error"]


def test_slow_work_holds_up_no_move(served, folder, monkeypatch):
    began, may_end = threading.Event(), threading.Event()

    def slow(_folder, _request):
        began.set()
        return {"was_released": may_end.wait(120)}

    monkeypatch.setitem(SLOW, "slow", slow)
    application, answers = make_application(served, ["localhost"]), []
    asker = threading.Thread(target=lambda: answers.append(Client(application).ask("slow")))
    asker.start()
    began.wait()
    assert Tab(Client(application), write_game(folder, seed=1)).do("roll")["due"] == "move"
    may_end.set()
    asker.join()
    assert answers == [{"was_released": True}]


_VALUES = st.sampled_from(
    [None, True, -1, 0, 1, 6, 49, 63, 10**30, 0.5, "", "x", "\ud800", [], [[]], [0], {}, {"a": 1}]
)


def _places(request, path=()):
    keys = range(len(request)) if isinstance(request, list) else request
    for key in keys if isinstance(request, list | dict) else ():
        yield (*path, key)
        yield from _places(request[key], (*path, key))


def _with(request, path, value):
    if not path:
        return value
    changed = request.copy()
    changed[path[0]] = _with(request[path[0]], path[1:], value)
    return changed


def test_a_wrong_value_anywhere_gets_an_answer_or_a_message(client, with_pig, folder):
    file = write_game(folder, turns=[["green 4 NE", "orange 1 ID"]], dice=["blue 6", "red 1"])
    dice = [{"color": 0, "number": 2}, {"color": 2, "number": 5}]
    draft = NEW | {"marks": {"3": "1"}, "round": 2, "seen": [1, 6], "left": {"dupes": 1}}
    hand = {"color": 1, "dupe": True, "guard": True, "first": 12, "first_guarded": False}
    tapping = {"do": "move", "place": 13, "hand": hand, "hint": True}
    bears = {"game": "rolling-bears", "rules": {"variant": "hollandica"}}
    clutch = ["green 1", "white 1", "blue 1", "grey 2", "bear"]
    pool = {"file": write_game(folder, "pool.yaml", **bears, rounds=[[{"roll": clutch}]])}
    rolls = {"a.yaml": {}, "b.yaml": bears, "c.yaml": {"game": PIG, "turns": [{"move": "roll"}]}}

    def dealing(name, faces):
        write_game(folder, name, typed_dice=True, **rolls[name])
        version = Tab(client, name).view["version"]
        return "play", {"file": name, "version": version, "do": "deal", "faces": faces}

    requests = [
        ("new", {"start": bears, "seats": ["person", "greedy"], "typed_dice": True}),
        dealing("a.yaml", [2, 21]),
        dealing("b.yaml", [0, 1, 2, 3, 4]),
        dealing("c.yaml", [3]),
        ("check-sheet", {"draft": draft | {"dice": dice, "target": 5}}),
        ("try", tapping | {"position": {"file": file}}),
        ("try", tapping | {"position": {"file": file, "steps": 1}, "made": [4096]}),
        ("try", {"do": "look", "position": pool, "hand": {"dice": [0, 6], "columns": [[0, 1]]}}),
        ("try", {"do": "move", "position": pool, "moves": [3]}),
    ]
    cases = [(name, request, path) for name, request in requests for path in _places(request)]

    @settings(max_examples=300)
    @given(st.sampled_from(cases), _VALUES)
    def check(case, value):
        name, request, path = case
        if name == "play":
            write_game(folder, request["file"], typed_dice=True, **rolls[request["file"]])
        response = client.http.post(f"/api/{name}", json=_with(request, path, value))
        assert response.status_code in (200, 400)

    check()
