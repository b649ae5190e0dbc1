"""What a run was made from, and what differs between two runs."""

from dataclasses import replace
from typing import Any

from rollsim.analyses.registry import ANALYSES
from rollsim.engine.table import UserCode
from rollsim.experiment.model import Experiment
from rollsim.inputs.options import as_data, shown
from rollsim.system.fingerprint import fingerprint, package_fingerprint, sha256
from rollsim.text.words import quote
from rollsim.version import FORMAT_VERSION, __version__

Manifest = dict[str, Any]
_HASHED = {
    "maps": "the map",
    "models": "the model",
    "policies": "the policy file",
    "games": "the game file",
    "policy_data": "the data of",
    "game_data": "the data of",
}
_ALWAYS_HASHED = ("maps", "models", "policies", "policy_data")
_LONGEST_SHOWN = 40


def make_manifest(experiment: Experiment) -> Manifest:
    hashes: dict[str, dict[str, str]] = {kind: {} for kind in _ALWAYS_HASHED}
    for cell in experiment.cells:
        hashes["maps"].update(experiment.game.rulebook.hashes(cell.table.rules))
        for player in cell.table.players:
            if player.model:
                hashes["models"][player.model.name] = player.model.sha256
            if player.code is not None:
                hashes["policies"].update(_file_hashes(player.code))
                hashes["policy_data"][player.policy] = player.code.data_hash
        if code := cell.table.code:
            hashes.setdefault("games", {}).update(_file_hashes(code))
            hashes.setdefault("game_data", {})[code.file] = code.data_hash
    return {
        "format_version": FORMAT_VERSION,
        "rollsim_version": __version__,
        "code_hash": package_fingerprint(),
        "experiment": experiment.resolved,
        "hashes": hashes,
        "cells": [
            {
                "cell": cell.number,
                "table": [player.name for player in cell.table.seats],
                "case": cell.point.case,
                "sweep": cell.point.swept,
                "rules": as_data(cell.table.rules),
            }
            for cell in experiment.cells
        ],
    }


def _file_hashes(code: UserCode) -> dict[str, str]:
    helpers = {code.path_of(helper): sha256(text) for helper, text in code.helpers.items()}
    return {code.file: sha256(code.source), **helpers}


def as_it_ran(code: UserCode | None, manifest: Manifest) -> UserCode | None:
    """With the stored hash, code whose data has since changed refuses to load."""
    hashes = manifest["hashes"]["policy_data"] | manifest["hashes"].get("game_data", {})
    return code and replace(code, data_hash=hashes.get(code.file, ""))


def extends(old: Manifest, old_games: int, new: Manifest, new_games: int) -> bool:
    """Whether a run is the old one again, with at least as many of everything that it counts."""
    (same, counts), (new_same, new_counts) = _parted(old, old_games), _parted(new, new_games)
    return same == new_same and all(new_counts.get(key, 0) >= n for key, n in counts.items())


def _parted(manifest: Manifest, games: int) -> tuple[str, dict[str, int]]:
    """What makes a run the run that it is, and the counts that may grow."""
    settings = dict(manifest["experiment"])
    counts = {"played": games}
    for kind in ANALYSES:
        counts |= kind.take_counts(settings, games)
    del settings["games"], settings["precision"]
    return fingerprint(manifest | {"experiment": settings}), counts


def differences(old: Manifest, new: Manifest) -> list[str]:
    """What changed, in words."""
    found = _changed("", _by_policy(old["experiment"]), _by_policy(new["experiment"]))
    files: dict[str, str] = {}
    named = [new["experiment"]["game"], *new["hashes"]["policy_data"]]
    # The hash of a file's data also follows rollsim's code, and the file's helpers.
    is_data_known = old["code_hash"] == new["code_hash"]
    # It is made in another way for ordinary Python.
    is_data_known &= not any(".compile (" in change for change in found)
    for kind, noun in _HASHED.items():
        if kind.endswith("_data") and not is_data_known:
            continue
        for name, digest in new["hashes"].get(kind, {}).items():
            if old["hashes"].get(kind, {}).get(name, digest) != digest:
                is_helper = kind in ("policies", "games") and name not in named
                is_data_known &= not is_helper
                files.setdefault(name, f"{'the helper' if is_helper else noun} {quote(name)}")
    found += files.values()
    if old["rollsim_version"] != new["rollsim_version"]:
        found.append(f"rollsim (from {old['rollsim_version']} to {new['rollsim_version']})")
    elif old["code_hash"] != new["code_hash"]:
        found.append("rollsim's code")
    return found


def _by_policy(experiment: dict[str, Any]) -> dict[str, Any]:
    policies = experiment["policies"]
    settings = {
        each["name"]: {"policy": each["policy"], "rules": each.get("rules", {}), **each["params"]}
        | {"compile": each.get("compile", True)}
        for each in policies
    }
    return experiment | {"policies": settings}


def _changed(key: str, old: Any, new: Any) -> list[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        return [
            text
            for name in old | new
            for text in _changed(f"{key}.{name}" if key else name, old.get(name), new.get(name))
        ]
    if old == new:
        return []
    before, after = shown(old, exact=True), shown(new, exact=True)
    is_short = max(len(before), len(after)) <= _LONGEST_SHOWN
    return [f"{key} (from {before} to {after})" if is_short else key]
