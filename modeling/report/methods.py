"""What TRIPOD+AI asks a paper to state: definitions, models, analysis, versions and seeds."""

from icufed.pages import Block, Cell, Facts, Folded, Number, Section, Table
from modeling.evaluation.histogram import GRID_BITS
from modeling.report.facts import StudyFacts
from modeling.report.subject import Subject

_WEANING_SETTINGS = ("weaning_", "peep_", "breathing_trial_")
_SEPSIS_SETTINGS = ("sepsis_", "sofa_", "suspicion", "cultures", "first_window_", "windows_per_")
_INPUTS = {
    "sepsis_vitals": "Vital signs, laboratory results and demographics over the last 6 hours.",
    "sepsis_sofa": "The 12 variables of the SOFA score, each at its worst over the last 6 hours.",
    "weaning": "Vital signs, ventilator settings, GCS and laboratory results over the 24 hours "
    "before the reduction.",
}
_SUPPLIED_LABEL = (
    " PhysioNet 2019 supplies its label: onset here is its first positive hour, which the "
    "Challenge placed 6 hours before the clinical onset."
)
_CHALLENGE_LABEL = (
    "The 2019 Challenge's label, which is positive from 6 hours before onset to the end of the "
    "record. Every window counts, those after onset too."
)
_GRADED_TARGET = (
    " Training fits a target that is graded by the time to onset, and includes the first hours "
    "after it. Validation and test use the label."
)
_PRIVATE_ARMS = {
    "Private arms": "They run a fixed number of rounds, with no search, and keep a fixed share of "
    "the negatives."
}


def section(subject: Subject) -> Section:
    study = subject.study
    if study is None:
        return Section("Methods", [Facts(_analysis(subject))])
    blocks: list[Block] = [
        Facts(_design(study) | _analysis(subject)),
        _arms(subject, study),
        *(
            f"{subject.arm_name(name)}: {note}"
            for name, arm in study.training.arms.items()
            for note in arm.notes
        ),
        Folded("Each fitted model and its hyperparameters", [_fits(subject, study)]),
        _settings(subject, study),
    ]
    return Section("Methods", blocks)


def provenance(subject: Subject) -> Section:
    if subject.study is None:
        return Section("Provenance", [])
    study = subject.study
    facts = {
        "Seeds": f"{study.plan.seed} for training, unless an arm has its own; "
        f"{subject.evaluation.plan.bootstrap_seed} for the bootstrap. The seed of the splits is "
        "among each site's settings.",
        "Versions": ", ".join(f"{name} {version}" for name, version in study.versions.items()),
        **{
            f"Fingerprint of {subject.place_name(name)}": site.fingerprint
            for name, site in study.sites.items()
        },
    }
    return Section("Provenance", [Facts(facts)])


def _design(study: StudyFacts) -> dict[str, str]:
    plan, settings = study.plan, [site.settings for site in study.sites.values()]
    outcome = "A reduction in set PEEP succeeds, by the rule in the settings below."
    if plan.is_sepsis:
        outcome = (
            f"Sepsis onset within {plan.horizon_hours} hours of the prediction. Windows at or "
            "after onset are monitored, but not eligible."
        )
        outcome += _SUPPLIED_LABEL * any(s["sepsis_definition"] == "supplied" for s in settings)
    if plan.label == "challenge":
        outcome = _CHALLENGE_LABEL
    outcome += _GRADED_TARGET * (plan.target == "graded")
    history = " The extended set adds summaries of up to 24 hours of history."
    validation = (
        f"{plan.folds}-fold cross-validation by person. Each fold holds out a tenth of its "
        "training persons for validation, and has its own threshold; tables show their mean."
        if plan.folds
        else "One split by person, into training, validation and test."
    )
    trials = f"{plan.tuning_trials} trials for each arm, judged on validation."
    return {
        "Outcome": outcome,
        "Inputs": _INPUTS[plan.task]
        + history * any(s["features"] == "extended" for s in settings)
        + " A value counts from the time at which it could be known.",
        "Validation": validation,
        "Tuning": trials if plan.tuning_trials else "No search. Validation chooses when to stop.",
        "Class imbalance": (
            f"Training keeps at most {plan.negatives_per_positive:g} negatives for each positive, "
            "and corrects for that. Evaluation uses every window."
            if plan.negatives_per_positive
            else "Training and evaluation use every window."
        ),
        **(_PRIVATE_ARMS if any(arm.privacy for arm in plan.arms.values()) else {}),
    }


