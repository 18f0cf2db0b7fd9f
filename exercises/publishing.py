"""Documents as files, in the formats that are asked for."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from exercises import folder
from exercises.errors import InputError, did_you_mean
from render.document import Document

PAGE_FORMATS = ("pdf", "tex", "html")
PLATFORMS = ("moodle", "qti", "blackboard")


def checked_formats(formats: str | Sequence[str], known: Collection[str] = PAGE_FORMATS) -> tuple[str, ...]:
    names = [name.strip().lower() for name in (formats.split(",") if isinstance(formats, str) else formats)]
    for name in names:
        if name not in known:
            raise InputError(f'There is no format "{name}" for this. {did_you_mean(name, known)}')
    return tuple(dict.fromkeys(names))


def files_of(
    documents: Mapping[str, Document],
    formats: Collection[str],
    engine: str,
    sources: Mapping[str, str] | None = None,
    piles: Mapping[str, str] | None = None,
) -> dict[str, bytes]:
    """Each document under its path, less the ending. `sources` gives other paths for their .tex.

    `piles` names a print file for some of them to be joined in, which comes back under that bare name.
    """
    files: dict[str, bytes] = {}
    if "html" in formats:
        from render.html import to_html

        files |= {f"{path}.html": to_html(document).encode() for path, document in documents.items()}
    if "pdf" in formats or "tex" in formats:
        from render.latex import attachments, to_latex

        for path, document in documents.items():
            source = (sources or {}).get(path, path)
            place = source[: source.rfind("/") + 1]
            files[f"{source}.tex"] = to_latex(document).encode()
            files |= {place + name: content for name, content in attachments(document).items()}
    if "pdf" in formats:
        from render.pdf import typeset_with_piles

        names = [(piles or {}).get(path, "") for path in documents]
        pdfs, joined = typeset_with_piles(list(documents.values()), engine, names)
        files |= dict(zip((f"{path}.pdf" for path in documents), pdfs, strict=True)) | joined
    return files


def save(documents: Mapping[str, Document], out: Path, formats: str | Sequence[str], engine: str | None) -> list[Path]:
    from render.pdf import engine_for

    wanted = checked_formats(formats)
    return folder.write(
        out, files_of(documents, wanted, engine_for(engine, [*documents.values()]) if "pdf" in wanted else "")
    )
