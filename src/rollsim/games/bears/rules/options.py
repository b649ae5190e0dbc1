"""The rule options of Rolling Bears, and which rules are published and which assumed."""

from collections.abc import Mapping

from rollsim.engine.game import RuleNote
from rollsim.engine.table import Rules
from rollsim.inputs.node import Node
from rollsim.inputs.options import Need, Option, flag, one_of, resolve, shown, whole

NAME = "rolling-bears"
COLORS = ("green", "white", "blue", "grey", "black")
ANIMALS = ("fish", "hedgehog", "raven", "wolf", "bear")
WUPPERTAL, HOLLANDICA = VARIANTS = ("wuppertal", "hollandica")
MIN_PLAYERS, MAX_PLAYERS = 2, 4
MAX_ROUNDS = 100
MAX_VALUE = 100
MAX_BONUS = 1000

_COLOR_VALUES = {color: index + 1 for index, color in enumerate(COLORS)}
_ANIMAL_POINTS = {WUPPERTAL: 8, HOLLANDICA: 10}
_ONLY_IN = {"color_values": WUPPERTAL, "column_values": HOLLANDICA, "color_bonus": HOLLANDICA}
_PUBLISHED = ("variant", "animal_points", "color_bonus", "max_reroll")

ANIMALS_SCORE = Need(lambda rules, _params: rules["animal_points"] > 0, "animals score no points")


def _color_values(node: Node) -> dict[str, int]:
    given = node.fields(COLORS, what="color")
    return _COLOR_VALUES | {color: value.integer(0, MAX_VALUE) for color, value in given.items()}


def _column_values(node: Node) -> list[int]:
    if not node.is_list:
        raise node.expected("a list of five values", "Write it like [1, 2, 3, 4, 5].")
    values = [item.integer(0, MAX_VALUE) for item in node.items()]
    if len(values) != len(COLORS):
        raise node.error(f"'column_values' needs five values, one a column, not {len(values)}.")
    return sorted(values)


def _color_bonus(node: Node) -> dict[int, int]:
    given = node.fields([str(count) for count in range(1, 7)], what="count of dice")
    return {int(count): given[count].integer(0, MAX_BONUS) for count in sorted(given)}


def _position_bonus(node: Node) -> list[int]:
    points = [item.integer(0, MAX_BONUS) for item in node.items()]
    if len(points) > MAX_PLAYERS:
        raise node.error(
            f"'position_bonus' has {len(points)} values, but a round has at most four places. "
            "Write it like [0, 2, 4, 6], from the first to move to the last."
        )
    return points + [0] * (MAX_PLAYERS - len(points))


_MAIN = (
    one_of("variant", None, VARIANTS, "wuppertal or hollandica; required"),
    whole(
        "animal_points",
        None,
        0,
        MAX_VALUE,
        "points for each animal in the Best Animal Set: 8 in Wuppertal, 10 in Hollandica",
    ),
    Option(
        "color_bonus",
        {4: 10, 5: 20, 6: 30},
        _color_bonus,
        "points for holding that many number dice of one color (Hollandica)",
    ),
    whole("max_reroll", 6, 0, 30, "the most dice that a player may re-roll in a turn"),
    Option("color_values", _COLOR_VALUES, _color_values, "points for a number die (Wuppertal)"),
    Option(
        "column_values",
        [1, 2, 3, 4, 5],
        _column_values,
        "points for a number die in each of the five columns (Hollandica)",
    ),
    whole("min_set", 2, 1, 3, "the fewest dice in a set, wilds and animals included"),
    flag("must_take", True, "a player who can take a set must take one"),
    one_of(
        "animal_tie",
        "all",
        ("all", "none"),
        "who scores animals when the Best Animal Set is tied: all of the tied players, or none",
    ).needing(ANIMALS_SCORE),
    whole("rounds", None, 1, MAX_ROUNDS, "rounds in a game; one for each player unless given"),
)
# Rules that the box surely lacks, for a designer to try.
_HOUSE_RULES = (
    Option(
        "position_bonus",
        [0] * MAX_PLAYERS,
        _position_bonus,
        "points added to the round's score of the first, second, third and fourth to move",
    ),
)
OPTIONS = (*_MAIN, *_HOUSE_RULES)
# Resolved rules name these only where they differ from the default. Records and the seeds of the
# balance study are made from resolved rules, and must not change when an option is added.
_UNSAID = {option.name: option.default for option in _HOUSE_RULES}

