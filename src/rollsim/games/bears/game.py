"""Rolling Bears as the shared layers see it."""

from pathlib import Path

from rollsim.engine.game import Drawings, Game, Notation, Rulebook, Template
from rollsim.games.bears import observer
from rollsim.games.bears.drawing import choice, sample_round, sections
from rollsim.games.bears.facts import FACTS
from rollsim.games.bears.notation import faults, narration
from rollsim.games.bears.notation.bookkeeping import BOOKKEEPING
from rollsim.games.bears.notation.records import record
from rollsim.games.bears.policies.catalog import POLICIES, user_bot
from rollsim.games.bears.rules import options, position, protocol

_TEMPLATES = Path(__file__).with_name("templates")


def _tools() -> list[object]:
    """These are slow to import, and most runs need none of them."""
    from rollsim.games.bears.coach.history import READER
    from rollsim.games.bears.page.board import PoolBoard
    from rollsim.games.bears.study.balance import GUIDE

    return [READER, PoolBoard(), GUIDE]


BEARS = Game(
    name=options.NAME,
    title="Rolling Bears",
    score_unit="points",
    lower_is_better=False,
    player_range=(options.MIN_PLAYERS, options.MAX_PLAYERS),
    seats_matter=True,
    rulebook=Rulebook(
        options=options.OPTIONS,
        resolve=options.resolve_rules,
        make_setup=position.make_setup,
        notes=options.rule_notes,
        caveats=options.caveats,
        score_scale=lambda rules: str(rules["variant"]),
        variants={f"Rolling Bears, {name.title()}": {"variant": name} for name in options.VARIANTS},
    ),
    mechanics=protocol,
    facts=FACTS,
    policies=POLICIES,
    user_bot=user_bot,
    templates={
        "bears": Template(
            "a Rolling Bears experiment", {"experiment.yaml": _TEMPLATES / "experiment.yaml"}
        ),
        "bears-policy": Template(
            "your own Rolling Bears policy, and an experiment that runs it",
            {
                "my_policy.py": _TEMPLATES / "my_policy.py",
                "experiment.yaml": _TEMPLATES / "policy_experiment.yaml",
            },
        ),
        "bears-questions": Template(
            "a Rolling Bears question", {"experiment.yaml": _TEMPLATES / "questions.yaml"}
        ),
        "bears-position": Template(
            "a Rolling Bears position, for 'rollsim advise'",
            {"position.yaml": _TEMPLATES / "position.yaml"},
        ),
        "bears-record": Template(
            "a Rolling Bears game, for 'rollsim review'",
            {"record.yaml": _TEMPLATES / "record.yaml"},
        ),
    },
    notation=Notation(
        move_text=choice.move_text,
        describe=choice.describe,
        explain=faults.explain,
        record=record,
        narrate=narration.narrate,
        bookkeeping=BOOKKEEPING,
    ),
    drawings=Drawings(
        sections.sections, sample_round.sample_section, choice.draw_choice, sections.order_note
    ),
    observer=observer,
    tools=_tools,
)
