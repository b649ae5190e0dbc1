"""tuned.yaml: an experiment with the values that its tuning kept."""

import os
from pathlib import Path
from typing import Any

import yaml

from rollsim.analyses.tuning.model import Tuning, Values
from rollsim.experiment.loading import spelt_out
from rollsim.experiment.model import Experiment
from rollsim.experiment.players import Entry
from rollsim.inputs.options import as_data

_LONGEST_STEM = 56  # of up to four bytes a letter


def tuned_file(experiment: Experiment, tuning: Tuning, kept: Values, folder: Path) -> bytes:
    """Its paths lead from `folder` to the files that the experiment named."""
    sources = tuning.plan.rules_place.sources
    plan = tuning.plan_with(kept)

    def relocated(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: relocated(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(relocated, value))
        if not isinstance(value, str) or value not in experiment.sources:
            return value
        path = sources.path(value)
        path = path.parent.resolve() / path.name
        start = folder.resolve()
        return Path(os.path.relpath(path, start) if path.drive == start.drive else path).as_posix()

    def policy(entry: Entry) -> dict[str, Any]:
        spelt, name = spelt_out(entry.player), entry.player.name
        varied = {each.setting.name for each in tuning.varied if each.setting.policy == name}
        defaults = {each.name: as_data(each.default) for each in entry.options}
        params = {k: v for k, v in spelt["params"].items() if k in varied or v != defaults[k]}
        return _filled(spelt | {"policy": relocated(spelt["policy"]), "params": params})

    written = experiment.resolved | {
        # Under its old name, a run of it would replace the results that it came from.
        "name": f"{experiment.name[:_LONGEST_STEM]}-tuned",
        "rules": plan.written_rules,
        "policies": list(map(policy, plan.entries.values())),
        "records": experiment.resolved["records"] or None,
        "rotate": None if plan.rotate == experiment.game.seats_matter else plan.rotate,
        "tune": None,
    }
    written |= {key: relocated(written[key]) for key in ("game", "rules", "sweep", "cases")}
    options: Any = {"sort_keys": False, "allow_unicode": True, "default_flow_style": None}
    return str(yaml.dump(_filled(written), Dumper=_Dumper, width=100, **options)).encode()


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, _data: Any) -> bool:
        return True


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value not in (None, [], {})}
