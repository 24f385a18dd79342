"""Which inputs the models rely on."""

from typing import TYPE_CHECKING

from icufed.pages import PALETTE, Block, Cell, Folded, Number, Section, Table
from modeling.report.subject import Subject

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_VARIABLES_DRAWN = 12
_MOST_ARMS_DRAWN = 3


def section(subject: Subject) -> Section:
    by_arm = {
        arm: training.importance
        for arm in dict.fromkeys([subject.best_arm, *subject.main_arms])
        if (training := subject.training(arm)) and training.importance
    }
    if not by_arm:
        return Section("Inputs that matter", [])
    drawn = list(by_arm)[:_MOST_ARMS_DRAWN]

    def draw(figure: "Figure") -> None:
        for axes, arm in zip(figure.subplots(1, len(drawn), squeeze=False)[0], drawn, strict=True):
            names = list(by_arm[arm])[:_MOST_VARIABLES_DRAWN]
            colour = subject.line_style(arm)["color"] if arm in subject.drawn_arms else PALETTE[0]
            axes.barh(names, [1000 * by_arm[arm][name] for name in names], 0.65, color=colour)
            axes.set(title=subject.arm_name(arm), xlabel="Rise in log loss, thousandths")
            axes.invert_yaxis()
            axes.grid(visible=False, axis="y")

    variables = dict.fromkeys(name for rises in by_arm.values() for name in rises)
    rows: list[list[Cell]] = [
        [name, *(Number(rises.get(name), spec=".5f") for rises in by_arm.values())]
        for name in variables
    ]
    caption = "The rise in validation log loss when one variable is shuffled."
    note = "What a model uses includes how often a thing is measured, and need not be a cause."
    table = Table(caption, ["Variable", *map(subject.arm_name, by_arm)], rows)
    blocks: list[Block] = [
        subject.chart(caption, draw, 3.4, note),
        Folded("Every variable and arm", [table]),
    ]
    return Section("Inputs that matter", blocks)