# Rules that no option changes, each with the variant that it is limited to.
_PUBLISHED_RULES = {
    "Thirty dice, six in each of five colors, each with one animal face.": "",
    "A turn rolls dice into the pool, then takes one set from it.": "",
    "The first five turns each roll the six dice of one color.": WUPPERTAL,
    "The first six turns each roll one die of every color.": HOLLANDICA,
    "A set is identical dice, or consecutive numbers in different colors.": WUPPERTAL,
    "A set is one number in different colors, or consecutive numbers in one color. A run may "
    "hold one wild animal of its color, unless the player already has that animal.": HOLLANDICA,
    "The Best Animal Set is the most animals of one kind.": WUPPERTAL,
    "The Best Animal Set is the most kinds of animal.": HOLLANDICA,
}
_ASSUMED_RULES = {
    "The other five faces are the numbers 1 to 5, and runs do not wrap around.": "",
    "A wild stands for a number from 1 to 5, and is never taken alone.": HOLLANDICA,
    "A player may take a smaller set than the largest, and may re-roll no dice.": "",
    "After the opening, a round ends when too few dice remain for a set, or when all players "
    "in succession have taken nothing.": "",
    "Animals from different turns of a round add up.": "",
    "Only one kind of animal scores, even beside another as large.": WUPPERTAL,
    "The color bonus is counted when the round ends. Wilds earn neither bonus nor "
    "column.": HOLLANDICA,
    "A color's first number die fixes its column for the round; any free column may be "
    "chosen.": HOLLANDICA,
    "Boards are emptied after each round, and the next seat starts the next.": "",
    "The highest total wins, and a tie shares the win.": "",
}


def resolve_rules(given: Mapping[str, Node], players: int, where: Node) -> Rules:
    if "variant" not in given:
        raise where.error(
            "Rolling Bears needs the rule option 'variant'. "
            "Add 'rules: {variant: wuppertal}' or 'rules: {variant: hollandica}'."
        )
    variant = given["variant"].choice(VARIANTS, "variant")
    for name, only in _ONLY_IN.items():
        if name in given and only != variant:
            raise given[name].error(
                f"the option '{name}' belongs to {only.title()}, not to {variant.title()}. "
                f"Remove it, or set it in a case whose variant is {only}."
            )
    applying = [option for option in OPTIONS if _ONLY_IN.get(option.name, variant) == variant]
    defaults = {"animal_points": _ANIMAL_POINTS[variant], "rounds": players}
    return {
        name: defaults[name] if value is None else value
        for name, value in resolve(applying, given).items()
        if name not in _UNSAID or value != _UNSAID[name]
    }


def in_full(rules: Rules) -> Rules:
    """Resolved rules, with the defaults that they leave unsaid."""
    return _UNSAID | rules


def rule_notes(rules: Rules) -> list[RuleNote]:
    variant = rules["variant"]
    published = {option.name: option.default for option in OPTIONS if option.name in _PUBLISHED}
    published |= {"variant": variant, "animal_points": _ANIMAL_POINTS[variant]}
    notes = []
    for option in (each for each in OPTIONS if each.name in rules):
        value, standing = rules[option.name], "assumed"
        if option.name in published:
            standing = "published" if value == published[option.name] else "changed"
        if option in _HOUSE_RULES:
            standing = "changed"
        notes.append(RuleNote(option.name, shown(value), option.about, standing))
    for standing, fixed in ("published", _PUBLISHED_RULES), ("assumed", _ASSUMED_RULES):
        notes += [RuleNote("", "", it, standing) for it in fixed if fixed[it] in ("", variant)]
    return notes


def caveats(_rules: Rules) -> list[str]:
    return [
        "The rule book of Rolling Bears is not public. These results rest on assumed rules, "
        "each of which is marked in the table of rules."
    ]
