"""Rolling America and Rolling Japan, as the shared layers see them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from rollsim.engine.game import Game, Template
from rollsim.games.america import protocol, watcher
from rollsim.games.america.drawing import choice
from rollsim.games.america.drawing.sections import sections
from rollsim.games.america.facts import FACTS, option_caution
from rollsim.games.america.notation import faults, narration, recording
from rollsim.games.america.notation.moves import move_text
from rollsim.games.america.policies.catalog import POLICIES, user_brain
from rollsim.games.america.rules import options, position, stepping
from rollsim.inputs.options import resolve
from rollsim.system.fingerprint import sha256

_FOLDER = Path(__file__).parent / "templates"

AMERICA = Game(
    name="rolling-america",
    title="Rolling America",
    score_unit="Xs",
    lower_is_better=True,
    player_range=(1, 99),
    seats_matter=False,
    options=options.AMERICA_OPTIONS,
    mechanics=protocol,
    make_setup=position.make_setup,
    facts=FACTS,
    policies=POLICIES,
    user_brain=user_brain,
    templates={
        "experiment": Template(
            "compare Rolling America policies", {"experiment.yaml": _FOLDER / "experiment.yaml"}
        ),
        "policy": Template(
            "your own Rolling America policy, and an experiment that runs it",
            {"my_policy.py": _FOLDER / "my_policy.py", "experiment.yaml": _FOLDER / "policy.yaml"},
        ),
        "questions": Template(
            "a Rolling America question", {"experiment.yaml": _FOLDER / "questions.yaml"}
        ),
        "playbook": Template(
            "a Rolling America strategy, as a list of habits",
            {"experiment.yaml": _FOLDER / "playbook.yaml"},
        ),
        "map": Template("a small map of your own", {"my_map.yaml": _FOLDER / "my_map.yaml"}),
        "position": Template(
            "a Rolling America sheet for 'advise'", {"position.yaml": _FOLDER / "position.yaml"}
        ),
        "record": Template(
            "a Rolling America game for 'review'", {"record.yaml": _FOLDER / "record.yaml"}
        ),
    },
    resolve_rules=lambda given, _players, _place: resolve(options.AMERICA_OPTIONS, given),
    rule_notes=partial(options.rule_notes, options.AMERICA_OPTIONS),
    caveats=options.caveats,
    watcher=watcher,
    in_step=True,
    explain=faults.explain,
    move_text=lambda table, state, move: move_text(
        table.rules["map"], *stepping.step_of(state.position, move)
    ),
    describe=choice.describe,
    draw_choice=choice.draw_choice,
    option_caution=option_caution,
    handicaps=options.POWERS,
    record=recording.record,
    narrate=narration.narrate,
    sections=sections,
    sample_section=narration.sample_section,
    rule_hashes=lambda rules: {rules["map"].setting: sha256(rules["map"].text)},
    studies={"powers": "rollsim.games.america.study.study"},
    bookkeeping="rollsim.games.america.bookkeeping",
    coach="rollsim.games.america.coach.commands",
    trainer="rollsim.games.america.training.command",
)

JAPAN = replace(
    AMERICA,
    name="rolling-japan",
    title="Rolling Japan",
    options=options.JAPAN_OPTIONS,
    templates={},
    resolve_rules=lambda given, _players, _place: resolve(options.JAPAN_OPTIONS, given),
    rule_notes=partial(options.rule_notes, options.JAPAN_OPTIONS),
)
