"""What Rolling Bears tells the balance study."""

from typing import Any

from rollsim.analyses.studies.balance.guide import (
    LUCK,
    SKILL,
    Assumption,
    DesignerClaim,
    Guide,
    PlaceBonus,
    Style,
)
from rollsim.games.bears.observer import SOURCES
from rollsim.games.bears.rules.options import COLORS, HOLLANDICA, MAX_BONUS, MAX_ROUNDS, WUPPERTAL

_WUPPERTAL, _HOLLANDICA = {"variant": WUPPERTAL}, {"variant": HOLLANDICA}
_REROLLS, _DENIAL = "choosing re-rolls", "denying animals"
_ANIMALS = "fighting for the Best Animal Set"


def _heuristic(name: str, **weights: float) -> Style:
    return Style(name, "heuristic", weights)


def _die_values(*values: int) -> dict[str, Any]:
    return {"color_values": dict(zip(COLORS, values, strict=True)), "column_values": values}


_CLAIMS = (
    DesignerClaim(
        "hollandica_more_tactical",
        "Hollandica is far more tactical than Wuppertal.",
        SKILL,
        under=_HOLLANDICA,
        than=_WUPPERTAL,
    ),
    DesignerClaim("wuppertal_rewards_skill", "Wuppertal too rewards skill.", SKILL, _WUPPERTAL),
    DesignerClaim("some_luck", "Both variants have some luck.", LUCK),
    DesignerClaim("rerolls_are_key", "Choosing which dice to re-roll is a key skill.", _REROLLS),
    DesignerClaim("animal_denial_pays", "Denying an opponent an animal pays.", _DENIAL),
    DesignerClaim(
        "animal_set_matters",
        "The fight for the Best Animal Set, which scores animal faces, matters.",
        _ANIMALS,
    ),
)

_ASSUMPTIONS = (
    Assumption(
        "What is a die worth? We assume 1 to 5 points.",
        {
            "3 each": _die_values(3, 3, 3, 3, 3),
            "2 to 10": _die_values(2, 4, 6, 8, 10),
            "5 down to 1": _die_values(5, 4, 3, 2, 1),
        },
    ),
    Assumption(
        "How few dice may a player take as a set? We assume two.",
        {
            "one die": {"min_set": 1},
            "three dice": {"min_set": 3},
            "three for a matching set": {"min_match": 3},
            "three for a run of numbers": {"min_run": 3},
        },
    ),
    Assumption(
        "May a player pass while a set is there? We assume not.", {"yes": {"must_take": False}}
    ),
    Assumption(
        "May a player take only part of a set? We assume so.", {"no": {"largest_set": True}}
    ),
    Assumption(
        "Who scores when the Best Animal Set is tied? We assume all who tie.",
        {"nobody": {"animal_tie": "none"}, "the highest animal": {"animal_tie": "rank"}},
    ),
    Assumption(
        "Does one turn without a set end the round? We assume not.",
        {"yes": {"round_ends": "first_miss"}},
    ),
    Assumption(
        "When are too few dice left to go on? We assume below two.",
        {"below four dice": {"pool_floor": 4}, "below six dice": {"pool_floor": 6}},
    ),
    Assumption(
        "Who starts the next round? We assume the next seat.",
        {
            "the same player": {"next_start": "same"},
            "whoever trails": {"next_start": "loser"},
            "whoever leads": {"next_start": "winner"},
        },
    ),
    Assumption(
        "How long is a game? We assume one round for each player.",
        {
            "one round": {"rounds": 1},
            "five rounds": {"rounds": 5},
            "twelve rounds": {"rounds": 12},
            "a race to 100": {"target_score": 100, "rounds": MAX_ROUNDS},
        },
    ),
)

GUIDE = Guide(
    variant="variant",
    # The default budget takes twelve times as long.
    strong=Style("expert", "expert", {"budget": 200}),
    # A shop lists an hour, and a round has about eleven turns.
    long_game=("a long game of 12 rounds", {"rounds": 12, "target_score": "none"}),
    strategies=(
        _heuristic("chase animals", animals=3),
        _heuristic("chase high dice", high_colors=2),
        _heuristic("chase the color bonus", color_bonus=3),
        _heuristic("spoil rivals' sets", denial=3),
    ),
    tactics=(
        _heuristic(_REROLLS, reroll=0),
        _heuristic(_DENIAL, animal_denial=0),
        _heuristic(_ANIMALS, animals=0),
        _heuristic("denying any dice", denial=0),
        _heuristic("collecting for the color bonus", color_bonus=0),
        _heuristic("saving high columns", columns=0),
    ),
    claims=_CLAIMS,
    assumptions=_ASSUMPTIONS,
    cure=PlaceBonus(
        "position_bonus",
        MAX_BONUS,
        [("animal_points", step, "animals worth {}") for step in (2, -2)],
    ),
    ratios={
        **{f"per_round.{name}": (name, "rounds") for name in ("turns", "choices", "rerolls")},
        **{f"point_shares.{name}": (name, "points") for name in SOURCES},
        "sets_per_turn": ("sets", "turns"),
    },
    lines={
        "choices": ("How many turns of a round offer a choice of sets?", "per_round.choices"),
        "length": ("How many turns has a round?", "per_round.turns"),
        "animal_points": ("What share of the points do animals give?", "point_shares.animals"),
        "saving_columns": ("Does saving high columns pay?", "tactic_costs.saving high columns"),
    },
)
