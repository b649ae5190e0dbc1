"""From a `GameSpec` to the `Game` that the shared layers see."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any

from rollsim.compiled.fields import fill
from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import Brain, new_struct
from rollsim.engine.authored import records
from rollsim.engine.authored.mechanics import check_functions, make_fact, make_mechanics
from rollsim.engine.authored.policies import policy_brain
from rollsim.engine.authored.spec import GameSpec, PolicySpec, option
from rollsim.engine.facts import FactList, Vocabulary, summary_of
from rollsim.engine.game import Game, Policy, RuleNote
from rollsim.engine.policies.playbook import PLAYBOOK
from rollsim.engine.policies.search import SEARCH
from rollsim.engine.policies.uniform import RANDOM
from rollsim.engine.table import Player, Rules, Table, UserCode
from rollsim.engine.user_code.checks import checked_once
from rollsim.engine.user_code.loading import LOCK, load
from rollsim.engine.user_code.program import Program
from rollsim.inputs.options import Option, like_default, resolve, shown
from rollsim.system.fingerprint import fingerprint, module_fingerprint


def authored_game(name: str, code: UserCode, attribute: str) -> Game:
    with LOCK:
        return _game(name, code, load(code), attribute)


@cache
def _game(name: str, code: UserCode, program: Program, attribute: str) -> Game:
    spec = getattr(program.module, attribute, None)
    if not isinstance(spec, GameSpec):
        raise program.error(f"it must set {attribute} = GameSpec(...). Try 'rollsim init game'.")
    program.linker.is_strict = True
    joining = module_fingerprint(make_fact.__module__)
    key = fingerprint([program.key, code.file, attribute, joining])[:20]
    mechanics, options = make_mechanics(spec, program, key), _options(spec.options)
    facts = FactList()
    for fact in spec.facts:
        facts.add(fact, make_fact(mechanics, fact.__name__, program.compiled(fact)))

    def own_policy(own: PolicySpec) -> Policy:
        @lru_cache(maxsize=64)
        def shared_brain(name: str, *params: tuple[str, Any]) -> Brain:
            """It only reads its memory, so all threads may share it."""
            return policy_brain(mechanics, Player(name, name, dict(params), code), own.choose)

        def brain(player: Player, _table: Table) -> Brain:
            if player.is_plain:
                return policy_brain(mechanics, replace(player, code=code), own.choose)
            return shared_brain(player.name, *player.params.items())

        return Policy(summary_of(own.choose), brain, _options(own.params), is_authored=True)

    return Game(
        name=name,
        title=spec.title,
        score_unit=spec.score_unit,
        lower_is_better=spec.lower_is_better,
        player_range=tuple(spec.player_range),
        seats_matter=spec.player_range[1] > 1,
        options=options,
        resolve_rules=lambda given, _players, _place: resolve(options, given),
        rule_notes=partial(_rule_notes, spec),
        mechanics=mechanics,
        make_setup=partial(_setup, spec, mechanics),
        facts=Vocabulary(mechanics.__name__, facts),
        policies={"random": RANDOM, "search": SEARCH, "playbook": PLAYBOOK}
        | {each.choose.__name__: own_policy(each) for each in spec.policies},
        user_brain=lambda player, _table: policy_brain(mechanics, player),
        explain=partial(records.explain, spec),
        move_text=lambda _table, _state, move: str(spec.move_text(move)),
        position_text=lambda state: records.in_words(records.fields_of(state)),
        describe=lambda _table, state: ("", [records.in_words(records.fields_of(state))]),
        record=partial(records.record, spec),
        narrate=lambda _table, record: records.narrate(record),
        code=code,
        check=cache(lambda: checked_once(key, partial(check_functions, spec, program, mechanics))),
    )


def _options(specs: Mapping[str, option]) -> tuple[Option, ...]:
    return tuple(like_default(name, o.default, o.low, o.high, o.about) for name, o in specs.items())


def _rule_notes(spec: GameSpec, rules: Rules) -> list[RuleNote]:
    notes = []
    for name, each in spec.options.items():
        standing = "default" if rules[name] == each.default else "changed"
        standing = "assumed" if each.assumed else standing
        notes.append(RuleNote(name, shown(rules[name]), each.about, standing))
    return notes


def _setup(spec: GameSpec, mechanics: Any, rules: Rules, players: int) -> Struct:
    setup = new_struct(mechanics.SETUP)
    fill(setup["rules"], rules | {"players": players})
    fill(setup["opening"], spec.fields)
    return setup
