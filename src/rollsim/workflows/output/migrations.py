"""What earlier releases stored in an output folder, brought into today's form."""

import re
from collections.abc import Iterator
from typing import Any

from rollsim.system.fingerprint import fingerprint

# Up to release 1.3.0, a verdict's first word set its color and a chapter's name what was printed.
_TONES = dict.fromkeys(("supported", "fair", "holds", "met", "better", "clear"), "yes")
_TONES |= dict.fromkeys(("contradicted", "unfair", "uneven", "flips", "worse"), "no")
_PRINTED = "tune", "questions", "habits", "ranking", "fairness"


def upgraded_report(stored: dict[str, Any]) -> Any:
    """The report in a file of release 1.3.0 or before, which has a checksum of its own kind."""
    report = stored["report"]
    if fingerprint(report) != stored["sha256"]:
        raise ValueError("the content has changed")
    for chapter in report["chapters"]:
        words = {each: re.split(r"\W", each.lower())[0] for each in _verdicts(chapter)}
        chapter["tones"] = {each: _TONES[word] for each, word in words.items() if word in _TONES}
        chapter["is_printed"] = chapter["name"] in _PRINTED
        for block in chapter["lead"]:
            block["is_printed"] = chapter["name"] == "ranking"
    return report


def _verdicts(chapter: dict[str, Any]) -> Iterator[str]:
    yield from (finding["verdict"] for finding in chapter["findings"])
    blocks = [*chapter["lead"], *(b for section in chapter["sections"] for b in section["blocks"])]
    for listing in (block for block in blocks if block["type"] == "Listing"):
        for row in listing["rows"]:
            cells = zip(listing["columns"], row, strict=False)
            yield from (cell for column, cell in cells if column.lower() == "verdict")
