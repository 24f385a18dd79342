"""The coordinator's side of the evaluation. It sees aggregates only."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import numpy as np

from icufed.errors import InputError
from modeling.evaluation import curves
from modeling.evaluation.aggregates import OVERALL, POLICY, SWEEP, ArmAggregates, SiteAggregates
from modeling.evaluation.at_site import SiteEvaluator
from modeling.evaluation.estimates import Estimate, difference, mean
from modeling.evaluation.histogram import Histogram, quantile
from modeling.evaluation.metrics import COUNTS, Summary, no_lead_within
from modeling.evaluation.plan import LEAD_QUANTILES, EvaluationPlan
from modeling.evaluation.pooled_auroc import all_negatives
from modeling.evaluation.ranking import areas, auroc_rounding_bound
from modeling.evaluation.results import MEAN_OF_CLIENTS, MEAN_OF_SITES, POOLED, Evaluation, Key
from modeling.evaluation.thresholds import SharedThresholds, shared_thresholds
from modeling.evaluation.windows import CLIENT
from modeling.evaluation.withholding import too_few

Metrics = Mapping[str, Estimate]

COMPARED_METRICS = ("auroc", "auprc", "brier", "detection_rate", "utility")
_SITES_AT_ONCE = 2
_DECISION_POINTS = 50
_AREAS = ("auroc", "auprc")
_MOST_AUPRC_ERROR = 0.005


def evaluate(sites: Mapping[str, SiteEvaluator], plan: EvaluationPlan) -> Evaluation:
    """Evaluate sites that are all on this machine."""
    with ThreadPoolExecutor(_SITES_AT_ONCE) as pool:
        validation = list(pool.map(SiteEvaluator.validation_scores, sites.values()))
        thresholds = shared_thresholds(validation, plan)
        negatives = all_negatives(list(pool.map(SiteEvaluator.negative_scores, sites.values())))
        aggregates = pool.map(
            lambda site: site.test_aggregates(thresholds, negatives), sites.values()
        )
        return combine(dict(zip(sites, aggregates, strict=True)), thresholds, plan)


def combine(
    sites: Mapping[str, SiteAggregates], thresholds: SharedThresholds, plan: EvaluationPlan
) -> Evaluation:
    if empty := [site for site, arms in sites.items() if not arms]:
        raise InputError(
            f"Site {empty[0]} has no test rows, so nothing can be evaluated there. "
            "Leave it out, or cross-validate, as a study does with `folds`."
        )
    names = dict.fromkeys(arm for arms in sites.values() for arm in arms)
    arms = {arm: {site: sent[arm] for site, sent in sites.items() if arm in sent} for arm in names}
    metrics = {key: found for arm in arms for key, found in _metrics(arm, arms[arm])}
    places = {Key(arm, site): [sent] for arm in arms for site, sent in arms[arm].items()}
    if len(sites) > 1:
        places |= {Key(arm, POOLED): list(arms[arm].values()) for arm in arms}
        metrics |= {
            key: found for arm in arms for key, found in _across_sites(arm, arms[arm], sites)
        }
    floor = max(sent.min_patients for by_site in arms.values() for sent in by_site.values())
    pooled = (_sum(sent.scores for sent in by_site.values()) for by_site in arms.values())
    return Evaluation(
        plan=plan,
        arms=list(arms),
        sites=list(sites),
        has_onsets=any("detection_rate" in found for found in metrics.values()),
        leaky_arms={arm for arm in arms if any(sent.is_leaky for sent in arms[arm].values())},
        thresholds=thresholds,
        results={
            key: {name: estimate.result() for name, estimate in found.items()}
            for key, found in metrics.items()
        },
        differences={
            pair: {name: estimate.result() for name, estimate in found.items()}
            for pair, found in _differences(arms, metrics)
        },
        curves={key: _curves(parts) for key, parts in places.items()},
        # Merged bins of different sites overlap, so the bound does not hold for them.
        auroc_rounding_bound=0 if floor else max(map(auroc_rounding_bound, filter(None, pooled))),
        min_patients=floor,
    )


def _metrics(arm: str, sites: Mapping[str, ArmAggregates]) -> Iterator[tuple[Key, Metrics]]:
    clients: dict[str, Metrics] = {}
    for site, sent in sites.items():
        views = {view: summary.metrics() for view, summary in sent.views.items()}
        yield from ((Key(arm, site, view), found) for view, found in views.items())
        own = {f"client {view.level}": m for view, m in views.items() if view.kind == CLIENT}
        clients |= own or {f"site {site}": views[OVERALL]}
    if len(clients) > len(sites):
        yield Key(arm, MEAN_OF_CLIENTS), _means(clients)


def _across_sites(
    arm: str, sites: Mapping[str, ArmAggregates], all_sites: Iterable[str]
) -> Iterator[tuple[Key, Metrics]]:
    parts = list(sites.values())
    overall = {f"site {site}": sent.views[OVERALL].metrics() for site, sent in sites.items()}
    gaps = dict.fromkeys(next(iter(overall.values())), Estimate.undefined("the arm has no score"))
    overall |= {f"site {site}": gaps for site in all_sites if site not in sites}
    yield Key(arm, MEAN_OF_SITES), _means(overall)
    pooled = Summary.pooled([sent.views[OVERALL] for sent in parts]) | _from_histograms(parts)
    yield Key(arm, POOLED), pooled.metrics()
    for view in parts[0].views:
        if view.kind in (SWEEP, POLICY):
            summaries = [sent.views[view] for sent in parts]
            yield Key(arm, POOLED, view), Summary.pooled(summaries).metrics()


def _means(places: Mapping[str, Metrics]) -> Metrics:
    """Unweighted. A mean that left out a place would mislead, so one gap makes it undefined."""

    def located(place: str, estimate: Estimate) -> Estimate:
        return Estimate.undefined(f"at {place}, {estimate.reason}") if estimate.reason else estimate

    return {
        name: mean([located(place, found[name]) for place, found in places.items()])
        for name in next(iter(places.values()))
        if name not in COUNTS and all(name in found for found in places.values())
    }


def _from_histograms(parts: Sequence[ArmAggregates]) -> Summary:
    """Pooled metrics that need the ranks of all rows. They have no interval."""
    site = parts[0].views[OVERALL].statistics
    names = [*_AREAS, *(name for shares in LEAD_QUANTILES.values() for name in shares)]
    withheld = Estimate.undefined(too_few(max(sent.min_patients for sent in parts)))
    found = dict.fromkeys(names, withheld) | {"threshold": site["threshold"]}
    if scores := _sum(sent.scores for sent in parts):
        found |= {
            name: Estimate.of(np.array([area]), "the eligible test windows hold only one class")
            for name, area in zip(_AREAS, areas(scores), strict=True)
        }
        if any(_auprc_error(sent) > _MOST_AUPRC_ERROR for sent in parts):
            found["auprc"] = Estimate.undefined("a site's bins are too wide to give it")
    ranks = [
        (sent.share_outscored, sent.scores.outcomes.sum())
        for sent in parts
        if sent.scores and sent.share_outscored is not None
    ]
    if len(ranks) == len(parts):
        means, positives = np.array(ranks).T
        found["auroc"] = Estimate.exact(float(means @ positives / positives.sum()))
    if leads := _sum(sent.lead_hours for sent in parts):
        for cap, shares in LEAD_QUANTILES.items():
            counts = (leads.counts * (leads.scores <= cap))[:, np.newaxis]
            found |= {
                name: Estimate.of(quantile(leads.scores, counts, share), no_lead_within(cap))
                for name, share in shares.items()
            }
    return Summary({}, {name: estimate for name, estimate in found.items() if name in site})


def _auprc_error(sent: ArmAggregates) -> float:
    """How far a site's merged bins miss the exact area that it sent beside them."""
    if not sent.min_patients or not sent.scores:
        return 0
    return abs(areas(sent.scores)[1] - sent.views[OVERALL].statistics["auprc"].value)


