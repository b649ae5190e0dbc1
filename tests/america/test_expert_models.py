from dataclasses import replace

import pytest

from rollsim.analyses.tuning.analysis import TuningAnalysis
from rollsim.compiled.structs import new_struct
from rollsim.errors import InputError, MissingModelError
from rollsim.experiment.equipment import equipped
from rollsim.games.america.policies.expert import strength
from rollsim.games.america.policies.expert.model_catalog import network_for, shipped_models
from rollsim.games.america.policies.expert.model_file import Coverage, pack_model, unpack_model
from rollsim.games.america.policies.expert.network import ONE_X, WEIGHTS, to_floats, to_integers
from rollsim.games.america.policies.expert.player import choose_expertly, new_search_state
from rollsim.games.america.rules.position import make_setup
from rollsim.games.america.rules.sheet_map import built_in_map
from rollsim.games.america.rules.stepping import blank_sheet
from rollsim.games.america.study.scope import Subject
from rollsim.workflows.loading import load_experiment
from tests.america.policy_bench import AMERICA, player_with
from tests.america.test_rules import rules_with

OTHER_MAP = rules_with({f"c{color}": {f"s{color}": []} for color in range(6)})["map"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ROLLSIM_MODEL_DIR", str(tmp_path))
    monkeypatch.setattr(strength, "TEST_TURNS", 480)
    return tmp_path


def store(folder, rules, is_weak=False):
    """A copy of the shipped model, or one that knows nothing. Both claim long training."""
    header, network = unpack_model(shipped_models()[0].model.data, "")
    network = to_integers(new_struct(WEIGHTS)) if is_weak else network
    covers = Coverage.needed_for(rules)
    path = folder / f"{covers.stem}.model"
    path.write_bytes(pack_model(replace(header, covers=covers), network))
    return path


def test_shipped_models_are_small_and_say_how_they_were_made():
    assert sum(len(each.model.data) for each in shipped_models()) < 5_000_000
    for each in shipped_models():
        assert each.header.covers.map_shape == built_in_map(each.header.map_name).shape_hash
        assert each.header.covers.limits == (3, 3, 3)
        assert "rollsim train" in each.header.command


def test_weights_survive_the_file_and_the_trip_through_floats():
    data = shipped_models()[0].model.data
    header, network = unpack_model(data, "")
    assert pack_model(header, to_integers(to_floats(network))) == data


@pytest.mark.parametrize(
    ("option", "value", "named"),
    [
        ("map", OTHER_MAP, "the map"),
        ("rounds", 7, "rounds: 7"),
        ("guards", 4, "guards: 4"),
        ("dupes", 4, "dupes: 4"),
        ("color_changes", 4, "color_changes: 4"),
        ("unplaceable_wild", "skip", "unplaceable_wild: skip"),
        ("guard_covers_dupe", True, "guard_covers_dupe: true"),
        ("wild_dupe_splits", False, "wild_dupe_splits: false"),
        ("voluntary_x", True, "voluntary_x: true"),
    ],
)
def test_untrained_rules_are_refused_or_owned_up_to(option, value, named):
    rules = AMERICA | {option: value}
    with pytest.raises(MissingModelError, match=named):
        player_with("expert", rules)
    assert named in player_with("expert", rules, allow_mismatch=True).caveat


def test_trained_rules_need_no_caveat():
    rules = AMERICA | {"guards": 0, "dupes": 2}
    assert player_with("expert", rules, allow_mismatch=True).caveat == ""


def test_a_wider_model_of_like_strength_serves_only_where_the_shipped_one_cannot(folder):
    path = store(folder, AMERICA | {"guards": 6})
    assert player_with("expert", AMERICA | {"guards": 4}).model.name == path.name
    assert player_with("expert", AMERICA).model.name == "america.model"
    with pytest.raises(MissingModelError):
        player_with("expert", AMERICA | {"guards": 7})


@pytest.mark.parametrize("guards", [3, 6])
def test_a_weak_model_in_the_users_folder_does_not_unseat_the_shipped_one(folder, guards):
    store(folder, AMERICA | {"guards": guards}, is_weak=True)
    assert player_with("expert", AMERICA).model.name == "america.model"


@pytest.mark.parametrize(("weak", "strong"), [(3, 6), (6, 3)])
def test_the_stronger_of_the_users_models_plays(folder, weak, strong):
    rules = AMERICA | {"rounds": 7}
    store(folder, rules | {"guards": weak}, is_weak=True)
    path = store(folder, rules | {"guards": strong})
    assert player_with("expert", rules).model.name == path.name


def with_expert(**keys):
    return load_experiment({"game": "rolling-america", "policies": ["expert"]} | keys)


def models_in(cells):
    return [player.model.name for cell in cells for player in cell.table.players]


@pytest.mark.parametrize(
    "keys",
    [
        {"sweep": {"rules.guards": [0, 3, 5]}},
        {"cases": {"few": {"rules.guards": 1}, "many": {"rules.guards": 4}}},
        {"policies": ["expert", {"name": "kid", "policy": "expert", "rules": {"guards": 5}}]},
        {
            "policies": [{"policy": "expert", "params": {"allow_mismatch": True}}],
            "sweep": {"rules.guards": [0, 5, 9]},
        },
    ],
)
def test_one_model_plays_a_whole_experiment(folder, keys):
    path = store(folder, AMERICA | {"guards": 5})
    assert set(models_in(with_expert(**keys).cells)) == {path.name}


def test_two_models_play_only_where_none_covers_every_cell(folder):
    cases = {"plain": {"rules.guards": 3}, "g": {"rules.guards": 5}, "d": {"rules.dupes": 5}}
    guards, dupes = (store(folder, AMERICA | {power: 5}).name for power in ("guards", "dupes"))
    assert models_in(with_expert(cases=cases).cells) == [guards, guards, dupes]
    both = store(folder, AMERICA | {"guards": 5, "dupes": 5}).name
    assert models_in(with_expert(cases=cases).cells) == [both] * 3


def test_trials_and_studies_share_the_experiments_model(folder):
    path = store(folder, AMERICA | {"guards": 5})
    tuned = with_expert(tune={"goal": "score", "vary": {"rules.guards": {"from": 0, "to": 5}}})
    (analysis,) = tuned.asked(TuningAnalysis)
    trial = equipped(tuned.game, analysis.tuning.cells_with({"rules.guards": 1}))
    assert models_in([*tuned.cells, *trial]) == [path.name] * 2
    studied = with_expert(policies=["greedy"], rules={"guards": 5}, studies=["powers"])
    assert Subject(studied).table("expert", guards=0).seats[0].model.name == path.name


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"", "damaged"),
        (lambda data: data[:-1], "damaged"),
        (lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:], "damaged"),
        (lambda data: data.replace(b'"rounds": 7', b'"rounds": 6'), "damaged"),
        (lambda data: b"rollsim model\n[1]\n" + bytes(99), "damaged"),
        (lambda data: data.replace(b'"format_version": 1', b'"format_version": 2'), "newer"),
    ],
)
def test_a_bad_file_is_refused_by_name(folder, change, message):
    rules = AMERICA | {"rounds": 7}
    path = store(folder, rules)
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(InputError, match=f"{path.name}.*{message}"):
        player_with("expert", rules)


