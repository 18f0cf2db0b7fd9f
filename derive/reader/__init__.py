"""Read mathematics as students type it: plain text, Unicode from Word or a PDF, and LaTeX. Nothing is run as code."""

from derive.reader.statements import Reading, Setting, Statement, lending, read
from derive.reader.typed import Unreadable
from derive.reader.vocabulary import OWN, is_free

__all__ = ["OWN", "Reading", "Setting", "Statement", "Unreadable", "is_free", "lending", "read"]
