"""The rule options of Rolling Bears, and which rules are published and which assumed."""

from collections.abc import Mapping

from rollsim.engine.game import RuleNote
from rollsim.engine.table import Rules
from rollsim.inputs.node import Node
from rollsim.inputs.options import Need, Option, Values, flag, one_of, resolve, shown, whole
from rollsim.text.words import fold

NAME = "rolling-bears"
COLORS = ("green", "white", "blue", "grey", "black")
ANIMALS = ("fish", "hedgehog", "raven", "wolf", "bear")
WUPPERTAL, HOLLANDICA = VARIANTS = ("wuppertal", "hollandica")
MIN_PLAYERS, MAX_PLAYERS = 2, 4
MAX_ROUNDS = 100
MAX_VALUE = 100
MAX_BONUS = 1000
MAX_MIN_SET = 3
MAX_MIN_SIZE = 5  # of a matching set or a running one
MAX_TARGET = 1_000_000
NEXT_STARTS = ("rotate", "same", "loser", "winner")

_COLOR_VALUES = {color: index + 1 for index, color in enumerate(COLORS)}
_EACH_VALUE = f"0 to {MAX_VALUE} each"
_ANIMAL_POINTS = {WUPPERTAL: 8, HOLLANDICA: 10}
_ONLY_IN = {
    "color_values": WUPPERTAL,
    "opening_order": WUPPERTAL,
    "column_values": HOLLANDICA,
    "color_bonus": HOLLANDICA,
}
_PUBLISHED = ("variant", "animal_points", "color_bonus", "max_reroll")

ANIMALS_SCORE = Need(lambda rules, _params: rules["animal_points"] > 0, "animals score no points")
_SEVERAL_ROUNDS = Need(lambda rules, _params: rules["rounds"] > 1, "a game has one round")
_SIZE_LEFT_OPEN = Need(
    lambda rules, _params: "min_match" not in rules or "min_run" not in rules,
    "'min_match' and 'min_run' are both given",
)
_SETS_CAN_GROW = Need(
    lambda rules, _params: rules["variant"] == WUPPERTAL or smallest_set(rules) < MAX_MIN_SIZE,
    "every set has five dice",
)
_COLORS_DIFFER = Need(
    lambda rules, _params: (
        len({*rules.get("color_values", {}).values()}) != 1 or rules["animal_tie"] == "rank"
    ),
    "all colors score the same",
)


def _reaches_a_player(rules: Values, _params: Values) -> bool:
    bonus = rules["position_bonus"]
    return any(bonus[: rules["players"]]) or not any(bonus)


def _missing_place(rules: Values, place: str) -> str:
    return f"a round has only {rules['players']} places" if int(place) > rules["players"] else ""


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


def _opening_order(node: Node) -> list[str]:
    remedy = "Write it like [black, grey, blue, white, green]."
    if not node.is_list:
        raise node.expected("a list of the five colors", remedy)
    order = [item.choice(COLORS, "color") for item in node.items()]
    if sorted(order) != sorted(COLORS):
        raise node.error(f"'opening_order' must name each of the five colors once. {remedy}")
    return order


def _animal_face(node: Node) -> int:
    if (face := node.integer(1, 6)) not in (1, 6):
        raise node.expected("1 or 6", "The other five faces must be consecutive numbers.")
    return face


