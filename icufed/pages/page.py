"""What a page is made of, and its rendering."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from icufed import __version__
from icufed.pages.charts import Chart
from icufed.pages.tables import Number, Table, Tone


@dataclass(frozen=True)
class Notice:
    """A statement that the reader must not miss."""

    title: str
    text: str
    tone: Tone = "warning"


@dataclass(frozen=True)
class Figures:
    """A row of headline figures, by their labels."""

    by_label: Mapping[str, Number | str]


@dataclass(frozen=True)
class Facts:
    """Terms and what they stand for."""

    by_term: Mapping[str, object]


@dataclass(frozen=True)
class Folded:
    """Detail that the reader opens. It is always printed."""

    summary: str
    blocks: Sequence[Block]


Block = str | Notice | Figures | Facts | Table | Chart | Folded
"""A string is a paragraph."""


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    sections: Sequence[Section]
    notices: Sequence[Notice] = ()
    """Shown above everything else."""

    def to_html(self) -> str:
        environment = Environment(
            loader=PackageLoader("icufed.pages", "."),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.filters["kind"] = lambda value: type(value).__name__
        environment.filters["base64"] = _base64
        sections = [section for section in self.sections if section.blocks]
        template = environment.get_template("page.html")
        return template.render(page=self, sections=sections, version=__version__)

    def write(self, path: Path) -> None:
        path.write_text(self.to_html(), encoding="utf-8")


def _base64(text: str, encoding: str = "utf-8") -> str:
    return base64.b64encode(text.encode(encoding)).decode("ascii")
