"""The advice that the study tries. Games decide which of it is given."""

from typing import NamedTuple

from rollsim.engine.table import Rules
from rollsim.games.america.study.scope import COLOR_CHANGES, DUPES, GUARDS
from rollsim.games.america.study.watching import Openings

MAP = "map"  # the slot of the line that follows expert's openings


class Rule(NamedTuple):
    condition: str  # a valid `guard_when`
    words: str  # follows "Use a guard when"

    def or_else(self, other: "Rule | None") -> "Rule":
        if other is None:
            return self
        return Rule(
            f"{self.condition} or {other.condition}", f"{self.words}; also when {other.words}"
        )


class Tip(NamedTuple):
    """One line of a playbook."""

    verb: str
    condition: str
    words: str

    @property
    def habit(self) -> dict[str, str]:
        return {self.verb: self.condition}


_HARMFUL = "a die fits, but each of its places would kill"
STUCK_RULE = Rule("stuck", "the die is stuck")
FITTING_RULES = (
    None,
    Rule("least_kills >= 1", f"{_HARMFUL} a state"),
    Rule("least_kills >= 2", f"{_HARMFUL} two states or more"),
    Rule("least_kills >= 3", f"{_HARMFUL} three states or more"),
)


def stuck_rules(rules: Rules) -> list[Rule]:
    """Each guards any stuck die at the end, as a guard that is kept to the last saves nothing."""
    last = rules["rounds"]
    ends = [Rule(f"round == {last}", "in the last round")]
    if last > 2:
        ends.append(Rule("dice_left <= 10", "in the last five turns"))
        ends.append(Rule(f"round >= {last - 1}", "in the last two rounds"))
    earlier = [
        Rule("number in [1, 6]", "a 1 or a 6 is stuck"),
        Rule("number not in [3, 4]", "a 1, 2, 5 or 6 is stuck"),
        Rule("region_dead >= 1", "a die is stuck in a region that has a dead state"),
    ]
    if rules[COLOR_CHANGES]:
        earlier.append(Rule("color_changes_left == 0", "a die is stuck with no color change left"))
    late = [Rule(f"stuck and {end.condition}", f"a die is stuck {end.words}") for end in ends]
    late += [
        Rule(
            f"stuck and ({end.condition} or {early.condition})",
            f"{early.words}, or any die is stuck {end.words}",
        )
        for end in ends
        for early in earlier
    ]
    return [STUCK_RULE, *late] if last > 1 else [STUCK_RULE]


def guard_tip(rule: Rule) -> Tip:
    condition = f"guard and ({rule.condition}) or not guard and not ({rule.condition})"
    return Tip("prefer", condition, f"Guard when {rule.words}. Otherwise do not guard.")


# The simplest advice on each power, which a longer line must beat; and what to call it.
PLAIN_TIPS = {
    GUARDS: guard_tip(STUCK_RULE),
    COLOR_CHANGES: Tip(
        "avoid", "color_change and fits > 0", "Do not change color, unless a die has no place."
    ),
    DUPES: Tip("prefer", "dupe", "Dupe whenever you can."),
}
PLAIN_NAMES = {
    GUARDS: "guarding whenever stuck",
    COLOR_CHANGES: "allowing a color change for any die that has no place",
    DUPES: "duping at the first chance",
}
# After the lines on powers, these use the powers but give no thought to where a number goes.
CARELESS = Tip("avoid", "cross or skip", ""), Tip("avoid", "color_change", ""), PLAIN_TIPS[DUPES]

_TERMS = {
    "stuck": "A die is stuck if its region has a blank state, but its number fits none.",
    "place": "A die's places are the states of its region where it fits.",
    "kill": "A move kills a blank state if it takes away the last number that fitted there.",
    "dead": "A dead state is a blank one that no number fits.",
    "spared": "A neighbor is spared if it is blank, some number fits it, and it loses none.",
    "surplus": "A region's surplus is its blank states, before the move, less the dice of its "
    "color that may still come (one a round).",
    "option": "An option is a number that still fits a blank state.",
}


def terms_in(words: str) -> str:
    """What a reader must be told, to follow advice in these words."""
    return " ".join(meaning for term, meaning in _TERMS.items() if term in words)


def slots(rules: Rules, openings: Openings) -> dict[str, list[Tip]]:
    """The playbook's lines after the guard's, each with its wordings. The first is tried first."""
    last = f"round == {rules['rounds']}"

    def only(power: str, condition: str, words: str) -> Tip:
        return Tip("avoid", f"{power} and not ({condition})", words)

    tight = "fits == 0 and numbers_fit <= 2"
    rescue = (
        "Do not change color, unless a die with no place can go to a state that at most two "
        "numbers fit"
    )
    heavy = f"{_HARMFUL} three states or more"
    count = "numbers_fit - spares"
    counting = "Take the lowest count: the numbers that fit the state, less the neighbors spared."
    lines = {
        COLOR_CHANGES: [
            only("color_change", f"{tight} or {last}", f"{rescue}, or this is the last round."),
            only(
                "color_change",
                f"{tight} or least_kills >= 3 or {last}",
                f"{rescue}; or {heavy}; or this is the last round.",
            ),
            only(
                "color_change",
                f"{tight} or least_kills >= 3 or dice_left <= 8",
                f"{rescue}; or {heavy}; or this is one of the last four turns.",
            ),
        ],
        DUPES: [
            only("dupe", "adjacent", "You may dupe only into two states side by side."),
            *(
                only(
                    "dupe",
                    f"adjacent and (wild or surplus >= {surplus})",
                    "You may dupe only into two states side by side, and only with the wild die or "
                    f"in a region with a surplus of {surplus} or more.",
                )
                for surplus in (1, 2, 3)
            ),
            only(
                "dupe",
                f"adjacent and surplus >= 2 or {last}",
                "Before the last round, you may dupe only into two states side by side, in a "
                "region with a surplus of 2 or more.",
            ),
        ],
        "harm": [
            Tip(
                "least",
                "cross + skip + kills + blocks_other",
                "Do the least harm. Count 1 for an X or a skipped die, 1 for each state killed, "
                "and 1 for taking the other die's last place.",
            ),
        ],
        "thrift": [
            Tip(
                "prefer",
                "not (color_change or cross or skip)",
                "If you can, write a number without changing color.",
            ),
            Tip("avoid", "color_change", "If you can, do not change color."),
        ],
        "dead": [Tip("prefer", "dead", "Put an X or a guard in a dead state.")],
        "place": [Tip("least", count, counting)],
        MAP: [
            Tip(
                "prefer", openings.condition, "Take a state that bears the die's number on the map."
            )
        ],
        "last": [
            Tip("least", "options_lost", "Lose the fewest options."),
            Tip("most", "blank_neighbors", "Fill the state with the most blank neighbors."),
        ],
    }
    if rules[DUPES]:
        words = (
            f"{counting} For a dupe, count the state that fewer numbers fit and the neighbors of "
            "both, and take 1 off."
        )
        lines["place"].insert(0, Tip("least", f"{count} - dupe", words))
    needs = {COLOR_CHANGES: COLOR_CHANGES, "thrift": COLOR_CHANGES, DUPES: DUPES}
    return {name: tips for name, tips in lines.items() if name not in needs or rules[needs[name]]}
