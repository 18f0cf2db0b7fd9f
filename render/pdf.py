"""Documents as PDFs: choosing an engine, setting many in one run, and joining them for the printer."""

from __future__ import annotations

import re
import shutil
import string
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from importlib import import_module
from io import BytesIO
from itertools import groupby
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from render.characters import escape, lacking
from render.document import Display, Document, Math, Note, Paragraph, Styled
from render.errors import RenderError
from render.layout import full_title, in_rows

if TYPE_CHECKING:
    from render.pages import Run

TEX_ENGINES = ("pdflatex", "xelatex", "lualatex")
ENGINES = (*TEX_ENGINES, "typst")
TYPST_RUN = 20  # documents, each of which takes several megabytes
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


def standing_by(engine: str) -> AbstractContextManager[None]:
    """Within this, a TeX engine starts up while the documents that it is to set are being made."""
    if engine not in TEX_ENGINES:
        return nullcontext()
    from render import tex_engine

    return tex_engine.standing_by(engine)


def _decoy(like: Document) -> Document:
    """Documents set together share their fonts. With every digit and letter in them, they say nothing of a memo."""
    letters = string.ascii_letters + string.digits + ".,"
    digits = string.digits + "+-<>"
    words = Paragraph((letters, Styled("strong", letters), Styled("emphasis", letters)))
    numbers = Math(rf"{digits}\le\ge\ne.,^{{{digits}^{{{digits}}}}}\mathbf{{{digits}}}\mathit{{{digits}}}")
    return replace(
        like, title="", details=(), cover=None, memo=False, blocks=(words, Display((numbers,)), Note((numbers,)))
    )


def typeset(documents: Sequence[Document], engine: str) -> list[bytes]:
    """One PDF for each document. A TeX engine runs once for neighbours that share their extra preamble."""
    return typeset_with_piles(documents, engine, [""] * len(documents))[0]


def typeset_with_piles(
    documents: Sequence[Document], engine: str, piles: Sequence[str]
) -> tuple[list[bytes], dict[str, bytes]]:
    """Also a file to print double-sided for each name in `piles`, which gives each document's pile, or "" for none."""
    engine = choose_engine(engine)
    pdfs: list[bytes] = []
    parts: dict[str, list[bytes]] = {}
    for chosen in _batches(documents, engine):
        run, first = _run(list(chosen), engine)
        names = dict(enumerate(piles[len(pdfs) : len(pdfs) + len(chosen)], first))
        pdfs += run.split(dict(enumerate(map(full_title, chosen), first)))
        for pile in dict.fromkeys(filter(None, names.values())):
            parts.setdefault(pile, []).append(run.pile(index for index, name in names.items() if name == pile))
    return pdfs, {pile: concatenate(files) if files[1:] else files[0] for pile, files in parts.items()}


def _batches(documents: Sequence[Document], engine: str) -> list[Sequence[Document]]:
    if engine == "typst":
        return in_rows(documents, TYPST_RUN)
    return [list(group) for _, group in groupby(documents, key=lambda document: document.preamble)]


def _run(documents: list[Document], engine: str) -> tuple[Run, int]:
    """The documents set together, and the place of the first in that run."""
    # The decoy comes first, because some engines number a font's glyphs in the order they meet them.
    decoys = [_decoy(documents[0])] if len(documents) > 1 else []
    whole, counts = _compile(decoys + documents, engine)
    if len(counts) != len(decoys + documents):
        raise RenderError(f"{engine} stopped before the end of the paper. Check the extra preamble.")
    from render.pages import Run

    return Run(whole, counts), len(decoys)


def _compile(documents: list[Document], engine: str) -> tuple[bytes, list[int]]:
    if engine == "typst":
        from render import typst_engine

        return typst_engine.compile_all(documents)
    from render import tex_engine

    Thread(target=import_module, args=["render.pages"]).start()  # pikepdf loads while TeX runs
    return tex_engine.compile_all(documents, engine)


def concatenate(piles: Iterable[bytes | Path]) -> bytes:
    """Piles as one, page for page."""
    from render import pages

    return pages.concatenate(BytesIO(pile) if isinstance(pile, bytes) else pile for pile in piles)
