"""The fixed numbers of `heuristic`, by variant and number of players."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Constants:
    """They were found by play. The parameters that a user sets multiply them."""

    race: float  # the weight of the Best Animal Set against the dice's own points
    animal_rate: float  # the chance of a later animal, for each die still unclaimed
    die: float  # an extra worth for any number die, as a share of the mean value
    reply_early: float  # the weight of the opponents' best sets, in the opening and after it
    reply_late: float
    follow_early: float  # the weight of one's own best set in the next turn
    follow_late: float
    reroll_reply: float  # the weight of the next player's best set when re-rolling
    denial: float = 1.0  # scales the five above, and `rival_loss`
    animal_denial: float = 1.0  # how much opponents are taken to care for animals
    # Wuppertal: the chances that a later animal set is larger still, or joins the largest pen.
    larger_set: float = 0.1
    same_pen: float = 0.05
    # Hollandica: one's share of a color's unclaimed dice, and what raises it.
    share: float = 0.3
    share_by_value: float = 0.03
    share_by_held: float = 0.01
    share_by_left: float = 0.01
    bonus: float = 1.09  # the weight of the color bonus against the dice's own points
    new_color: float = -0.25  # an extra worth of a color's first dice, as a share of the mean value
    clumping: float = 0.19  # how much a color's dice tend to go to one player
    rival_loss: float = 0.81  # the weight of the dice that opponents can no longer get
    column_need: float = 0.35  # the share of a color with no column that one expects to get
    column_spread: float = 0.61  # how unequal those colors turn out
    columns: float = 1.0  # the weight of the columns saved, in choosing one


_WUPPERTAL = Constants(
    race=1.37,
    animal_rate=0.019,
    die=-0.03,
    reply_early=0.7,
    reply_late=0.82,
    follow_early=0.29,
    follow_late=-0.03,
    reroll_reply=0.3,
)
_HOLLANDICA = Constants(
    race=0.92,
    animal_rate=0.0072,
    die=-0.03,
    reply_early=0.99,
    reply_late=0.87,
    follow_early=0.19,
    follow_late=0.14,
    reroll_reply=0.4,
)

# By the number of players. The differences come from experiments/tune-<variant>.yaml.
WUPPERTAL_CONSTANTS = {
    2: replace(_WUPPERTAL, race=1.22, denial=1.21, animal_denial=1.23),
    3: _WUPPERTAL,
    4: replace(_WUPPERTAL, race=1.19, denial=0.4, animal_denial=1.1),
}
HOLLANDICA_CONSTANTS = {
    2: _HOLLANDICA,
    3: replace(_HOLLANDICA, denial=0.89, animal_denial=0.74, columns=0.78, new_color=-0.3),
    4: replace(
        _HOLLANDICA, race=0.94, denial=0.64, animal_denial=0.84, columns=0.38, new_color=-0.47
    ),
}
