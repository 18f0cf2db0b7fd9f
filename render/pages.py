"""Cutting a PDF apart, and putting many together."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from io import BytesIO
from pathlib import Path

import pikepdf
from pikepdf import Dictionary, Name, Object, Pdf

from render.errors import RenderError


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


def _fingerprint(resource: Object) -> bytes:
    """Equal for two copies of one font or picture."""
    if isinstance(resource, pikepdf.Stream):
        mask = resource.get("/SMask")
        size = repr((resource.get("/Width"), resource.get("/Height"))).encode()
        return blake2b(size + resource.read_raw_bytes() + (b"" if mask is None else _fingerprint(mask))).digest()
    font = resource["/DescendantFonts"][0] if "/DescendantFonts" in resource else resource
    descriptor = font.get("/FontDescriptor", Dictionary())
    streams = (resource.get("/ToUnicode"), *(descriptor.get(f"/FontFile{kind}") for kind in ("", "2", "3")))
    digest = blake2b()
    for stream in streams:
        digest.update(stream.read_raw_bytes() if isinstance(stream, pikepdf.Stream) else b"-")
    for part in (font.get("/BaseFont"), font.get("/Widths"), font.get("/W"), resource.get("/Encoding")):
        digest.update(b"-" if part is None else part.unparse(resolved=True))
    return digest.digest()


def _append(joined: Pdf, source: Pdf, shared: dict[bytes, Object]) -> None:
    """The source's pages, using the fonts and pictures that the joined file already has."""
    copies: dict[tuple[int, int], Object] = {}

    def copy_of(resource: Object) -> Object:
        if resource.objgen not in copies:
            key = _fingerprint(resource)
            if key not in shared:
                shared[key] = joined.copy_foreign(resource)
            copies[resource.objgen] = shared[key]
        return copies[resource.objgen]

    pages = list(source.pages)
    wanted = []
    for page in pages:
        resources = dict(page.obj.get("/Resources", Dictionary()).items())
        taken = {kind: dict(resources[kind].items()) for kind in ("/Font", "/XObject") if kind in resources}
        taken = {kind: named for kind, named in taken.items() if all(map(_is_shareable, named.values()))}
        wanted.append(taken)
        page.obj.Resources = Dictionary({kind: value for kind, value in resources.items() if kind not in taken})
    for page, taken in zip(pages, wanted, strict=True):
        joined.pages.append(page)
        copied = joined.pages[-1].obj.Resources
        for kind, named in taken.items():
            copied[kind] = Dictionary({name: copy_of(resource) for name, resource in named.items()})


def _is_shareable(resource: Object) -> bool:
    return resource.is_indirect and resource.get("/Subtype") not in (Name.Form, Name.Type3)


def join(files: Iterable[BytesIO | Path], double_sided: bool) -> bytes:
    shared: dict[bytes, Object] = {}
    with Pdf.new() as joined:
        for count, file in enumerate(files, 1):
            try:
                with Pdf.open(file) as source:
                    _append(joined, source, shared)
            except (pikepdf.PdfError, OSError) as error:
                name = file if isinstance(file, Path) else f"File {count}"
                raise RenderError(f"{name} could not be read as a PDF, so the files were not joined.") from error
            if double_sided and len(joined.pages) % 2:
                _, _, width, height = joined.pages[-1].mediabox
                joined.add_blank_page(page_size=(width, height))
        return _saved(joined)
