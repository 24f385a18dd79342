"""Why one stay got its labels: an account in words, and a timeline page."""

from pathlib import Path
from tempfile import TemporaryDirectory

from flows.explain.account import account_of
from flows.explain.page import page_of
from flows.explain.record import read_stay
from icufed.errors import InputError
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
    _write_privately(file, page_of(record).to_html())
    paragraphs = [
        "\n  ".join([topic, *sentences]) for topic, sentences in account_of(record).items()
    ]
    return "\n".join([*paragraphs, f"Timeline: {file}"])


def _write_privately(file: Path, text: str) -> None:
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(dir=file.parent) as folder:
            draft = Path(folder, file.name)
            draft.write_text(text, encoding="utf-8")
            draft.chmod(0o600)
            draft.replace(file)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from error
