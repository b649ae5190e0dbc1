"""A report as JSON, so that it can be drawn again without simulating. Loading executes no code."""

import math
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from typing import Any

import cattrs.gen
import cattrs.strategies
import numpy as np

from rollsim.report.charts import Chart
from rollsim.report.content import Block, Report
from rollsim.report.outline import unique
from rollsim.stats.intervals import Estimate


def report_as_data(report: Report) -> Any:
    return _converter.unstructure(report)


def report_from_data(data: Any) -> Report:
    return _converter.structure(data, Report)


def findings_data(report: Report) -> Any:
    """What findings.json holds."""
    names: set[str] = set()
    data = {}
    for chapter in report.chapters:
        found = [vars(each) | {"verdict": each.verdict or None} for each in chapter.findings]
        data[unique(chapter.name, names)] = chapter.data | {"findings": found}
    return strict_data(data)


def strict_data(value: Any) -> Any:
    """Findings as strict JSON data, in which an unknown or infinite number is null."""
    if isinstance(value, Estimate):
        value = value.as_data()
    elif isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): strict_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict_data(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _with_class_name(kind: type) -> Callable[[Any], dict[str, Any]]:
    fields: Any = cattrs.gen.make_dict_unstructure_fn(kind, _converter)
    return lambda value: {"type": kind.__name__, **fields(value)}


def _stored_number(value: float) -> float | str:
    """JSON has no infinite or unknown numbers, so they are stored as text."""
    return float(value) if math.isfinite(value) else str(float(value))


def _stored_axis(values: list[Any]) -> object:
    """Names are marked, since one of them may be 'nan'."""
    is_named = any(isinstance(value, str) for value in values)
    return {"names": list(map(str, values))} if is_named else list(map(_stored_number, values))


def _loaded_axis(stored: Any, _kind: object) -> list[Any]:
    return list(map(str, stored["names"]) if "names" in stored else map(float, stored))


_converter = cattrs.Converter(detailed_validation=False)
_converter.register_unstructure_hook_factory(is_dataclass, _with_class_name)
_converter.register_unstructure_hook_func(lambda kind: kind == dict[str, Any], strict_data)
_converter.register_unstructure_hook(float, _stored_number)
for _builtin in bool, int, str:  # in place of numpy's
    _converter.register_unstructure_hook(_builtin, _builtin)
_converter.register_unstructure_hook(list[float] | list[str], _stored_axis)
_converter.register_structure_hook(list[float] | list[str], _loaded_axis)
for _union in Chart, Block:
    cattrs.strategies.configure_tagged_union(_union, _converter, tag_name="type")
