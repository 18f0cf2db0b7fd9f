"""Running a TeX engine on many documents at once."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from render.characters import lacking
from render.document import Document
from render.errors import RenderError, refuse_characters
from render.latex import paper, source
from render.layout import attachments

SECONDS = 120  # for a run, and one more for each document: LuaTeX's first run lists the machine's fonts
_PACKAGES = "texlive-latex-base, texlive-latex-recommended and lmodern"
_LARGE = 200_000  # characters of one document, past which its waiting pages may need more than TeX's usual memory


def compile_all(documents: Sequence[Document], engine: str) -> tuple[bytes, list[int]]:
    """One PDF of documents that share a preamble, and how many pages each has."""
    papers = [paper(document) for document in documents]
    body, preamble = "\n".join(papers), documents[0].preamble
    refuse_characters(lacking(body), engine)
    text = source(body, documents[0].paper, preamble, quick=engine == "pdflatex" and not preamble)
    if engine == "pdflatex":
        text = r"\pdfobjcompresslevel=0 \pdfcompresslevel=1 " + text
    settings = {"max_print_line": "1000", "openout_any": "p"}
    if max(map(len, papers)) > _LARGE:
        settings |= {"extra_mem_top": "30000000", "extra_mem_bot": "30000000"}
    with TemporaryDirectory(prefix="betahat-") as name:
        folder = Path(name)
        (folder / "papers.tex").write_bytes(text.encode(errors="replace"))
        for file, content in (item for document in documents for item in attachments(document).items()):
            (folder / file).write_bytes(content)
        for _ in range(2 if "\n\\entry{" in body else 1):
            log = _run(engine, folder, settings, SECONDS + len(documents), bool(preamble))
        counts = [int(count) for count in re.findall(r"^Paper of (\d+) pages", log, re.MULTILINE)]
        result = folder / "papers.pdf"
        return (result.read_bytes(), counts) if result.exists() else (b"", [])


def _run(engine: str, folder: Path, settings: dict[str, str], seconds: float, has_preamble: bool) -> str:
    command = [engine, "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "papers.tex"]
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        hint = " Check the extra preamble for a loop." * has_preamble
        raise RenderError(f"{engine} did not finish within {seconds:g} seconds.{hint}") from None
    except OSError as error:
        raise RenderError(f"{engine} could not be started ({error.strerror}). The typst engine needs no TeX.") from None
    record = folder / "papers.log"
    log = record.read_text("utf-8", errors="replace") if record.exists() else ""
    if done.returncode:
        raise RenderError(_cause(engine, log, (done.stderr or done.stdout).decode(errors="replace"), has_preamble))
    return log


def _cause(engine: str, log: str, output: str, has_preamble: bool) -> str:
    error = re.search(r"^(?:! ?|(?=Missing character))(.*)(?:(?s:.*?)^l\.\d+ (.*))?", log, re.MULTILINE)
    cause = error[1].strip() if error else " ".join(output.split())[-300:]
    message = f"{engine} failed: {cause.rstrip('.')}."
    if re.search("not found|not loadable|cannot open|can't find", cause):
        return f"{message} Install it (the paper itself needs {_PACKAGES}), or use the typst engine."
    near = f" It was reading: {error[2].strip()}" if error and error[2] else ""
    return message + " Check the extra preamble." * has_preamble + near