def _optional(name: str, low: int, high: int, about: str) -> Option:
    """A whole number, or `none`, so that a sweep can hold the default too."""

    def parse(node: Node) -> int | None:
        is_none = node.is_null or (isinstance(node.value, str) and fold(node.value) == "none")
        return None if is_none else node.integer(low, high)

    return Option(name, None, parse, about, allowed=f"{low} to {high:,}")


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
        allowed=f"0 to {MAX_BONUS:,} each",
    ),
    whole("max_reroll", 6, 0, 30, "the most dice that a player may re-roll in a turn"),
    Option(
        "color_values",
        _COLOR_VALUES,
        _color_values,
        "points for a number die (Wuppertal)",
        allowed=_EACH_VALUE,
    ),
    Option(
        "column_values",
        [1, 2, 3, 4, 5],
        _column_values,
        "points for a number die in each of the five columns (Hollandica)",
        allowed=_EACH_VALUE,
    ),
    whole(
        "min_set", 2, 1, MAX_MIN_SET, "the fewest dice in a set, wilds and animals included"
    ).needing(_SIZE_LEFT_OPEN),
    flag("must_take", True, "a player who can take a set must take one"),
    one_of(
        "animal_tie",
        "all",
        ("all", "none", "rank"),
        "who scores animals when the Best Animal Set is tied: all of the tied players, none, or "
        "by rank the one with the highest animal",
    ).needing(ANIMALS_SCORE),
    whole("rounds", None, 1, MAX_ROUNDS, "rounds in a game; one for each player unless given"),
)
# Finer corrections, for an owner of the box.
_CORRECTIONS = (
    _optional("min_match", 1, MAX_MIN_SIZE, "the fewest dice in a matching set or an animal set"),
    _optional("min_run", 1, MAX_MIN_SIZE, "the fewest dice in a running set"),
    flag(
        "largest_set", False, "you may take a set only if no pool die could be added to it"
    ).needing(_SETS_CAN_GROW),
    one_of(
        "round_ends",
        "all_miss",
        ("all_miss", "first_miss"),
        "after the opening, a round ends once every player has taken nothing since the last take, "
        "or at the first such miss",
    ),
    _optional(
        "pool_floor",
        0,
        30,
        "after the opening, a round ends when the pool has fewer dice than this",
    ),
    Option("animal_face", 6, _animal_face, "the face that the animal replaces", allowed="6, 1"),
    _optional(
        "target_score",
        1,
        MAX_TARGET,
        "the total that makes a round the last; 'rounds' is then a limit, 100 by default",
    ).needing(_SEVERAL_ROUNDS),
    one_of(
        "next_start",
        "rotate",
        NEXT_STARTS,
        "who starts the next round: the next seat, the same, or the loser or winner so far",
    ).needing(_SEVERAL_ROUNDS),
)
# Rules that the box surely lacks, for a designer to try.
_HOUSE_RULES = (
    Option(
        "position_bonus",
        [0] * MAX_PLAYERS,
        _position_bonus,
        "points added to a round's score, for the first to fourth place in its turn order",
        allowed=f"0 to {MAX_BONUS:,} each",
        idle_part=_missing_place,
    ).needing(Need(_reaches_a_player, "the bonus is only for places that no player has")),
    one_of(
        "turn_order",
        "around",
        ("around", "snake"),
        "play goes around the table, or snakes back and forth: 1, 2, 3, 3, 2, 1, 1",
    ),
    Option(
        "opening_order",
        list(COLORS),
        _opening_order,
        "the order in which the opening rolls the colors (Wuppertal)",
    ).needing(_COLORS_DIFFER),
)
OPTIONS = (*_MAIN, *_CORRECTIONS, *_HOUSE_RULES)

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
    "The other five faces are consecutive numbers, and runs do not wrap around.": "",
    "A wild stands for one of those five numbers, and is never taken alone.": HOLLANDICA,
    "A player may re-roll no dice.": "",
    "Animals from different turns of a round add up.": "",
    "Only one kind of animal scores, even beside another as large.": WUPPERTAL,
    "The color bonus is counted when the round ends. Wilds earn neither bonus nor "
    "column.": HOLLANDICA,
    "A color's first number die fixes its column for the round; any free column may be "
    "chosen.": HOLLANDICA,
    "Seat 1 starts the first round, and boards are emptied after each.": "",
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
    values = resolve(applying, given)
    defaults = {"animal_points": _ANIMAL_POINTS[variant], "rounds": usual_rounds(values, players)}
    values |= {name: default for name, default in defaults.items() if values[name] is None}
    return {name: value for name, value in values.items() if value is not None}


def usual_rounds(rules: Values, players: int) -> int:
    return MAX_ROUNDS if rules.get("target_score") else players


def lowest_number(rules: Values) -> int:
    return 2 if rules.get("animal_face") == 1 else 1


def smallest_set(rules: Values) -> int:
    return int(min(rules.get(size, rules["min_set"]) for size in ("min_match", "min_run")))


def in_full(rules: Values) -> Rules:
    """Resolved rules, with the options that have no value of their own."""
    size = rules["min_set"]
    following = {"min_match": size, "min_run": size, "pool_floor": smallest_set(rules)}
    return {"target_score": None, **following, **rules}


def has_target(rules: Rules) -> bool:
    """Whether a game may end before it has had all of its `rounds`."""
    return "target_score" in rules


def starts_evenly(rules: Rules, players: int) -> bool:
    """Whether in every game each seat has each place equally often."""
    rotates = rules["next_start"] == "rotate"
    return rotates and not has_target(rules) and rules["rounds"] % players == 0


def rule_notes(rules: Rules) -> list[RuleNote]:
    variant = rules["variant"]
    published = {option.name: option.default for option in OPTIONS if option.name in _PUBLISHED}
    published |= {"variant": variant, "animal_points": _ANIMAL_POINTS[variant]}
    notes, full = [], in_full(rules)
    for option in (each for each in OPTIONS if each.name in rules or each in _CORRECTIONS):
        value, standing = "none" if full[option.name] is None else full[option.name], "assumed"
        if option.name in published:
            standing = "published" if value == published[option.name] else "changed"
        if option in _HOUSE_RULES:
            if value == option.default:
                continue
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