def _sum(histograms: Iterable[Histogram | None]) -> Histogram | None:
    """None if any is missing, since the rest would pass for all the sites."""
    parts = list(histograms)
    return Histogram.sum(filter(None, parts)) if all(parts) else None


def _differences(
    arms: Mapping[str, Mapping[str, ArmAggregates]], metrics: Mapping[Key, Metrics]
) -> Iterator[tuple[tuple[Key, str], Metrics]]:
    cohorts = {arm: {site: sent.cohort for site, sent in arms[arm].items()} for arm in arms}
    compared = [key for key in metrics if key.view.kind in (OVERALL.kind, CLIENT)]
    for arm, reference in permutations(arms, 2):
        if cohorts[arm] != cohorts[reference]:
            continue
        for key in compared:
            if key.arm == arm and (other := metrics.get(key._replace(arm=reference))):
                names = [name for name in COMPARED_METRICS if name in other]
                yield (key, reference), {n: difference(metrics[key][n], other[n]) for n in names}


def _curves(parts: Sequence[ArmAggregates]) -> dict[str, curves.Curve]:
    scores, leads = _sum(sent.scores for sent in parts), _sum(sent.lead_hours for sent in parts)
    found = {"lead_time": curves.cumulative(leads)} if leads and len(leads.scores) else {}
    if not scores or not 0 < scores.outcomes.sum() < scores.counts.sum():
        return found
    found |= {"roc": curves.roc(scores), "precision_recall": curves.precision_recall(scores)}
    if recalibrated := _sum(sent.recalibrated_scores for sent in parts):
        found["reliability_recalibrated"] = curves.reliability(recalibrated)
    if all(sent.is_probability for sent in parts):
        # Decisions are made at risks around the outcome's own frequency.
        highest = min(10 * scores.outcomes.sum() / scores.counts.sum(), 0.9)
        risks = np.linspace(0, highest, _DECISION_POINTS + 1)
        found["reliability"] = curves.reliability(scores)
        found["net_benefit"] = curves.net_benefit(scores, risks)
    return found
