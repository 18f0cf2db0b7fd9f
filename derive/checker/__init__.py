"""Check a student's own derivation, line by line, with the judges that check the book."""

from derive.checker.derivation import CheckError, check
from derive.checker.report import Example, Formula, Line, Report

__all__ = ["CheckError", "Example", "Formula", "Line", "Report", "check"]
