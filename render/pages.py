"""Cutting a PDF apart, and putting many together."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from io import BytesIO
from itertools import accumulate, pairwise
from pathlib import Path

import pikepdf
from pikepdf import Array, Dictionary, Name, Object, Pdf

from render.errors import RenderError
from render.layout import in_rows

_SHARING = 24  # files written from one copy of the fonts: copying them is slow, and so is writing from a large file


def _saved(pdf: Pdf) -> bytes:
    output = BytesIO()
    # Streams pass through as the engine compressed them, and the file's id comes from its content, not the clock.
    pdf.save(
        output,
        compress_streams=False,
        stream_decode_level=pikepdf.StreamDecodeLevel.none,
        deterministic_id=True,
        fix_metadata_version=False,
        min_version="1.7",
    )
    return output.getvalue()


def _blank(like: Object) -> Dictionary:
    return Dictionary(Type=Name.Page, MediaBox=list(like.MediaBox.as_list()), Resources={})


def _holding(pdf: Pdf, pages: list[Object]) -> bytes:
    """The file with these pages and no others. Only what they refer to is written, whatever else it was given."""
    tree = pdf.Root.Pages
    for page in pages:
        page.Parent = tree
    tree.Kids, tree.Count = Array(pages), len(pages)
    return _saved(pdf)


class Run:
    """The PDF of many documents, set together."""

    def __init__(self, whole: bytes, counts: Sequence[int]) -> None:
        self.source = Pdf.open(BytesIO(whole))
        pages = [page.obj for page in self.source.pages]
        self.documents = [pages[start:end] for start, end in pairwise(accumulate(counts, initial=0))]

    def split(self, titles: Mapping[int, str]) -> Iterator[bytes]:
        """A file for each document that is given a title."""
        for chosen in in_rows(list(titles), _SHARING):
            with Pdf.new() as pdf:
                for index in chosen:
                    pdf.docinfo[Name.Title] = titles[index]
                    yield _holding(pdf, list(map(pdf.copy_foreign, self.documents[index])))

    def pile(self, indices: Iterable[int]) -> bytes:
        """One file in which each of these documents starts on an odd page."""
        with Pdf.new() as pdf:
            pages: list[Object] = []
            for index in indices:
                pages += map(pdf.copy_foreign, self.documents[index])
                if len(pages) % 2:
                    pages.append(pdf.make_indirect(_blank(pages[-1])))
            return _holding(pdf, pages)


def concatenate(files: Iterable[BytesIO | Path]) -> bytes:
    with Pdf.new() as pdf, ExitStack() as stack:
        pages: list[Object] = []
        for count, file in enumerate(files, 1):
            with _reading(file, count):
                pages += [pdf.copy_foreign(page.obj) for page in stack.enter_context(Pdf.open(file)).pages]
        return _holding(pdf, pages)


@contextmanager
def _reading(file: BytesIO | Path, count: int) -> Iterator[None]:
    try:
        yield
    except (pikepdf.PdfError, OSError) as error:
        name = file if isinstance(file, Path) else f"File {count}"
        raise RenderError(f"{name} could not be read as a PDF, so the files were not joined.") from error
