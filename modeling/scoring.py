"""Score a site's rows with many models in one pass, and lay the scores out as predictions."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from modeling.inputs import ICULOS
from modeling.learning import Predictor
from modeling.reading import read_inputs
from modeling.rows import Floats
from modeling.selection import Mask

# Which model scores which rows of a features file. No row is in two masks.
Route = list[tuple[Predictor, Mask]]

SUBGROUP_COLUMNS = ("sex", "age_years", "care_unit", ICULOS)


class Scores:
    """What the routes ask for. A model scores a row once, however many routes want it."""

    def __init__(self, file: Path, routes: Iterable[Route]) -> None:
        self._wanted: dict[Predictor, Mask] = {}
        for route in routes:
            for predictor, mask in route:
                self._wanted[predictor] = mask | self._wanted.get(predictor, False)
        self._batches: dict[Predictor, list[Floats]] = defaultdict(list)
        for inputs in {predictor.inputs for predictor in self._wanted}:
            readers = {key: mask for key, mask in self._wanted.items() if key.inputs == inputs}
            for positions, x in read_inputs(file, inputs, np.any(list(readers.values()), axis=0)):
                for predictor, mask in readers.items():
                    if (chosen := mask[positions]).any():
                        self._batches[predictor].append(predictor.score(x[chosen]))

    def along(self, route: Route, height: int) -> NDArray[np.float64]:
        """A score for each row of the file, NaN off the route."""
        scores = np.full(height, np.nan)
        for predictor, mask in route:
            if mask.any():
                scored = np.concatenate(self._batches[predictor])
                scores[mask] = scored[mask[self._wanted[predictor]]]
        return scores


def prediction_rows(
    windows: pl.DataFrame, label: str, horizon_hours: int | None, **columns: pl.Expr | pl.Series
) -> pl.DataFrame:
    """The windows as predictions. `columns` gives arm, client and score, and may add others."""
    onset = "onset_at" if horizon_hours else pl.lit(None, pl.Datetime("us")).alias("onset_at")
    named = windows.with_columns(**columns)
    first = ["arm", "client", "person_id", "stay_id", "predicted_at", "split", "is_eligible"]
    return named.select(
        *first,
        pl.col(label).alias("label"),
        onset,
        *(name for name in columns if name not in first),
        pl.lit(horizon_hours, pl.Int8).alias("horizon_hours"),
        *SUBGROUP_COLUMNS,
    )
