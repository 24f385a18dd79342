"""An evaluation as the report sees it: which arms to feature, and how to name and show things."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from icufed.pages import GREY, PALETTE, Cell, Chart, Number, Table, chart
from modeling.arms import CONTROLS
from modeling.evaluation.aggregates import OVERALL, View
from modeling.evaluation.curves import Curve
from modeling.evaluation.estimates import Result
from modeling.evaluation.metrics import COUNTS
from modeling.evaluation.results import (
    MEAN_OF_CLIENTS,
    MEAN_OF_SITES,
    ONLY_SITE,
    POOLED,
    Evaluation,
    Key,
)
from modeling.report.facts import StudyFacts
from modeling.summary import ArmSummary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PLACE_NAMES = {
    MEAN_OF_SITES: "Mean of sites",
    MEAN_OF_CLIENTS: "Mean of clients",
    POOLED: "All sites",
}
# The first pattern that a metric's name matches gives its format.
_FORMATS = {
    "threshold$": ".4g",
    "^brier": ".4f",
    "_(hours|case)$": ".1f",
    "_(day|ratio)$": ".2f",
    "_rate|_within_|^alert_|^prevalence": ".1%",
    "": ".3f",
}
_LEGEND_CHARACTERS = 150
_CONTROL_DASHES = dict(zip(CONTROLS, ("--", ":"), strict=True))


@dataclass(frozen=True)
class Subject:
    evaluation: Evaluation
    study: StudyFacts | None
    """None for scores that were made elsewhere."""

    @property
    def arms(self) -> list[str]:
        return self.evaluation.arms

    @cached_property
    def main_arms(self) -> list[str]:
        """The arms that a finding may be about: honest, trained, and at the study's horizon."""
        arms = self.arms
        for is_wanted in (
            lambda arm: arm not in CONTROLS,
            lambda arm: "@" not in arm,
            lambda arm: arm not in self.evaluation.leaky_arms,
            lambda arm: not self.is_poisoned(arm),
            self._is_at_study_horizon,
        ):
            arms = [arm for arm in arms if is_wanted(arm)] or arms
        return arms

    @cached_property
    def drawn_arms(self) -> list[str]:
        """As many arms as one plot has colours for, then the controls."""
        main = self.main_arms[: len(PALETTE)]
        return main + [arm for arm in self.arms if arm in CONTROLS and arm not in main]

    @cached_property
    def best_arm(self) -> str:
        return max(self.main_arms, key=lambda arm: self.value(arm, self.mean_place, "auroc") or 0)

    @property
    def mean_place(self) -> str:
        return MEAN_OF_SITES if len(self.evaluation.sites) > 1 else self.evaluation.sites[0]

    @property
    def pooled_place(self) -> str:
        return POOLED if len(self.evaluation.sites) > 1 else self.evaluation.sites[0]

    @cached_property
    def places(self) -> list[str]:
        """The sites, then the summaries over them."""
        present = {key.site for key in self.evaluation.results}
        return self.evaluation.sites + [place for place in _PLACE_NAMES if place in present]

    @property
    def synthetic_sites(self) -> list[str]:
        return self.study.synthetic_sites if self.study else []

    def training(self, arm: str) -> ArmSummary | None:
        return self.study.training.arms[arm.partition("@")[0]] if self.study else None

    def is_poisoned(self, arm: str) -> bool:
        return bool((training := self.training(arm)) and training.stress.is_poisoned)

    def arm_name(self, arm: str) -> str:
        if self.is_poisoned(arm):
            return f"{arm} (poisoned)"
        return f"{arm} (leaky)" if arm in self.evaluation.leaky_arms else arm

    def quoted(self, arm: str) -> str:
        return f'"{self.arm_name(arm)}"'

    def place_name(self, place: str) -> str:
        is_synthetic = place in self.synthetic_sites or (
            place in _PLACE_NAMES and bool(self.synthetic_sites)
        )
        name = _PLACE_NAMES.get(place, "All rows" if place == ONLY_SITE else f"Site {place}")
        return f"{name} (synthetic)" if is_synthetic else name

    def value(self, arm: str, place: str, metric: str, view: View = OVERALL) -> float | None:
        return self.evaluation.result(arm, place, metric, view).value

    def number(self, arm: str, place: str, metric: str, view: View = OVERALL) -> Number:
        return as_number(self.evaluation.result(arm, place, metric, view), number_format(metric))

    def views(self, arm: str, place: str, kind: str) -> list[View]:
        keys = self.evaluation.results
        return [key.view for key in keys if key[:2] == (arm, place) and key.view.kind == kind]

    def curves(self, place: str, name: str, arms: Iterable[str]) -> dict[str, Curve]:
        found = {arm: self.evaluation.curves.get(Key(arm, place), {}) for arm in arms}
        return {arm: by_name[name] for arm, by_name in found.items() if name in by_name}

    def table(
        self,
        caption: str,
        metrics: Mapping[str, str],
        places: Sequence[str],
        *,
        arms: Sequence[str] = (),
        note: str = "",
    ) -> Table:
        """A row for each place and arm, and a column for each metric, by its heading."""
        rows: list[list[Cell]] = [
            [
                self.place_name(place),
                self.arm_name(arm),
                *(self.number(arm, place, metric) for metric in metrics.values()),
            ]
            for place in places
            for arm in arms or self.arms
        ]
        return Table(caption, ["Site", "Arm", *metrics], rows, note, is_grouped=True)

    def line_style(self, arm: str) -> dict[str, Any]:
        style = {"label": self.arm_name(arm), "color": GREY}
        if arm in CONTROLS:
            return style | {"linestyle": _CONTROL_DASHES[arm]}
        return style | {"color": PALETTE[self.drawn_arms.index(arm)]}

    def chart(
        self, caption: str, draw: Callable[[Figure], object], height_inches: float, note: str = ""
    ) -> Chart:
        """A figure with one legend for all its panels. Synthetic data is marked inside the SVG."""

        def draw_marked(figure: Figure) -> None:
            draw(figure)
            _add_legend(figure)
            if self.synthetic_sites:
                figure.suptitle("Synthetic data", x=0.995, ha="right", size=8, color=PALETTE[1])

        return chart(caption, draw_marked, height_inches=height_inches, note=note)

    def _is_at_study_horizon(self, arm: str) -> bool:
        training = self.training(arm)
        if self.study is None or training is None:
            return True
        return training.horizon_hours in (None, self.study.plan.horizon_hours)


def as_number(result: Result, spec: str) -> Number:
    return Number(result.value, result.low, result.high, spec, result.reason)


def number_format(metric: str) -> str:
    if metric in COUNTS:
        return ",.0f"
    return next(spec for pattern, spec in _FORMATS.items() if re.search(pattern, metric))


def _add_legend(figure: Figure) -> None:
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.get_lines()}
    named = {label: line for label, line in lines.items() if not label.startswith("_child")}
    if named:
        columns = max(1, _LEGEND_CHARACTERS // (max(map(len, named)) + 10))
        figure.legend(named.values(), named, loc="outside lower center", ncols=columns)
