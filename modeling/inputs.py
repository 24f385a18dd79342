"""What the names of input columns say."""

import re
from collections.abc import Sequence

PREFIX = "x_"
ICULOS = "hours_since_admission"


def variable_and_lag(column: str) -> tuple[str, int | None]:
    """`x_temp_lag2` is ("temp", 2). A column that is no part of an hourly series has no lag."""
    name = column.removeprefix(PREFIX)
    lagged = re.fullmatch(r"(.+)_lag(\d+)", name)
    return (lagged[1], int(lagged[2])) if lagged else (name, None)


def positions_by_variable(inputs: Sequence[str]) -> dict[str, list[int]]:
    """The columns of each hourly variable, summaries included. Any other column stands alone."""
    parsed = [variable_and_lag(column) for column in inputs]
    hourly = {variable for variable, lag in parsed if lag is not None}
    positions: dict[str, list[int]] = {}
    for position, (name, _) in enumerate(parsed):
        owners = (variable for variable in hourly if f"{name}_".startswith(f"{variable}_"))
        positions.setdefault(max(owners, key=len, default=name), []).append(position)
    return positions
