"""Which inputs the models rely on."""

from typing import TYPE_CHECKING

from icufed.pages import PALETTE, Block, Cell, Folded, Number, Section, Table
from modeling.report.subject import Subject

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_VARIABLES_DRAWN = 15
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
    variables = dict.fromkeys(name for rises in by_arm.values() for name in rises)

    def draw(figure: Figure) -> None:
        largest = {name: max(by_arm[arm].get(name, 0) for arm in drawn) for name in variables}
        names = sorted(variables, key=lambda name: -largest[name])[:_MOST_VARIABLES_DRAWN]
        panels = figure.subplots(1, len(drawn), sharex=True, sharey=True, squeeze=False)[0]
        for axes, arm in zip(panels, drawn, strict=True):
            colour = subject.line_style(arm)["color"] if arm in subject.drawn_arms else PALETTE[0]
            rises = [1000 * by_arm[arm].get(name, 0) for name in names]
            axes.barh(names, rises, 0.65, color=colour)
            axes.set(title=subject.arm_name(arm), xlabel="Rise in log loss, thousandths")
            axes.set_ylim(len(names) - 0.5, -0.5)
            axes.grid(visible=False, axis="y")
            axes.tick_params(axis="y", length=0)

    rows: list[list[Cell]] = [
        [name, *(Number(rises.get(name), spec=".5f") for rises in by_arm.values())]
        for name in variables
    ]
    caption = "The rise in validation log loss when one variable is shuffled."
    note = "What a model uses includes how often a thing is measured, and need not be a cause."
    table = Table(caption, ["Variable", *map(subject.arm_name, by_arm)], rows)
    blocks: list[Block] = [
        subject.chart(caption, draw, 3.9, note),
        Folded("Every variable and arm", [table]),
    ]
    return Section("Inputs that matter", blocks)
