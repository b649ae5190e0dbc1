"""Tables and positions for the Bears tests."""

import numpy as np
from hypothesis import strategies as st

from rollsim.compiled.bits import members
from rollsim.engine.table import Player, Table
from rollsim.games.bears.game import BEARS
from rollsim.games.bears.notation.moves import die_names, read_dice
from rollsim.games.bears.rules.options import COLORS
from rollsim.games.bears.rules.position import decode_take, encode_take
from rollsim.games.bears.rules.stepping import State, legal_sets
from rollsim.inputs.documents import from_python
from rollsim.simulation.match import play
from tests.bears import plain

VARIANTS = ("wuppertal", "hollandica")


def rules_of(variant, players=2, **options):
    node = from_python({"variant": variant, **options})
    return BEARS.rulebook.resolve({key.text(): value for key, value in node.pairs()}, players, node)


def player(policy, **params):
    defaults = {option.name: option.default for option in BEARS.policies[policy].params}
    return Player(f"{policy}{params or ''}", policy, defaults | params)


def table_of(variant, seats, **options):
    seats = tuple(player(seat) if isinstance(seat, str) else seat for seat in seats)
    return Table(BEARS.name, rules_of(variant, len(seats), **options), seats, rotate=True)


def win_share(table, games, seed=5):
    """The first player's share of the wins, and its standard error."""
    scores = play(table, seed, 0, games).scores
    wins = scores == scores.max(axis=0)
    own = table.seatings[np.arange(games) % len(table.seatings)].T == 0
    shares = (wins * own).sum(axis=0) / wins.sum(axis=0)
    return shares.mean(), shares.std() / games**0.5


USUAL = BEARS.rulebook.make_setup(rules_of("wuppertal"), 2)  # for how dice are written


def kinds_of(text):
    return read_dice(USUAL, from_python(text), "test") if text else []


def put(state, text):
    """Roll dice that are not yet in play into the pool."""
    faces = {}
    for kind in kinds_of(text):
        spare = members(state.position["unclaimed"] & ~state.pool)
        faces[next(n for n in spare if n // 6 == kind % 5 and n not in faces)] = kind // 5
    state.land(faces)


def take_of(text, **columns):
    """Columns are given by value, under the default column values."""
    chosen = {COLORS.index(color): 5 - value for color, value in columns.items()}
    return encode_take(kinds_of(text), chosen)


def give(state, seat, text, **columns):
    put(state, text)
    state.position["seat"] = seat
    assert state.is_legal(take_of(text, **columns))
    state.apply(take_of(text, **columns))


def late(state, pool, seat=0, rolled=True):
    """Put the game after its opening, with only this pool left."""
    put(state, pool)
    position = state.position
    position["unclaimed"] = state.pool
    position["turn"], position["seat"], position["rolled"] = 10, seat, rolled
    return state


def new_game(variant, players=2, **options):
    return State.new_game(rules_of(variant, players, **options), players)


def plain_dice(kinds, setup=USUAL):
    return plain.in_order(map(plain.die, die_names(setup, kinds)))


def sets_in(state):
    takes = legal_sets(state.setup, state.position)
    return [plain_dice(decode_take(take)[0], state.setup) for take in takes]


_FURTHER_OPTIONS = {
    "min_match": st.integers(1, 5),
    "min_run": st.integers(1, 5),
    "round_ends": st.just("first_miss"),
    "pool_floor": st.sampled_from([0, 1, 4, 9, 30]),
    "largest_set": st.just(True),
    "animal_face": st.just(1),
    "target_score": st.sampled_from([1, 40, 90, 10**6]),
    "next_start": st.sampled_from(["same", "loser", "winner"]),
    "position_bonus": st.lists(st.sampled_from([0, 3, 1000]), max_size=4),
    "turn_order": st.just("snake"),
}


@st.composite
def any_options(draw):
    values = st.lists(st.integers(0, 9), min_size=5, max_size=5)
    options = {
        "variant": draw(st.sampled_from(VARIANTS)),
        "animal_points": draw(st.sampled_from([0, 1, 8, 100])),
        "max_reroll": draw(st.sampled_from([0, 1, 6, 30])),
        "min_set": draw(st.integers(1, 3)),
        "must_take": draw(st.booleans()),
        "animal_tie": draw(st.sampled_from(["all", "none", "rank"])),
        "rounds": draw(st.integers(1, 3)),
    }
    options |= {name: draw(each) for name, each in _FURTHER_OPTIONS.items() if draw(st.booleans())}
    if options["variant"] == "wuppertal":
        options["opening_order"] = list(draw(st.permutations(COLORS)))
        return options | {"color_values": dict(zip(COLORS, draw(values), strict=True))}
    bonus = st.dictionaries(st.integers(1, 6), st.sampled_from([0, 5, 40, 1000]))
    return options | {"column_values": draw(values), "color_bonus": draw(bonus)}