def _analysis(subject: Subject) -> dict[str, str]:
    evaluation, plan = subject.evaluation, subject.evaluation.plan
    facts = {
        "Intervals": f"Percentiles of {plan.bootstrap_draws:,} bootstrap draws of whole "
        f"{plan.bootstrap_unit}s within each site, seed {plan.bootstrap_seed}. They reflect the "
        "test sample alone: models and thresholds stay fixed.",
        "Threshold": f"The {1 - plan.alert_rate:g} quantile of all sites' validation scores. A "
        "score at or above it alerts. If ties would overrun the rate, it moves up to the next "
        "score.",
    }
    if evaluation.min_patients:
        facts["Intervals"] += " Each site added a secret of its own to that seed."
        facts["Histograms"] = (
            "The thresholds, the curves, and the AUROC, AUPRC and lead quantiles of all sites "
            f"together are approximate. They come from bins of at least {evaluation.min_patients} "
            "patients, and of as many with each label where labels are counted."
        )
    if len(evaluation.sites) > 1:
        facts["Across sites"] = "Means weigh sites equally. Figures for all sites pool their rows."
    if len(evaluation.sites) > 1 and evaluation.auroc_rounding_bound:
        facts["Across sites"] += (
            " Sites sent no row. The threshold, pooled AUROC and AUPRC and the curves come from "
            f"histograms whose bins are at most 1/{2**GRID_BITS} of the score wide, which moved no "
            f"pooled AUROC by more than {evaluation.auroc_rounding_bound:.2g}."
        )
    return facts


def _arms(subject: Subject, study: StudyFacts) -> Table:
    rows: list[list[Cell]] = [
        [
            subject.arm_name(name),
            arm.model,
            arm.training or "none",
            arm.clients if arm.training not in (None, "pooled") else None,
            arm.horizon_hours,
            str(arm.seed),
            arm.round_trips or None,
            Number(arm.bytes_sent / 1e6, spec=",.2f") if arm.bytes_sent else None,
            Number(arm.seconds, spec=",.1f") if arm.training else None,
            arm.device if arm.training else None,
        ]
        for name, arm in study.training.arms.items()
    ]
    recipe = ["Arm", "Model", "Training", "Clients", "Horizon, h", "Seed"]
    return Table("The arms.", [*recipe, "Round trips", "Traffic, MB", "Seconds", "Device"], rows)


def _fits(subject: Subject, study: StudyFacts) -> Table:
    rows: list[list[Cell]] = [
        [
            subject.arm_name(name),
            fit.fold,
            fit.client,
            fit.chosen_round,
            fit.trees,
            None if fit.validation_loss is None else Number(fit.validation_loss, spec=".4f"),
            ", ".join(f"{key} = {value}" for key, value in fit.params.items()),
        ]
        for name, arm in study.training.arms.items()
        for fit in arm.fits
    ]
    columns = ["Arm", "Fold", "Client", "Round chosen", "Trees", "Validation loss", "Parameters"]
    return Table("The fitted models.", columns, rows, is_grouped=True)


def _settings(subject: Subject, study: StudyFacts) -> Table:
    unused: tuple[str, ...] = _WEANING_SETTINGS if study.plan.is_sepsis else _SEPSIS_SETTINGS
    sites = list(study.sites.values())
    if all(site.settings["sepsis_definition"] == "supplied" for site in sites):
        unused += ("sofa_", "suspicion", "cultures", "intubated_")
    rows: list[list[Cell]] = []
    for name in sites[0].settings:
        values = {
            subject.place_name(place): str(site.settings.get(name))
            for place, site in study.sites.items()
        }
        differing = "; ".join(f"{value} at {place}" for place, value in values.items())
        shared = set(values.values())
        if not name.startswith(unused):
            rows.append([name, shared.pop() if len(shared) == 1 else differing])
    return Table("The definitions that the sites were built with.", ["Setting", "Value"], rows)
