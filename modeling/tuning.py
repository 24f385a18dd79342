"""Hyperparameter search with Optuna, on validation loss alone."""

from collections.abc import Callable

from modeling.arms import ParamValue
from modeling.jobs import Recipe
from modeling.learning import Fit, Search


def tuned(
    recipe: Recipe, fit: Callable[[Recipe], Fit], trials: int, seed: int
) -> tuple[Recipe, Fit]:
    """The best of `trials` fits, the first with the defaults. Given parameters stay fixed."""
    best = recipe, fit(recipe)
    defaults = recipe.all_params()
    ranges = {
        name: (field.annotation is int, search)
        for name, owner in recipe.owners().items()
        for field in [owner.model_fields[name]]
        for search in field.metadata
        if isinstance(search, Search) and name not in recipe.params
    }
    least_loss = best[1].validation_loss
    if trials < 2 or not ranges or least_loss is None:
        return best

    import optuna

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    space: dict[str, optuna.distributions.BaseDistribution] = {
        name: (
            optuna.distributions.IntDistribution(int(search.low), int(search.high), log=True)
            if is_whole
            else optuna.distributions.FloatDistribution(search.low, search.high, log=True)
        )
        for name, (is_whole, search) in ranges.items()
    }
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    start: dict[str, ParamValue] = {name: defaults[name] for name in space}
    study.add_trial(optuna.create_trial(params=start, distributions=space, value=least_loss))
    for _ in range(trials - 1):
        trial = study.ask(space)
        candidate = recipe.model_copy(update={"params": recipe.params | trial.params})
        result = fit(candidate)
        study.tell(trial, result.validation_loss)
        if study.best_trial.number == trial.number:
            best = candidate, result
    return best
