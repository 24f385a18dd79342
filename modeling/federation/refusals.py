"""Why a node gave no answer. The hub gets the code alone: an error's text can quote a row."""

from enum import IntEnum

from icufed.errors import InputError


class Code(IntEnum):
    """Flower's own codes are below 100."""

    FAILED = 100
    BAD_REQUEST = 101
    OTHER_VERSION = 102
    NOT_CHECKED = 103
    SITE_CHANGED = 104
    UNUSABLE_DATA = 105
    TOO_FEW_PATIENTS = 106
    BELOW_FLOOR = 107
    UNMASKED = 108
    WEAK_MASKING = 109
    MASKING_LOST = 110
    NOT_FINITE = 111
    MISSHAPEN = 112
    TOO_LARGE = 113
    OVER_BUDGET = 114


_MEANINGS = {
    Code.FAILED: "it failed. Its operator can read why in the node's output.",
    Code.BAD_REQUEST: "it knows no such request, or the request is not valid.",
    Code.OTHER_VERSION: "it runs another version of icufed. Install the same one everywhere.",
    Code.NOT_CHECKED: "its site lacks this task, or has not passed its checks. Its operator must "
    "run `icufed build` or `icufed check`.",
    Code.SITE_CHANGED: "its site was built again during the study. Run the study again.",
    Code.UNUSABLE_DATA: "its data cannot serve an arm of this study. Its operator can read why in "
    "the node's output.",
    Code.TOO_FEW_PATIENTS: "it has fewer training patients than its --min-patients.",
    Code.BELOW_FLOOR: "the arm's min_patients is below the node's --min-patients. Raise it.",
    Code.UNMASKED: "it sends sums and weights only under a mask, which needs three sites and a "
    "method that only adds. Its operator can start it with --allow-unmasked.",
    Code.WEAK_MASKING: "the masks that were asked for hide less than its settings require. Does "
    "the study have fewer sites than the node's --min-sites?",
    Code.MASKING_LOST: "it lost its place in a masked sum.",
    Code.NOT_FINITE: "its update is not finite, so training diverged. Lower learning_rate.",
    Code.MISSHAPEN: "its update does not have the expected names and shapes.",
    Code.TOO_LARGE: "a sum is too large to be masked, and none is ever clipped. Check the units of "
    "its inputs, or lower learning_rate.",
    Code.OVER_BUDGET: "the arm is not private, or asks for more than is left of the node's "
    "--epsilon-limit and --delta-limit.",
}


class Refusal(InputError):
    def __init__(self, code: Code, site: str | None = None) -> None:
        who = "The node" if site is None else f"Site '{site}'"
        super().__init__(f"{who} gave no usable answer ({code.name.lower()}): {_MEANINGS[code]}")
        self.code = code
