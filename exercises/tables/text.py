"""From a file to its bytes, and from bytes to text."""

import re
from pathlib import Path

from exercises import limits
from exercises.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def read_bytes(source: Path | bytes, name: str) -> bytes:
    if isinstance(source, Path):
        try:
            with source.open("rb") as file:
                source = file.read(limits.FILE_BYTES.most + 1)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"{name} cannot be opened ({cause}). Check its name and folder.") from None
    limits.FILE_BYTES.check(len(source), name)
    return source


def plain_lines(text: str) -> str:
    """Line ends as \\n, without the marks that joining or old editors leave at a file's ends."""
    return re.sub("\r{1,2}\n|[\r\u2028\u2029]", "\n", text).replace("\ufeff", "").rstrip("\x1a")


def read_text(source: Path | bytes, name: str = "") -> str:
    """A text file as Notepad or Excel may have saved it."""
    import chardet

    name = name or (str(source) if isinstance(source, Path) else "The file")
    content = read_bytes(source, name)
    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)
    try:
        return plain_lines(content.decode(found["encoding"] or ""))
    except (UnicodeError, LookupError):
        raise InputError(f"{name} is not a text file that can be read. Save it again as UTF-8 text.") from None
