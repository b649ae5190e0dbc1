"""Rolling America and Rolling Japan, as the shared layers see them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from rollsim.engine.game import Drawings, Game, Notation, Rulebook, Template
from rollsim.games.america import observer
from rollsim.games.america.drawing import choice, narration
from rollsim.games.america.drawing.sections import sections
from rollsim.games.america.facts import FACTS, STANDING, option_caution
from rollsim.games.america.notation import faults, recording
from rollsim.games.america.notation.bookkeeping import BOOKKEEPING
from rollsim.games.america.notation.moves import move_text
from rollsim.games.america.policies.catalog import POLICIES, user_bot
from rollsim.games.america.policies.luck import luck_model
from rollsim.games.america.rules import options, position, protocol, stepping
from rollsim.inputs.options import Option, resolve
from rollsim.system.fingerprint import sha256

_FOLDER = Path(__file__).parent / "templates"


def _rulebook(own: tuple[Option, ...]) -> Rulebook:
    return Rulebook(
        options=own,
        resolve=lambda given, _players, _place: resolve(own, given),
        make_setup=position.make_setup,
        notes=partial(options.rule_notes, own),
        caveats=options.caveats,
        hashes=lambda rules: {rules["map"].setting: sha256(rules["map"].text)},
        handicaps=options.POWERS,
    )


def _tools() -> list[object]:
    """The tools are imported on demand, because that is slow and most runs need none of them."""
    from rollsim.games.america.coach.history import READER
    from rollsim.games.america.page.board import SheetBoard
    from rollsim.games.america.study.study import STUDY
    from rollsim.games.america.training.course import TRAINING

    return [READER, SheetBoard(), STUDY, TRAINING]


AMERICA = Game(
    name="rolling-america",
    title="Rolling America",
    score_unit="Xs",
    lower_is_better=True,
    player_range=(1, 99),
    seats_matter=False,
    rulebook=_rulebook(options.AMERICA_OPTIONS),
    mechanics=protocol,
    facts=FACTS,
    policies=POLICIES,
    user_bot=user_bot,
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
    notation=Notation(
        move_text=lambda table, state, move: move_text(
            table.rules["map"], *stepping.step_of(state.position, move)
        ),
        describe=choice.describe,
        explain=faults.explain,
        record=recording.record,
        narrate=narration.narrate,
        bookkeeping=BOOKKEEPING,
    ),
    drawings=Drawings(sections, narration.sample_section, choice.draw_choice),
    observer=observer,
    luck=luck_model,
    lockstep=True,
    standing=STANDING,
    option_caution=option_caution,
    tools=_tools,
)

JAPAN = replace(
    AMERICA,
    name="rolling-japan",
    title="Rolling Japan",
    rulebook=_rulebook(options.JAPAN_OPTIONS),
    templates={},
)
