"""Evaluate scores where they are, and combine only aggregates.

1. Each site sends histograms of its validation scores (`at_site.SiteEvaluator`).
2. The coordinator sums them, and sends back the thresholds (`thresholds.shared_thresholds`).
3. Each site evaluates its test rows, and sends totals and statistics for every bootstrap draw.
4. The coordinator makes intervals, curves and differences of those (`across_sites.combine`).

`across_sites.evaluate` takes all four steps. Between machines, `withholding` and `pooled_auroc`
apply too.
"""
