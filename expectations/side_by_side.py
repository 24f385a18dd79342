"""The section of a study's report that sets its sites' summaries side by side."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from expectations.figures import correlation_chart
from expectations.report import CORRELATION_NOTE, has_correlations, quartiles
from expectations.summary import Summary, TaskSummary
from icufed.pages import Block, Folded, Section, Table
from icufed.site import Site


def sections_across_sites(sites: Mapping[str, Site], task: str) -> list[Section]:
    summaries = {name: Summary.of_task(site, task) for name, site in sites.items()}
    names = [variable.name for variable in next(iter(summaries.values())).variables]
    medians = [
        [variables[0].name, variables[0].unit, *map(quartiles, variables)]
        for variables in zip(*(one.variables for one in summaries.values()), strict=True)
    ]
    table = Table("Median and quartiles of persons' means", ["Variable", "Unit", *sites], medians)
    blocks: list[Block] = [Folded("Distributions by site", [table])]
    charts: list[Block] = [
        correlation_chart(f"Correlations at {site}", names, one.correlations, CORRELATION_NOTE)
        for site, one in summaries.items()
        if has_correlations(one)
    ]
    if charts and len(sites) > 1:
        matrix = combined_correlations(list(summaries.values())).tolist()
        note = "Estimated from each site's correlations, means and standard deviations."
        blocks.append(correlation_chart("Correlations, all sites combined", names, matrix, note))
    if charts:
        blocks.append(Folded("Correlations by site", charts))
    return [Section("Data across sites", blocks)]


def combined_correlations(summaries: Sequence[TaskSummary]) -> NDArray[np.float64]:
    """Pearson's over all sites' episodes, from each site's correlations, means and SDs.

    A pair's means and SDs are taken to be those of its variables, which holds if both are always
    measured together. Sums for each pair would be exact, but two could differ by one person.
    """
    correlations = np.array([one.correlations for one in summaries], float)
    counts = np.nan_to_num(np.array([one.pair_counts for one in summaries], float))
    counts[np.isnan(correlations)] = 0
    means, sds = (
        np.nan_to_num(np.array(figures, float))[:, :, None]
        for figures in (
            [[variable.mean for variable in one.variables] for one in summaries],
            [[variable.sd for variable in one.variables] for one in summaries],
        )
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        offsets = means - (counts * means).sum(axis=0) / counts.sum(axis=0)
        within = np.nan_to_num(correlations) * sds * sds.mT
        covariances = (counts * (within + offsets * offsets.mT)).sum(axis=0)
        variances = (counts * (sds**2 + offsets**2)).sum(axis=0)
        return np.asarray(covariances / np.sqrt(variances * variances.T))
