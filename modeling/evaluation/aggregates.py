"""Everything that a site sends about its test rows. It holds no id and no row."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from modeling.evaluation.histogram import Histogram
from modeling.evaluation.metrics import Summary


class View(NamedTuple):
    """One way to look at an arm's rows: all of them, a subgroup, or under another alert policy."""

    kind: str
    level: str = ""


OVERALL = View("overall")
SWEEP = "alert_rate"
POLICY = "alert_policy"
OWN_THRESHOLD = View(POLICY, "the site's own threshold")


def sweep_view(alert_rate: float) -> View:
    return View(SWEEP, f"{alert_rate:g}")


@dataclass(frozen=True)
class ArmAggregates:
    views: Mapping[View, Summary]
    scores: Histogram | None
    """Of the eligible rows, with their labels. A histogram that is withheld is None."""
    share_outscored: float | None
    """Of all sites' negatives by this site's positives, if it was sent those."""
    recalibrated_scores: Histogram | None
    lead_hours: Histogram | None
    """Of the detected stays, rounded up to whole hours."""
    cohort: int
    """Arms with the same number had the same test patients, labels and bootstrap draws."""
    is_probability: bool
    is_leaky: bool
    min_patients: int
    """What rests on fewer patients is withheld, and no bin holds fewer. 0 if all is given."""


SiteAggregates = Mapping[str, ArmAggregates]
