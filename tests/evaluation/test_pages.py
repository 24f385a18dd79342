import csv
import io
from pathlib import Path

from icufed.pages import Badge, Facts, Figures, Folded, Notice, Number, Page, Section, Table, chart

HOSTILE = '<script>alert(1)</script> {{ 7 * 7 }} $x^$ "é"'


def draw(figure):
    figure.subplots().set_title(HOSTILE)


def exported(table):
    return list(csv.reader(io.StringIO(table.to_csv())))


def test_the_csv_is_unrounded_and_gives_intervals_their_own_columns():
    rows = [["a", Number(0.123456, 0.1, 0.2)], ["b", Number(None, reason="one class")]]
    assert exported(Table("", ["Site", "AUROC"], rows)) == [
        ["Site", "AUROC", "AUROC low", "AUROC high"],
        ["a", "0.123456", "0.1", "0.2"],
        ["b", "undefined: one class", "", ""],
    ]


def test_a_withheld_figure_is_not_called_undefined():
    table = Table("", ["AUROC"], [[Number(None, reason="at a, withheld, as it is of 3 patients")]])
    page = Page("", "", [Section("", [table])]).to_html()
    assert ">withheld<sup>1</sup>" in page and "</sup>At a, withheld, as it is of 3" in page
    assert exported(table)[1] == ["at a, withheld, as it is of 3 patients"]


def test_a_spreadsheet_runs_no_text_as_a_formula_and_keeps_negative_numbers():
    table = Table("", ["=name", "Change"], [["=1+1", -2], [Badge("\t@SUM(A1)"), Number(-0.5)]])
    assert exported(table) == [["'=name", "Change"], ["'=1+1", "-2"], ["'\t@SUM(A1)", "-0.5"]]


def test_the_same_drawing_gives_the_same_bytes():
    assert chart("", draw).svg == chart("", draw).svg


def test_hostile_text_stays_text_and_exports_download(tmp_path, open_offline):
    blocks = [
        HOSTILE,
        Figures({HOSTILE: Number(1.0)}),
        Facts({HOSTILE: HOSTILE}),
        Table(HOSTILE, [HOSTILE], [[HOSTILE], [Number(None, reason=HOSTILE)]]),
        chart(HOSTILE, draw),
        Folded(HOSTILE, [HOSTILE]),
    ]
    path = tmp_path / "page.html"
    Page(HOSTILE, HOSTILE, [Section(HOSTILE, blocks)], [Notice(HOSTILE, HOSTILE)]).write(path)

    page = open_offline(path)
    assert page.locator("script").count() == 0
    assert page.locator("td").first.inner_text() == HOSTILE
    assert HOSTILE in page.locator("svg text").all_text_contents()
    for link, start in (("CSV", '"<script>'), ("SVG", "<svg")):
        with page.expect_download() as download:
            page.get_by_role("link", name=link).click()
        assert Path(download.value.path()).read_text(encoding="utf-8-sig").startswith(start)
