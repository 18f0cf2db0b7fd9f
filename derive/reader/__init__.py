"""Read mathematics as students type it: plain text, Unicode from Word or a PDF, and LaTeX. Nothing is run as code."""

from derive.reader.lexicon import ESTIMATE_OF, OWN, is_free
from derive.reader.statements import MAX_LENGTH, Reading, Setting, Statement, lending, read
from derive.reader.typed import Unreadable

__all__ = [
    "ESTIMATE_OF",
    "MAX_LENGTH",
    "OWN",
    "Reading",
    "Setting",
    "Statement",
    "Unreadable",
    "is_free",
    "lending",
    "read",
]
