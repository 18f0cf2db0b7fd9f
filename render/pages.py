"""Cutting a PDF apart, and putting many together."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from io import BytesIO
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TypeAlias

import pikepdf
from pikepdf import Array, Dictionary, Name, Object, Pdf

from render.errors import RenderError
from render.layout import in_rows

Resources: TypeAlias = dict[str, Dictionary]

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


def _fingerprint(resource: Object) -> Hashable:
    """Equal for two copies of one picture, or of one font: a subset's name is drawn from the glyphs that it holds."""
    if isinstance(resource, pikepdf.Stream):
        mask = _fingerprint(resource.SMask) if "/SMask" in resource else None
        return str(resource.get("/Width")), mask, resource.read_raw_bytes()
    font = resource.DescendantFonts[0] if "/DescendantFonts" in resource else resource
    descriptor = font.FontDescriptor if "/FontDescriptor" in font else Dictionary()
    sizes = tuple(int(descriptor[key].Length) for key in ("/FontFile", "/FontFile2", "/FontFile3") if key in descriptor)
    if "/ToUnicode" in resource:
        return bytes(font.BaseFont), sizes, resource.ToUnicode.read_raw_bytes()
    return bytes(font.BaseFont), sizes, resource.Encoding.unparse(resolved=True) if "/Encoding" in resource else b""


def _append(joined: Pdf, source: Pdf, shared: dict[Hashable, Object]) -> list[Resources]:
    """Copies the source's pages without their fonts and pictures, and returns the joined file's own for each page."""
    copies: dict[tuple[int, int], Object] = {}

    def copy_of(resource: Object) -> Object:
        if resource.objgen not in copies:
            key = _fingerprint(resource)
            if key not in shared:
                shared[key] = joined.copy_foreign(resource)
            copies[resource.objgen] = shared[key]
        return copies[resource.objgen]

    pages = list(source.pages)
    wanted: list[Resources] = []
    for page in pages:
        resources = dict(page.obj.get("/Resources", Dictionary()).items())
        found = {kind: dict(resources[kind].items()) for kind in ("/Font", "/XObject") if kind in resources}
        taken: Resources = {
            kind: Dictionary({name: copy_of(resource) for name, resource in named.items()})
            for kind, named in found.items()
            if all(map(_is_shareable, named.values()))
        }
        wanted.append(taken)
        page.obj.Resources = Dictionary({kind: value for kind, value in resources.items() if kind not in taken})
    joined.pages.extend(pages)
    return wanted


def _is_shareable(resource: Object) -> bool:
    return resource.is_indirect and resource.get("/Subtype") not in (Name.Form, Name.Type3)


def join(files: Iterable[BytesIO | Path], double_sided: bool) -> bytes:
    shared: dict[Hashable, Object] = {}
    wanted: list[Resources] = []
    with Pdf.new() as joined:
        for count, file in enumerate(files, 1):
            with _reading(file, count), Pdf.open(file) as source:
                wanted += _append(joined, source, shared)
                if double_sided and len(wanted) % 2:
                    joined.pages.append(pikepdf.Page(joined.make_indirect(_blank(source.pages[-1].obj))))
                    wanted.append({})
        # In one pass at the end, because finding a page takes longer as the file grows.
        for page, resources in zip(joined.pages, wanted, strict=True):
            for kind, named in resources.items():
                page.obj.Resources[kind] = named
        return _saved(joined)
