"""The `policies` and `tables` of an experiment."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4

from rollsim.engine.game import Game
from rollsim.engine.table import Player, Rules
from rollsim.experiment.own_policies import Codes, is_own, own_player, wants_plain
from rollsim.experiment.round_robin import ROUND_ROBIN
from rollsim.inputs.documents import from_python
from rollsim.inputs.node import Node
from rollsim.inputs.options import Option, resolve
from rollsim.text.words import counted, fold, listed, match, quote, suggest

MAX_POLICIES = 1000
_RULES = "rules."


@dataclass(frozen=True)
class Entry:
    """A listed policy, before any case or sweep changes its parameters."""

    player: Player
    options: tuple[Option, ...]  # its parameters, and each `rules.<option>` of a handicap

    def varied(self, changes: Mapping[str, Node]) -> Player:
        if not changes:
            return self.player
        changed = resolve([option for option in self.options if option.name in changes], changes)
        rules = {k.removeprefix(_RULES): v for k, v in changed.items() if k.startswith(_RULES)}
        params = {name: value for name, value in changed.items() if not name.startswith(_RULES)}
        return replace(
            self.player, params=self.player.params | params, rules=self.player.rules | rules
        )


def built_in_player(game: Game, rules: Rules, policy: str, name: str = "", **params: Any) -> Player:
    """A built-in policy, equipped for these rules. Parameters are given as a user types them."""
    given = from_python({"name": name or policy, "policy": policy, "params": params})
    return game.equip(_entry(game, given, {}).player, rules)


def read_policies(game: Game, node: Node) -> dict[str, Entry]:
    items = node.items()
    if not 1 <= len(items) <= MAX_POLICIES:
        raise node.error(
            f"'policies' must list from 1 to {MAX_POLICIES:,} policies, such as [random]."
        )
    entries: dict[str, Entry] = {}
    first_seen: dict[str, Node] = {}
    codes: Codes = {}
    for item in items:
        entry = _entry(game, item, codes)
        name = entry.player.name
        if earlier := first_seen.get(name.casefold()):
            lines = f" (lines {earlier.line} and {item.line})" if earlier.line != item.line else ""
            raise item.error(
                f"two policies are named {quote(name)}{lines}. Give each its own 'name'."
            )
        entries[name], first_seen[name.casefold()] = entry, item
    return entries


def _entry(game: Game, item: Node, codes: Codes) -> Entry:
    keys = "name", "policy", "params", "rules", "compile"
    if item.is_mapping and (stray := item.get("habits") or item.get("mistakes")):
        raise stray.error(
            f"'{stray.key}' belongs under 'params', as in 'params: {{{stray.key}: ...}}'."
        )
    fields = item.fields(keys) if item.is_mapping else {"policy": item}
    which = fields.get("policy") or fields.get("name")
    if which is None:
        raise item.error("'policy' is missing. Name a built-in policy or a .py file.")
    if is_own(which):
        player, options = own_player(fields, which, codes)
    elif policy := match(word := which.text(), game.policies):
        is_named = "name" in fields and "policy" in fields
        player = Player(fields["name"].name() if is_named else policy, policy, {})
        options = game.params_of(policy)
        if wants_plain(fields, which) and game.policies[policy].is_authored:
            player = replace(player, is_plain=True, needs_terminal=True, nonce=uuid4().hex)
        elif "compile" in fields and not fields["compile"].boolean():
            raise fields["compile"].error(
                f"{quote(policy)} is built in, and always compiled. Remove 'compile'."
            )
    else:
        commas = " Put a list in brackets: [a, b]." if "," in word else ""
        if which.given is not None and type(which.given).__module__ not in ("builtins", "numpy"):
            raise which.error("this object is not a policy. Give it the method 'choose' or 'rate'.")
        raise which.error(
            f"unknown policy {quote(word)}. {suggest(word, game.policies)} "
            f"Or name a .py file.{commas}"
        )
    given = {}
    if "params" in fields:
        _refuse_habits(game, player, options, fields["params"])
        if not options and (pairs := fields["params"].pairs()):
            raise pairs[0][0].error(
                f"{quote(player.policy)} takes no parameters. Remove {quote(pairs[0][0].text())}."
            )
        given = fields["params"].fields([option.name for option in options], what="parameter")
    rules = _handicap(game, fields["rules"]) if "rules" in fields else {}
    handicaps = (each for each in game.rulebook.options if each.name in game.rulebook.handicaps)
    own = (replace(each, name=_RULES + each.name, default=None) for each in handicaps)
    return Entry(replace(player, params=resolve(options, given), rules=rules), (*options, *own))


def _refuse_habits(game: Game, player: Player, options: tuple[Option, ...], params: Node) -> None:
    for name in "habits", "mistakes":
        if (node := params.get(name)) and name not in (option.name for option in options):
            able = [each for each, policy in game.policies.items() if policy.takes_habits]
            raise node.error(f"{quote(player.policy)} takes no '{name}'. These do: {listed(able)}.")


def _handicap(game: Game, node: Node) -> Rules:
    options, allowed = game.rulebook.options, game.rulebook.handicaps
    given = node.fields([option.name for option in options], what=f"{game.title} option")
    remedy = f"A handicap may set {listed(allowed)}." if allowed else "It has no handicaps."
    for name, value in given.items():
        if name not in allowed:
            cause = f"in {game.title}, {quote(name)} is the same for every player."
            raise value.error(f"{cause} {remedy}")
    return resolve([option for option in options if option.name in given], given)


def policy_named(node: Node, entries: Mapping[str, Entry]) -> str:
    word = node.text()
    name = match(word, entries)
    if name is None:
        raise node.error(
            f"{quote(word)} is not among this experiment's policies. {suggest(word, entries)} "
            "Or add it to 'policies'."
        )
    return name


def read_tables(game: Game, node: Node, entries: Mapping[str, Entry]) -> list[tuple[str, ...]]:
    rows = node.items()
    if not any(row.is_list for row in rows):
        rows = [node]
    low, high = game.player_range
    # `policy_named` would fold every name again for each seat, and there may be thousands of both.
    by_fold = {fold(name): name for name in reversed(list(entries))}

    def seated(seat: Node) -> str:
        word = seat.text()
        return word if word in entries else by_fold.get(fold(word)) or policy_named(seat, entries)

    if len(words := node.items()) == 1 and not words[0].is_list:
        words[0].choice([*entries, ROUND_ROBIN], "policy or tournament")
    tables = []
    for row in rows:
        names = tuple(map(seated, row.items()))
        if not low <= len(names) <= high:
            raise row.error(
                f"this table has {counted(len(names), 'player')}, "
                f"and {game.title} takes from {low} to {high}."
            )
        tables.append(names)
    return tables
