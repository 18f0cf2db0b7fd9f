"""What the functions return: text in a terminal, mathematics in a notebook, and files on request."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from render.document import Document, Heading


@dataclass(frozen=True, repr=False)
class Result:
    """Its pages and JSON are made only when they are asked for."""

    name: str  # of its files
    _document: Callable[[], Document]
    _json: Callable[[], Any]
    _summary: Callable[[], Document] | None = None
    notes: tuple[str, ...] = ()
    details: Any = None  # the Analysis, Report or Marked that it shows

    @cached_property
    def document(self) -> Document:
        return self._document()

    def to_json(self) -> Any:
        """What `--json` prints."""
        return self._json()

    def __getitem__(self, key: str | int) -> Any:
        return self.to_json()[key]

    def save(
        self, out: str | Path = "output", format: str | Sequence[str] = "pdf", engine: str | None = None
    ) -> list[Path]:
        from exercises.publishing import save

        return save({self.name: self.document}, Path(out), format, engine)

    def __repr__(self) -> str:
        from render.text import to_text

        return to_text(self._summary() if self._summary else self.document)

    def _repr_html_(self) -> str:
        from render.html import STYLE, html_fragment

        page = self.document
        blocks = (Heading((page.title,)), *page.blocks)
        return f"<style>{STYLE}</style>{html_fragment(blocks, decimal_mark=page.decimal_mark)}"
