"""Cutting a PDF apart, and putting many together."""

from collections.abc import Hashable, Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import TypeAlias

import pikepdf
from pikepdf import Dictionary, Name, Object, Pdf

from render.errors import RenderError

Resources: TypeAlias = dict[str, Dictionary]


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


def split(whole: bytes, spans: list[tuple[int, int]], titles: list[str]) -> Iterator[bytes]:
    """A new file for each span of pages, which takes from the whole only what its own pages refer to."""
    with Pdf.open(BytesIO(whole), inherit_page_attributes=False) as source:
        pages = list(source.pages)
        for (start, end), title in zip(spans, titles, strict=True):
            with Pdf.new() as pdf:
                for page in pages[start:end]:
                    pdf.pages.append(page)
                pdf.docinfo[Name.Title] = title
                yield _saved(pdf)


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
            try:
                with Pdf.open(file) as source:
                    wanted += _append(joined, source, shared)
                    if double_sided and len(wanted) % 2:
                        blank = Dictionary(Type=Name.Page, MediaBox=list(source.pages[-1].mediabox), Resources={})
                        joined.pages.append(pikepdf.Page(joined.make_indirect(blank)))
                        wanted.append({})
            except (pikepdf.PdfError, OSError) as error:
                name = file if isinstance(file, Path) else f"File {count}"
                raise RenderError(f"{name} could not be read as a PDF, so the files were not joined.") from error
        # In one pass at the end, because finding a page takes longer as the file grows.
        for page, resources in zip(joined.pages, wanted, strict=True):
            for kind, named in resources.items():
                page.obj.Resources[kind] = named
        return _saved(joined)