def dense_map():
    """Every state borders every other."""
    names = [f"s{index}" for index in range(60)]
    borders = {name: [other for other in names if other != name] for name in names}
    regions = {f"c{color}": {name: borders[name] for name in names[color::6]} for color in range(6)}
    return rules_with(regions)["map"]


def test_a_shipped_model_is_scaled_to_a_dense_map():
    stored = shipped_models()[0].model
    own, fitted = (network_for(stored, each)["states"] for each in (AMERICA["map"], dense_map()))
    # The last rows are borders: 59 of them now add up to what four did.
    assert abs(fitted[-1000:]).sum() * 59 == pytest.approx(abs(own[-1000:]).sum() * 4, rel=0.05)


@pytest.mark.parametrize("weight", [1, 5, 15.9])
def test_sums_stop_at_their_limit_on_a_dense_map(weight):
    setup = make_setup(AMERICA | {"map": dense_map()})
    weights = new_struct(WEIGHTS)
    for name in WEIGHTS.dtype.names:
        weights[name] = weight
    network = to_integers(weights)
    search = new_search_state(network, {})
    choose_expertly(setup, blank_sheet(setup), search)
    # Every unit stops at 64, and each of the two outputs at weights of 31.7 in all.
    assert search["turns"]["value"][0] / ONE_X == pytest.approx(2 * 64 * 31.7, rel=0.01)
