"""Private boosting: many shallow random shapes a round, with leaf values from noisy sums."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveFloat, PositiveInt
from scipy.special import expit

from modeling.federation.boosting.shapes import GRID, Shape, Split, pack_shapes, unpack_shapes
from modeling.federation.ensemble import Ensemble
from modeling.federation.method import Hub, Node
from modeling.learning import Arrays, Fit
from modeling.models.xgboost import XGBoost
from modeling.privacy.accounting import Schedule
from modeling.privacy.curator import Curator, Indices
from modeling.privacy.method import ROUND_STEP, PrivateMethod, Rate
from modeling.privacy.ranges import public_ranges
from modeling.rows import Floats


class PrivateBoosting(PrivateMethod[XGBoost]):
    pass
