"""Why one stay got its labels: an account in words, and a timeline page."""

from pathlib import Path

from flows.explain.account import account_of
from flows.explain.page import page_of
from flows.explain.record import read_stay
from icufed.publishing import private_draft
from icufed.site import Site

__all__ = ["explain_stay"]


def explain_stay(site: Site, stay: str, out: Path | None = None) -> str:
    """Write the stay's page, for its owner only, and return the account for the terminal.

    `stay` is the source's id or ours. `out` is an .html file or a folder, by default in the site.
    """
    record = read_stay(site, stay)
    file = out or site.folder / "stays"
    if file.suffix.lower() != ".html":
        file /= f"{record.stay['stay_id']}.html"
    with private_draft(file) as draft:
        draft.write_text(page_of(record).to_html(), encoding="utf-8")
    paragraphs = [
        "\n  ".join([topic, *sentences]) for topic, sentences in account_of(record).items()
    ]
    return "\n".join([*paragraphs, f"Timeline: {file}"])
