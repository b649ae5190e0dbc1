"""Claims whose test is fixed before any game is played, and the verdicts on them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rollsim.report.content import Block, Listing, Paragraph
from rollsim.stats.intervals import Estimate

FEWEST_GAMES = 30  # an interval from fewer is too rough to carry a verdict

SUPPORTED = "supported"
CONTRADICTED = "contradicted"
UNRESOLVED = "unresolved"
NOT_SHOWN = "not shown"


@dataclass(frozen=True)
class Claim:
    """The claim holds if its metric is above `threshold`, so more must always favor it."""

    key: str  # its name in findings.json
    statement: str
    intervention: str  # what is changed, and who plays
    metric: str  # what is measured
    threshold: float
    unit: str = ""  # follows a figure, as " Xs" or "%" would
    scale: float = 1.0  # figures are multiplied by this when shown: 100 for a share
    digits: int = 2
    # Advice can fail because our bot follows it badly, so it is never called contradicted.
    is_tactic: bool = False

    def judge(self, effect: Estimate, remark: str = "") -> "Judgment":
        """An effect with no interval, such as UNKNOWN, leaves the claim unresolved."""
        if effect.low > self.threshold:
            verdict = SUPPORTED
        elif effect.high < self.threshold:
            verdict = NOT_SHOWN if self.is_tactic else CONTRADICTED
        else:
            verdict = UNRESOLVED
        return Judgment(self, effect, verdict, remark)

    @property
    def threshold_text(self) -> str:
        return f"above {self.threshold * self.scale:g}{self.unit}"


@dataclass(frozen=True)
class Judgment:
    claim: Claim
    effect: Estimate
    verdict: str
    remark: str = ""  # a computed sentence on what was seen, or why nothing could be

    @property
    def measured(self) -> str:
        claim = self.claim
        if math.isnan(self.effect.mean):
            return "not measured"
        shown = self.effect.scaled(claim.scale)
        if claim.unit == "%":
            return shown.text(claim.digits, "%")
        return shown.text(claim.digits) + claim.unit

    def as_data(self) -> dict[str, Any]:
        claim = self.claim
        return {
            "claim": claim.statement,
            "intervention": claim.intervention,
            "metric": claim.metric,
            "threshold": claim.threshold,
            "verdict": self.verdict,
        } | self.effect.as_data()


def claims_data(judgments: Sequence[Judgment]) -> dict[str, Any]:
    return {judgment.claim.key: judgment.as_data() for judgment in judgments}


def verdict_listing(judgments: Sequence[Judgment], caption: str = "") -> Listing:
    """For a reader in a hurry: each claim, its verdict and what was seen."""
    rows = [
        [each.claim.statement, each.verdict, each.remark or each.measured] for each in judgments
    ]
    return Listing(["Claim", "Verdict", "What we saw"], rows, caption)


def method_listing(judgments: Sequence[Judgment], caption: str = "") -> Listing:
    """Each claim with its intervention, metric and threshold."""
    rows = [
        [
            each.claim.statement,
            each.claim.intervention,
            f"{each.claim.metric}\nNeeded: {each.claim.threshold_text}\nFound: {each.measured}",
            each.verdict,
        ]
        for each in judgments
    ]
    columns = ["Claim", "What we changed", "What we measured", "Verdict"]
    return Listing(columns, rows, caption)


def verdict_key() -> Block:
    return Paragraph(
        "Each test and its threshold were fixed before this run. Supported: the result "
        "clears the threshold by more than its margin of error. Contradicted: it falls short by "
        "more than that. Not shown: a tactic fell short for our bot, though another player might "
        "make it work. Unresolved: these games cannot tell.",
        "note",
    )
