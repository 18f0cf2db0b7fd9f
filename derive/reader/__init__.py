"""Read mathematics as students type it: plain text, Unicode from Word or a PDF, and LaTeX. Nothing is run as code."""

from derive.reader.statements import Reading, Setting, Statement, lending, read
from derive.reader.typed import Unreadable

__all__ = ["Reading", "Setting", "Statement", "Unreadable", "lending", "read"]
