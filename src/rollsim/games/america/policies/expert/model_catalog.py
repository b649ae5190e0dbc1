"""Finds the model for a set of rules, among those shipped and those that the user has trained."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

from rollsim.compiled.jit import Struct
from rollsim.engine.game import Game
from rollsim.engine.table import Model, Player, Rules
from rollsim.errors import MissingModelError
from rollsim.games.america.policies.expert.features import fit_to_map
from rollsim.games.america.policies.expert.model_file import Coverage, unpack_model
from rollsim.games.america.policies.expert.network import to_floats, to_integers
from rollsim.games.america.policies.expert.strength import mean_score
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.rules.sheet_map import BUILT_IN_MAPS, SheetMap
from rollsim.inputs.options import shown
from rollsim.players.learner.store import SUFFIX, StoredModel, open_model, trained_models
from rollsim.text.words import listed, quote

_SHIPPED = Path(__file__).parent / "models"
# In Xs, about the noise of the test games. Luck alone should not unseat a shipped model.
_HEAD_START = 0.04


def models_covering(rules: Rules) -> list[StoredModel]:
    needed = Coverage.needed_for(rules)
    own = trained_models(f"{needed.family}-", unpack_model)
    return [each for each in shipped_models() + own if each.header.covers.includes(needed)]


def strongest_first(rules: Rules) -> list[StoredModel]:
    """The models that cover these rules. Where there are several, test games rank them."""
    found = models_covering(rules)
    if len(found) < 2:
        return found
    return sorted(found, key=lambda it: mean_score(it.model, rules) - _HEAD_START * it.is_shipped)


def widest(settings: Sequence[Rules]) -> Rules:
    """Given rules that differ only in their powers, give those with the most of each power."""
    return settings[0] | {power: max(each[power] for each in settings) for power in POWERS}


def nearest_model(needed: Coverage, models: list[StoredModel]) -> StoredModel:
    """The model for this map, or else the first."""
    return max(models, key=lambda each: each.header.covers.map_shape == needed.map_shape)


@dataclass(frozen=True)
class ModelChoice:
    """Equips `expert`. One model plays all the `settings` that it covers, so they compare."""

    settings: Sequence[Rules] = field(default=(), repr=False)

    def among(self, settings: Sequence[Rules]) -> "ModelChoice":
        return ModelChoice(settings)

    def __call__(self, _game: Game, player: Player, rules: Rules, _seats: int) -> Player:
        return self.equip(player, rules)

    def equip(self, player: Player, rules: Rules) -> Player:
        needed = Coverage.needed_for(rules)
        shared = self._shared.get(needed.family, [])
        covering = [each for each in shared if each.header.covers.includes(needed)]
        if found := covering or strongest_first(rules):
            return replace(player, model=found[0].model, caveat="")
        nearest = nearest_model(needed, shared or shipped_models())
        novelty = _what_differs(nearest.header.covers, rules)
        if not player.params.get("allow_mismatch"):
            raise MissingModelError(f"The policy 'expert' has no model trained for {novelty}.")
        caveat = (
            f"{quote(player.name)} played with a model that was not trained for {novelty} "
            "(allow_mismatch), so it may be weaker than a trained expert."
        )
        return replace(player, model=nearest.model, caveat=caveat)

    @cached_property
    def _shared(self) -> dict[str, list[StoredModel]]:
        """The models to try for each family, in order.

        Each is the strongest of those that cover the most settings still without a model.
        """
        covered: dict[Coverage, set[int]] = {}
        for index, rules in enumerate(self.settings):
            for each in models_covering(rules):
                covered.setdefault(each.header.covers, set()).add(index)
        shared: dict[str, list[StoredModel]] = {}
        while any(covered.values()):
            most = max(covered, key=lambda covers: (len(covered[covers]), covers.limits))
            hardest = widest([self.settings[index] for index in covered[most]])
            shared.setdefault(most.family, []).append(strongest_first(hardest)[0])
            covered = {covers: rest - covered[most] for covers, rest in covered.items()}
        return shared


def _what_differs(covers: Coverage, rules: Rules) -> str:
    """The rules that lie outside a coverage, in words; empty if none does."""
    parts = []
    for name, value in rules.items():
        if name == "map":
            if value.shape_hash != covers.map_shape:
                parts.append(f"the map {quote(value.name)}")
        elif value > getattr(covers, name) if name in POWERS else value != getattr(covers, name):
            parts.append(f"'{name}: {shown(value)}'")
    return listed(parts)


def network_of(player: Player, rules: Rules) -> Struct:
    """An equipped player's NETWORK struct. It is shared, so nothing may write to it."""
    assert player.model is not None
    return network_for(player.model, rules["map"])


@lru_cache(maxsize=16)
def network_for(model: Model, sheet_map: SheetMap) -> Struct:
    header, network = unpack_model(model.data, model.name)
    if header.covers.map_shape == sheet_map.shape_hash:
        return network
    weights = to_floats(network)
    fit_to_map(weights, sheet_map)
    return to_integers(weights)


def shipped_models() -> list[StoredModel]:
    paths = (_SHIPPED / f"{name}{SUFFIX}" for name in BUILT_IN_MAPS)
    return [open_model(path, unpack_model, is_shipped=True) for path in paths]
