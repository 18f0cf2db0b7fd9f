"""Documents as PDFs: choosing an engine, setting many in one run, and joining them for the printer."""

from __future__ import annotations

import re
import shutil
import string
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from itertools import accumulate, pairwise
from pathlib import Path

from render.characters import escape, lacking
from render.document import Display, Document, Math, Note, Paragraph, Styled
from render.errors import RenderError
from render.layout import full_title, in_rows

TEX_ENGINES = ("pdflatex", "xelatex", "lualatex")
ENGINES = (*TEX_ENGINES, "typst")
TYPST_RUN = 6  # documents; Typst keeps several megabytes for each one of its last ten runs
_GREEK_WORD = re.compile("[Α-ω]{4}")  # TeX has Greek only as the letters of mathematics


def choose_engine(name: str | None, text: str = "") -> str:
    """The engine named; or else TeX where it is installed, unless typst prints more of this text."""
    if name is None:
        tex = next(filter(shutil.which, TEX_ENGINES), None)
        if tex is None or _GREEK_WORD.search(text):
            return "typst"
        missing = unprintable(text, tex)
        return "typst" if missing and len(unprintable(text, "typst")) < len(missing) else tex
    if name not in ENGINES:
        raise RenderError(f"There is no engine called {name!r}. Choose from {', '.join(ENGINES)}.")
    if name != "typst" and not shutil.which(name):
        raise RenderError(f"{name} is not installed, or not on the PATH. The typst engine needs no TeX.")
    return name


def engine_for(name: str | None, documents: Sequence[Document]) -> str:
    """As `choose_engine`, for the very characters that these documents print."""
    from render.latex import paper

    return choose_engine(name, "" if name else "".join(map(paper, documents)))


def unprintable(text: str, engine: str) -> list[str]:
    """The characters of this text for which the engine has no font."""
    if engine != "typst":
        return lacking(escape(text))
    from render import typst_engine

    return typst_engine.lacking(text)


def _decoy(like: Document) -> Document:
    """Documents set together share their fonts. With every digit and letter in them, they say nothing of a memo."""
    letters = string.ascii_letters + string.digits + ".,"
    digits = string.digits + "+-<>"
    words = Paragraph((letters, Styled("strong", letters), Styled("emphasis", letters)))
    numbers = Math(rf"{digits}\le\ge\ne.,^{{{digits}^{{{digits}}}}}\mathbf{{{digits}}}\mathit{{{digits}}}")
    return replace(like, title="", details=(), cover=None, blocks=(words, Display((numbers,)), Note((numbers,))))


def typeset(documents: Sequence[Document], engine: str) -> list[bytes]:
    """One PDF for each document. A TeX engine runs once for all that share their extra preamble."""
    engine = choose_engine(engine)
    runs: dict[str, list[int]] = {}
    for index, document in enumerate(documents):
        runs.setdefault("" if engine == "typst" else document.preamble, []).append(index)
    pdfs: dict[int, bytes] = {}
    for indices in runs.values():
        for chosen in in_rows(indices, TYPST_RUN if engine == "typst" else len(indices)):
            pdfs.update(zip(chosen, _run([documents[index] for index in chosen], engine), strict=True))
    return [pdfs[index] for index in range(len(documents))]


def _run(documents: list[Document], engine: str) -> Iterator[bytes]:
    from render import pages

    # The decoy comes first, because some engines number a font's glyphs in the order they meet them.
    decoys = [_decoy(documents[0])] if len(documents) > 1 else []
    whole, counts = _compile(decoys + documents, engine)
    if len(counts) != len(decoys + documents):
        raise RenderError(f"{engine} stopped before the end of the paper. Check the extra preamble.")
    spans = list(pairwise(accumulate(counts, initial=0)))[len(decoys) :]
    return pages.split(whole, spans, [full_title(document) for document in documents])


def _compile(documents: list[Document], engine: str) -> tuple[bytes, list[int]]:
    if engine == "typst":
        from render import typst_engine

        return typst_engine.compile_all(documents)
    from render import tex_engine

    return tex_engine.compile_all(documents, engine)


def join(pdfs: Iterable[bytes | Path], double_sided: bool = True) -> bytes:
    """One file to print. Double-sided, each PDF starts on an odd page."""
    from render import pages

    return pages.join((BytesIO(pdf) if isinstance(pdf, bytes) else pdf for pdf in pdfs), double_sided)
