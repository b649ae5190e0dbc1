"""Claims whose test is fixed before any game is played, and the verdicts on them."""

from dataclasses import dataclass
from typing import Any

from rollsim.report.content import Paragraph, Tone
from rollsim.stats.intervals import Estimate

SUPPORTED = "supported"
CONTRADICTED = "contradicted"
UNRESOLVED = "unresolved"
NOT_SHOWN = "not shown"
# The colors of the verdicts that studies share. A study's chapter may add its own.
TONES: dict[str, Tone] = {SUPPORTED: "yes", CONTRADICTED: "no"}
TONES |= {"fair": "yes", "unfair": "no", "worse": "no"}


@dataclass(frozen=True)
class Claim:
    """The claim holds if its metric is above `threshold`, so more must always favor it."""

    key: str  # its name in findings.json
    statement: str
    intervention: str  # what is changed, and who plays
    metric: str  # what is measured
    threshold: float
    unit: str = ""  # follows a figure, as " points" or "%" would
    scale: float = 1.0  # figures are multiplied by this when shown: 100 for a share
    # Advice can fail because our bot follows it badly, so it is never called contradicted.
    is_tactic: bool = False

    def judge(self, effect: Estimate, remark: str = "") -> "Judgment":
        """An effect with no interval, such as UNKNOWN, leaves the claim unresolved."""
        verdicts = {1: SUPPORTED, 0: UNRESOLVED, -1: NOT_SHOWN if self.is_tactic else CONTRADICTED}
        return Judgment(self, effect, verdicts[effect.shifted(-self.threshold).sign], remark)

    @property
    def threshold_text(self) -> str:
        return f"above {self.threshold * self.scale:g}{self.unit}"

    def as_data(self) -> dict[str, Any]:
        test = {"intervention": self.intervention, "metric": self.metric}
        return {"claim": self.statement, **test, "threshold": self.threshold}


@dataclass(frozen=True)
class Judgment:
    claim: Claim
    effect: Estimate
    verdict: str
    remark: str = ""  # a computed sentence on what was seen, or why nothing could be

    def as_data(self) -> dict[str, Any]:
        return self.claim.as_data() | {"verdict": self.verdict} | self.effect.as_data()


VERDICT_KEY = Paragraph(
    "Each test and its threshold were fixed before this run. Supported: the result clears the "
    "threshold by more than its margin of error. Contradicted: it falls short by more than that. "
    "Not shown: a tactic fell short for our bot, though another player might make it work. "
    "Unresolved: these games cannot tell.",
    "note",
)
