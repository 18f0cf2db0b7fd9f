"""Running Typst, in this process and with no fonts but its own."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO
from itertools import groupby, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import typst
from pikepdf import Pdf

from render.document import Document
from render.errors import RenderError, refuse_characters
from render.layout import attachments, tidy
from render.maths.typst import quoted
from render.typst import papers, template

_REMEMBERED = 10  # runs whose layouts Typst keeps in memory, so that as many empty ones free it


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False)


@cache
def _prints(text: str) -> bool:
    """Typst draws an empty box for a character it lacks, except in an archival PDF, where that is an error."""
    if any(sign < " " or "\x7f" <= sign <= "\x9f" or "\ud800" <= sign <= "\udfff" for sign in text):
        return False
    with TemporaryDirectory(prefix="betahat-") as folder:
        probe = Path(folder, "probe.typ")
        probe.write_bytes(f"#{quoted(' '.join(text))}".encode())
        try:
            typst.compile(probe, font_paths=_fonts(), pdf_standards="a-2b", timestamp=0, pdf_tags=False)
        except typst.TypstError:
            return False
    return True


def lacking(text: str) -> list[str]:
    doubtful = "".join(sign for sign in sorted(set(tidy(text))) if not " " <= sign <= "~")
    return [] if not doubtful or _prints(doubtful) else [sign for sign in doubtful if not _prints(sign)]


def compile_all(documents: Sequence[Document]) -> tuple[bytes, list[int]]:
    """One PDF of all the documents, and how many pages each has."""
    body = papers(documents)
    refuse_characters(lacking("".join(set(body))), "typst")
    with TemporaryDirectory(prefix="betahat-") as name:
        folder = Path(name)
        for file, content in (item for document in documents for item in attachments(document).items()):
            (folder / file).write_bytes(content)
        (folder / "papers.typ").write_bytes((template() + body).encode())
        try:
            whole = typst.compile(folder / "papers.typ", root=folder, font_paths=_fonts(), timestamp=0, pdf_tags=False)
        except typst.TypstError as error:
            hint = " Save the logo again as a PNG or JPEG picture." * ("image" in error.message)
            raise RenderError(f"typst failed: {error.message}.{hint}") from error
    for _ in range(_REMEMBERED):
        typst.compile(b"", font_paths=_fonts())
    with Pdf.open(BytesIO(whole)) as pdf:
        labels = list(pdf.Root.PageLabels.as_dict()["/Nums"].as_list())
        runs = groupby(zip(labels[::2], labels[1::2], strict=True), key=lambda entry: str(entry[1].P))
        starts = [int(next(run)[0]) for _, run in runs]
        return whole, [end - start for start, end in pairwise([*starts, len(pdf.pages)])]
