"""A node's own settings. Nothing that a hub sends can change them."""

from dataclasses import dataclass

from expectations.disclosure import SMALLEST_GROUP
from icufed.errors import InputError
from modeling.arms import Privacy
from modeling.federation.masking import FEWEST_SITES
from modeling.federation.refusals import Code, Refusal
from modeling.jobs import Recipe


@dataclass(frozen=True)
class Policy:
    allow_unmasked: bool = False
    min_patients: int = SMALLEST_GROUP
    min_sites: int = FEWEST_SITES
    """In a masked sum."""
    privacy_limit: Privacy | None = None
    """For all studies together."""

    def __post_init__(self) -> None:
        if self.min_patients < SMALLEST_GROUP:
            raise InputError(f"--min-patients cannot be below {SMALLEST_GROUP}.")
        if self.min_sites < FEWEST_SITES:
            raise InputError(
                f"--min-sites cannot be below {FEWEST_SITES}: with two, a mask hides nothing from "
                "the other site. Use --allow-unmasked for that."
            )

    def require_floors(self, recipe: Recipe) -> None:
        asked = recipe.all_params().get("min_patients", self.min_patients)
        if recipe.is_federated and int(asked) < self.min_patients:
            raise Refusal(Code.BELOW_FLOOR)
