"""Which rows train, validate and test a model. Each choice is a seeded hash of the row's keys, so
it does not depend on row order, on thread count or on the other rows."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from modeling.arms import Arm, Horizon, Label, Leaks, Settings, Target, Task, TrainingPlan
from modeling.targets import graded_for_challenge, graded_for_onset, with_challenge_label

Mask = NDArray[np.bool_]

WINDOW_KEYS = ("stay_id", "predicted_at")
UNIT_KEYS = {"person": ("person_id",), "stay": ("stay_id",), "window": WINDOW_KEYS}
FOLD_VALIDATION_SHARE = 0.1
# Thinning fewer negatives than this would lose accuracy and save no time worth having.
MIN_NEGATIVES = 20_000


class Split(IntEnum):
    train = 0
    validation = 1
    test = 2

    @classmethod
    def names(cls, splits: NDArray[np.int64]) -> pl.Series:
        return pl.Series([split.name for split in cls]).gather(splits)


def uniform(keys: pl.DataFrame, seed: int, purpose: str) -> NDArray[np.float64]:
    """A draw from [0, 1) per row, by SplitMix64. Polars' own hash changes between releases."""
    start = np.random.SeedSequence([seed, *purpose.encode()]).generate_state(1, np.uint64)
    state = np.repeat(start, keys.height)
    for column in keys:
        state += column.cast(pl.Int64).to_numpy().view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        state ^= state >> np.uint64(31)
    return (state >> np.uint64(11)).astype(np.float64) / 2**53


def label_column(horizon_hours: int | None) -> str:
    return f"label_{horizon_hours}h" if horizon_hours else "label"


class Examples(NamedTuple):
    """What a model learns from, or is validated on."""

    windows: NDArray[np.intp]
    """Positions, in order. With a graded target, one can be both a positive and a negative."""
    labels: NDArray[np.float32]
    weights: NDArray[np.float32]


class Fold(Settings):
    index: int
    count: int
    seed: int
    """The study's seed, so that arms with seeds of their own stay paired."""


class Selection(Settings):
    task: Task
    horizon_hours: Horizon | None
    seed: int
    fold: Fold | None = None
    negatives_per_positive: float | None = None
    leaks: Leaks = Leaks()
    labelling: Label = "onset_ahead"
    target: Target = "label"

    @classmethod
    def per_fold(cls, plan: TrainingPlan, arm: Arm) -> list[Selection]:
        count = plan.folds or 0
        folds = [Fold(index=index, count=count, seed=plan.seed) for index in range(count)]
        whole = cls(
            task=plan.task,
            horizon_hours=(arm.horizon_hours or plan.horizon_hours) if plan.is_sepsis else None,
            seed=plan.seed if arm.seed is None else arm.seed,
            negatives_per_positive=plan.negatives_per_positive,
            leaks=arm.leaks,
            labelling=plan.label,
            target=plan.target,
        )
        return [whole.model_copy(update={"fold": fold}) for fold in folds] or [whole]

    @property
    def label(self) -> str:
        return label_column(self.horizon_hours)

    @property
    def fold_index(self) -> int | None:
        return self.fold.index if self.fold else None

    def labelled(self, windows: pl.DataFrame) -> pl.DataFrame:
        """The windows with the label and eligibility that the study uses."""
        is_challenge = self.labelling == "challenge"
        return with_challenge_label(windows, self.label) if is_challenge else windows

    def splits(self, windows: pl.DataFrame) -> NDArray[np.int64]:
        """Each window's `Split`."""
        units = windows.select(UNIT_KEYS[self.leaks.split_by])
        if fold := self.fold:
            is_test = np.floor(uniform(units, fold.seed, "fold") * fold.count) == fold.index
            draws = uniform(units, fold.seed, f"validation {fold.index}")
            return np.select(
                [is_test, draws < FOLD_VALIDATION_SHARE], [Split.test, Split.validation]
            )
        names = pl.Enum([split.name for split in Split])
        built = windows["split"].cast(names).to_physical().to_numpy().astype(np.int64)
        if self.leaks.split_by == "person":
            return built
        shares = np.bincount(built, minlength=len(Split)) / max(len(built), 1)
        return np.digitize(uniform(units, self.seed, "split"), shares.cumsum()[:-1])

    def sample(self, windows: pl.DataFrame) -> tuple[Examples, Examples]:
        """The examples to train on, and those to validate on.

        Only some negatives are kept. Each counts for those dropped, so scores stay calibrated.
        """
        windows = self.labelled(windows)
        keys, splits = windows.select(WINDOW_KEYS), self.splits(windows)
        is_eligible = windows["is_eligible"].to_numpy()
        is_positive = windows[self.label].to_numpy() == 1
        is_drawn = uniform(keys, self.seed, "contamination") < self.leaks.contamination
        is_train = (splits == Split.train) | ((splits == Split.test) & is_drawn)
        rate = self._negative_rate(is_positive[is_train & is_eligible])
        is_kept = uniform(keys, self.seed, "negatives") < rate

        def examples(chosen: Mask, targets: NDArray[np.float64]) -> Examples:
            weights = np.column_stack([is_kept * (1 - targets) / rate, targets])
            positions, labels = np.nonzero(weights * chosen[:, None])
            return Examples(positions, labels.astype("f4"), weights[positions, labels].astype("f4"))

        labels = (is_positive & is_eligible).astype(np.float64)
        targets = labels if self.target == "label" else self._graded(windows)
        return (
            examples(is_train & (is_eligible | (targets > 0)), targets),
            examples((splits == Split.validation) & is_eligible, labels),
        )

    def _graded(self, windows: pl.DataFrame) -> NDArray[np.float64]:
        assert self.horizon_hours
        if self.labelling == "challenge":
            return graded_for_challenge(windows)
        return graded_for_onset(windows, self.horizon_hours)

    def _negative_rate(self, is_positive: Mask) -> float:
        if self.negatives_per_positive is None:
            return 1
        positives = int(is_positive.sum())
        wanted = max(self.negatives_per_positive * positives, MIN_NEGATIVES)
        return wanted / max(len(is_positive) - positives, wanted)
