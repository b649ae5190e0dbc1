"""Estimates as a chart's series, with their intervals as error bars."""

from collections.abc import Sequence

from rollsim.report.charts import Series
from rollsim.stats.intervals import Estimate


def series_of(label: str, estimates: Sequence[Estimate]) -> Series:
    return Series(
        label,
        [each.mean for each in estimates],
        [each.low for each in estimates],
        [each.high for each in estimates],
    )
