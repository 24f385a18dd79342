"""What a private job promises, for the report and the saved model. The job alone decides it."""

from modeling.jobs import Job
from modeling.privacy.accounting import epsilon_of, noise_for
from modeling.privacy.method import PrivateMethod
from modeling.privacy.ranges import range_of
from modeling.summary import Guarantee

PROTECTS = (
    "Adding or removing all that one client holds of one patient. It holds against the hub and "
    "the other clients together. A patient of k clients has k times the budget."
)
INSIDE = (
    "each client's counts of training windows, which set the intercept and its weight",
    "every gradient and leaf sum",
    "the count by which the finished model is calibrated",
)
OUTSIDE = (
    "the alert threshold, every metric and curve, and any membership test",
    "each site's cohort sizes, attrition, row counts, checks and fingerprint",
    "the names of simulated clients, and the counts by hour behind the control arm",
    "a node's refusal for having too few patients, and how long it takes to answer",
    "every other arm, fold and run on the same patients, and any choice made by comparing them",
)


def guarantee_of(job: Job) -> Guarantee | None:
    if (privacy := job.recipe.privacy) is None:
        return None
    method = job.recipe.method()
    assert isinstance(method, PrivateMethod)
    noise = noise_for(privacy, method.schedule)
    return Guarantee(
        epsilon=epsilon_of(noise, method.schedule, privacy),
        delta=privacy.delta,
        noise_multiplier=noise.of_sums,
        count_noise_multiplier=noise.of_counts,
        sampling_rate=method.sampling_rate,
        noisy_sums=method.schedule.sums,
        clip=method.clip,
        unused_inputs=tuple(column for column in job.inputs if range_of(column) is None),
        protects=PROTECTS,
        inside_the_budget=INSIDE,
        outside_the_budget=OUTSIDE,
    )
