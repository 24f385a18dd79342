"""How figures are coarsened before they may leave a site."""

# No figure describes fewer persons than this, and no smaller count is given.
SMALLEST_GROUP = 10
SIGNIFICANT_DIGITS = 3


def rounded_count(count: float) -> int | None:
    """To the nearest ten, so that the difference of two counts gives no small one away."""
    if count < SMALLEST_GROUP:
        return None
    return int(count / SMALLEST_GROUP + 0.5) * SMALLEST_GROUP


def rounded_figure(figure: float) -> float:
    return float(f"{figure:.{SIGNIFICANT_DIGITS}g}")


def count_text(rounded: int | None) -> str:
    return f"fewer than {SMALLEST_GROUP}" if rounded is None else f"about {rounded:,}"
