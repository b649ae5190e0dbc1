"""From a `GameSpec` to the `Game` that the shared layers see."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any

from rollsim.compiled.fields import fill
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import Bot, new_struct
from rollsim.engine.facts import FactList, Vocabulary, summary_of
from rollsim.engine.game import Bookkeeping, Game, Notation, Policy, Rulebook, RuleNote
from rollsim.engine.loop import MAX_STEPS, EndlessGameError
from rollsim.engine.table import Player, Rules, Table, UserCode
from rollsim.errors import RollsimError
from rollsim.inputs.options import Option, like_default, resolve, shown
from rollsim.players.catalog import SHARED_POLICIES
from rollsim.players.expert import file_expert, file_training
from rollsim.plugins.authored import records
from rollsim.plugins.authored.identity import SpecHashes
from rollsim.plugins.authored.mechanics import check_functions, make_fact, make_mechanics
from rollsim.plugins.authored.notation import AuthorsWords
from rollsim.plugins.authored.policies import policy_bot
from rollsim.plugins.authored.spec import GameSpec, PolicySpec, option
from rollsim.plugins.user_code.checks import checked_once
from rollsim.plugins.user_code.errors import CodeError
from rollsim.plugins.user_code.loading import LOCK, load
from rollsim.plugins.user_code.program import Program, place_of
from rollsim.system.fingerprint import fingerprint, module_fingerprint
from rollsim.text.words import fold, listed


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
        facts.add(fact, make_fact(mechanics, program.linker.compiled(fact)))

    def own_policy(own: PolicySpec) -> Policy:
        @lru_cache(maxsize=64)
        def shared_bot(name: str, *params: tuple[str, Any]) -> Bot:
            """It only reads its memory, so all threads may share it."""
            return policy_bot(mechanics, Player(name, name, dict(params), code), own.choose)

        def bot(_game: Game, player: Player, _table: Table) -> Bot:
            params = {name: player.params[name] for name in own.params}
            if player.is_plain:
                return policy_bot(mechanics, replace(player, code=code, params=params), own.choose)
            return shared_bot(player.name, *params.items())

        # A parameter of the author's own keeps its name, and its meaning.
        takes_habits = not {"habits", "mistakes"} & set(map(fold, own.params))
        about, params = summary_of(own.choose), _options(own.params)
        return Policy(about, bot, params, takes_habits=takes_habits, is_authored=True)

    hashes = SpecHashes(spec, program)
    own = {each.choose.__name__: own_policy(each) for each in spec.policies}
    return Game(
        name=name,
        title=spec.title,
        score_unit=spec.score_unit,
        lower_is_better=spec.lower_is_better,
        player_range=tuple(spec.player_range),
        seats_matter=spec.player_range[1] > 1,
        rulebook=Rulebook(
            options=options,
            resolve=lambda given, _players, _place: resolve(options, given),
            make_setup=partial(_setup, spec, mechanics),
            notes=partial(_rule_notes, spec),
        ),
        mechanics=mechanics,
        facts=Vocabulary(facts),
        policies=SHARED_POLICIES | {"expert": file_expert(hashes)} | own,
        tools=lambda: [] if "expert" in own else [file_training(hashes)],
        user_bot=lambda player, _table: policy_bot(mechanics, player),
        notation=_notation(AuthorsWords(spec, code), mechanics),
        code=code,
        blaming=partial(_blaming, code),
        check=cache(lambda: checked_once(key, partial(check_functions, spec, program, mechanics))),
    )


@contextmanager
def _blaming(code: UserCode) -> Iterator[None]:
    try:
        yield
    except (RollsimError, MemoryError, OSError):
        raise
    except EndlessGameError:
        cause = (
            f"a game never ends: to_move had not given OVER after {MAX_STEPS:,} moves and rolls."
        )
        raise CodeError(cause, code.file) from None
    except Exception as error:
        cause = f"it raised {type(error).__name__}: {error}".removesuffix(": ")
        raise CodeError(f"{cause}.", *place_of(code, error)) from error


def _notation(words: AuthorsWords, mechanics: Any) -> Notation:
    def code_text(_table: Table, move: int, _: int) -> str:
        return words.text_of_move(move)

    return Notation(
        move_text=words.move_text,
        describe=words.describe,
        explain=words.explain,
        record=partial(records.record, words),
        narrate=lambda _table, record: records.narrate(record),
        bookkeeping=Bookkeeping(
            _move_itself, None if words.needs_position else code_text, mechanics.score
        ),
    )


@inline
def _move_itself(_setup: Struct, _position: Struct, move: int) -> tuple[int, int]:
    return move, 0


def _options(specs: Mapping[str, option]) -> tuple[Option, ...]:
    return tuple(like_default(name, o.default, o.low, o.high, o.about) for name, o in specs.items())


def _rule_notes(spec: GameSpec, rules: Rules) -> list[RuleNote]:
    notes = []
    for name, each in spec.options.items():
        standing = "default" if rules[name] == each.default else "changed"
        standing = "assumed" if each.assumed else standing
        about = each.about
        if each.alternatives:
            others = (shown(v) for v in (each.default, *each.alternatives) if v != rules[name])
            about += f" (it might also be {listed(others, 'or')})"
        notes.append(RuleNote(name, shown(rules[name]), about, standing, each.alternatives))
    return notes


def _setup(spec: GameSpec, mechanics: Any, rules: Rules, players: int) -> Struct:
    setup = new_struct(mechanics.SETUP)
    fill(setup["rules"], rules | {"players": players})
    fill(setup["opening"], spec.fields)
    return setup
