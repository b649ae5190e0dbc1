"""Rolling Bears as the shared layers see it."""

from pathlib import Path

from rollsim.engine.game import Game, Template
from rollsim.games.bears import protocol, watcher
from rollsim.games.bears.drawing import choice, sample_round, sections
from rollsim.games.bears.facts import FACTS
from rollsim.games.bears.notation import faults, narration
from rollsim.games.bears.notation.records import record
from rollsim.games.bears.policies.catalog import POLICIES, user_brain
from rollsim.games.bears.rules import options, position

_TEMPLATES = Path(__file__).with_name("templates")

BEARS = Game(
    name=options.NAME,
    title="Rolling Bears",
    score_unit="points",
    lower_is_better=False,
    player_range=(options.MIN_PLAYERS, options.MAX_PLAYERS),
    seats_matter=True,
    options=options.OPTIONS,
    mechanics=protocol,
    make_setup=position.make_setup,
    facts=FACTS,
    policies=POLICIES,
    user_brain=user_brain,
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
    resolve_rules=options.resolve_rules,
    rule_notes=options.rule_notes,
    caveats=options.caveats,
    score_scale=lambda rules: str(rules["variant"]),
    order_note=sections.order_note,
    watcher=watcher,
    explain=faults.explain,
    move_text=choice.move_text,
    describe=choice.describe,
    draw_choice=choice.draw_choice,
    record=record,
    narrate=narration.narrate,
    sections=sections.sections,
    sample_section=sample_round.sample_section,
    studies={"balance": "rollsim.games.bears.study.study"},
    bookkeeping="rollsim.games.bears.bookkeeping",
    coach="rollsim.games.bears.coach.commands",
)
