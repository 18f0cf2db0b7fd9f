"""Running a TeX engine on many documents at once."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from tempfile import TemporaryDirectory

from render.characters import lacking
from render.document import Document
from render.errors import RenderError, refuse_characters
from render.latex import paper, source
from render.layout import attachments

Waiting = tuple[Path, Popen[bytes]]  # an engine that has started, and its folder
SECONDS = 120  # for a run, and one more for each document: LuaTeX's first run lists the machine's fonts
_PACKAGES = "texlive-latex-base, texlive-latex-recommended and lmodern"
_LARGE = 200_000  # characters of one document, past which its waiting pages may need more than TeX's usual memory
_standing_by: ContextVar[dict[str, Waiting]] = ContextVar("standing_by")


@contextmanager
def _started(engine: str, folder: Path, memory: Mapping[str, str]) -> Iterator[Waiting]:
    """The engine loads its format, and then waits for a line of input before it reads the papers."""
    options = ["-interaction=scrollmode", "-halt-on-error", "-no-shell-escape", "-jobname=papers"]
    command = [engine, *options, r"\begingroup\read-1 to\go\endgroup\batchmode\input papers.tex"]
    settings = {**os.environ, "max_print_line": "1000", "openout_any": "p", **memory}
    try:
        process = Popen(command, cwd=folder, env=settings, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    except OSError as error:
        raise RenderError(f"{engine} could not be started ({error.strerror}). The typst engine needs no TeX.") from None
    with process:
        try:
            yield folder, process
        finally:
            process.kill()


@contextmanager
def _in_new_folder(engine: str, memory: Mapping[str, str]) -> Iterator[Waiting]:
    with TemporaryDirectory(prefix="betahat-") as name, _started(engine, Path(name), memory) as waiting:
        yield waiting


@contextmanager
def standing_by(engine: str) -> Iterator[None]:
    """Have the engine start up for the next `compile_all` while its documents are still being made."""
    with _in_new_folder(engine, {}) as waiting:
        token = _standing_by.set({engine: waiting})
        try:
            yield
        finally:
            _standing_by.reset(token)


def compile_all(documents: Sequence[Document], engine: str) -> tuple[bytes, list[int]]:
    """One PDF of documents that share a preamble, and how many pages each has."""
    papers = [paper(document) for document in documents]
    body, preamble = "\n".join(papers), documents[0].preamble
    refuse_characters(lacking(body), engine)
    text = source(body, documents[0].paper, preamble, quick=engine == "pdflatex" and not preamble)
    if engine == "pdflatex":
        text = r"\pdfobjcompresslevel=0 \pdfcompresslevel=1 " + text
    memory = {"extra_mem_top": "30000000", "extra_mem_bot": "30000000"} if max(map(len, papers)) > _LARGE else {}
    ready, seconds = None if memory else _standing_by.get({}).pop(engine, None), SECONDS + len(documents)
    with nullcontext(ready) if ready else _in_new_folder(engine, memory) as (folder, process):
        (folder / "papers.tex").write_bytes(text.encode(errors="replace"))
        for file, content in (item for document in documents for item in attachments(document).items()):
            (folder / file).write_bytes(content)
        log = _run(engine, folder, process, seconds, bool(preamble))
        if "\n\\entry{" in body:  # the contents take their page numbers from the first run
            with _started(engine, folder, memory) as again:
                log = _run(engine, *again, seconds, bool(preamble))
        counts = [int(count) for count in re.findall(r"^Paper of (\d+) pages", log, re.MULTILINE)]
        result = folder / "papers.pdf"
        return (result.read_bytes(), counts) if result.exists() else (b"", [])


def _run(engine: str, folder: Path, process: Popen[bytes], seconds: float, has_preamble: bool) -> str:
    try:
        output, errors = process.communicate(b"\n", seconds)
    except TimeoutExpired:
        hint = " Check the extra preamble for a loop." * has_preamble
        raise RenderError(f"{engine} did not finish within {seconds:g} seconds.{hint}") from None
    record = folder / "papers.log"
    log = record.read_text("utf-8", errors="replace") if record.exists() else ""
    if process.returncode:
        raise RenderError(_cause(engine, log, (errors or output).decode(errors="replace"), has_preamble))
    return log


def _cause(engine: str, log: str, output: str, has_preamble: bool) -> str:
    error = re.search(r"^(?:! ?|(?=Missing character))(.*)(?:(?s:.*?)^l\.\d+ (.*))?", log, re.MULTILINE)
    cause = error[1].strip() if error else " ".join(output.split())[-300:]
    message = f"{engine} failed: {cause.rstrip('.')}."
    if re.search("not found|not loadable|cannot open|can't find", cause):
        return f"{message} Install it (the paper itself needs {_PACKAGES}), or use the typst engine."
    near = f" It was reading: {error[2].strip()}" if error and error[2] else ""
    return message + " Check the extra preamble." * has_preamble + near
