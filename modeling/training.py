"""Train every arm of a study, score each site, and save the models."""

from collections.abc import Callable, Mapping
from pathlib import Path

from icufed.site import Site
from modeling.arms import TrainingPlan
from modeling.summary import TrainingSummary


def train_study(
    sites: Mapping[str, Site],
    plan: TrainingPlan,
    models_folder: Path,
    progress: Callable[[str], None] = lambda message: None,
) -> TrainingSummary:
    """Write each site's predictions, and `models_folder/<arm>/` for each honest, trained arm.

    Predictions hold validation and test rows: arm, client, person_id, stay_id, predicted_at, split,
    is_eligible, label, onset_at, score, horizon_hours, is_leaky, sex, age_years, care_unit,
    hours_since_admission and, with folds, fold (from 0). Rules and the hours control keep their own
    scale. After evaluation, pass each arm's threshold (that of fold 0, with folds) to
    `modeling.saved.record_threshold(models_folder, arm, threshold, alert_rate)`.
    """
    raise NotImplementedError
