"""What any update must satisfy, wherever it can be seen."""

from collections import Counter
from collections.abc import Hashable, Mapping

import numpy as np

from modeling.federation.refusals import Code, Refusal
from modeling.learning import Arrays


def are_finite(arrays: Arrays) -> bool:
    return all(one.dtype.kind in "biuf" and np.isfinite(one).all() for one in arrays.values())


def require_sound(update: Arrays, request: Arrays, site: str) -> None:
    """Weights must come back in the shape in which they were sent."""
    if not are_finite(update):
        raise Refusal(Code.NOT_FINITE, site)
    for name, sent in request.items():
        if name in update and sent.dtype.kind == "f" and update[name].shape != sent.shape:
            raise Refusal(Code.MISSHAPEN, site)


def require_alike(forms: Mapping[str, Hashable]) -> None:
    """Name the first site whose form of reply is not the most common one."""
    [(usual, _)] = Counter(forms.values()).most_common(1)
    for site, form in forms.items():
        if form != usual:
            raise Refusal(Code.MISSHAPEN, site)


def summed(updates: Mapping[str, Arrays]) -> Arrays:
    """Floats are added in double precision, so that the result is that of a masked sum."""
    require_alike(
        {
            site: frozenset((name, values.shape) for name, values in update.items())
            for site, update in updates.items()
        }
    )
    parts = list(updates.values())
    return {
        name: np.sum([part[name] for part in parts], 0, "f8" if first.dtype.kind == "f" else "i8")
        for name, first in parts[0].items()
    }
