"""One-file HTML pages that open offline: no script, no outside request.

    def draw(figure):
        figure.subplots().plot([1, 2], [3, 5])

    table = Table("Stays", ["Site", "Stays", "Septic"], [["a", 120, Number(0.07, spec=".1%")]])
    section = Section("Cohort", ["A paragraph.", table, chart("Stays by year", draw)])
    Page("Title", "Subtitle", [section]).write(path)

Every string is shown as text, whatever it holds.
"""

from icufed.pages.charts import GREY, PALETTE, Chart, chart
from icufed.pages.page import Block, Facts, Figures, Folded, Notice, Page, Section
from icufed.pages.tables import Badge, Cell, Number, Table

__all__ = [
    "GREY",
    "PALETTE",
    "Badge",
    "Block",
    "Cell",
    "Chart",
    "Facts",
    "Figures",
    "Folded",
    "Notice",
    "Number",
    "Page",
    "Section",
    "Table",
    "chart",
]
